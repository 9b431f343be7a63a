"""HTTP to one runtime, and to nowhere else: no proxy, no redirect."""

import asyncio
import re
import ssl
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from ..errors import BadInputError, RuntimeFailedError
from ..ledger.facts import Request
from ..regexes import lazy
from ..storage import keys
from .address import BASIC, basic_key, readings, secrets_in, short
from .failures import (
    ContextFullError,
    KeyRefusedError,
    LoopingError,
    MalformedCallError,
    RuntimeGoneError,
    SilenceError,
    is_refused_call,
)

# It is imported on first use, since the window opens, and most commands end, without it.
if TYPE_CHECKING:
    import httpx2

PROBE_SILENCE = 20.0
LOADING_PATIENCE = 90.0
BUSY_RETRIES = 3
_LONGEST_PAUSE = 15
_LONGEST_BODY = 64_000_000

_CONTEXT_FULL = lazy(
    r"exceed_context_size|context_length_exceeded|exceeds the (available |maximum )?(context|allowed) (size|length)"
    r"|maximum (context|model) length|(longer|greater) than the (model's )?context length|context the overflows"
    r"|reached context length",
    re.IGNORECASE,
)


class Silence:
    """A limit on how long nothing arrives, never on how long a turn takes. It costs one timer in all."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self._heard = time.monotonic()
        self._timeout = asyncio.timeout(None)
        self._timer: asyncio.TimerHandle | None = None

    def heard(self) -> None:
        self._heard = time.monotonic()

    def shorten(self, limit: float) -> None:
        if limit < self.limit:
            self.limit = limit
            self._look()

    @asynccontextmanager
    async def watch(self) -> AsyncIterator[None]:
        async with self._timeout:
            self._look()
            try:
                yield
            finally:
                if self._timer:
                    self._timer.cancel()

    def _look(self) -> None:
        """Time out if the limit has passed, and otherwise look again later."""
        if self._timer:
            self._timer.cancel()
        left = self._heard + self.limit - time.monotonic()
        if left > 0:
            # Under Qt a cancelled timer lives until its deadline, so none is set far ahead.
            self._timer = asyncio.get_running_loop().call_later(min(left, 5), self._look)
        elif not self._timeout.expired():
            self._timeout.reschedule(0)


class RuntimeHttp:
    """Sends requests to one runtime, each on a new connection, and turns failures into errors with a remedy."""

    def __init__(self, url: str, key: str = "", *, use_keyring: bool = False) -> None:
        self.url = url
        self.key = key
        self.on_wait: Callable[[str], None] = lambda reason: None
        self._keyring_names = readings(url) if use_keyring else []
        self._asks_for_login = False
        self._transport: httpx2.AsyncHTTPTransport | None = None

    async def probe(self, path: str, body: object = None, *, silence: float = PROBE_SILENCE) -> Any:
        """The JSON at a path, or None if this server has no such thing."""
        try:
            return await self.ask(path, body, silence=silence)
        except RuntimeGoneError:
            raise
        except RuntimeFailedError:
            return None

    async def ask(self, path: str, body: object = None, *, silence: float = PROBE_SILENCE) -> Any:
        """The JSON that a path answers: to a POST of `body`, or with none to a GET."""
        content = None if body is None else msgspec.json.encode(body)
        watch = Silence(silence)
        try:
            async with self._response(path, content, watch) as response:
                data = await _read(response, watch)
        except MalformedCallError as error:  # No model wrote a call here.
            raise RuntimeFailedError(f"{short(self.url)} failed: {error}. Look at the server's log.") from error
        try:
            return msgspec.json.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise self.nonsense(data) from None

    async def stream(self, request: Request, on_line: Callable[[bytes], None], silence: Silence) -> None:
        """Hand over each line as it arrives. Leaving early closes the connection, which stops generation."""
        async with self._response(request.path, request.body.encode() or None, silence) as response:
            pending = bytearray()
            async for data in response.aiter_raw():
                silence.heard()
                # On LF alone: `aiter_lines` also splits on U+2028, which llama-server sends raw.
                *lines, rest = data.split(b"\n")
                if lines and pending:
                    lines[0] = bytes(pending + lines[0])
                    pending.clear()
                pending += rest
                if len(pending) > _LONGEST_BODY:
                    raise self.nonsense(bytes(pending[:200]))
                for line in lines:
                    if line := line.strip():
                        on_line(line)
            if pending.strip():
                on_line(bytes(pending).strip())

    def fault(self, error: Any, status: int | None = None) -> Exception:
        """What a server's error means. `error` is its JSON or text, from a response or from inside a stream."""
        said = self._quote(_message(error))
        whole = str(error)
        # This comes first, since such an error quotes whatever the model wrote.
        if is_refused_call(_message(error), status):
            return MalformedCallError(said)
        if _CONTEXT_FULL.search(whole):
            return ContextFullError(said)
        if "token repeat limit" in whole:
            return LoopingError()
        place = short(self.url)
        if status in (401, 403) and (self._asks_for_login or self.key.startswith(BASIC)):
            wants = "refused the" if self.key.startswith(BASIC) else "wants a"
            return KeyRefusedError(
                f"{place} {wants} user name and password ({status}). Enter user:password as the API key on the "
                f"Runtime page, or set {keys.KEY_VARIABLE} to that."
            )
        if status in (401, 403):
            wants = "refused the API key" if self.key else "wants an API key"
            return KeyRefusedError(
                f"{place} {wants} ({status}). Enter it on the Runtime page, or set {keys.KEY_VARIABLE}."
            )
        if status == 404:
            return RuntimeFailedError(f"{place} answered 404: {said}. Check the address and the model's name.")
        if status == 429:
            return RuntimeGoneError(f"{place} is too busy (429): {said}. Try again when its other work is done.")
        if status in (502, 503, 504):
            state = "is still loading its model" if "load" in whole.lower() else "is not ready"
            return RuntimeGoneError(f"{place} {state} ({status}): {said}. Wait until it is up, then try again.")
        if status and 300 <= status < 400:
            return RuntimeFailedError(f"{place} redirects elsewhere, and prompts never follow. Use the final address.")
        failed = f"answered {status}" if status else "failed in mid-stream"
        return RuntimeFailedError(f"{place} {failed}: {said}. Look at the server's log, then try again.")

    def nonsense(self, data: bytes) -> RuntimeFailedError:
        """The error for a reply that no model server would send."""
        text = data[:300].decode(errors="replace")
        what = "a web page, not a model's API" if _is_page(text) else f"something unreadable: {self._quote(text)!r}"
        return RuntimeFailedError(f"{short(self.url)} sent {what}. Check that this is the runtime's address and port.")

    def cut_short(self) -> RuntimeGoneError:
        """The error for a reply that ended before it was complete."""
        return RuntimeGoneError(
            f"{short(self.url)} broke off before its reply was complete. It may have crashed or run out of memory: "
            "look at its log, start it again, and run again."
        )

    def _quote(self, text: str) -> str:
        """A server's words, fit for a message: on one line, shortened, and without the API key or the password."""
        for secret in secrets_in(self.key):
            text = text.replace(secret, "[key]")
        return " ".join(text.split())[:400].rstrip(".")

    @asynccontextmanager
    async def _response(self, path: str, content: bytes | None, silence: Silence) -> AsyncIterator["httpx2.Response"]:
        """A successful response, closed on leaving. Whatever goes wrong on the wire becomes a `RuntimeGoneError`."""
        if self._transport is None:
            # Importing httpx2 and loading certificates would stall the window.
            self._transport = await asyncio.to_thread(_new_transport, self.url)
            silence.heard()
        import httpx2

        try:
            async with silence.watch():
                response = await self._accepted(self._transport, path, content, silence)
                try:
                    yield response
                finally:
                    await response.aclose()
        except TimeoutError:
            raise SilenceError(
                f"{short(self.url)} has been silent for {silence.limit:g} seconds. Check that it is still working, "
                "or allow it longer (--timeout)."
            ) from None
        except httpx2.ConnectError as error:
            if "SSL" in str(error):
                raise RuntimeGoneError(
                    f"No secure connection to {short(self.url)} could be made: {error}. Use http:// if it has no "
                    "certificate; if it has one, add that to this system's trusted ones."
                ) from error
            raise RuntimeGoneError(
                f"Nothing answers at {short(self.url)}. Start the server, or choose another runtime."
            ) from error
        except httpx2.TransportError as error:
            raise self.cut_short() from error

    async def _accepted(
        self, transport: "httpx2.AsyncHTTPTransport", path: str, content: bytes | None, silence: Silence
    ) -> "httpx2.Response":
        """Send a request until the server accepts it, waiting while it is loading or busy.

        Only a request that the server turned away is sent again, so no turn is ever generated twice.
        """
        began, retries = time.monotonic(), 0
        while True:
            response = await transport.handle_async_request(self._request(path, content))
            if response.is_success:
                return response
            try:
                data = await _read(response, silence)
            finally:
                await response.aclose()
            status, text = response.status_code, data.decode(errors="replace")
            if status in (401, 403) and await self._found_another_key(response):
                continue
            loading = status == 503 and "load" in text.lower()
            if loading and time.monotonic() - began < min(LOADING_PATIENCE, silence.limit * 5):
                self.on_wait("The runtime is loading its model")
                pause = 0.25
            elif status in (429, 503) and not loading and retries < BUSY_RETRIES:
                self.on_wait("The runtime is busy")
                pause = min(pause_after(response, retries), _LONGEST_PAUSE)
                retries += 1
            else:
                raise self.fault(_json_or_text(text), status)
            await asyncio.sleep(min(pause, silence.limit / 2))
            silence.heard()

    async def _found_another_key(self, refusal: "httpx2.Response") -> bool:
        """Take a key that has not been tried: the same as a login if the server asks for one, or the keyring's."""
        self._asks_for_login = "basic" in refusal.headers.get("WWW-Authenticate", "").lower().replace(",", " ").split()
        if self._asks_for_login and ":" in self.key:
            self.key = basic_key(self.key)
            return True
        while self._keyring_names:
            if key := await asyncio.to_thread(keys.saved_key, self._keyring_names.pop(0)):
                self.key = key
                return True
        return False

    def _request(self, path: str, content: bytes | None) -> "httpx2.Request":
        import httpx2

        headers = {"Connection": "close", "Content-Type": "application/json"}
        if ":" in self.key and not self.key.isascii():
            self.key = basic_key(self.key)  # It can only be a login.
        if self.key:
            if not (self.key.isascii() and self.key.isprintable()):
                raise BadInputError("The API key holds a character that no key has. Copy it again.")
            headers["Authorization"] = self.key if self.key.startswith(BASIC) else f"Bearer {self.key}"
        method = "GET" if content is None else "POST"
        return httpx2.Request(method, self.url + path, headers=headers, content=content)


def pause_after(response: "httpx2.Response | None", retries: int) -> float:
    """The seconds to wait before another try: what `Retry-After` asks, or else twice as long each time."""
    from email.utils import mktime_tz, parsedate_tz

    asked = response.headers.get("Retry-After", "").strip() if response else ""
    if asked.isdecimal():
        return float(asked)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(asked):
            return max(mktime_tz(date) - time.time(), 0)
    return 2.0**retries


async def _read(response: "httpx2.Response", silence: Silence) -> bytes:
    data = bytearray()
    async for part in response.aiter_raw():
        silence.heard()
        data += part
        if len(data) > _LONGEST_BODY:
            break
    return bytes(data)


@cache
def _load_backend() -> None:
    """Have anyio import its asyncio backend in this thread, as it otherwise would during the first request."""
    import anyio

    async def use_it() -> None:
        async with anyio.Lock():
            pass

    anyio.run(use_it)


def _new_transport(url: str) -> "httpx2.AsyncHTTPTransport":
    """The layer below httpx2's client, which would add proxies, redirects and cookies."""
    import httpx2

    _load_backend()
    # llama-server drops streams on a reused connection. As none is kept, there is nothing to close.
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
    if url.startswith("http://"):
        # Loading the system's certificates is slow, so plain HTTP gets a context that trusts nobody.
        return httpx2.AsyncHTTPTransport(verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), limits=limits)
    try:
        return httpx2.AsyncHTTPTransport(limits=limits)
    except OSError as error:
        raise RuntimeGoneError(
            f"The trusted certificates could not be read: {error}. Check SSL_CERT_FILE and SSL_CERT_DIR."
        ) from error


def _is_page(text: str) -> bool:
    return text.lstrip().lower().startswith(("<!doctype", "<html", "<head", "<body"))


def _json_or_text(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return "a web page" if _is_page(text) else text


def _message(error: Any) -> str:
    while isinstance(error, dict) and (inner := error.get("error") or error.get("message") or error.get("detail")):
        error = inner
    return str(error) or "no reason given"
