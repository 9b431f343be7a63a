"""Reach a saved runtime, starting the built-in one when it is needed."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

import msgspec

from ..storage import keys, preferences
from ..storage.preferences import SavedRuntime
from .connection import Connection, connect, require_consent
from .doctor import findings
from .failures import ConsentNeededError
from .http import RuntimeHttp
from .kinds import Found, look_at

if TYPE_CHECKING:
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
        self.process: ServerProcess | None = None
        self._started_for: object = None
        self._starting = asyncio.Lock()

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
        http = self._http(runtime.url) if runtime.url else await self._built_in(runtime, waiting)
        http.on_wait = waiting
        connection = await connect(runtime, http, preferences.load().remote_allowed)
        facts = connection.facts
        if not runtime.url and self.process and (build := self.process.parts.build):
            facts = msgspec.structs.replace(facts, version=f"b{build}")
        connection.facts = msgspec.structs.replace(facts, doctor=findings.recall(facts, connection.dialect))
        return connection

    def stop(self) -> None:
        if self.process:
            self.process.stop()
            self.process = None

    def _http(self, url: str) -> RuntimeHttp:
        return RuntimeHttp(url, keys.given_key(url), use_keyring=True)

    async def _built_in(self, runtime: SavedRuntime, waiting: Waiting) -> RuntimeHttp:
        from .builtin import setup
        from .builtin.process import ServerProcess

        wanted = (runtime.model, runtime.program, runtime.context, runtime.slots, runtime.dflash)
        async with self._starting:
            if not (self.process and self.process.running and self._started_for == wanted):
                waiting("Starting the built-in runtime")
                parts = await asyncio.to_thread(setup.parts, runtime)
                self.stop()
                self.process, self._started_for = ServerProcess(runtime, parts, self.log), wanted
            http = RuntimeHttp(self.process.url, self.process.key)
            await self.process.ready(http)
            return http


async def _with_consent(reach: Callable[[], Awaitable[_Found]], agree: Agree) -> _Found:
    """Call `reach` until it lacks no consent, asking for each. A remote server may pass prompts on to a cloud."""
    while True:
        try:
            return await reach()
        except ConsentNeededError as needed:
            await agree(needed.destination)
            preferences.allow_remote(needed.destination)
