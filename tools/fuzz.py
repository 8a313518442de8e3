"""Runs the libFuzzer targets in tests/fuzz, seeded with class files compiled from the project's own tests."""

import shutil
import subprocess
from pathlib import Path

import packages
from build import build
from project import BUILD, ROOT, fail, run_step

PACKAGES = {"libclang-rt-22-dev": "/usr/lib/llvm-22/lib/clang/22/include/fuzzer/FuzzedDataProvider.h"}
TARGETS = ("fuzz_parser", "fuzz_verifier")
FOLDER = BUILD / "fuzz"
SEEDS = FOLDER / "seeds"
SEED_AREAS = ("support", "core")
LIMITS = ("-max_len=8192", "-timeout=20", "-verbosity=0", "-print_funcs=0", "-print_final_stats=1")
REPEATABLE = ("-seed=1", "-runs=30000")


def _make_seeds(jdk: Path) -> None:
    sources = [source for area in SEED_AREAS for source in sorted((ROOT / "tests/java" / area).glob("*.java"))]
    shutil.rmtree(SEEDS, ignore_errors=True)
    run_step([jdk / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-XDignore.symbol.file", "-g", "-parameters",
              "-encoding", "UTF-8", "-d", SEEDS, *sources])


def _survives(target: str, corpus: Path, duration: tuple[str, ...]) -> bool:
    print(target, flush=True)
    corpus.mkdir(parents=True, exist_ok=True)
    command = [BUILD / "tests/fuzz" / target, *LIMITS, *duration, f"-artifact_prefix={FOLDER}/{target}-", corpus, SEEDS]
    return subprocess.run(list(map(str, command)), check=False).returncode == 0


def fuzz(seconds: str = "60") -> None:
    """Runs each target for that long, keeping its corpus; or with `quick`, repeatably from the seeds alone."""
    is_quick = seconds == "quick"
    if not is_quick and not (seconds.isdecimal() and int(seconds) > 0):
        fail(f"'{seconds}' is neither 'quick' nor a positive number of seconds")
    packages.require(PACKAGES)
    _make_seeds(build(*TARGETS))
    shutil.rmtree(FOLDER / "quick", ignore_errors=True)
    corpora = FOLDER / ("quick" if is_quick else "corpus")
    duration = REPEATABLE if is_quick else (f"-max_total_time={seconds}",)
    if failed := [target for target in TARGETS if not _survives(target, corpora / target, duration)]:
        fail(f"{' and '.join(failed)} found a fault; its input is in {FOLDER}")
