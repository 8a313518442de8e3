"""Where things are in the checkout, and how the tools give up."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
IMAGE = BUILD / "jdk"
JAVA = IMAGE / "bin" / "java"
# Outside the checkout, so that it outlasts a clean build.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dewar-dev"

Command = Sequence[str | Path]


def fail(message: str) -> NoReturn:
    sys.exit(f"dev: {message}")


def run_step(command: Command, env: dict[str, str] | None = None) -> None:
    """Runs a preparatory step. Its output goes to stderr, since stdout belongs to the user's program."""
    if subprocess.run(command, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode != 0:
        fail(f"this failed: {' '.join(map(str, command))}")
