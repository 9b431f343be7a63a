"""An httpx transport for token streams. httpx's own spends as much CPU on a turn as all the rest of this program,
since it parses each token's chunk in Python. Here llhttp does, and all that has arrived is handed over at once."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import httptools
import httpx

_LONGEST_HEAD = 1_000_000


class Transport(httpx.AsyncBaseTransport):
    """To one host, with a new connection for each request: llama-server drops streams on a reused one."""

    def __init__(self, url: httpx.URL) -> None:
        self._host, self._port = url.host, url.port or (443 if url.scheme == "https" else 80)
        self._tls: dict[str, Any] = {"ssl": _trusted(), "server_hostname": url.host} if url.scheme == "https" else {}
        # Where the host answered last. Looking its name up again would take a thread.
        self._address: str | None = None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        try:
            wire, reply = await self._connect()
        except OSError as error:
            raise httpx.ConnectError(str(error)) from error
        try:
            start = b"%s %s HTTP/1.1" % (request.method.encode(), request.url.raw_path)
            wire.write(b"\r\n".join((start, *map(b": ".join, request.headers.raw), b"", request.content)))
            while not reply.status:
                await reply.more()
        except BaseException:
            wire.abort()
            raise
        return httpx.Response(reply.status, headers=reply.headers, stream=reply)

    async def _connect(self) -> tuple[asyncio.Transport, "_Reply"]:
        connect = asyncio.get_running_loop().create_connection
        if self._address:
            with suppress(OSError):
                return await connect(_Reply, self._address, self._port, **self._tls)
        # `localhost` has two addresses, and Windows takes seconds to report that nothing listens at the first.
        wire, reply = await connect(_Reply, self._host, self._port, happy_eyeballs_delay=0.25, **self._tls)
        self._address = (wire.get_extra_info("peername") or [None])[0]
        return wire, reply


class _Reply(asyncio.Protocol, httpx.AsyncByteStream):
    """One response. The `on_` methods are llhttp's callbacks."""

    def __init__(self) -> None:
        self.status = 0
        self.headers: list[tuple[bytes, bytes]] = []
        self._parts: list[bytes] = []
        self.on_body = self._parts.append
        parser = httptools.HttpResponseParser(self)
        # These are dangerous only where a connection is shared between requests.
        parser.set_dangerous_leniencies(lenient_optional_cr_before_lf=True, lenient_chunked_length=True)
        self._parser: httptools.HttpResponseParser | None = parser
        self._received = 0
        self._whole = False
        self._failure: httpx.TransportError | None = None
        self._arrived = asyncio.Event()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while self._parts or not self._whole:
            if self._parts:
                data = b"".join(self._parts)
                self._parts.clear()
                yield data
            else:
                await self.more()

    async def more(self) -> None:
        if self._failure:
            raise self._failure
        self._arrived.clear()
        await self._arrived.wait()

    async def aclose(self) -> None:
        self._wire.abort()

    def connection_made(self, transport: Any) -> None:
        self._wire: asyncio.Transport = transport

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        try:
            if self._parser:
                self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade) as error:
            self._break_off(httpx.RemoteProtocolError(str(error)))
        if not self.status and self._received > _LONGEST_HEAD:
            self._break_off(httpx.RemoteProtocolError("The headers do not end."))
        self._arrived.set()

    def connection_lost(self, error: Exception | None) -> None:
        if not self._whole and not self._failure:
            # A body that states no length ends with its connection (RFC 9112, 6.3).
            framed = any(name.lower() in (b"content-length", b"transfer-encoding") for name, _ in self.headers)
            self._whole = bool(self.status) and not framed and not error
            self._failure = httpx.ReadError(str(error or "The connection was closed."))
        self._parser = None  # It refers back to us.
        self._arrived.set()

    def on_message_begin(self) -> None:
        if self.status:
            raise ValueError("a second response")
        self.headers.clear()  # Of an interim response.

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers.append((name, value))

    def on_headers_complete(self) -> None:
        if self._parser and (status := self._parser.get_status_code()) >= 200:
            self.status = status

    def on_message_complete(self) -> None:
        self._whole = bool(self.status)

    def _break_off(self, failure: httpx.TransportError) -> None:
        self._failure = failure
        self._wire.abort()


def _trusted() -> ssl.SSLContext:
    import truststore  # A bundled OpenSSL would look for certificates only where the system that built it kept them.

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
