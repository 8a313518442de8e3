"""Options, as start scripts use them."""

from pathlib import Path

from harness import Context, default_configuration_only, require, require_text

REFUSALS = {
    "-Xnonsense": "Unrecognized option: -Xnonsense",
    "--nonsense": "Unrecognized option: --nonsense",
    "-XX:+Nonsense": "Unrecognized VM option 'Nonsense'",
    "-XX:DisableExplicitGC": "Missing +/- setting for VM option 'DisableExplicitGC'",
    "-XX:+MaxHeapSize": "Unexpected +/- setting in VM option 'MaxHeapSize'",
    "-XX:ActiveProcessorCount=big": "Improperly specified VM option 'ActiveProcessorCount=big'",
    "-Xmx12q": "Invalid maximum heap size: -Xmx12q",
    "-Xmx99999999999999g": "Invalid maximum heap size: -Xmx99999999999999g",
    "-Xms": "Invalid initial heap size: -Xms",
    "-Xss2g": "Invalid thread stack size: -Xss2g",
    "-XX:ReservedCodeCacheSize=0": "ReservedCodeCacheSize=0 is outside the allowed range",
    "-XX:MaxRAMPercentage=101": "is outside the allowed range [ 0 ... 100 ]",
    "--finalization=never": "Invalid finalization value 'never'",
    "-Djava.ext.dirs=lib": "-Djava.ext.dirs=lib is not supported",
    "-Djava.endorsed.dirs=lib": "-Djava.endorsed.dirs=lib is not supported",
    "--sun-misc-unsafe-memory-access=maybe": "not recognized: 'maybe'",
}


@default_configuration_only
def test_bad_options_are_named(context: Context) -> None:
    for option, message in REFUSALS.items():
        result = context.java(option, "Report")
        result.expect("", status=1)
        require(message in result.stderr and "Could not create the Java Virtual Machine" in result.stderr,
                f"{option}: {result.describe()}")


@default_configuration_only
def test_failures_to_start_are_explained(context: Context) -> None:
    for options, message in [(["-Xms64m", "-Xmx32m"], "Error occurred during initialization of VM\nInitial heap size"),
                             (["--add-modules=absent"], "boot layer\n.*FindException: Module absent not found"),
                             (["-Djava.system.class.loader=Absent"], "initialization of VM\njava.lang.Error: Absent")]:
        result = context.java(*options, "Report")
        require(result.status == 1, result.describe())
        require_text(result.stdout, "the output", message)


@default_configuration_only
def test_hotspot_tuning_is_accepted(context: Context) -> None:
    context.java("-server", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=20", "-XX:MaxMetaspaceSize=384m", "-Xshare:auto",
                 "-XX:TieredStopAtLevel=1", "-XX:+UseNoSuchFeature", "-XX:+IgnoreUnrecognizedVMOptions", "-Xmx128M",
                 "Report", "heap").expect("128\n", silent=True)


@default_configuration_only
def test_heap_is_a_share_of_the_stated_memory(context: Context) -> None:
    context.java("-XX:MaxRAM=1g", "-XX:MaxRAMPercentage=50", "Report", "heap").expect("512\n", silent=True)


@default_configuration_only
def test_properties(context: Context) -> None:
    context.java("-Da=1", "-Da=x=y", "-Dempty", "-Dwide=é€", "Report", "a", "empty", "wide",
                 "java.specification.version").expect("x=y\n\né€\n25\n")


@default_configuration_only
def test_options_from_the_environment(context: Context) -> None:
    env = {"JAVA_TOOL_OPTIONS": "-Da='two words' -Db=first -Dc=first", "_JAVA_OPTIONS": "-Dc=last"}
    result = context.java("-Db=second", "-Dc=second", "Report", "a", "b", "c", env=env)
    result.expect("two words\nsecond\nlast\n")
    require_text(result.stderr, "standard error", "^Picked up JAVA_TOOL_OPTIONS: -Da=", "^Picked up _JAVA_OPTIONS")


@default_configuration_only
def test_options_that_the_library_acts_on(context: Context) -> None:
    opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.lang", "java.util")]
    context.java("Report", "open", "asserts").expect("false\nfalse\n")
    context.java(*opens, "-ea", "Report", "open", "asserts").expect("true\ntrue\n")
    context.java("-ea", "-da:Report", "Report", "asserts", "arguments").expect("false\n[-ea, -da:Report]\n")
    context.java(f"-Xbootclasspath/a:{context.classes}", "Report", "loader").expect("null\n")


@default_configuration_only
def test_every_flag_is_documented(context: Context) -> None:
    page = (Path(__file__).resolve().parents[3] / "docs/options.md").read_text(encoding="utf-8")
    names = [line.split()[1] for line in context.java("-XX:+PrintFlagsFinal", "Report").succeeded().splitlines()[1:]]
    require("MaxHeapSize" in names, f"the flags are not listed: {names}")
    missing = [name for name in names if f"| `{name}` |" not in page]
    require(not missing, f"docs/options.md lacks {missing}")


@default_configuration_only
def test_flags_are_printed_in_hotspots_columns(context: Context) -> None:
    output = context.java("-XX:+PrintFlagsFinal", "-Xmx64m", "-XX:+UseG1GC", "-XX:-UseCompressedOops", "Report").stdout
    for row in ("   size_t MaxHeapSize" + " " * 30 + "= 67108864" + " " * 34 + "{product} {command line}",
                "     bool UseG1GC" + " " * 34 + "= false", "     bool UseCompressedOops" + " " * 24 + "= true"):
        require(row in output, f"no {row!r} in {output}")


@default_configuration_only
def test_options_file_as_people_save_it(context: Context) -> None:
    file = context.work / "my options é.txt"
    option = f"-XX:VMOptionsFile={file}"
    file.write_text('\ufeff-Da="two words"\r\n\r\n\t-Db=file -Dc=file  \r\n', encoding="utf-8")
    context.java("-Db=before", option, "-Dc=after", "Report", "a", "b", "c",
                 env={"LANG": "C", "LC_ALL": "C"}).expect("two words\nfile\nafter\n", silent=True)
    for contents, message in [("-Da=1".encode("utf-16"), "save it as UTF-8"), (b"-Da='open", "Unmatched quote"),
                              (f"'{option}'".encode(), "may not refer to")]:
        file.write_bytes(contents)
        result = context.java(option, "Report")
        require(result.status == 1 and message in result.stderr, result.describe())


@default_configuration_only
def test_logs_go_to_rotated_files(context: Context) -> None:
    context.java("-Xlog:gc*,safepoint:file=gc.log:time,tags", "-XX:StressGC=64", "Report",
                 "java.specification.version").expect("25\n", silent=True)
    require_text((context.work / "gc.log").read_text(), "the log", r"^\[\d{4}-[-\d]+T[:.\d]+[-+]\d{4}\]\[gc\] GC\(0\)")
    context.java("-Xlog:class+load:loads::filecount=2,filesize=4k", "Report").expect("", silent=True)
    require(sorted(path.name for path in context.work.glob("loads*")) == ["loads", "loads.0", "loads.1"], "rotation")
    context.java("-Xlog:gc", "-Xlog:disable", "-Xlog:all=warning:stderr", "-XX:StressGC=64", "Report").expect("")
    result = context.java("-Xlog:gc:absent/gc.log", "Report")
    require(result.status == 1 and "absent/gc.log" in result.stderr, result.describe())
