"""What goes into the bundle beyond what PyInstaller finds, and what stays out."""

import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# As PyInstaller lists a file: its place in the bundle, where it is now, and its kind.
Entry = tuple[str, str, str]

# These import parts of themselves through `import_module`, which PyInstaller cannot follow.
LOADED_BY_NAME = (
    "anyio", "chardet", "filelock", "ijson", "mcp", "mcp_types", "opentelemetry.context", "opentelemetry.propagate",
    "sqlglot",
)  # fmt: skip
# Reached only by optional imports. Most are in .venv for the tests' sake; readline is under the GPL.
LEFT_OUT = (
    "_distutils_hack", "_pytest", "anyio.pytest_plugin", "click", "curses", "hypothesis", "mcp.cli", "mypy",
    "numpy.f2py", "numpy.testing", "pkg_resources", "pydantic.mypy", "pydantic.v1.mypy", "pydoc_data", "pygments",
    "PySide6.QtDBus", "PySide6.QtNetwork", "pytest", "readline", "rich", "setuptools", "tkinter", "uvicorn",
    # Pillow's parts for formats and toolkits that are not used.
    "PIL._avif", "PIL._imagingcms", "PIL._imagingtk", "PIL.AvifImagePlugin", "PIL.ImageQt", "PIL.ImageTk",
)  # fmt: skip
# Each imports what it patches at every start, whether or not the app goes on to use it.
SLOW_HOOKS = ("pyi_rth_pyside6", "pyi_rth_multiprocessing")
# From Linux itself we take what Python needs, and the small X helpers that many desktops lack. The rest must be the
# user's own: an older libstdc++, glib or fontconfig breaks the drivers, modules and settings of a newer system.
_FROM_LINUX = (
    "libpython", "libssl.", "libcrypto.", "libsqlite3.", "libffi.", "libbz2.", "liblzma.", "libexpat.", "libmpdec",
    "libuuid.", "libxcb-cursor.", "libxcb-icccm.", "libxcb-image.", "libxcb-keysyms.", "libxcb-render-util.",
    "libxcb-util.",
)  # fmt: skip
_DATA = "glimmer_desktop/data"


def wanted(module: str) -> bool:
    return not f"{module}.".startswith(tuple(f"{name}." for name in LEFT_OUT))


def own_modules() -> Iterator[str]:
    """The name of every module of ours, since commands and pages are imported by name."""
    for path in sorted((ROOT / "glimmer_desktop").rglob("*.py")):
        yield ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def own_data(licences: Iterable[Path]) -> list[Entry]:
    shipped = (
        path for pattern in ("resources/**/*", "tracks/**/*", "conformance/*.jsonl") for path in ROOT.glob(pattern)
    )
    places = {path: path.relative_to(ROOT) for path in sorted(shipped) if path.is_file()}
    places |= {path: Path("resources", "licences", path.name) for path in licences}
    return [(str(_DATA / place), str(path), "DATA") for path, place in places.items()]


def trimmed(files: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in files if _needed(Path(entry[0]), Path(entry[1]), entry[2])]


def stripped(files: Iterable[Entry], folder: Path) -> list[Entry]:
    """The files, with Linux's libraries copied into `folder` without their debugging symbols.

    Qt stays as its makers built it, and so does what auditwheel has patched, which strip corrupts.
    """
    result = []
    for place, source, kind in files:
        untouched = Path(place).parts[0].endswith(("PySide6", "shiboken6", ".libs"))
        if sys.platform == "linux" and kind in ("BINARY", "EXTENSION") and not untouched:
            (copy := folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
            subprocess.run(["strip", "--strip-unneeded", copy], check=True)
            # Python's own libraries name a folder of the machine that built them, and would look in it on the user's.
            if subprocess.run(["patchelf", "--print-rpath", copy], capture_output=True).stdout.startswith(b"/"):
                subprocess.run(["patchelf", "--remove-rpath", copy], check=True)
            source = str(copy)
        result.append((place, source, kind))
    return result


def _needed(place: Path, source: Path, kind: str) -> bool:
    if "translations" in place.parts or place.name == "opengl32sw.dll":
        return False
    if place.parts[0].endswith(".dist-info"):
        return place.name in ("METADATA", "entry_points.txt")
    if sys.platform == "linux" and kind == "BINARY" and not source.is_relative_to(sys.prefix):
        return place.name.startswith(_FROM_LINUX)
    return True
