"""What cannot be launched gives HotSpot's message and status."""

from harness import Context, Result, default_configuration_only, require_text


def require_refusal(result: Result, *patterns: str) -> None:
    result.expect("", status=1)
    require_text(result.stderr, "standard error", *patterns)


def launch_class_file(context: Context, contents: bytes) -> Result:
    (context.work / "Report.class").write_bytes(contents)
    return context.java("Report", classpath=[context.work])


@default_configuration_only
def test_missing_main_class(context: Context) -> None:
    require_refusal(context.java("Absent"), "Could not find or load main class Absent",
                    "Caused by: java.lang.ClassNotFoundException: Absent")
    require_refusal(context.java("Probe"), "Main method not found in class Probe")


@default_configuration_only
def test_bad_class_files(context: Context) -> None:
    whole = context.class_files("Report")["Report.class"]
    require_refusal(launch_class_file(context, whole[:100]), "ClassFormatError: Truncated class file")
    require_refusal(launch_class_file(context, b"junk" + whole[4:]), "ClassFormatError: Incompatible magic value")
    require_refusal(launch_class_file(context, whole[:6] + (70).to_bytes(2, "big") + whole[8:]),
                    r"UnsupportedClassVersionError: Report has been compiled by a more recent .*version 70\.0")


@default_configuration_only
def test_bad_jars(context: Context) -> None:
    (context.work / "junk.jar").write_bytes(b"not a zip file")
    context.jar("plain.jar", {"META-INF/MANIFEST.MF": b"Manifest-Version: 1.0\n"})
    require_refusal(context.java("-jar", "junk.jar"), "Invalid or corrupt jarfile junk.jar")
    require_refusal(context.java("-jar", "absent.jar"), "Unable to access jarfile absent.jar")
    require_refusal(context.java("-jar", "plain.jar"), "no main manifest attribute")
