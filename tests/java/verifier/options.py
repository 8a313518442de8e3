"""The options that choose which classes are verified."""

from harness import Context, default_configuration_only

REJECTED = "T -> VerifyError\n"
ACCEPTED = "T -> T\n"


@default_configuration_only
def test_choice_of_classes(context: Context) -> None:
    context.java("IllTyped", str(context.work)).succeeded()
    boot = f"-Xbootclasspath/a:{context.work}"
    for options, expected in [
        ((), REJECTED),
        (("-Xverify:none",), ACCEPTED),
        (("-noverify",), ACCEPTED),
        (("-XX:-BytecodeVerificationRemote",), ACCEPTED),
        (("-Xverify:none", "-Xverify:remote"), REJECTED),
        ((boot,), ACCEPTED),
        ((boot, "-Xverify:all"), REJECTED),
        ((boot, "-XX:+BytecodeVerificationLocal"), REJECTED),
    ]:
        unlock = "-XX:+UnlockDiagnosticVMOptions"
        context.java(unlock, *options, "IllTyped", classpath=[context.classes, context.work]).expect(expected)
