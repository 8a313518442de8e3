"""Checks that includes go down the layers or sideways, and that only os/ and arch/ know the platform."""

import re
from collections.abc import Iterator
from pathlib import Path

from includes import SOURCE, direct_includes

LAYERS = [
    {"base"},
    {"os", "arch"},
    {"classfile"},
    {"object", "verifier"},
    {"gc"},
    {"runtime"},
    {"interpreter", "jit", "cache", "diagnostics"},
    {"api"},
    {"tool"},
]
RANKS = {folder: rank for rank, layer in enumerate(LAYERS) for folder in layer}
PLATFORM_FOLDERS = {"os", "arch"}

# The C++ library's headers have no extension. Of the others, these are the same on every platform.
PORTABLE_HEADERS = {"jni.h", "jvmti.h", "classfile_constants.h"}
PLATFORM_CONDITIONAL = re.compile(r"^\s*#\s*(?:if|elif).*(?:_WIN\d\d|__(?:linux|APPLE|x86_64|aarch64)__)", re.MULTILINE)


def _folder_of(path: Path) -> str:
    return path.relative_to(SOURCE).parts[0]


def _platform_knowledge(path: Path) -> Iterator[str]:
    text = path.read_text()
    for header in re.findall(r"^#include <(.+\.h)>", text, re.MULTILINE):
        if header not in PORTABLE_HEADERS:
            yield f"includes the system header <{header}>"
    if PLATFORM_CONDITIONAL.search(text):
        yield "has a platform conditional"
    for included in direct_includes(path):
        if included.parent.parent == SOURCE / "os":
            yield f"includes {included.relative_to(SOURCE)}, which belongs to one system"


def violations(path: Path) -> Iterator[str]:
    folder = _folder_of(path)
    if folder not in RANKS:
        yield "is in no layer"
        return
    for included in direct_includes(path):
        if RANKS.get(_folder_of(included), 0) > RANKS[folder]:
            yield f"includes {included.relative_to(SOURCE)}, which is in a higher layer"
    if folder not in PLATFORM_FOLDERS:
        yield from _platform_knowledge(path)
