"""HTTP as servers and the proxies before them really write it, on real sockets."""

import asyncio
import ssl
import sys

import pytest
import trustme
from hypothesis import given, settings
from hypothesis import strategies as st

from glimmer_desktop.ledger.facts import Request
from glimmer_desktop.runtimes.failures import RuntimeGoneError
from glimmer_desktop.runtimes.http import RuntimeHttp, Silence

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"


def lines_from(*parts, address="http://127.0.0.1", tls=None, requests=1, lines=None):
    """What the link hands over from a server that writes `parts` one by one, and then hangs up."""
    lines = [] if lines is None else lines

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n{}")
        for part in parts:
            writer.write(part)
            await asyncio.sleep(0.0005)
        writer.close()

    async def main():
        async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls) as server:
            http = RuntimeHttp(f"{address}:{server.sockets[0].getsockname()[1]}")
            for _ in range(requests):
                await http.stream(Request("/completion", "{}"), lines.append, Silence(5))

    asyncio.run(main())
    return lines


@settings(max_examples=40)
@given(st.lists(st.binary(min_size=1, max_size=20), max_size=8), st.integers(1, 60))
def test_a_body_is_the_same_however_it_is_chunked_and_however_the_packets_fall(chunks, size):
    data = CHUNKED + b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks) + b"0\r\n\r\n"
    expected = [line.strip() for line in b"".join(chunks).split(b"\n") if line.strip()]
    assert lines_from(*(data[start : start + size] for start in range(0, len(data), size))) == expected


@pytest.mark.parametrize(
    "parts",
    [
        (OK + b"content-length: 3\r\n\r\n", b"a\nb"),
        (b"HTTP/1.0 200 OK\r\n\r\na\n", b"b"),
        (b"HTTP/1.1 100 Continue\r\n\r\n", OK + b"\r\na\n", b"b"),
        (b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK + b"Content-Length: 3\r\n\r\na\nb",),
        (b"HTTP/1.1 100 Continue\r\nContent-Length: 0\r\n\r\n", OK + b"\r\na\n", b"b"),
        (b"HTTP/1.1 200 OK\nContent-Length: 3\n\na\nb",),
        (2 * (OK + b"Content-Length: 3\r\n\r\na\nb"),),
        (CHUNKED + b"3;name=value\r\na\nb\r\n0\r\nServer-Timing: 1\r\n\r\n",),
        (OK + b"Connection: close\r\nContent-Length: 3\r\n\r\na\nb\r\nleft over",),
    ],
)
def test_every_way_to_frame_a_body_is_read(parts):
    assert lines_from(*parts) == [b"a", b"b"]


@pytest.mark.parametrize(
    ("parts", "kept"),
    [
        ((), []),
        ((OK,), []),
        ((b"SSH-2.0-OpenSSH_9.2\r\n",), []),
        ((OK, b"Filler: " + b"x" * 2_000_000), []),
        ((OK + b"Content-Length: 9\r\n\r\na\nb",), [b"a"]),
        ((CHUNKED + b"2\r\na\n\r\n",), [b"a"]),
        ((CHUNKED + b"2\r\na\n\r\nnot a size\r\n",), [b"a"]),
    ],
)
def test_a_reply_that_breaks_off_is_the_runtimes_fault_and_what_came_before_is_kept(parts, kept):
    lines = []
    with pytest.raises(RuntimeGoneError, match="broke off"):
        lines_from(*parts, lines=lines)
    assert lines == kept


def test_a_name_is_looked_up_once(monkeypatch):
    import socket

    asked, look_up = [], socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest: asked.append(host) or look_up(host, *rest))
    assert lines_from(OK + b"\r\na", address="http://localhost", requests=3) == [b"a"] * 3
    assert asked == ["localhost"]


@pytest.mark.skipif(sys.platform != "linux", reason="SSL_CERT_FILE is how Linux is told whom to trust")
def test_https_needs_a_trusted_certificate_for_that_very_name(monkeypatch, tmp_path):
    authority = trustme.CA()

    def served_as(name):
        authority.issue_cert(name).configure_cert(tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
        return lines_from(CHUNKED + b"1\r\na\r\n0\r\n\r\n", address="https://localhost", tls=tls, requests=2)

    with pytest.raises(RuntimeGoneError, match="No secure connection"):
        served_as("localhost")
    authority.cert_pem.write_to_path(tmp_path / "trusted.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    assert served_as("localhost") == [b"a", b"a"]
    with pytest.raises(RuntimeGoneError, match="No secure connection"):
        served_as("other.example")
