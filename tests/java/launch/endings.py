"""The ways in which a process ends, and signals."""

import signal

from harness import Context, default_configuration_only, require, require_text


def test_exit_status_and_hooks(context: Context) -> None:
    context.java("Ending", "return").expect("outlived main\nhook\n", silent=True)
    context.java("Ending", "exit").expect("hook\n", status=7, silent=True)
    context.java("Ending", "halt").expect("", status=8, silent=True)


def test_uncaught_exception(context: Context) -> None:
    result = context.java("Ending", "throw")
    result.expect("hook\n", status=1)
    require_text(result.stderr, "standard error",
                 r'^Exception in thread "main" java.lang.IllegalStateException: on purpose\n\tat Ending.main\(Ending')


@default_configuration_only
def test_exit_on_out_of_memory(context: Context) -> None:
    context.java("-Xmx32m", "-XX:+ExitOnOutOfMemoryError", "Ending", "exhaust").expect(
        "Terminating due to java.lang.OutOfMemoryError: Java heap space\n", status=3)
    context.java("-XX:+ExitOnOutOfMemoryError", "HugeArray").expect(
        "Terminating due to java.lang.OutOfMemoryError: Requested array size exceeds VM limit\n", status=3)


@default_configuration_only
def test_command_and_crash_on_out_of_memory(context: Context) -> None:
    process = context.start("-Xmx32m", "-XX:OnOutOfMemoryError=echo %p %p > told", "-XX:+CrashOnOutOfMemoryError",
                            "Ending", "exhaust")
    result = process.finish()
    require(result.status == -signal.SIGABRT, result.describe())
    require_text((context.work / "told").read_text(), "the command's output", f"^{process.pid} {process.pid}$")
    require_text((context.work / f"hs_err_pid{process.pid}.log").read_text(), "the report", "OutOfMemory encountered")


@default_configuration_only
def test_termination_signal(context: Context) -> None:
    for options, output, status in [([], "ready\nhook\n", 128 + signal.SIGTERM),
                                    (["-Xrs"], "ready\n", -signal.SIGTERM)]:
        process = context.start(*options, "Ending", "wait")
        process.wait_for("^ready$")
        process.send_signal(signal.SIGTERM)
        process.wait().expect(output, status=status)


def test_thread_dump(context: Context) -> None:
    process = context.start("Ending", "wait")
    process.wait_for("^ready$")
    process.send_signal(signal.SIGQUIT)
    process.wait_for(r'^"main" #\d+[\s\S]*?\tat Ending.waitForever\(Ending.java:\d+\)\n\tat Ending.main')
    process.finish().succeeded()


def test_thread_dump_shows_a_deadlock(context: Context) -> None:
    process = context.start("Deadlock")
    process.wait_for("^ready$")
    process.send_signal(signal.SIGQUIT)
    for name, wanted, held in [("one", "Right", "Left"), ("two", "Left", "Right")]:
        process.wait_for(rf'^"{name}" #\d+.*\n +java.lang.Thread.State: BLOCKED .*\n\tat Deadlock.lockBoth.*\n'
                         rf"\t- waiting to lock <0x\w+> \(a Deadlock.{wanted}\)\n"
                         rf"\t- locked <0x\w+> \(a Deadlock.{held}\)$")


def test_crash_report(context: Context) -> None:
    process = context.start(*context.native_library("faulty"), "-XX:ErrorFile=crash-%p.txt", "Faulty")
    result = process.finish()
    name = f"crash-{process.pid}.txt"
    require(result.status == -signal.SIGABRT and name in result.stdout, result.describe())
    require_text((context.work / name).read_text(), "the report", "SIGSEGV", r"RIP=0x[0-9a-f]{16}",
                 r"Problematic frame:\n.*libfaulty\.so.*Java_Faulty_storeToNull",
                 r"Java frames.*\n.*Faulty\.storeToNull.*\n.*Faulty\.caller.*\n.*Faulty\.main")
