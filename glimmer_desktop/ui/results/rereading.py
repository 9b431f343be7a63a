"""Read the results again and again, as a sweep adds to them."""

from collections.abc import Awaitable, Callable

from ..page import Page


class Rereader:
    """Runs `read` on request, one at a time. A reading under way is let finish, or a fast sweep would never let one."""

    def __init__(self, page: Page, read: Callable[[], Awaitable[None]]) -> None:
        self._page, self._read = page, read
        self._is_stale = self._is_reading = False

    def request(self) -> None:
        self._is_stale = True
        if not self._is_reading:
            self._is_reading = True
            self._page.start(self._read_until_fresh())

    async def _read_until_fresh(self) -> None:
        try:
            while self._is_stale:
                self._is_stale = False
                await self._read()
        finally:
            self._is_reading = False
