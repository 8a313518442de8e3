"""Builds the VM into build/jdk."""

import os
from pathlib import Path

import image
import jdk
import packages
from project import BUILD, ROOT, run_step

# What ccache needs in order to cache the users of a precompiled header, and to skip the preprocessor on a miss.
CCACHE_SETTINGS = {
    "CCACHE_SLOPPINESS": "pch_defines,time_macros,include_file_mtime,include_file_ctime",
    "CCACHE_DEPEND": "1",
    "CCACHE_NOHASHDIR": "1",
}


def _configure(home: Path) -> None:
    cache = BUILD / "CMakeCache.txt"
    if (BUILD / "build.ninja").exists() and f"DEWAR_JDK:PATH={home}\n" in cache.read_text():
        return
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_CXX_COMPILER": "clang++-22",
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "DEWAR_JDK:PATH": str(home),
    }
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    run_step(["cmake", "-S", ROOT, "-B", BUILD, "-G", "Ninja", "--log-level=WARNING", *definitions])


def build(*extra_targets: str) -> Path:
    """Returns the home of the JDK that the image was assembled from."""
    packages.require(packages.BUILD_PACKAGES)
    home = jdk.find()
    image.assemble(home)
    _configure(home)
    jobs = str(len(os.sched_getaffinity(0)))
    run_step(["ninja", "-C", BUILD, "-j", jobs, "-k", "0", "jvm", *extra_targets], env=os.environ | CCACHE_SETTINGS)
    return home
