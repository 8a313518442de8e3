"""Finds the JDK 25 whose class library, launchers and native libraries Dewar uses."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import packages
from project import CACHE, fail, run_step

DEBIAN_PACKAGE = "openjdk-25-jdk-headless"
CONDA_PREFIX = CACHE / "openjdk-25"
# Marks a folder that `./dev build` assembled, which must not be taken for the source of another.
IMAGE_STAMP = Path("lib") / "dewar.source"


def _is_jdk_25(home: Path) -> bool:
    if not all((home / part).exists() for part in ("release", "bin/javac", "include/jni.h", "lib/modules")):
        return False
    is_25 = re.search(r'^JAVA_VERSION="25[."]', (home / "release").read_text(), re.MULTILINE)
    return bool(is_25) and not (home / IMAGE_STAMP).exists()


def _candidates() -> Iterator[Path]:
    if java_home := os.environ.get("JAVA_HOME"):
        yield Path(java_home)
    if java := shutil.which("java"):
        yield Path(java).resolve().parent.parent
    for parent in (Path("/usr/lib/jvm"), Path("/opt"), Path.home() / ".sdkman/candidates/java", Path.home() / ".jdks"):
        yield from sorted(parent.glob("*"))
    yield CONDA_PREFIX / "lib/jvm"


def _installed() -> Path | None:
    return next((home for home in _candidates() if _is_jdk_25(home)), None)


def _install() -> None:
    if packages.is_available(DEBIAN_PACKAGE):
        packages.install(DEBIAN_PACKAGE)
    elif shutil.which("micromamba"):
        channel = ["--override-channels", "--channel", "conda-forge"]
        run_step(["micromamba", "create", "--yes", "--prefix", CONDA_PREFIX, *channel, "openjdk=25"])


def find() -> Path:
    """The JDK that the user names, else one on the machine, else one that is installed now."""
    if named := os.environ.get("DEWAR_JDK"):
        if not _is_jdk_25(Path(named)):
            fail(f"DEWAR_JDK={named} is not the home of a JDK 25")
        return Path(named).resolve()
    if not _installed():
        _install()
    home = _installed() or fail(
        "Dewar needs the class library of a JDK 25. Install one, such as Eclipse Temurin 25, and set DEWAR_JDK to its "
        "home; or install micromamba, and conda-forge's will be fetched."
    )
    return home.resolve()
