"""Runs clang-tidy, and remembers by content which files have passed."""

import hashlib
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from includes import with_all_includes
from project import BUILD, CACHE, ROOT

PROGRAM = "clang-tidy-22"
PASSED = CACHE / "clang-tidy"


def _passes(source: Path, settings: str) -> bool:
    digest = hashlib.sha256(settings.encode())
    for path in sorted(with_all_includes(source)):
        digest.update(f"\0{path.relative_to(ROOT)}\0".encode() + path.read_bytes())
    record = PASSED / digest.hexdigest()
    if record.exists():
        return True
    done = subprocess.run([PROGRAM, "--quiet", "-p", str(BUILD), source], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout or done.stderr, end="", flush=True)
        return False
    record.touch()
    return True


def check(sources: list[Path]) -> bool:
    """The sources must have been built, with their precompiled headers."""
    PASSED.mkdir(parents=True, exist_ok=True)
    rules = subprocess.check_output([PROGRAM, "--version"], text=True) + (ROOT / ".clang-tidy").read_text()
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"].replace(str(ROOT), "") for entry in entries}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda source: _passes(source, rules + commands[source]), sources)))
