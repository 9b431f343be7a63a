"""Time a whole process, and print a table. For Linux and macOS."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
OURS = (sys.executable, "-m", "glimmer_desktop")
# A process inherits its parent's peak memory, so a small one stands between.
_STARTER = """
import os, sys, time
began = time.perf_counter()
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
with open("cost", "w") as file:
    print(used.ru_utime + used.ru_stime, time.perf_counter() - began, used.ru_maxrss, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    """What a process cost: seconds of CPU, seconds in all, and its peak memory."""

    cpu: float
    wall: float
    megabytes: float


def best(costs: Iterable[Cost]) -> Cost:
    """The lowest of each figure."""
    return Cost(*map(min, zip(*costs, strict=True)))


def measure(
    words: Sequence[object], folder: Path, variables: Mapping[str, str] = {}, status: int = 0
) -> tuple[Cost, str]:
    """Run a command with `folder` as its home and none of the user's settings. Gives its cost and what it printed."""
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "LANG": "C.UTF-8",
        # As after an installation, nothing is compiled twice.
        "PYTHONPYCACHEPREFIX": str(ROOT / ".cache" / "bytecode"),
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "GLIMMER_DESKTOP_HOME": str(folder / "home"),
        "GLIMMER_DESKTOP_PORTS": "",
        **variables,
    }
    command = list(map(str, words))
    with (printed := folder / "printed").open("wb") as file:
        ended = subprocess.run(
            [sys.executable, "-ISc", _STARTER, *command],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
        )
    text = printed.read_text(encoding="utf-8")
    if ended.returncode != status:
        sys.exit(f"{' '.join(command)} ended with status {ended.returncode}:\n{text[-2000:]}")
    cpu, wall, peak = map(float, (folder / "cost").read_text().split())
    return Cost(cpu, wall, peak / (2**20 if sys.platform == "darwin" else 2**10)), text


def installed(*packages: str) -> Path:
    """Install packages in an environment of their own, once, and return its folder of programs."""
    folder = ROOT / ".cache" / "peers" / f"{packages[0].replace('==', '-')}-{sys.implementation.cache_tag}"
    if not (done := folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        install: list[str | Path] = [folder / "bin" / "python", "-m", "pip", "install", "--quiet", "--no-compile"]
        subprocess.run([*install, *packages], check=True, stdout=sys.stderr)
        done.touch()
    return folder / "bin"


def write_json(path: Path, value: object) -> None:
    """Write a value as JSON, which will also do for a YAML file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding="utf-8")


def heading(*titles: str) -> None:
    row(*titles)
    row("---", *["---:"] * (len(titles) - 1))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
