"""Assembles build/jdk: a JDK's files without HotSpot, around Dewar's lib/server/libjvm.so."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path

from jdk import IMAGE_STAMP
from project import IMAGE, ROOT

# HotSpot, its archives, and what only works with it. The jmods contain another copy of it.
LEFT_OUT = {"lib/server", "lib/client", "lib/minimal", "lib/zero", "lib/libjsig.so", "lib/libsaproc.so", "lib/jvm.cfg",
            "lib/classlist", "bin/jhsdb", "jmods"}


def _must_be_copied(name: str) -> bool:
    """A launcher finds its home from its own real path, or from libjli's."""
    return name.startswith("bin/") or name == "lib/libjli.so"


def _add_entries(source: Path, folder: Path) -> None:
    for entry in folder.iterdir():
        name = entry.relative_to(source).as_posix()
        if name in ("bin", "lib"):
            (IMAGE / name).mkdir()
            _add_entries(source, entry)
        elif name in LEFT_OUT:
            continue
        elif _must_be_copied(name):
            shutil.copy2(entry, IMAGE / name)
        else:
            (IMAGE / name).symlink_to(entry)


def _link_outside_libraries(source: Path) -> None:
    """conda-forge's JDK finds zlib and others relative to its home, where the image's libraries would not look."""
    libraries = [path for path in (source / "lib").glob("*.so") if (IMAGE / "lib" / path.name).exists()]
    listing = subprocess.run(["ldd", *libraries], capture_output=True, text=True, check=False).stdout
    for name, path in set(re.findall(r"(\S+) => (/.+) \(0x", listing)):
        link = IMAGE / "lib" / name
        if path.startswith(f"{source}/") and not Path(path).resolve().is_relative_to(source) and not link.exists():
            link.symlink_to(Path(path).resolve())


def assemble(source: Path) -> None:
    stamp = IMAGE / IMAGE_STAMP
    recipe = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()
    identity = f"{recipe}\n{hashlib.sha256(bytes(source)).hexdigest()}\n{(source / 'release').read_text()}"
    if stamp.exists() and stamp.read_text() == identity:
        return
    if IMAGE.exists():
        shutil.rmtree(IMAGE)
    IMAGE.mkdir(parents=True)
    _add_entries(source, source)
    _link_outside_libraries(source)
    for tool in ("jlink", "jpackage"):
        shutil.copy2(ROOT / "tools/refuse_linking.sh", IMAGE / "bin" / tool)
    (IMAGE / "lib/server").mkdir()
    (IMAGE / "lib/jvm.cfg").write_text("-server KNOWN\n-client IGNORE\n")
    stamp.write_text(identity)
