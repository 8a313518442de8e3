"""Runs the unit tests, and each test under tests/java in each configuration. `./dev test` builds, then calls this."""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from harness.compilation import SetupError, compile_area
from harness.context import Context, Settings
from harness.discovery import Test, discover, select
from harness.process import Failure

BUILD = Path(__file__).resolve().parent.parent / "build"
CLASSES = BUILD / "tests" / "classes"
RUNS = BUILD / "tests" / "runs"
UNIT = "unit"
FUZZ = "fuzz"

CONFIGURATIONS = {
    "default": (),
    "int": ("-Xint",),
    "comp": ("-Xcomp", "-XX:+VerifyIR"),
    "stress": ("-XX:StressGC=1024", "-XX:+VerifyHeap", "-XX:StressDeoptimization=100", "-XX:+VerifyIR"),
}


@dataclass(frozen=True)
class Verdict:
    label: str
    seconds: float
    problem: str | None = None

    def __str__(self) -> str:
        line = f"{self.label} ({self.seconds:.1f} s)"
        return f"PASS {line}" if self.problem is None else f"FAIL {line}: {' '.join(self.problem.split())}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev test", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"'{UNIT}', '{FUZZ}', AREA, NAME or AREA/NAME (default: all)")
    parser.add_argument("--configuration", "-c", action="append", choices=CONFIGURATIONS, help="default: all")
    parser.add_argument("--jdk", type=Path, default=BUILD / "jdk", help="the JDK to test (default: Dewar)")
    parser.add_argument("--reference", type=Path, required=True, help="the JDK whose javac and jni.h to use")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for each test (default: %(default)s)")
    return parser.parse_intermixed_args()


def run_unit_tests(timeout: float) -> Iterator[Verdict]:
    report = RUNS / "unit.xml"
    done = subprocess.run([BUILD / "unit_tests", f"--gtest_output=xml:{report}"], cwd=RUNS, capture_output=True,
                          text=True, errors="replace", timeout=timeout, check=False)
    if not report.exists():
        yield Verdict(UNIT, 0, f"ended with status {done.returncode}: {(done.stdout + done.stderr)[-400:]}")
        return
    for case in ElementTree.parse(report).iter("testcase"):
        label = f"{UNIT}/{case.get('classname')}.{case.get('name')}"
        yield Verdict(label, float(case.get("time", 0)), case.findtext("failure"))


def run_fuzzers() -> Verdict:
    started = time.monotonic()
    done = subprocess.run([BUILD.parent / "dev", FUZZ, "quick"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace", check=False)
    problem = None if done.returncode == 0 else f"{done.stdout[-400:]} (`./dev fuzz quick` repeats it)"
    return Verdict(FUZZ, time.monotonic() - started, problem)


def run_test(test: Test, configuration: str, arguments: argparse.Namespace) -> Verdict:
    """A test that fails leaves its folder, with each command and its output."""
    settings = Settings(arguments.jdk.resolve(), arguments.reference, CONFIGURATIONS[configuration], arguments.timeout)
    folder = RUNS / configuration / test.path
    started = time.monotonic()
    problem = None
    try:
        with Context(settings, test.folder, CLASSES / test.folder.name, folder) as context:
            test.body(context)
        shutil.rmtree(folder)
    except (Failure, SetupError, OSError) as error:
        problem = f"{error} (see {os.path.relpath(folder)})"
    return Verdict(f"{test.path} [{configuration}]", time.monotonic() - started, problem)


def run_all(arguments: argparse.Namespace) -> Iterator[Verdict]:
    names = arguments.names
    tests = select([name for name in names if name not in (UNIT, FUZZ)]) if names else list(discover())
    if not names or UNIT in names:
        yield from run_unit_tests(arguments.timeout)
    if not names or FUZZ in names:
        yield run_fuzzers()
    runs = [(test, configuration) for configuration in arguments.configuration or CONFIGURATIONS
            for test in tests if test.runs_in(configuration)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        areas = {test.folder for test in tests}
        list(pool.map(lambda area: compile_area(arguments.reference, area, CLASSES / area.name), areas))
        yield from pool.map(lambda run: run_test(*run, arguments), runs)


def main() -> int:
    arguments = parse_arguments()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Some tests crash on purpose.
    shutil.rmtree(RUNS, ignore_errors=True)
    RUNS.mkdir(parents=True)
    verdicts = []
    try:
        for verdict in run_all(arguments):
            print(verdict, flush=True)
            verdicts.append(verdict)
    except SetupError as error:
        sys.exit(f"tests: {error}")
    failed = [verdict.label for verdict in verdicts if verdict.problem is not None]
    if failed:
        print("\nFailed:", *failed, sep="\n  ")
    print(f"{len(verdicts) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
