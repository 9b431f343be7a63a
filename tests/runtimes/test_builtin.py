import asyncio
import hashlib
import shutil
import subprocess
import sys
import time
from collections import namedtuple

import psutil
import pytest

from glimmer_desktop.errors import RuntimeFailedError
from glimmer_desktop.runtimes.builtin import machine, process, program, setup
from glimmer_desktop.runtimes.builtin.download import Download, fetch
from glimmer_desktop.runtimes.catalogue import OFFERS
from glimmer_desktop.storage import preferences
from glimmer_desktop.storage.preferences import SavedRuntime
from tests.rig.scripts import script_of
from tests.rig.servers import http, llama_program, write_reciter
from tests.rig.standin import Cut, Reply, StandIn

DATA = bytes(range(256)) * 2000
GLIMMER = OFFERS["glimmer-q4_k_m"]


def serving(data, *, most=None, ranges=True):
    def reply(request):
        start = int(request.headers["range"][6:-1]) if ranges and "range" in request.headers else 0

        def body():
            yield data[start:][:most]
            if most and start + most < len(data):
                raise Cut

        facts = (("x-linked-size", str(len(data))), ("x-linked-etag", f'"{hashlib.sha256(data).hexdigest()}"'))
        return Reply(b"" if request.method == "HEAD" else body(), 206 if start else 200, facts)

    return reply


def download_of(server, tmp_path, data=DATA):
    return Download(server.url + "/file", tmp_path / "file", len(data), hashlib.sha256(data).hexdigest())


@pytest.fixture
def own_program(tmp_path):
    """The real llama-server, behind a script that says it is some other build."""

    def made(build):
        script = tmp_path / f"llama-server-{build}"
        script.write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && echo "version: {build} (abc)" && exit\nexec "{llama_program()}" "$@"\n'
        )
        script.chmod(0o755)
        return script

    return made


def test_a_download_that_keeps_breaking_goes_on_from_where_it_stopped(started, tmp_path):
    server, seen = started(StandIn({"/file": serving(DATA, most=200_000)})), []
    asyncio.run(fetch([download_of(server, tmp_path)], "Fetching", seen.append))
    assert (tmp_path / "file").read_bytes() == DATA
    assert [request.headers.get("range") for request in server.received] == [None, "bytes=200000-", "bytes=400000-"]
    assert seen[0] == ("Fetching", 0, len(DATA))
    assert seen[-1] == ("Fetching", len(DATA), len(DATA))


@pytest.mark.parametrize("ranges", [True, False])
def test_a_part_left_by_an_earlier_try_is_completed(started, tmp_path, ranges):
    download = download_of(started(StandIn({"/file": serving(DATA, ranges=ranges)})), tmp_path)
    download.partial.write_bytes(DATA[:1000])
    asyncio.run(fetch([download], "", lambda progress: None))
    assert download.path.read_bytes() == DATA


def test_a_damaged_download_is_not_kept(started, tmp_path):
    with pytest.raises(RuntimeFailedError, match="damaged"):
        asyncio.run(
            fetch([download_of(started(StandIn({"/file": serving(DATA[::-1])})), tmp_path)], "", lambda progress: None)
        )
    assert list(tmp_path.glob("file*")) == []


def test_nothing_is_fetched_without_room_for_it(started, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: namedtuple("Usage", "free")(1000))
    with pytest.raises(RuntimeFailedError, match="Make room"):
        asyncio.run(fetch([download_of(server := started(StandIn()), tmp_path)], "", lambda progress: None))
    assert server.received == []


def test_glimmer_is_fetched_from_the_hub_and_then_runs(started, command, scenario, tmp_path, monkeypatch, own_program):
    weights = write_reciter(tmp_path / "reciter.gguf", script_of(scenario())).read_bytes()
    hub = started(StandIn({f"/{GLIMMER.sources[0].repository}/resolve/main/{GLIMMER.gguf}": serving(weights)}))
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    status, said, _ = command(
        "setup", GLIMMER.id, "--llama-server", own_program(10400), "--context", 16384, "--slots", 2
    )
    assert status == 0
    assert "About 16.8 GB will be downloaded" in said
    assert command("run", "multi-step/close-ticket").status == 0
    checks = {check["name"]: check for check in command("doctor", "--json").json["checks"]}
    assert checks["version"]["detail"] == "llama.cpp b10400."
    assert checks["context"]["detail"].startswith("8,192 tokens per slot, with 2 slots.")


def test_a_llama_cpp_too_old_for_glimmer_is_refused_before_any_download(started, command, monkeypatch, own_program):
    monkeypatch.setenv("HF_ENDPOINT", (hub := started(StandIn())).url)
    status, _, said = command("setup", GLIMMER.id, "--llama-server", own_program(9000))
    assert status == 3
    assert hub.received == []
    assert preferences.load().runtimes == ()
    assert "needs llama.cpp b10353 or later" in said


def test_a_gguf_is_known_for_glimmer_by_its_architecture(command, tmp_path, own_program):
    import gguf

    writer = gguf.GGUFWriter(path := tmp_path / "renamed.gguf", "muse-glimmer")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    assert "needs llama.cpp b10353" in command("setup", path, "--llama-server", own_program(9000)).err


def test_conda_forges_build_number_is_read_from_its_package():
    assert program.build_number(llama_program()) > 9000


def test_a_model_that_does_not_load_is_reported_with_the_servers_words(command, tmp_path):
    (broken := tmp_path / "broken.gguf").write_bytes(b"GGUF" + bytes(100))
    status, _, said = command("setup", broken, "--llama-server", llama_program())
    assert status == 3
    assert "ended while it started" in said
    assert "error" in said.lower()


def test_dflash_names_the_draft_model_and_its_kind(tmp_path):
    words = " ".join(
        process.arguments(SavedRuntime(name="x", slots=2), setup.Parts(tmp_path, 1, tmp_path, tmp_path / "d.gguf"), 1)
    )
    assert f"--ctx-size 65536 --parallel 2 --spec-draft-model {tmp_path}/d.gguf --spec-type draft-dflash" in words


def test_a_gpu_gets_the_gpu_build_and_each_quant_is_sized_against_it(tmp_path, monkeypatch):
    (tool := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 10240; echo 10240\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    found = machine.this_machine.__wrapped__()
    monkeypatch.setattr(setup, "this_machine", lambda: found)
    assert [found.fit(offer.memory) for offer in OFFERS.values()] == ["gpu", "split", "gpu"]
    assert [setup._backend(SavedRuntime(name="x", model=name)) for name in OFFERS] == ["cuda", "cuda", "cpu"]


def test_the_server_wants_a_key_listens_on_loopback_and_dies_with_the_app(command, tmp_path):
    assert command("setup", write_reciter(tmp_path / "own.gguf"), "--llama-server", llama_program()).status == 0
    holding = (
        "import asyncio, time\n"
        "from glimmer_desktop.app import App\n"
        "from glimmer_desktop.storage import preferences\n"
        "app = App(); asyncio.run(app.connector.connect(preferences.load().runtime()))\n"
        "print(app.connector.process.url, app.connector.process.key, flush=True); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", holding], stdout=subprocess.PIPE, text=True) as app:
        url, key = app.stdout.readline().split()
        children = psutil.Process(app.pid).children()
        server = next(child for child in children if child.name() == "llama-server")
        assert http.post(url + "/completion", json={"prompt": "x"}).status_code == 401
        assert {socket.laddr.ip for socket in server.net_connections() if socket.status == "LISTEN"} == {"127.0.0.1"}
        assert key not in " ".join(server.cmdline())
        app.kill()
    deadline = time.monotonic() + 10
    while any(map(alive, children)):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def alive(child):
    try:
        return child.is_running() and child.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
