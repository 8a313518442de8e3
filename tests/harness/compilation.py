"""Compiles the tests' Java and C sources."""

import hashlib
import os
import shlex
import shutil
import subprocess
from pathlib import Path

SUITE = Path(__file__).resolve().parent.parent / "java"
SUPPORT = SUITE / "support"
OPTIONS_PREFIX = "// options:"
# Variables through which the caller's environment would change a JVM's options or output.
SCRUBBED = ("CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")


class SetupError(Exception):
    """The suite or the machine is at fault, not the JDK under test."""


def base_environment() -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in SCRUBBED}
    return inherited | {"LC_ALL": "C.UTF-8", "TZ": "UTC"}


def options_of(source: Path) -> list[str]:
    """The VM options on a Java source's first line."""
    first_line = source.read_text(encoding="utf-8").partition("\n")[0]
    return shlex.split(first_line.removeprefix(OPTIONS_PREFIX)) if first_line.startswith(OPTIONS_PREFIX) else []


def _build(*command: str | Path) -> None:
    done = subprocess.run(command, env=base_environment(), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SetupError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")


def compile_area(reference: Path, area: Path, classes: Path) -> None:
    """Compiles an area's tests and fixtures with the support classes, unless `classes` is up to date."""
    sources = sorted([*SUPPORT.glob("*.java"), *area.rglob("*.java")])
    digest = hashlib.sha256(b"\0".join(map(Path.read_bytes, sources))).hexdigest()
    stamp = classes / "sources.sha256"
    if stamp.is_file() and stamp.read_text() == digest:
        return
    shutil.rmtree(classes, ignore_errors=True)
    options = {option for source in sources for option in options_of(source)}
    modules = [option for option in options if option.startswith(("--add-exports=", "--add-modules="))]
    _build(reference / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-g", "-parameters", "-encoding", "UTF-8", *modules,
           "-d", classes, *sources)
    stamp.write_text(digest)


def compile_c(reference: Path, source: Path, output: Path, *options: str) -> None:
    include = reference / "include"
    _build("clang-22", "-pthread", "-O1", "-Wall", "-Werror", "-I", include, "-I", include / "linux",
           "-o", output, source, *options)
