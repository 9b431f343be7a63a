"""Build the single file, and this platform's installer, into dist/.

    python3 packaging/build.py

It needs nothing but Python, and on Windows NSIS. Python packages go into .venv, and work files into build/.
"""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

import installers  # noqa: E402

import start  # noqa: E402

DIST = ROOT / "dist"
WORK = ROOT / "build" / "packaging"
LARGEST_SINGLE_FILE = 120_000_000


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The build needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if sys.platform == "win32":
        installers.makensis()  # Better to miss it now than minutes from now.
    start.prepare("dev")
    if sys.platform == "linux":
        _install_tools()
    shutil.rmtree(WORK, ignore_errors=True)
    DIST.mkdir(exist_ok=True)
    frozen = WORK / "frozen"
    print("Freezing the app …", file=sys.stderr, flush=True)
    options = ["--log-level", "WARN", "--workpath", str(WORK), "--distpath", str(frozen)]
    subprocess.run([start.PYTHON, "-m", "PyInstaller", *options, ROOT / "packaging" / "app.spec"], check=True)
    name = "glimmer-desktop.exe" if sys.platform == "win32" else "glimmer-desktop"
    single = (frozen / name).replace(DIST / name)
    print("Making the installer …", file=sys.stderr, flush=True)
    installer = installers.make(frozen, WORK / "app" / "icons", DIST)
    for path in (single, installer):
        print(f"{path}  {path.stat().st_size / 1e6:.1f} MB")
    if single.stat().st_size > LARGEST_SINGLE_FILE:
        sys.exit(f"{single} is over {LARGEST_SINGLE_FILE // 10**6} MB. Leave more out, in packaging/contents.py.")


def _install_tools() -> None:
    """Install what a Linux build needs. PyInstaller and dpkg-shlibdeps see only the libraries on this machine."""
    start.install_for_qt(with_display=False)
    python = f"libpython3.{sys.version_info.minor}"
    wanted = {
        ("binutils", "binutils", "binutils"): shutil.which("objdump"),
        ("patchelf", "patchelf", "patchelf"): shutil.which("patchelf"),
        ("dpkg-dev", "dpkg-dev", "dpkg"): shutil.which("dpkg-shlibdeps") or not installers.on_debian(),
        (python, "python3-libs", "python"): sysconfig.get_config_var("Py_ENABLE_SHARED")
        and Path(sysconfig.get_config_var("LIBDIR"), f"{python}.so.1.0").exists(),
        ("libwayland-cursor0", "libwayland-cursor", "wayland"): start._loads("libwayland-cursor.so.0"),
        ("libwayland-egl1", "libwayland-egl", "wayland"): start._loads("libwayland-egl.so.1"),
    }
    if missing := [packages for packages, present in wanted.items() if not present]:
        start.install_packages(missing, needed=True)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"The build stopped, since this failed: {' '.join(map(str, error.cmd))[:200]}")
    except KeyboardInterrupt:
        sys.exit(130)
