"""HTTP as servers and the proxies before them really write it, on real sockets."""

import asyncio
import ssl
import subprocess
import sys
from contextlib import asynccontextmanager, suppress

import pytest
import trustme
from hypothesis import given, settings
from hypothesis import strategies as st

from glimmer_desktop.ledger.facts import Request
from glimmer_desktop.runtimes.failures import RuntimeGoneError
from glimmer_desktop.runtimes.http import RuntimeHttp, Silence

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"


REQUEST = Request("/completion", "{}")


def lines_from(*parts, address="http://127.0.0.1", tls=None, requests=1, lines=None):
    """The lines that `RuntimeHttp` hands over from a server that writes `parts` one by one, and then hangs up."""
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
                await http.stream(REQUEST, lines.append, Silence(5))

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


def test_localhost_reaches_a_server_that_listens_on_ipv4_alone():
    assert lines_from(OK + b"\r\na", address="http://localhost") == [b"a"]


@asynccontextmanager
async def never_hanging_up(reply):
    """A client of a server that writes `reply` to each request, with queues of those requests and of hang-ups."""
    requests, hang_ups = asyncio.Queue(), asyncio.Queue()

    async def answer(reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                requests.put_nowait(await reader.readuntil(b"\r\n\r\n{}"))
                writer.write(reply)
        hang_ups.put_nowait(True)
        writer.close()

    async with asyncio.timeout(20), await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield RuntimeHttp(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"), requests, hang_ups


def test_each_request_has_a_new_connection_and_brings_no_cookie_back():
    async def main():
        async with never_hanging_up(OK + b"Set-Cookie: a=b\r\nContent-Length: 1\r\n\r\n1") as (http, sent, hang_ups):
            for _ in range(2):
                assert await http.ask("/", {}) == 1
                assert await hang_ups.get()
                assert b"cookie" not in (await sent.get()).lower()

    asyncio.run(main())


@pytest.mark.parametrize("reply", [b"", CHUNKED, CHUNKED + b"2\r\na\n\r\n"])
def test_stop_closes_the_connection_at_any_point_of_a_reply(reply):
    async def main():
        async with never_hanging_up(reply) as (http, sent, hang_ups):
            task = asyncio.ensure_future(http.stream(REQUEST, lambda line: None, Silence(60)))
            await sent.get()
            await asyncio.sleep(0.02)
            assert hang_ups.empty()
            task.cancel()
            assert await hang_ups.get()
            await asyncio.wait([task])
            assert task.cancelled()

    asyncio.run(main())


def test_a_reader_that_gives_up_closes_the_connection():
    def give_up(line):
        raise ValueError(line)

    async def main():
        async with never_hanging_up(CHUNKED + b"2\r\na\n\r\n") as (http, _, hang_ups):
            with pytest.raises(ValueError, match="a"):
                await http.stream(REQUEST, give_up, Silence(60))
            assert await hang_ups.get()

    asyncio.run(main())


def test_no_request_waits_for_another_to_end():
    async def main():
        async with never_hanging_up(CHUNKED) as (http, sent, hang_ups):
            tasks = [asyncio.ensure_future(http.stream(REQUEST, print, Silence(60))) for _ in range(101)]
            for _ in tasks:
                assert await sent.get()
            for task in tasks:
                task.cancel()
                assert await hang_ups.get()

    asyncio.run(main())


def test_a_command_that_needs_no_http_does_not_load_it():
    command = [sys.executable, "-X", "importtime", "-m", "glimmer_desktop", "history"]
    imports = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    assert "glimmer_desktop.runtimes.http" in imports
    assert "httpx" not in imports


FIRST_REQUEST = """
import sys, threading
from tests.runtimes.test_http import OK, lines_from

class Spy:
    def find_spec(self, name, path, target=None):
        if name.startswith(("anyio", "httpx", "httpcore")):
            print(threading.current_thread() is threading.main_thread())

sys.meta_path.insert(0, Spy())
lines_from(OK + b"\\r\\na")
"""


def test_the_first_request_imports_its_libraries_off_the_loops_thread(pytestconfig):
    command = [sys.executable, "-c", FIRST_REQUEST]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, cwd=pytestconfig.rootpath)
    assert set(done.stdout.split()) == {"False"}


def test_certificates_that_cannot_be_read_are_named_as_the_cause(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with pytest.raises(RuntimeGoneError, match="Check SSL_CERT_FILE"):
        lines_from(address="https://localhost")
    assert lines_from(OK + b"\r\na") == [b"a"]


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
