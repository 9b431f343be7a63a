"""Run Glimmer Desktop from a clone, with nothing but Python.

    python3 start.py            open the app; with no display, run a scenario in the terminal
    python3 start.py test       run the tests (further words go to pytest)
    python3 start.py COMMAND    any glimmer-desktop command, such as `tracks` or `--help`

Everything that it installs goes into .venv beside this file, but for Qt's system libraries on Linux.
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "packaging" / "pins.txt"
FIRST_SCENARIO = "multi-step/close-ticket"
# What Qt needs from the system: each library, and its package for apt, dnf and pacman.
LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util"),
    **{
        f"libxcb-{name}.so.{version}": (f"libxcb-{name}{version}", "libxcb", "libxcb")
        for name, version in (("randr", 0), ("shape", 0), ("shm", 0), ("sync", 1), ("xfixes", 0), ("xkb", 1))
    },
}
INSTALLERS = (("apt-get", "install", "-y"), ("dnf", "install", "-y"), ("pacman", "-S", "--noconfirm", "--needed"))
XVFB = ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb")


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Glimmer Desktop needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = words[:1] == ["test"]
    display = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    prepare("test" if testing else "")
    if sys.platform == "linux" and (testing or (display and words[:1] in ([], ["open"]))):
        install_for_qt(with_display=testing)
    if testing:
        return subprocess.call(
            [PYTHON, "-m", "pytest", *(words[1:] or ["--numprocesses", "2", "--dist", "worksteal"])], cwd=ROOT
        )
    app = [str(PYTHON), "-m", "glimmer_desktop"]
    if not words and not display:
        print("There is no display, so one scenario runs here instead.", flush=True)
        status = subprocess.call([*app, "setup", "starter", "--if-none"])
        # Whichever way the verdict goes, the app has done its job.
        return status or subprocess.call([*app, "run", FIRST_SCENARIO, "--min-pass", "0"])
    if os.name == "nt":
        return subprocess.call([*app, *words])
    return os.execv(PYTHON, [*app, *words])


def prepare(extra: str) -> None:
    """Bring .venv up to date, which takes no time once it is."""
    wanted = hashlib.sha256(bytes(ROOT) + PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT} …", file=sys.stderr, flush=True)
    if not PYTHON.exists() or not (ENVIRONMENT / "created").exists():
        if not find_spec("ensurepip"):  # Debian and Ubuntu pack it apart.
            install_packages([(f"python3.{sys.version_info.minor}-venv", "python3-pip", "python-pip")], needed=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        (ENVIRONMENT / "created").touch()
    # Relative, since neither installer takes a space in these.
    pins, project = str(PINS.relative_to(ROOT)), f".[{extra}]" if extra else "."
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", pins]
    uv = [str(PYTHON), "-m", "uv", "pip", "install", "--quiet", "--compile-bytecode", "--constraint", pins]
    # uv is many times quicker, but only pip knows the user's own mirror and certificates.
    quick = _succeeds([*pip, "uv"]) and _succeeds([*uv, "--python", str(PYTHON), "--editable", project])
    if not quick and not _succeeds([*pip, "--editable", project]):
        sys.exit("The Python packages could not be installed. Check the connection, then run this again.")
    stamp.write_text(wanted)


def install_for_qt(*, with_display: bool) -> None:
    missing = [packages for library, packages in LIBRARIES.items() if not _loads(library)]
    # Without Xvfb, the tests draw the window off screen.
    extras = [XVFB] if with_display and not shutil.which("Xvfb") else []
    if missing or extras:
        install_packages(missing + extras, needed=bool(missing))


def install_packages(packages: list[tuple[str, str, str]], *, needed: bool) -> None:
    """Where we may: as root, or with a sudo that asks for no password. Otherwise, say what to type."""
    column = next((number for number, installer in enumerate(INSTALLERS) if shutil.which(installer[0])), 0)
    command = [*INSTALLERS[column], *dict.fromkeys(names[column] for names in packages)]
    as_root = [] if sys.platform == "win32" or os.geteuid() == 0 else ["sudo", "-n"]
    if _succeeds([*as_root, INSTALLERS[column][0], "--version"], quietly=True):
        print(f"Installing system packages: {' '.join(command)}", file=sys.stderr, flush=True)
        if column == 0:
            _succeeds([*as_root, "apt-get", "update"], quietly=True)
        if _succeeds([*as_root, "env", "DEBIAN_FRONTEND=noninteractive", *command], quietly=True):
            return
    if needed:
        sys.exit(f"Some system packages are missing. Type this, then start again:\n\n    sudo {' '.join(command)}\n")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _succeeds(command: list[str], *, quietly: bool = False) -> bool:
    output = subprocess.DEVNULL if quietly else sys.stderr
    try:
        return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=output, stderr=output) == 0
    except OSError:
        return False


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
