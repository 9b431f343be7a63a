"""Start and stop our own llama-server."""

import asyncio
import secrets
import socket
import subprocess
import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from ...errors import RuntimeFailedError
from ..failures import RuntimeGoneError
from ..http import RuntimeHttp
from .children import NO_WINDOW
from .isolation import environment_for, require_no_settings
from .server_log import StartLog
from .tether import tether

# How long the log may lag behind the server's first answer.
_LOG_LAG = 2.0


class ServerProcess:
    """Our own llama-server. It listens on loopback alone, wants a secret key, and ends with this process."""

    def __init__(self, command: Sequence[str], log: deque[str]) -> None:
        self.log, self.start = log, StartLog()
        self._log_is_read = threading.Event()
        with socket.socket() as spare:
            spare.bind(("127.0.0.1", 0))
            port = spare.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self.key = secrets.token_urlsafe(24)
        try:
            self._process = subprocess.Popen(
                [*command, "--host", "127.0.0.1", "--port", str(port)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=environment_for(Path(command[0])) | {"LLAMA_API_KEY": self.key},
                start_new_session=True,
                creationflags=NO_WINDOW,
            )
        except OSError as error:
            raise RuntimeFailedError(f"{command[0]} could not be started: {error.strerror}.") from error
        self._end = tether(self._process.pid)
        self._stopping = threading.Lock()
        self._reader = threading.Thread(target=self._keep_log, args=(self._process.stdout,), daemon=True)
        self._reader.start()

    @property
    def running(self) -> bool:
        return self._reader.is_alive()

    @property
    def gpu_share(self) -> float | None:
        return self.start.gpu_share

    def http(self) -> RuntimeHttp:
        return RuntimeHttp(self.url, self.key)

    async def came_up(self) -> bool:
        """Wait until the server answers or ends. There is no time limit, as a large model can take minutes to load."""
        http = self.http()
        while self.running:
            try:
                await http.probe("/health", silence=0.5)
            except RuntimeGoneError:
                await asyncio.sleep(0.05)
                continue
            await asyncio.to_thread(self._log_is_read.wait, _LOG_LAG)
            # In case this build reads settings from a place that `environment_for` does not know.
            for config in self.start.configs_read:
                require_no_settings(config)
            return True
        return False

    def stop(self) -> None:
        """End the server, and return once it is gone and its memory is free."""
        with self._stopping:
            if self._process.returncode is None:
                # The child is reaped only after this, so its id cannot have gone to another process.
                self._end()
                self._process.kill()
                self._process.wait()

    def _keep_log(self, output: IO[bytes]) -> None:
        with output:
            for data in output:
                self.log.append(line := data.decode(errors="replace").rstrip())
                self.start.read(line)
                if self.start.loaded:
                    self._log_is_read.set()
