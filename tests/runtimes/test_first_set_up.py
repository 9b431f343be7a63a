"""Set-up on machines and networks unlike this one: local channels, a local TLS proxy, and stand-ins for nvidia-smi."""

import asyncio
import hashlib
import io
import json
import socket
import ssl
import sys
import tarfile
import threading
import time
from contextlib import suppress
from email.utils import formatdate
from socketserver import StreamRequestHandler, ThreadingTCPServer

import httpx2
import pytest
import trustme
from rattler import BuildString, GenericVirtualPackage, PackageName, Subdir, Version

from glimmer_desktop.errors import RuntimeFailedError
from glimmer_desktop.runtimes.builtin import channel, conda, download, machine, program
from glimmer_desktop.runtimes.builtin.download import Download, fetch
from glimmer_desktop.runtimes.http import pause_after
from tests.rig.standin import Cut, Reply, StandIn, in_turn

DATA = bytes(range(256)) * 100
AT_ONCE = (("Retry-After", "0"),)
# Names, build numbers and dependencies as conda-forge's recipe gives them.
LINUX = [
    ("5649", "cuda118_h1_1", 201, ["cuda-version 11.8.*", "__cuda"]),
    ("10400", "cpu_mkl_h2_0", 0, []),
    ("10400", "cuda129_h3_0", 200, ["cuda-version 12.9.*", "__cuda"]),
    ("10400", "cuda130_h4_0", 200, ["cuda-version 13.0.*", "__cuda"]),
    ("10500", "cpu_mkl_h5_0", 0, []),
]


def archive(name, version, build):
    files = {"bin/llama-server": b"", "Library/bin/llama-server.exe": b""} if name == "llama.cpp" else {}
    paths = [{"_path": path, "path_type": "hardlink"} for path in files]
    index = {"name": name, "version": version, "build": build, "build_number": 0}
    files |= {"info/index.json": json.dumps(index).encode()}
    files |= {"info/paths.json": json.dumps({"paths": paths, "paths_version": 1}).encode()}
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:bz2") as tar:
        for path, data in files.items():
            (member := tarfile.TarInfo(path)).size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def channel_routes(platform, builds):
    listed = {
        platform: [
            {"name": "llama.cpp", "version": version, "build": build, "build_number": number, "depends": depends}
            for version, build, number, depends in builds
        ],
        "noarch": [
            {"name": "cuda-version", "version": cuda, "build": "h_3", "build_number": 3}
            | {"constrains": [f"__cuda >={cuda.partition('.')[0]}"]}
            for cuda in ("11.8", "12.9", "13.0")
        ],
    }
    routes = {}
    for subdir, records in listed.items():
        packages = {}
        for record in records:
            parts = record["name"], record["version"], record["build"]
            routes[f"/{subdir}/{'-'.join(parts)}.tar.bz2"] = data = archive(*parts)
            stated = {"subdir": subdir, "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
            packages[f"{'-'.join(parts)}.tar.bz2"] = record | stated
        routes[f"/{subdir}/repodata.json"] = {"info": {"subdir": subdir}, "packages": packages}
    return routes


@pytest.fixture
def install(started, monkeypatch, tmp_path):
    """Installs from a local channel, and gives the name of the build that was taken and the stages that were told."""

    def run(backend, platform, builds, *, cuda=None, needed=0, reach=lambda server: server.url):
        address = reach(started(StandIn(channel_routes(platform, builds))))
        monkeypatch.setattr(channel, "conda_forge", lambda: address)
        system = [GenericVirtualPackage(PackageName("__cuda"), Version(cuda), BuildString("0"))] if cuda else []
        monkeypatch.setattr(channel, "this_target", lambda: channel.Target(Subdir(platform), system))
        told = []
        found = asyncio.run(program.install(tmp_path / "llama", backend, told.append, needed))
        assert found == program.installed(tmp_path / "llama")
        (record,) = tmp_path.glob("llama/*/conda-meta/llama.cpp-*.json")
        return record.stem.removeprefix("llama.cpp-"), " ".join(progress.stage for progress in told)

    return run


@pytest.mark.parametrize("name", ["cpu_accelerate_h1_0", "mps_h1_0", "metal_h1_0"])
def test_apple_silicon_gets_the_newest_build_whatever_it_is_called(install, name):
    builds = [("5200", "mps_h0_0", 0, []), ("10400", name, 0, [])]
    assert install("mps", "osx-arm64", builds)[0] == f"10400-{name}"


@pytest.mark.parametrize(
    ("backend", "cuda", "taken"),
    [
        ("cuda", "13.0", "10400-cuda130_h4_0"),
        ("cuda", "12.4", "10400-cuda129_h3_0"),
        ("cpu", "13.0", "10500-cpu_mkl_h5_0"),
        ("vulkan", None, "10500-cpu_mkl_h5_0"),
    ],
)
def test_a_machine_gets_the_best_build_that_it_can_run(install, backend, cuda, taken):
    build, told = install(backend, "linux-64", LINUX, cuda=cuda)
    assert build == taken
    assert "driver" not in told


@pytest.mark.parametrize("needed", [0, 10353])
def test_a_driver_too_old_for_cuda_gets_the_vulkan_build_and_is_told(install, needed):
    build, told = install("cuda", "linux-64", LINUX, cuda="11.8", needed=needed)
    assert build == "10500-cpu_mkl_h5_0"
    assert "(CUDA 11.8), so set-up takes the Vulkan build" in told


def test_a_cuda_build_too_old_for_the_model_gives_way_to_a_newer_one_without(install):
    assert install("cuda", "linux-64", LINUX, cuda="13.0", needed=10450)[0] == "10500-cpu_mkl_h5_0"


def test_a_machine_with_no_build_is_told_to_bring_its_own(install):
    with pytest.raises(RuntimeFailedError, match=r"(?s)no build of llama\.cpp for this machine.*--llama-server"):
        install("mps", "osx-arm64", [("10400", "cpu_accelerate_h1_0", 0, ["__osx >=99"])])


def test_a_channel_that_fails_once_at_each_file_is_installed_from(install):
    def failing_once(server):
        for path in [path for path in server.routes if "noarch" not in path]:
            server.routes[path] = in_turn(Reply(b"", 503 if "json" in path else 429, AT_ONCE), server.routes[path])
        return server.url

    assert install("cpu", "linux-64", LINUX, reach=failing_once)[0] == "10500-cpu_mkl_h5_0"


class InspectingProxy(ThreadingTCPServer):
    """A company's proxy, which answers for `localhost` with a certificate of its own and asks a stand-in."""

    daemon_threads = True

    def __init__(self, port, authority):
        self.behind, self.tls, self.tunnels = port, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), 0
        authority.issue_cert("localhost").configure_cert(self.tls)
        super().__init__(("127.0.0.1", 0), _Tunnel)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Tunnel(StreamRequestHandler):
    def handle(self):
        while self.rfile.readline().strip():
            pass
        self.server.tunnels += 1
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        with (
            suppress(OSError),
            self.server.tls.wrap_socket(self.connection, server_side=True) as inside,
            socket.create_connection(("127.0.0.1", self.server.behind)) as behind,
        ):
            behind.sendall(inside.recv(65536))
            reply = b"".join(iter(lambda: behind.recv(65536), b""))
            inside.sendall(reply.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))


@pytest.fixture
def inspected(started, monkeypatch, tmp_path):
    """Puts the proxy before a stand-in, and gives the address that leads through it."""

    def reach(server, *, trusted=True):
        proxy = started(InspectingProxy(server.port, authority := trustme.CA()))
        (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "trusted.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
        for name, value in (("https_proxy", f"http://127.0.0.1:{proxy.server_address[1]}"), ("no_proxy", "")):
            monkeypatch.setenv(name, value)
            monkeypatch.setenv(name.upper(), value)
        return f"https://localhost:{server.port}"

    return reach


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the index is read with the system's own store alone.")
def test_llama_cpp_is_installed_through_a_proxy_that_the_system_trusts(install, inspected):
    assert install("cpu", "linux-64", LINUX, reach=inspected)[0] == "10500-cpu_mkl_h5_0"


def test_a_proxy_that_is_not_trusted_is_named_as_the_cause_by_the_install(install, inspected, monkeypatch):
    monkeypatch.setattr(conda, "TRIES", 1)
    with pytest.raises(RuntimeFailedError, match="have this system trust its certificate"):
        install("cpu", "linux-64", LINUX, reach=lambda server: inspected(server, trusted=False))


def fetched(url, tmp_path):
    wanted = Download(f"{url}/file", tmp_path / "file", len(DATA), hashlib.sha256(DATA).hexdigest())
    asyncio.run(fetch([wanted], "Fetching", lambda progress: None))
    return wanted.path.read_bytes()


def test_a_model_is_downloaded_through_a_proxy_that_the_system_trusts(started, inspected, tmp_path):
    assert fetched(inspected(started(StandIn({"/file": DATA}))), tmp_path) == DATA


def test_a_proxy_that_is_not_trusted_is_named_as_the_cause_by_a_download(started, inspected, tmp_path):
    with pytest.raises(RuntimeFailedError, match="have this system trust its certificate"):
        fetched(inspected(started(StandIn({"/file": DATA})), trusted=False), tmp_path)


def test_certificates_that_cannot_be_read_are_named_as_the_cause(started, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with pytest.raises(RuntimeFailedError, match="Check SSL_CERT_FILE"):
        fetched(started(StandIn()).url, tmp_path)


@pytest.mark.parametrize("status", [408, 429, 500, 502, 503, 504])
def test_a_download_that_is_turned_away_midway_goes_on_from_where_it_stopped(started, tmp_path, status):
    def breaking(request):
        yield DATA[:1000]
        raise Cut

    server = started(StandIn({"/file": in_turn(breaking, Reply(b"Later", status, AT_ONCE), Reply(DATA[1000:], 206))}))
    assert fetched(server.url, tmp_path) == DATA
    assert [request.headers.get("range") for request in server.received] == [None, "bytes=1000-", "bytes=1000-"]


def test_a_download_waits_as_long_as_it_is_asked_to(started, tmp_path):
    server = started(StandIn({"/file": in_turn(Reply(b"", 429, (("Retry-After", "7"),)), DATA)}))
    waits, sleep = [], asyncio.sleep
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
        fetched(server.url, tmp_path)
    assert 7 in waits


def test_retry_after_may_be_a_date_or_nonsense():
    def pause(text):
        return pause_after(httpx2.Response(429, headers={"Retry-After": text}), 2)

    assert 3000 < pause(formatdate(time.time() + 3600, usegmt=True)) <= 3600
    assert pause("Sun, 06 Nov 1994 08:49:37 GMT") == 0
    assert pause("soon") == 4


@pytest.mark.parametrize(
    ("reply", "requests", "words"),
    [
        (Reply(b"", 503, AT_ONCE), download.TRIES, "503 Service Unavailable. Wait a while"),
        (Reply(b"", 429, (("Retry-After", "3600"),)), 1, "Wait 60 minutes"),
        (Reply(b"", 404), 1, "404 Not Found. The file is not there"),
        (Reply(b"", 403), 1, "403 Forbidden. Check that this network may reach it"),
    ],
)
def test_a_download_that_cannot_succeed_ends_with_the_cause(started, tmp_path, reply, requests, words):
    server = started(StandIn({"/file": reply}))
    with pytest.raises(RuntimeFailedError, match=words):
        fetched(server.url, tmp_path)
    assert len(server.received) == requests


def test_the_question_of_a_files_size_is_asked_again_too(started):
    server = started(StandIn({"/file": in_turn(Reply(b"", 429, AT_ONCE), DATA)}))
    assert asyncio.run(download.head(f"{server.url}/file")).headers["content-length"] == str(len(DATA))


@pytest.fixture
def machine_with(tmp_path, monkeypatch):
    """The machine that is found when a stand-in for nvidia-smi prints these lines."""
    if sys.platform != "linux":
        pytest.skip("The stand-in is a shell script, and a Mac is not asked.")

    def find(*lines, status=0):
        script = "".join(f"echo '{line}'\n" for line in lines)
        (tool := tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}exit {status}\n")
        tool.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        return machine.this_machine.__wrapped__()

    return find


@pytest.mark.parametrize("said", ["[N/A]", "N/A", "[Not Supported]"])
def test_a_gpu_with_no_memory_of_its_own_shares_the_ram(machine_with, said):
    found = machine_with(said)
    assert found.backend == "cuda"
    assert found.fit(found.memory // 2) == "gpu"
    assert found.fit(found.memory + 1) == "no"
    assert "of which the GPU can use" in str(found)


@pytest.mark.parametrize("other", ["[N/A]", "Unable to determine the device handle for GPU 0000:02:00.0"])
def test_a_card_that_does_not_tell_its_memory_hides_no_other(machine_with, other):
    assert machine_with("24576", other, status=15).gpu_memory == 24 * 2**30


def test_memory_that_may_not_be_read_is_not_taken_for_the_ram(machine_with):
    assert str(machine_with("[Insufficient Permissions]")).startswith("a GPU that does not tell its memory")


def test_a_driver_that_does_not_work_is_no_gpu(machine_with):
    assert machine_with("Failed to initialize NVML: Driver/library version mismatch", status=18).backend != "cuda"
