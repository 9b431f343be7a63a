"""First paint and idle memory of the installed app beside a bare PySide6 window packaged the same way.

    python -m benchmarks.packaged

For Debian or Ubuntu, with Xvfb. It measures what is in dist/, and builds that first if it is missing.
The exit status is 1 if a target is missed.
"""

import mmap
import os
import platform
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from .timing import heading, row

ROOT = Path(__file__).parents[1]
DIST = ROOT / "dist"
STARTS = 5
IDLE_SECONDS = 2.0
TARGET = 1.5
LARGEST = 120_000_000
WIDTH, HEIGHT = 1280, 720

# The targets were set against this window with the libraries that the app starts from. Qt alone is the floor.
_BARE = f"""
import sys
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow
if sys.argv[1:]:
    import httpx2, jinja2, jsonschema, qasync, sqlite3
application, window = QApplication([]), QMainWindow()
window.setCentralWidget(QLabel("Ready."))
window.resize({WIDTH}, {HEIGHT})
window.show()
application.exec()
"""


class Start(NamedTuple):
    """One start of a program: the seconds to its first paint, and its memory once idle."""

    seconds: float
    # Until the page in the window has stopped changing.
    settled: float
    mebibytes: float


class Screen:
    """Xvfb's pixels, read from its frame buffer, so that the app needs no hook."""

    def __init__(self, display: str, pixels: mmap.mmap) -> None:
        self.display, self._pixels = display, pixels
        (header,), (colours,) = struct.unpack_from(">I", pixels), struct.unpack_from(">I", pixels, 76)
        self._origin = header + 12 * colours

    def row(self, number: int) -> bytes:
        return self._pixels[self._origin + 4 * WIDTH * number : self._origin + 4 * WIDTH * (number + 1)]

    def last_change(self, seconds: float) -> float:
        """When the middle of the screen last changed, of the next few seconds."""
        changed = began = time.perf_counter()
        before = self.row(HEIGHT // 2)
        while time.perf_counter() < began + seconds:
            time.sleep(0.002)
            if (now := self.row(HEIGHT // 2)) != before:
                changed, before = time.perf_counter(), now
        return changed

    def wait(self, *, painted: bool) -> None:
        deadline = time.monotonic() + 60
        # The last pixel of a low row, since a window is drawn from the top.
        while any(self.row(HEIGHT - 8)[-4:-1]) != painted:
            if time.monotonic() > deadline:
                sys.exit("No window appeared." if painted else "The window did not close.")
            time.sleep(0.002)


@contextmanager
def black_screen(folder: Path) -> Iterator[Screen]:
    options = f"-displayfd 1 -screen 0 {WIDTH}x{HEIGHT}x24 -dpi 96 -br -nocursor -nolisten tcp -noreset".split()
    with subprocess.Popen(
        ["Xvfb", *options, "-fbdir", folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            display = f":{server.stdout.readline().strip()}"
            with (folder / "Xvfb_screen0").open("rb") as file:
                yield Screen(display, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        finally:
            server.terminate()


def start(screen: Screen, command: list[str | Path], home: Path) -> Start:
    settings = {"DISPLAY": screen.display, "QT_QPA_PLATFORM": "xcb", "GLIMMER_DESKTOP_PORTS": ""}
    screen.wait(painted=False)
    began = time.perf_counter()
    with subprocess.Popen(command, env=os.environ | settings | {"GLIMMER_DESKTOP_HOME": str(home)}) as process:
        try:
            screen.wait(painted=True)
            seconds = time.perf_counter() - began
            settled = screen.last_change(IDLE_SECONDS) - began
            parent = psutil.Process(process.pid)
            memory = sum(member.memory_info().rss for member in (parent, *parent.children()))
            return Start(seconds, settled, memory / 2**20)
        finally:
            process.terminate()


def installed(folder: Path) -> Path:
    if not any(DIST.glob("*.deb")):
        subprocess.run([sys.executable, ROOT / "packaging" / "build.py"], stdout=sys.stderr, check=True)
    deb = max(DIST.glob("*.deb"), key=lambda path: path.stat().st_mtime)
    subprocess.run(["dpkg-deb", "--extract", deb, folder], check=True)
    return folder / "usr/bin/glimmer-desktop"


def bare_window(folder: Path) -> Path:
    folder.mkdir()
    (script := folder / "bare.py").write_text(_BARE, encoding="utf-8")
    options = ["--log-level", "ERROR", "--workpath", str(folder / "work"), "--distpath", str(folder)]
    recipe = ROOT / "packaging" / "app.spec"
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, recipe, "--", script], check=True)
    return folder / "unpacked" / "glimmer-desktop"


def measure(folder: Path) -> dict[str, Start]:
    from glimmer_desktop.storage import preferences

    app, bare = installed(folder / "app"), bare_window(folder / "bare")
    # The port is held and not listened on, so the app tries its runtime and reaches no one else's.
    with socket.socket() as held, black_screen(folder) as screen:
        held.bind(("127.0.0.1", 0))
        os.environ["GLIMMER_DESKTOP_HOME"] = str(used := folder / "used")
        preferences.remember(preferences.SavedRuntime(name="Saved", url=f"http://127.0.0.1:{held.getsockname()[1]}"))
        new = folder / "new"
        forms: dict[str, tuple[list[str | Path], Path]] = {
            "Qt alone": ([bare], new),
            "Bare window": ([bare, "libraries"], new),
            "Installed app, no runtime yet": ([app], new),
            "Installed app, a runtime saved": ([app], used),
            "Single file, a runtime saved": ([DIST / "glimmer-desktop"], used),
        }
        # In turns, so that a busy moment falls on all alike. The first round only warms the caches.
        rounds = [{name: start(screen, *form) for name, form in forms.items()} for _ in range(STARTS + 1)][1:]
    return {name: Start(*map(median, zip(*(timed[name] for timed in rounds), strict=True))) for name in forms}


def main() -> int:
    if not (shutil.which("Xvfb") and shutil.which("dpkg-deb")):
        sys.exit("This needs Debian or Ubuntu, with the package xvfb.")
    with tempfile.TemporaryDirectory() as folder:
        results = measure(Path(folder))
    alone, bare = results["Qt alone"], results["Bare window"]
    print(f"Median of {STARTS} warm starts; {platform.machine()}, {os.cpu_count()} cores, Xvfb.")
    print("The bare window imports qasync, httpx2, jinja2, jsonschema and sqlite3; Qt alone imports none of them.\n")
    ratios = "× bare", "× Qt alone"
    heading("Form", "First paint, s", *ratios, "Page drawn, s", "Idle RSS, MiB", *ratios)
    for name, (seconds, settled, mebibytes) in results.items():
        paint = (f"{figure:.2f}" for figure in (seconds, seconds / bare.seconds, seconds / alone.seconds, settled))
        memory = f"{mebibytes:.0f}", f"{mebibytes / bare.mebibytes:.2f}", f"{mebibytes / alone.mebibytes:.2f}"
        row(name, *paint, *memory)
    size = (DIST / "glimmer-desktop").stat().st_size
    print(f"\nThe single file is {size / 1e6:.1f} MB; the target is at most {LARGEST // 10**6} MB.")
    ours = [result for name, result in results.items() if name.startswith("Installed")]
    met = {
        "First paint": all(form.seconds <= TARGET * bare.seconds for form in ours),
        "Idle memory": all(form.mebibytes <= TARGET * bare.mebibytes for form in ours),
    }
    for name, ok in met.items():
        print(f"{name} of the installed app is {'' if ok else 'not '}within {TARGET} × the bare window's.")
    return 0 if all(met.values()) and size <= LARGEST else 1


if __name__ == "__main__":
    sys.exit(main())
