"""Start and stop our own llama-server."""

import asyncio
import os
import re
import secrets
import socket
import subprocess
import threading
from collections import deque
from typing import IO

from ...errors import RuntimeFailedError
from ...storage.preferences import SavedRuntime
from ..catalogue import STARTER
from ..failures import RuntimeGoneError
from ..http import RuntimeHttp
from .children import NO_WINDOW, user_environment
from .setup import Parts
from .tether import tether

DEFAULT_CONTEXT = 32768
_STARTER_CONTEXT = 16384
# From this build on, the GPU's share is logged only at level 4. Before it, that level may log whole prompts.
_QUIET_SINCE = 9222
_OFFLOADED = re.compile(rb"offloaded (\d+)/(\d+) layers")


def total_context(runtime: SavedRuntime) -> int:
    """The tokens of context that the server is started with, which its slots divide among them."""
    each = _STARTER_CONTEXT if runtime.model == STARTER.id else DEFAULT_CONTEXT
    return runtime.context or each * runtime.slots


def arguments(runtime: SavedRuntime, parts: Parts, port: int) -> list[str]:
    options = {
        "--model": parts.model,
        "--alias": parts.model.stem,
        "--host": "127.0.0.1",
        "--port": port,
        "--ctx-size": total_context(runtime),
        "--parallel": runtime.slots,
    }
    if (parts.build or 0) >= _QUIET_SINCE:
        options["--log-verbosity"] = 4
    if parts.draft:
        options |= {"--spec-draft-model": parts.draft, "--spec-type": "draft-dflash", "--spec-draft-n-max": 15}
    return [str(parts.program), "--jinja", "--no-webui", *(str(word) for option in options.items() for word in option)]


class ServerProcess:
    """Our own llama-server. It listens on loopback alone, wants a secret key, and ends with this process."""

    def __init__(self, runtime: SavedRuntime, parts: Parts, log: deque[str]) -> None:
        self.parts = parts
        self.log = log
        self.gpu_share: float | None = None
        with socket.socket() as spare:
            spare.bind(("127.0.0.1", 0))
            port = spare.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self.key = secrets.token_urlsafe(24)
        # The user's own LLAMA_ARG_* variables could make it log prompts or listen elsewhere.
        environment = {name: value for name, value in user_environment().items() if not name.startswith("LLAMA_")}
        environment["PATH"] = f"{parts.program.parent}{os.pathsep}{environment.get('PATH', '')}"
        log.clear()
        try:
            self._process = subprocess.Popen(
                arguments(runtime, parts, port),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=environment | {"LLAMA_API_KEY": self.key},
                start_new_session=True,
                creationflags=NO_WINDOW,
            )
        except OSError as error:
            raise RuntimeFailedError(f"{parts.program} could not be started: {error.strerror}.") from error
        self._end = tether(self._process.pid)
        self._reader = threading.Thread(target=self._keep_log, args=(self._process.stdout,), daemon=True)
        self._reader.start()

    @property
    def running(self) -> bool:
        return self._reader.is_alive()

    async def ready(self, http: RuntimeHttp) -> None:
        """Wait until the server answers or ends. There is no time limit, as a large model can take minutes to load."""
        while self.running:
            try:
                await http.probe("/health", silence=0.5)
            except RuntimeGoneError:
                await asyncio.sleep(0.05)
            else:
                return
        last = [line for line in self.log if re.search(r"error|failed", line, re.IGNORECASE)] or list(self.log)
        raise RuntimeGoneError(
            f"llama-server ended while it started: {' '.join(last[:3]) or 'it said nothing'}. "
            "Check the model file, or try a shorter context or a smaller quant."
        )

    def stop(self) -> None:
        # The child is reaped only after this, so its id cannot have gone to another process.
        self._end()
        self._process.kill()
        self._process.wait()

    def _keep_log(self, output: IO[bytes]) -> None:
        with output:
            for line in output:
                self.log.append(line.decode(errors="replace").rstrip())
                # The first such line is the model's, and a second would be its drafter's.
                if self.gpu_share is None and (layers := _OFFLOADED.search(line)):
                    self.gpu_share = int(layers[1]) / int(layers[2])
