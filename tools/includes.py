"""The project's C++ files, and which includes which."""

import functools
import re
from pathlib import Path

from project import ROOT

SOURCE = ROOT / "src"


def cpp_files() -> list[Path]:
    folders = (SOURCE, ROOT / "tests")
    return sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in (".h", ".cpp"))


@functools.cache
def direct_includes(path: Path) -> list[Path]:
    """A quoted name is looked for where the build looks: under src/, beside the file, and in a processor's folder."""
    folders = [SOURCE, path.parent, *SOURCE.glob("arch/*/")]
    names = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
    return [folder / name for name in names for folder in folders if (folder / name).is_file()]


def with_all_includes(path: Path) -> set[Path]:
    found: set[Path] = set()
    pending = [path]
    while pending:
        if (next_path := pending.pop()) not in found:
            found.add(next_path)
            pending += direct_includes(next_path)
    return found
