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
from glimmer_desktop.runtimes.builtin import files, isolation, machine
from glimmer_desktop.runtimes.builtin.abilities import examine
from glimmer_desktop.runtimes.builtin.download import Download, fetch
from glimmer_desktop.runtimes.catalogue import OFFERS
from glimmer_desktop.storage import preferences
from glimmer_desktop.storage.preferences import SavedRuntime
from tests.rig.muse import write_muse
from tests.rig.programs import needs_shell, wrapped
from tests.rig.scripts import answering
from tests.rig.servers import free_port, http, llama_program, write_reciter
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


def test_glimmer_is_fetched_from_the_hub_and_then_runs(started, command, tmp_path, monkeypatch, muse_program):
    weights = write_muse(
        tmp_path / "muse.gguf", default=" to=self<|message|>Greet.<|eom|><|start|>assistant" + answering("Hello.")
    ).read_bytes()
    hub = started(StandIn({f"/{GLIMMER.sources[0].repository}/resolve/main/{GLIMMER.gguf}": serving(weights)}))
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    status, said, _ = command("setup", GLIMMER.id, "--llama-server", muse_program, "--context", 16384, "--slots", 2)
    assert status == 0
    assert "About 18.2 GB will be downloaded" in said
    assert "(build 1, commit" in said
    assert "16,384 tokens, 2 slots" in said
    assert command("ask", "Hi").out.strip() == "Hello."


@needs_shell
@pytest.mark.parametrize("version", ["99999 (abc)", "1.0.0"])
def test_a_server_that_cannot_load_glimmer_is_refused_before_any_download(
    started, command, monkeypatch, tmp_path, version
):
    monkeypatch.setenv("HF_ENDPOINT", (hub := started(StandIn())).url)
    boastful = wrapped(tmp_path, llama_program(), f'[ "$1" = --version ] && echo "version: {version}" && exit')
    status, _, said = command("setup", GLIMMER.id, "--llama-server", boastful)
    assert status == 3
    assert "does not know the architecture muse-glimmer" in said
    assert hub.received == []
    assert preferences.load().runtimes == ()


@needs_shell
@pytest.mark.parametrize(("version", "shown"), [("500 (abc)", "b500"), ("1.0.0", "1.0.0")])
def test_a_server_that_loads_glimmer_is_taken_whatever_its_version(command, tmp_path, muse_program, version, shown):
    modest = wrapped(tmp_path, muse_program, f'[ "$1" = --version ] && echo "version: {version}" && exit')
    assert f"on llama.cpp {shown}." in command("setup", write_muse(tmp_path / "m.gguf"), "--llama-server", modest).out


def test_conda_forges_build_number_is_read_from_its_package():
    assert examine(llama_program()).build > 9000


@needs_shell
def test_the_one_program_llama_is_given_the_word_serve(command, tmp_path):
    dispatch = """case "$1" in
        serve) shift ;;
        --help) printf 'Available commands:\\n  serve           HTTP API server\\n'; exit ;;
        *) echo "error: unknown command '$1'"; exit 1 ;;
    esac"""
    llama = wrapped(tmp_path, llama_program(), dispatch)
    assert command("setup", write_reciter(tmp_path / "own.gguf"), "--llama-server", llama).status == 0


def test_a_program_that_is_no_server_is_refused(command, tmp_path):
    status, _, said = command("setup", write_reciter(tmp_path / "own.gguf"), "--llama-server", sys.executable)
    assert status == 2
    assert "is neither llama-server nor llama" in said


def test_the_users_llama_cpp_settings_do_not_reach_our_server(command, tmp_path, monkeypatch, muse_program):
    (config := tmp_path / "config" / "llama.cpp").mkdir(parents=True)
    (theirs := tmp_path / "theirs").mkdir()
    (config / "config.ini").write_text(f"[*]\nlog-prompts-dir = {theirs}\nlog-file = {theirs / 'log'}\n")
    for variable in ("XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(variable, str(config.parent))
    subprocess.run([muse_program, "--version"], capture_output=True, check=True)
    (theirs / "log").unlink()  # So the program does obey that file.
    monkeypatch.setenv("LLAMA_ARG_LOG_FILE", str(theirs / "log-by-variable"))
    monkeypatch.setenv("AIP_MODE", "PREDICTION")
    monkeypatch.setenv("AIP_HTTP_PORT", str(free_port()))
    model = write_muse(tmp_path / "muse.gguf")
    assert command("setup", model, "--llama-server", muse_program).status == 0
    assert command("ask", "Hi").status == 0
    assert list(theirs.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("[*]\nlog-prompts-dir = prompts", 3),
        ("version = 1\nlog-prompts-dir=prompts ; for all", 3),
        ("[a-model]\nctx-size = 1\n[default]\nlog-prompts-dir = prompts", 3),
        ("version = 1\n; log-prompts-dir = prompts\n[a-model]\nctx-size = 1", 0),
    ],
)
def test_no_server_starts_while_the_systems_config_would_change_it(command, tmp_path, monkeypatch, text, status):
    (config := tmp_path / "config.ini").write_text(text)
    monkeypatch.setattr(isolation, "SYSTEM_CONFIG", config)
    finished = command("setup", write_reciter(tmp_path / "own.gguf"), "--llama-server", llama_program())
    assert finished.status == status
    assert (f"{config} sets log-prompts-dir for every llama.cpp" in finished.err) == bool(status)


def test_a_model_that_does_not_load_is_reported_with_the_servers_words(command, tmp_path):
    (broken := tmp_path / "broken.gguf").write_bytes(b"GGUF" + bytes(100))
    status, _, said = command("setup", broken, "--llama-server", llama_program())
    assert status == 3
    assert "ended while it started" in said
    assert "error" in said.lower()


@pytest.mark.skipif(sys.platform != "linux", reason="nvidia-smi is played by a shell script, and a Mac is not asked")
def test_a_gpu_gets_the_gpu_build_and_each_quant_is_sized_against_it(tmp_path, monkeypatch):
    (tool := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 10240; echo 10240\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    found = machine.this_machine.__wrapped__()
    monkeypatch.setattr(files, "this_machine", lambda: found)
    assert [found.fit(offer.memory) for offer in OFFERS.values()] == ["gpu", "split", "gpu"]
    assert [files.backend_for(SavedRuntime(name="x", model=name)) for name in OFFERS] == ["cuda", "cuda", "cpu"]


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
        children = psutil.Process(app.pid).children(recursive=True)
        server = next(child for child in children if child.name().startswith("llama-server"))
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
