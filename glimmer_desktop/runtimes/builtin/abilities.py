"""What a llama-server can do, found by asking it. How its version is spelt decides nothing."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from ...errors import BadInputError
from .children import NO_WINDOW
from .gguf_file import empty_model
from .isolation import environment_for
from .server_log import UNKNOWN_ARCHITECTURE

# From this build on, log level 4 is a trace, whatever its help says. Before it, that level may log whole prompts.
_TRACES_SINCE = 9222


class ServerProgram(NamedTuple):
    """A program that serves models: the words that start it, its help, and what it says its version is."""

    command: tuple[str, ...]
    help: str
    version: str | None
    # None where it tells none that can be believed: a shallow clone and conda-forge's builds call themselves build 1.
    build: int | None

    def takes(self, option: str) -> bool:
        return bool(re.search(rf"(?<![\w-]){re.escape(option)}(?![\w-])", self.help))

    @property
    def can_trace(self) -> bool:
        """Whether it has a log level that shows its memory and the GPU's share, and no prompts."""
        return "4: trace" in self.help or (self.build or 0) >= _TRACES_SINCE

    def gpu_memory(self) -> int:
        """The bytes of all the GPUs that it can use."""
        listed = re.findall(r"\((\d+) MiB, \d+ MiB free\)", _said(*self.command, "--list-devices"))
        return sum(map(int, listed)) * 2**20

    def can_load(self, architecture: str) -> bool:
        """Whether it knows an architecture. It is tried on an empty model, so no weights are needed to find out."""
        with tempfile.TemporaryDirectory() as folder:
            (empty := Path(folder) / "empty.gguf").write_bytes(empty_model(architecture))
            said = _said(*self.command, "--model", str(empty), "--host", "127.0.0.1", "--port", "0")
        return not UNKNOWN_ARCHITECTURE.search(said)


def examine(program: Path) -> ServerProgram:
    """Ask a program what it is. It may be `llama-server`, or the one program `llama`, which needs `serve`."""
    command: tuple[str, ...] = (str(program),)
    usage = _said(*command, "--help")
    if re.search(r"^\s+serve\s", usage, re.MULTILINE):
        command += ("serve",)
        usage = _said(*command, "--help")
    if "--port" not in usage or "--ctx-size" not in usage:
        said = " ".join(usage.split())[:200] or "nothing"
        raise BadInputError(f"{program} is neither llama-server nor llama. Asked for its help, it said: {said}")
    version = _packaged_version(program) or _own_version(command)
    build = re.search(r"(?:^|build )(\d{3,})\b", version or "")
    return ServerProgram(command, usage, version, int(build[1]) if build else None)


def _packaged_version(program: Path) -> str | None:
    for prefix in program.resolve().parents[:3]:
        for record in prefix.glob("conda-meta/llama.cpp-[0-9]*.json"):
            return record.name.split("-")[1]
    return None


def _own_version(command: tuple[str, ...]) -> str | None:
    version = re.search(r"^version: (.+)", _said(*command, "--version"), re.MULTILINE)
    return version[1].strip() if version else None


def _said(program: str, *words: str) -> str:
    try:
        return subprocess.run(
            [program, *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=120,
            env=environment_for(Path(program)),
            creationflags=NO_WINDOW,
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.SubprocessError) as error:
        raise BadInputError(f"{program} could not be run: {error}. Choose a llama-server program.") from error
