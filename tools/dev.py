"""usage: ./dev COMMAND [arguments]

  run [java arguments]     run a program on Dewar; with no arguments, the bundled example
  test [options] [names]   run the tests; --help lists the options
  build [targets]          leave a JDK-shaped folder in build/jdk; any other CMake targets are built too
  bench [options] [names]  time real programs beside HotSpot; `bench kernels|platform|compiler` time parts
  package                  make a self-contained tarball and a .deb in build/packages
  fuzz [seconds]           fuzz the class-file parser and the verifier, each for that long
  lint [checks or files]   check format, layering, clang-tidy's rules and the Python sources

Each installs what it lacks and builds first. DEWAR_JDK names the JDK 25 to take the class library from.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from build import build
from fuzz import fuzz
from lint import lint
from package import make as make_packages
from project import BUILD, IMAGE, JAVA, ROOT, run_step

EXAMPLE = ROOT / "examples" / "Welcome.java"


def _become(program: str | Path, *arguments: str | Path) -> NoReturn:
    """Replaces this process, so that signals and the exit status are the program's own."""
    os.execv(program, (program, *arguments))


def _example_arguments() -> list[str]:
    compiled = BUILD / "examples" / EXAMPLE.with_suffix(".class").name
    if not compiled.exists() or compiled.stat().st_mtime < EXAMPLE.stat().st_mtime:
        run_step([IMAGE / "bin/javac", "-d", compiled.parent, EXAMPLE])
    return ["-cp", str(compiled.parent), EXAMPLE.stem]


def run(*arguments: str) -> None:
    build()
    _become(JAVA, *(arguments or _example_arguments()))


def test(*arguments: str) -> None:
    reference = build("unit_tests")
    _become(sys.executable, ROOT / "tests/run.py", "--reference", reference, *arguments)


def bench(*arguments: str) -> None:
    reference = ("--reference", build())
    if arguments[:1] in (("kernels",), ("platform",)):
        _become(sys.executable, ROOT / "bench" / arguments[0] / "run", "--jdk", IMAGE, *reference, *arguments[1:])
    workloads = (sys.executable, ROOT / "bench/workloads/run")
    command, arguments = ("compiler", arguments[1:]) if arguments[:1] == ("compiler",) else ("time", arguments)
    if "--help" not in arguments:
        run_step([*workloads, "setup", *reference, *arguments])
    _become(*workloads, command, "--jdk", IMAGE, *reference, *arguments)


def package() -> None:
    print(*make_packages(build()), sep="\n")


COMMANDS: dict[str, Callable[..., object]] = {
    "package": package, "run": run, "test": test, "build": build, "bench": bench, "lint": lint, "fuzz": fuzz}


def main(command: str = "help", *arguments: str) -> None:
    if command in ("help", "--help", "-h"):
        print(__doc__, end="")
    elif command in COMMANDS:
        COMMANDS[command](*arguments)
    else:
        sys.exit(f"dev: there is no command '{command}'\n\n{__doc__}")


if __name__ == "__main__":
    main(*sys.argv[1:])
