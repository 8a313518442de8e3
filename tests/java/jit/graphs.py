"""The optimisations fire on javac's output where they should, and the tools for looking at them work."""

import re

from harness import Context, default_configuration_only, require

TOTAL = "37737517\n"


def final_graph(context: Context, method: str, *options: str) -> list[str]:
    """The blocks of the method's first compilation, after the last pass."""
    output = context.java("-Xbatch", f"-XX:PrintIR=Shapes.{method}(", *options, "Shapes").succeeded()
    require(output.endswith(TOTAL), f"wrong total: {output[-20:]}")
    text = output.split("after lay_out_blocks\n")[1].split("\n\n")[0]
    return re.split(r"^(?=b\d)", re.sub(r"  \[.*", "", text), flags=re.MULTILINE)


def in_loop(blocks: list[str]) -> str:
    return "".join(block for block in blocks if re.match(r"b\d+ \(x([2-9]|\d\d)", block))


@default_configuration_only
def test_constant_handle_is_inlined(context: Context) -> None:
    graph = "".join(final_graph(context, "throughHandle"))
    require("Shl" in graph and "Call" not in graph and "Guard" not in graph, graph)


@default_configuration_only
def test_only_local_objects_are_replaced(context: Context) -> None:
    require("NewInstance" not in "".join(final_graph(context, "localObject")), "the local object is allocated")
    require("NewInstance" in "".join(final_graph(context, "escapingObject")), "the escaping object is not")
    skipped = final_graph(context, "localObject", "-XX:SkipPasses=replace_local_objects")
    require("NewInstance" in "".join(skipped), "the pass was not skipped")


@default_configuration_only
def test_only_needed_checks_stay_in_a_loop(context: Context) -> None:
    whole = in_loop(final_graph(context, "sumAll"))
    require(whole.count("Load") == 1 and "Guard" not in whole, whole)
    part = in_loop(final_graph(context, "sumFirst"))
    require("Guard u<" in part, part)


@default_configuration_only
def test_bisection_limits_what_is_compiled(context: Context) -> None:
    def compiled(*options: str) -> list[tuple[str, str]]:
        output = context.java("-Xbatch", "-XX:+PrintCompilation", *options, "Shapes").succeeded()
        return re.findall(r"^ *\d+ +(\d+)  ([^(]+)\(", output, re.MULTILINE)

    require([number for number, _ in compiled("-XX:CompileFirst=3", "-XX:CompileLast=4")] == ["3", "4"], "by number")
    require({name for _, name in compiled("-XX:CompileOnly=Shapes.sumAll")} == {"Shapes.sumAll"}, "by name")
