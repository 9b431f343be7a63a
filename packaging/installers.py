"""Wrap the unpacked app in each platform's installer. None of them touches the user's data folder."""

import gzip
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from datetime import datetime
from email.utils import format_datetime
from pathlib import Path
from string import Template

from glimmer_desktop import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
IDENTIFIER = "org.glimmer-desktop.app"
_MAINTAINER = f"The Glimmer Desktop authors <{os.environ.get('DEBEMAIL', 'authors@glimmer-desktop.invalid')}>"


def make(frozen: Path, icons: Path, dist: Path) -> Path:
    if sys.platform == "win32":
        return nsis(frozen / "unpacked", icons / "app.ico", dist)
    if sys.platform == "darwin":
        return dmg(frozen / "Glimmer Desktop.app", dist)
    if on_debian():
        return deb(frozen / "unpacked", icons, dist)
    print("A .deb can be made only on Debian or Ubuntu, so the unpacked app goes into an archive.", file=sys.stderr)
    folder = (frozen / "unpacked").rename(frozen / f"glimmer-desktop-{__version__}")
    return Path(shutil.make_archive(str(dist / f"{folder.name}-{platform.machine()}"), "gztar", frozen, folder.name))


def on_debian() -> bool:
    return Path("/etc/debian_version").exists()


def deb(unpacked: Path, icons: Path, dist: Path) -> Path:
    # dpkg-shlibdeps takes a library for the package's own only in this layout.
    work = unpacked.parent
    root = work / "debian" / "glimmer-desktop"
    share, app = root / "usr/share", root / "usr/lib/glimmer-desktop"
    shutil.copytree(unpacked, app, symlinks=True)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/glimmer-desktop").symlink_to("../lib/glimmer-desktop/glimmer-desktop")
    now = datetime.now().astimezone()
    values = {"version": __version__, "maintainer": _MAINTAINER, "date": format_datetime(now), "day": now.date()}

    def filled(name: str, **more: object) -> bytes:
        return Template((HERE / "linux" / name).read_text(encoding="utf-8")).substitute(values, **more).encode()

    for place, data in {
        "applications/glimmer-desktop.desktop": filled("glimmer-desktop.desktop"),
        "metainfo/org.glimmer_desktop.app.metainfo.xml": filled("metainfo.xml"),
        "icons/hicolor/scalable/apps/glimmer-desktop.svg": (ROOT / "resources/icon.svg").read_bytes(),
        **{
            f"icons/hicolor/{size}x{size}/apps/glimmer-desktop.png": (icons / f"{size}.png").read_bytes()
            for size in (48, 64, 128, 256)
        },
        "doc/glimmer-desktop/copyright": (ROOT / "NOTICE").read_bytes() + filled("copyright"),
        "doc/glimmer-desktop/changelog.gz": gzip.compress(filled("changelog"), mtime=0),
        "lintian/overrides/glimmer-desktop": filled("lintian-overrides"),
    }.items():
        (share / place).parent.mkdir(parents=True, exist_ok=True)
        (share / place).write_bytes(data)
    files = sorted(path for path in root.rglob("*") if path.is_file() and not path.is_symlink())
    (root / "DEBIAN").mkdir()
    architecture = _output("dpkg", "--print-architecture")
    size = sum(path.stat().st_size // 1024 + 1 for path in files)
    depends = _depends(work, app, [path for path in files if ".so" in path.suffixes or path.parent == app])
    (root / "DEBIAN/control").write_bytes(filled("control", architecture=architecture, size=size, depends=depends))
    sums = (f"{hashlib.md5(path.read_bytes()).hexdigest()}  {path.relative_to(root)}\n" for path in files)
    (root / "DEBIAN/md5sums").write_text("".join(sums), encoding="utf-8")
    for path in (root, *root.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or path.parent == app else 0o644)
    target = dist / f"glimmer-desktop_{__version__}_{architecture}.deb"
    _output("dpkg-deb", "--root-owner-group", "-Zxz", "-z2", "--build", root, target)
    return target


def _depends(work: Path, app: Path, binaries: list[Path]) -> str:
    """The packages, and their lowest versions, that hold what the bundle links to and does not carry."""
    (work / "debian/control").write_text("Source: glimmer-desktop\n\nPackage: glimmer-desktop\nArchitecture: any\n")
    carried = (re.fullmatch(r"(.+)\.so\.(.+)", path.name) for path in (app / "_internal").iterdir())
    lines = [f"{library[1]} {library[2]} glimmer-desktop\n" for library in carried if library]
    (work / "debian/shlibs.local").write_text("".join(lines))
    options = ["-O", "--warnings=0", "--ignore-missing-info", "-xglimmer-desktop", f"-l{app / '_internal'}"]
    return _output("dpkg-shlibdeps", *options, *binaries, cwd=work).removeprefix("shlibs:Depends=")


def makensis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", "/"), "NSIS")
    if found := shutil.which("makensis") or shutil.which("makensis", path=usual):
        return found
    sys.exit("The installer needs NSIS. Type this, then start again:\n\n    winget install NSIS.NSIS\n")


def nsis(unpacked: Path, icon: Path, dist: Path, *options: str) -> Path:
    machine = "arm64" if sysconfig.get_platform() == "win-arm64" else "x64"
    target = dist / f"glimmer-desktop-{__version__}-{machine}-setup.exe"
    size = sum(path.stat().st_size for path in unpacked.rglob("*")) // 1024
    values = {"VERSION": __version__, "SOURCE": unpacked, "ICON": icon, "TARGET": target, "KILOBYTES": size}
    defines = (f"-D{name}={value}" for name, value in values.items())
    subprocess.run([makensis(), "-V2", "-WX", *options, *defines, HERE / "windows" / "installer.nsi"], check=True)
    return target


def dmg(app: Path, dist: Path) -> Path:
    (volume := app.parent / "volume").mkdir()
    app.rename(volume / app.name)
    (volume / "Applications").symlink_to("/Applications")
    target = dist / f"glimmer-desktop-{__version__}-{platform.machine()}.dmg"
    options = ["-volname", "Glimmer Desktop", "-fs", "HFS+", "-format", "ULFO", "-ov"]
    _output("hdiutil", "create", *options, "-srcfolder", volume, target)
    return target


def _output(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
