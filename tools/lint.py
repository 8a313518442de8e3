"""The checks that read the sources without running them."""

import subprocess
from pathlib import Path

import layering
import packages
import tidy
from build import build
from includes import SOURCE, cpp_files
from project import CACHE, ROOT, Command, fail

PACKAGES = {"clang-format-22": "clang-format-22", "clang-tidy-22": tidy.PROGRAM, "flake8": "flake8", "mypy": "mypy"}

# Each group is checked by mypy as one program.
TYPED_PYTHON = [["tools"], ["bench/workloads/run", "bench/workloads/runner"], ["bench/kernels/run"],
                ["bench/platform/run"]]


def _succeeds(command: Command) -> bool:
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


def _format(files: list[Path]) -> bool:
    return _succeeds(["clang-format-22", "--dry-run", "--Werror", *files])


def _layers(files: list[Path]) -> bool:
    problems = [f"{path.relative_to(ROOT)} {violation}\n"
                for path in files if path.is_relative_to(SOURCE) for violation in layering.violations(path)]
    print("".join(problems), end="")
    return not problems


def _tidy(files: list[Path]) -> bool:
    build("unit_tests")
    return tidy.check([path for path in files if path.suffix == ".cpp"])


def _python(_files: list[Path]) -> bool:
    mypy = ["mypy", "--strict", "--no-error-summary", f"--cache-dir={CACHE / 'mypy'}"]
    return all([_succeeds(["flake8"]), *(_succeeds([*mypy, *group]) for group in TYPED_PYTHON)])


CHECKS = {"format": _format, "layers": _layers, "python": _python, "tidy": _tidy}


def lint(*arguments: str) -> None:
    """Each argument is a check's name, or a file or folder to limit the C++ checks to."""
    places = [Path(argument).resolve() for argument in arguments if argument not in CHECKS] or [ROOT]
    files = [path for path in cpp_files() if any(map(path.is_relative_to, places))]
    if not files:
        fail(f"no C++ file matches; the checks are {', '.join(CHECKS)}")
    packages.require(PACKAGES)
    names = [name for name in CHECKS if name in arguments] or list(CHECKS)
    if failed := [name for name in names if not CHECKS[name](files)]:
        fail(f"these checks failed: {', '.join(failed)}")
    print(f"These checks passed: {', '.join(names)}")
