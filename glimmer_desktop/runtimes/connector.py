"""Reach a saved runtime, starting the built-in one when it is needed."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from ..storage import keys, preferences
from ..storage.preferences import SavedRuntime
from .connection import Connection, connect, require_consent
from .doctor import findings
from .failures import ConsentNeededError
from .http import RuntimeHttp
from .kinds import Found, look_at

if TYPE_CHECKING:
    from .builtin.loading import Loaded
    from .builtin.process import ServerProcess

Waiting = Callable[[str], None]
# Returns if the user agrees that records may go to the destination, and raises if they do not.
Agree = Callable[[str], Awaitable[None]]
_Found = TypeVar("_Found")
_LOG_LINES = 2000


async def refuse_remote(destination: str) -> None:
    raise ConsentNeededError(destination)


class Connector:
    """Reaches runtimes, asks for consent to any that is not on this machine, and owns the built-in one's process."""

    def __init__(self) -> None:
        self.log: deque[str] = deque(maxlen=_LOG_LINES)
        self.loaded: Loaded | None = None
        self._starting = asyncio.Lock()

    @property
    def process(self) -> "ServerProcess | None":
        return self.loaded.process if self.loaded else None

    async def connect(
        self, runtime: SavedRuntime, waiting: Waiting = lambda reason: None, agree: Agree = refuse_remote
    ) -> Connection:
        """Reach a runtime anew. No connection is kept, since a server can be restarted with another model."""
        return await _with_consent(lambda: self._connect(runtime, waiting), agree)

    async def look_at(self, url: str, agree: Agree = refuse_remote) -> Found:
        """What kind of server is at an address, and which models it has."""

        async def look() -> Found:
            require_consent(url, preferences.load().remote_allowed)
            return await look_at(self._http(url))

        return await _with_consent(look, agree)

    async def _connect(self, runtime: SavedRuntime, waiting: Waiting) -> Connection:
        loaded = None if runtime.url else await self._built_in(runtime, waiting)
        http = loaded.process.http() if loaded else self._http(runtime.url)
        http.on_wait = waiting
        connection = await connect(runtime, http, preferences.load().remote_allowed)
        facts = loaded.facts(runtime, connection.facts) if loaded else connection.facts
        connection.facts = findings.with_findings(facts, connection.dialect)
        return connection

    def stop(self) -> None:
        if self.loaded:
            self.loaded.process.stop()
            self.loaded = None

    def _http(self, url: str) -> RuntimeHttp:
        return RuntimeHttp(url, keys.given_key(url), use_keyring=True)

    async def _built_in(self, runtime: SavedRuntime, waiting: Waiting) -> "Loaded":
        from .builtin import loading

        async with self._starting:
            if self.loaded and self.loaded.serves(runtime):
                self.loaded = self.loaded._replace(runtime=runtime)
            else:
                waiting(f"Loading {runtime.name}")
                await asyncio.to_thread(loading.require_set_up, runtime)
                # The old server is gone before the new one is fitted or loaded, so that it has the whole GPU.
                if old := self.process:
                    self.loaded = None
                    await asyncio.to_thread(old.stop)
                self.loaded = await loading.load(runtime, self.log, waiting)
            return self.loaded


async def _with_consent(reach: Callable[[], Awaitable[_Found]], agree: Agree) -> _Found:
    """Call `reach` until it lacks no consent, asking for each. A remote server may pass prompts on to a cloud."""
    while True:
        try:
            return await reach()
        except ConsentNeededError as needed:
            await agree(needed.destination)
            preferences.allow_remote(needed.destination)
