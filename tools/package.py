"""Makes a self-contained tarball and a .deb from build/jdk."""

import re
import shutil
import subprocess
import tarfile
from pathlib import Path

from project import BUILD, IMAGE, ROOT, run_step

PACKAGES = BUILD / "packages"
INSTALL_FOLDER = "usr/lib/jvm/dewar"

CONTROL = """\
Package: dewar
Version: {version}
Architecture: {architecture}
Maintainer: The Dewar project
Installed-Size: {size}
Depends: libc6 (>= 2.36), zlib1g
Suggests: fontconfig, libasound2, libfreetype6, libxi6, libxrender1, libxtst6
Provides: java25-runtime-headless, java25-sdk-headless
Section: java
Priority: optional
Description: Java virtual machine that starts quickly, with the OpenJDK 25 class library
 Set JAVA_HOME to /{folder} to use it.
"""


def _version() -> str:
    settings = subprocess.run([IMAGE / "bin/java", "-XshowSettings:properties", "-version"],
                              capture_output=True, text=True, check=True).stderr
    return str(re.findall(r"java\.vm\.version = (\S+)", settings)[0])


def _copy_conda_licences(source: Path, target: Path) -> None:
    """The libraries that conda-forge's JDK finds outside its home come with their own packages' notices."""
    for record in source.parent.parent.glob("conda-meta/*.json"):
        for folder in re.findall(r'"extracted_package_dir": "(.+?)"', record.read_text()):
            if (Path(folder) / "info/licenses").is_dir():
                shutil.copytree(Path(folder) / "info/licenses", target / "legal/conda-forge" / record.stem)


def _stage(source: Path, target: Path) -> None:
    """Follows every link, since each leads into the JDK that the image was assembled from."""
    shutil.copytree(IMAGE, target, ignore_dangling_symlinks=True)
    shutil.copytree(ROOT / "docs", target / "docs")
    _copy_conda_licences(source, target)
    for path in [target, *target.rglob("*")]:
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)


def _owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
    return entry


def make(source: Path) -> list[Path]:
    """`source` is the JDK that the image was assembled from."""
    shutil.rmtree(PACKAGES, ignore_errors=True)
    version, tree = _version(), PACKAGES / "tree"
    architecture = subprocess.run(["dpkg", "--print-architecture"], capture_output=True, text=True,
                                  check=True).stdout.strip()
    _stage(source, tree / INSTALL_FOLDER)

    tarball = PACKAGES / f"dewar-{version}-linux-{architecture}.tar.gz"
    with tarfile.open(tarball, "w:gz", compresslevel=3) as archive:
        archive.add(tree / INSTALL_FOLDER, f"dewar-{version}", filter=_owned_by_root)

    size = sum(path.stat().st_size for path in tree.rglob("*")) // 1024
    (tree / "DEBIAN").mkdir(mode=0o755)
    (tree / "DEBIAN/control").write_text(
        CONTROL.format(version=version, architecture=architecture, size=size, folder=INSTALL_FOLDER))
    deb = PACKAGES / f"dewar_{version}_{architecture}.deb"
    run_step(["dpkg-deb", "--root-owner-group", "-Zzstd", "--build", tree, deb])
    shutil.rmtree(tree)
    return [tarball, deb]
