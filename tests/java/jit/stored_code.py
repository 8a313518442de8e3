"""A code object that one process wrote runs in another."""

from harness import Context, default_configuration_only, require

LOGGING = ("-Xbatch", "-XX:CompileOnly=Stored.work", "-XX:+PrintCompilation", "-XX:+PrintDeoptimization")


def write_code(context: Context) -> None:
    output = context.java(*LOGGING, "-XX:WriteCode=code", "-Dscale=1", "Stored").succeeded()
    require(output.endswith("3030000 -1\n") and "not stored" not in output, output)


@default_configuration_only
def test_runs_in_another_process(context: Context) -> None:
    write_code(context)
    output = context.java(*LOGGING, "-XX:CompileLast=0", "-XX:ReadCode=code", "-Dscale=2", "Stored").succeeded()
    # Only code that is running can deoptimise.
    require("admitted" in output and "deoptimized: exception" in output and "of code" not in output, output)
    require(output.endswith("6060000 -1\n"), output)


@default_configuration_only
def test_changed_class_is_not_run_stale(context: Context) -> None:
    write_code(context)
    files = context.class_files("Stored")
    files["Stored$Counter.class"] = files["Stored$Counter.class"].replace(b"\x11\x03\xe8", b"\x11\x03\xe9")
    changed = context.jar("changed.jar", files)
    output = context.java(*LOGGING, "-XX:ReadCode=code", "-Dscale=1", "Stored", classpath=[changed]).succeeded()
    require("admitted" not in output and output.endswith("3033000 -1\n"), output)


@default_configuration_only
def test_damaged_file_is_ignored(context: Context) -> None:
    write_code(context)
    whole = (context.work / "code").read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", whole[:middle], whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1:]):
        (context.work / "code").write_bytes(damaged)
        output = context.java(*LOGGING, "-XX:ReadCode=code", "-Dscale=1", "Stored").succeeded()
        require("admitted" not in output and output.endswith("3030000 -1\n"), output)
