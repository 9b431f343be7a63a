"""Real processes that meet a closed pipe, a signal, a full disk or too little memory."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from tests.rig.runs import store_run
from tests.rig.scripts import answering
from tests.rig.standin import llama_stream, sse

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals, a shell and terminals")
APP = (sys.executable, "-m", "glimmer_desktop")
RUN = ("run", "multi-step/close-ticket", "--trials", "3")
RELEASED = Path(__file__).parents[1] / "history" / "release-1"


class Held:
    """A server that sees one run through, and then holds its next reply until it is told to go on."""

    def __init__(self, faulty):
        self.reached, self.go_on = threading.Event(), threading.Event()
        self.url = faulty(answering("No."), answering("No report."), self._reply).url

    def _reply(self, request):
        yield from sse({"content": ""})
        self.reached.set()
        self.go_on.wait(60)
        yield from llama_stream(answering("No."))


@pytest.fixture
def held(faulty):
    server = Held(faulty)
    yield server
    server.go_on.set()


def outcomes_in(path):
    return [run["outcome"] for run in json.loads(path.read_bytes())["runs"]]


def in_shell(line, *words):
    """Run a shell line, in which `"$@"` is our command."""
    return subprocess.run(["sh", "-c", line, "sh", *APP, *map(str, words)], capture_output=True, encoding="utf-8")


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize("trials", [1, 3])
@pytest.mark.parametrize(("min_pass", "status"), [("80%", 1), ("0", 0)])
def test_a_closed_pipe_changes_neither_the_status_nor_the_file(faulty, closed_pipe, tmp_path, trials, min_pass, status):
    options = ["--trials", str(trials), "--min-pass", min_pass, "--out", tmp_path / "out.json"]
    words = [*APP, *RUN[:2], *options, "--url", faulty(answering("No.")).url]
    assert subprocess.call(words, stdout=closed_pipe, stderr=closed_pipe) == status
    assert outcomes_in(tmp_path / "out.json") == ["failed"] * trials


def test_a_listing_into_a_closed_pipe_is_quiet(app, scenario, closed_pipe):
    store_run(app, scenario())
    done = subprocess.run([*APP, "history"], stdout=closed_pipe, stderr=subprocess.PIPE)
    assert done.stderr == b""
    assert done.returncode == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("words", ["tracks", "history --json", "prompt multi-step/close-ticket", "--help"])
def test_output_to_a_full_disk_fails_with_a_message(words):
    done = in_shell('"$@" >/dev/full', *words.split())
    assert done.stderr == "Standard output could not be written: No space left on device.\n"
    assert done.returncode == 2


def test_a_run_whose_output_is_closed_fails_and_still_writes_its_file(faulty, tmp_path):
    options = ["--min-pass", 0, "--out", tmp_path / "out.json", "--url", faulty(answering("No.")).url]
    done = in_shell('"$@" >&-', *RUN, *options)
    assert done.stderr.endswith("Standard output could not be written: it is closed.\n")
    assert done.returncode == 2
    assert outcomes_in(tmp_path / "out.json") == ["failed"] * 3


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGQUIT", "SIGUSR1", "SIGXCPU"])
def test_a_signal_stops_a_sweep_and_its_file_is_written(held, tmp_path, name):
    with subprocess.Popen([*APP, *RUN, "--url", held.url, "--out", tmp_path / "out.json"]) as process:
        assert held.reached.wait(60)
        process.send_signal(getattr(signal, name))
    assert process.returncode == 130
    assert outcomes_in(tmp_path / "out.json") == ["failed", "stopped"]


def test_the_file_is_written_after_the_terminal_is_gone_however_often_it_hangs_up(held, tmp_path):
    ours, theirs = os.openpty()
    words = [*APP, *RUN, "--url", held.url, "--out", tmp_path / "out.json"]
    with subprocess.Popen(words, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        assert held.reached.wait(60)
        os.close(ours)
        while not (tmp_path / "out.json").exists() and process.poll() is None:
            process.send_signal(signal.SIGHUP)
            time.sleep(0.002)
    assert outcomes_in(tmp_path / "out.json") == ["failed", "stopped"]


def test_under_nohup_a_hang_up_stops_nothing(held, tmp_path):
    words = ["nohup", *APP, *RUN, "--url", held.url, "--out", tmp_path / "out.json"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        assert held.reached.wait(60)
        process.send_signal(signal.SIGHUP)
        held.go_on.set()
    assert outcomes_in(tmp_path / "out.json") == ["failed"] * 3


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_stops_a_command_that_is_not_async(tmp_path, name):
    os.mkfifo(pipe := tmp_path / "ledger.json")
    with subprocess.Popen([*APP, "import", pipe], stderr=subprocess.PIPE) as process, pipe.open("wb"):
        process.send_signal(getattr(signal, name))
        assert process.stderr.read() == b"Stopped.\n"
    assert process.returncode == 130


def test_the_file_holds_the_other_runs_when_one_is_deleted_from_the_live_sweep(held, app, tmp_path):
    with subprocess.Popen([*APP, *RUN, "--url", held.url, "--out", tmp_path / "out.json"]) as process:
        assert held.reached.wait(60)
        app.store.delete(app.store.ids()[:1])
        held.go_on.set()
    assert process.returncode == 1
    assert [run["seed"] for run in json.loads((tmp_path / "out.json").read_bytes())["runs"]] == [2, 3]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
class TestWithLittleMemory:
    def test_small_files_are_read(self, tmp_path):
        (tmp_path / "empty.json").write_text('{"format": 1, "runs": []}')
        assert in_shell('ulimit -v 1500000; "$@"', "import", tmp_path / "empty.json").stdout == "Imported 0 runs.\n"

    def test_running_out_is_a_message(self, tmp_path):
        (tmp_path / "request.json").write_text(f'{{"messages": [{"{}," * 5_000_000}{{}}]}}')
        done = in_shell('ulimit -v 200000; "$@"', "prompt", "--request", tmp_path / "request.json")
        assert done.stderr.startswith("There is not enough memory.")
        assert done.returncode == 2


@pytest.fixture
def on_a_full_disk(tmp_path):
    """Run shell lines with a copy of a data folder on a disk that has no byte free. `app` is our command."""
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = f"mount -t tmpfs -o size=2m tmpfs {shlex.quote(str(disk))}"
    if not shutil.which("unshare") or subprocess.run(["unshare", "-m", "sh", "-c", mount]).returncode:
        pytest.skip("a small disk cannot be mounted here")

    def run(folder, *lines):
        script = [
            f"set -e; {mount}; cp -R {shlex.quote(str(folder))} disk/home",
            "cat /dev/zero >disk/filler 2>/dev/null || true",
            f'app() {{ GLIMMER_DESKTOP_HOME=disk/home {shlex.join(APP)} "$@"; }}',
            *lines,
        ]
        return subprocess.run(["unshare", "-m", "sh", "-c", "\n".join(script)], cwd=tmp_path, capture_output=True)

    return run


@pytest.mark.parametrize("migrated", [False, True], ids=["format 1", "today's format"])
def test_with_no_byte_free_everything_can_be_read_and_taken_elsewhere(
    on_a_full_disk, command, home, tmp_path, migrated
):
    shutil.copytree(RELEASED / "home", home)
    if migrated:
        command("history")
        command("records")
    done = on_a_full_disk(
        home,
        "app history >history.txt",
        "app results low >results-low.txt",
        "app export --out runs.csv",
        "app records export Shop orders --out orders.csv",
        "app export --out disk/more.json || echo $?",
    )
    assert done.stderr.endswith(b"disk/more.json could not be written: No space left on device.\n")
    assert done.stdout == b"2\n"
    assert len((tmp_path / "history.txt").read_bytes().splitlines()) == 6
    assert (tmp_path / "orders.csv").read_bytes() == (RELEASED / "expected" / "orders.csv").read_bytes()
    assert (tmp_path / "results-low.txt").read_text(encoding="utf-8") == command("results", "low").out
    command("export", "--out", tmp_path / "with-room.csv")
    assert (tmp_path / "runs.csv").read_bytes() == (tmp_path / "with-room.csv").read_bytes()
