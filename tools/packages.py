"""Installs the Debian packages that a command needs."""

import functools
import os
import shutil
import subprocess
from collections.abc import Mapping

from project import fail, run_step

# Each package, with a program or a file that shows it to be installed.
BUILD_PACKAGES = {
    "clang-22": "clang++-22",
    "lld-22": "ld.lld-22",
    "cmake": "cmake",
    "ninja-build": "ninja",
    "ccache": "ccache",
    "libxbyak-dev": "/usr/include/xbyak/xbyak.h",
    "libgtest-dev": "/usr/include/gtest/gtest.h",
}


def _apt_get(*arguments: str) -> None:
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    run_step([*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", *arguments])


@functools.cache
def _update_index() -> None:
    _apt_get("update")


def is_available(package: str) -> bool:
    if not shutil.which("apt-get"):
        return False
    _update_index()
    return bool(subprocess.run(["apt-cache", "show", package], capture_output=True, check=False).stdout)


def install(*packages: str) -> None:
    if not shutil.which("apt-get"):
        fail(f"install the equivalents of these Debian packages: {' '.join(packages)}")
    _update_index()
    _apt_get("install", "--yes", "--no-install-recommends", *packages)


def require(packages: Mapping[str, str]) -> None:
    missing = [name for name, sign in packages.items() if not (shutil.which(sign) or _is_file_present(sign))]
    if missing:
        install(*missing)


def _is_file_present(sign: str) -> bool:
    return os.path.isabs(sign) and os.path.exists(sign)
