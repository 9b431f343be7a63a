"""Real processes that work on one workspace at once, are killed, or have no room on the disk."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from glimmer_desktop.console.importing import RecordImport, import_files
from glimmer_desktop.console.marks import MarkChanges
from glimmer_desktop.errors import BadInputError
from glimmer_desktop.workspace.folder import path_of, workspace_names
from glimmer_desktop.workspace.importing.choices import Choices
from glimmer_desktop.workspace.saved import SavedWorkspace
from glimmer_desktop.workspace.searching import search
from tests.rig.servers import kill_with_children

# The command, which halts the first time that it reports progress under the given label, until it is sent a line.
HALTING = """
import sys
from glimmer_desktop.cli import main, terminal
from glimmer_desktop.workspace import steps

def halt(meter, done):
    if meter.label == sys.argv[1]:
        meter.label = "Going on"
        print("halted", flush=True)
        input()

steps.STEP_ROWS, terminal.Meter.show = 10, halt
sys.exit(main.run(sys.argv[2:], None))
"""
PHASES = ["Reading", "Importing"]


@pytest.fixture
def files(tmp_path):
    (tmp_path / "long.csv").write_text("id,word\n" + "".join(f"{number},zanzibar\n" for number in range(35)))
    (tmp_path / "short.csv").write_text("id,a,b,c,d\n1,w,x,y,z\n")
    (tmp_path / "bad.csv").write_text("name,city\nAnn,Oslo,Rome\n")
    return tmp_path


@pytest.fixture
def spawn():
    processes = []

    def start(*words):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen([sys.executable, *map(str, words)], **pipes))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def halted(spawn):
    """`halted("Reading", "import", "W", path)` is that `records` command, waiting in the middle of that phase."""

    def start(phase, *words):
        process = spawn("-c", HALTING, phase, "records", *words)
        assert process.stdout.readline() == "halted\n"
        return process

    return start


def finish(process):
    process.communicate("\n", timeout=60)
    return process.returncode


def stored(name="W"):
    with closing(SavedWorkspace(name)) as workspace:
        return workspace.collections()


def record_tables():
    with closing(sqlite3.connect(path_of("W"))) as database:
        return database.execute("SELECT count(*) FROM sqlite_master WHERE name GLOB 'records_*'").fetchone()[0]


@pytest.mark.parametrize("phase", PHASES)
def test_another_command_writes_in_the_middle_of_an_import_and_sees_all_of_it_or_none(command, halted, files, phase):
    command("records", "import", "W", files / "short.csv")
    importing = halted(phase, "import", "W", files / "long.csv")
    assert command("records", "query", "W", "SELECT 1", "--private", "a").status == 0
    assert "long" not in stored()
    assert finish(importing) == 0
    assert command("records", "query", "W", "SELECT count(*) AS n FROM long").json["rows"] == [{"n": 35}]
    assert stored()["short"].private == ("a",)


@pytest.mark.parametrize("phase", ["Reading", "Importing"])
def test_a_killed_import_leaves_nothing_after_the_next_command(command, halted, files, home, phase):
    command("records", "import", "W", files / "short.csv")
    importing = halted(phase, "import", "W", files / "long.csv")
    kill_with_children(importing)
    assert list((home / "imports").iterdir()) != []
    assert "long" not in command("records").out
    assert list((home / "imports").iterdir()) == []
    assert record_tables() == 1
    assert b"zanzibar" not in path_of("W").read_bytes()


def test_a_command_leaves_the_index_to_the_first_search(command, files):
    command("records", "import", "W", files / "long.csv")
    assert not stored()["long"].indexed
    with closing(SavedWorkspace("W")) as workspace:
        assert search(workspace, workspace.collection("long"), "zanzibar", {}, 1, 0).total == 35


def test_an_import_that_fails_does_not_take_a_new_workspace_from_one_that_succeeded(command, halted, files):
    failing = halted("Reading", "import", "W", files / "long.csv", "--private", "no such field")
    assert workspace_names() == []
    assert command("records", "import", "W", files / "short.csv").status == 0
    assert finish(failing) == 2
    assert list(stored()) == ["short"]


def test_a_failed_first_import_leaves_nothing(command, files, home):
    assert command("records", "import", "W", files / "bad.csv").status == 2
    assert workspace_names() == []
    assert list((home / "imports").iterdir()) == []


@pytest.mark.parametrize("phase", ["Reading", "Importing"])
def test_one_file_imported_twice_at_once_arrives_once_with_the_marks_of_both(command, halted, files, phase):
    if phase == "Importing":  # Records are copied only into a workspace that exists.
        SavedWorkspace("W", create=True).close()
    first = halted(phase, "import", "W", files / "short.csv", "--private", "a")
    assert command("records", "import", "W", files / "short.csv", "--private", "b").status == 0
    assert finish(first) == 0
    assert stored()["short"].private == ("a", "b")
    assert record_tables() == 1


def test_no_mark_is_lost_among_commands_at_once(command, spawn, files):
    command("records", "import", "W", files / "short.csv")
    # Each has read the workspace by the time that it asks for the lock, which is held until all of them have.
    asking = (
        "import sys; from glimmer_desktop.cli import main; from glimmer_desktop.workspace import store\n"
        "real = store.transaction\n"
        "store.transaction = lambda database: print('asking', flush=True) or real(database)\n"
        "sys.exit(main.run(sys.argv[1:], None))"
    )
    with closing(SavedWorkspace("W")) as workspace, workspace.transaction():
        marking = [spawn("-c", asking, "records", "query", "W", "SELECT 1", "--private", field) for field in "abc"]
        for process in marking:
            assert process.stdout.readline() == "asking\n"
    assert [finish(process) for process in marking] == [0, 0, 0]
    assert stored()["short"].private == ("a", "b", "c")


def test_windows_that_start_at_once_make_one_sample(spawn):
    code = "from glimmer_desktop.console.records import ensure_one; print(flush=True); input(); ensure_one()"
    starting = [spawn("-c", code) for _ in range(3)]
    for process in starting:
        process.stdout.readline()
    for process in starting:
        print(file=process.stdin, flush=True)
    assert [process.wait(60) for process in starting] == [0, 0, 0]
    digests = [collection.digest for collection in stored("Sample").values()]
    assert len(digests) == len(set(digests)) > 0


def test_what_was_previewed_is_imported_without_the_file_and_under_a_name_that_is_free_by_then(files):
    with closing(RecordImport("W")) as importing:
        importing.read([files / "short.csv"], Choices())
        (files / "short.csv").write_text("id,a\n1,other\n")
        import_files("W", [files / "short.csv"])
        (files / "short.csv").unlink()
        (arrival,) = importing.publish({"short": MarkChanges(["a"])})
    assert "There is a collection short already" in arrival.summary
    assert stored()["short"].private == ()
    assert stored()["short_2"].private == ("a",)


def test_a_file_that_was_not_read_again_is_refused_if_its_collection_has_gone_since(command, files):
    import_files("W", [files / "short.csv"])
    with closing(RecordImport("W")) as importing:
        importing.read([files / "long.csv", files / "short.csv"], Choices())
        command("records", "delete", "W", "short")
        with pytest.raises(BadInputError, match="Import it again"):
            importing.publish()
    assert record_tables() == 0


def test_the_marks_dialog_keeps_a_mark_that_a_command_set_meanwhile(window, command, files):
    command("records", "import", "W", files / "short.csv")

    async def story(user):
        await user.go("Records")
        await user.click("Private fields")
        await user.click("a")
        command("records", "query", "W", "SELECT 1", "--private", "b")
        await user.click("Save")
        await user.until(lambda: "a" in stored()["short"].private)

    window(story)
    assert stored()["short"].private == ("a", "b")


BROWSING = """
from PySide6.QtWidgets import QApplication
from glimmer_desktop.ui.application import event_loop
from tests.rig.servers import kill_with_children
from tests.rig.window import opened_window

async def browse():
    async with opened_window() as user:
        page = await user.go("Records")
        await user.reads("35 records")
        page.browser.sort_by(1)
        await user.type("Filter records", "3")
        await user.reads("8 records")
        assert not page.banner.isVisible(), user.words

with event_loop(QApplication([])) as runner:
    runner.run(browse())
"""
ON_A_FULL_DISK = """
set -e
mount -t tmpfs -o size=1m none "$GLIMMER_DESKTOP_HOME"
records() { "$0" -m glimmer_desktop records "$@"; }
records import W "$1/long.csv"
cat /dev/zero > "$GLIMMER_DESKTOP_HOME/filler" || true
records > "$1/listed"
records query W "SELECT count(*) AS n FROM long" > "$1/queried"
records export W long --out "$1/out.csv"
records import W "$1/short.csv" 2> "$1/refused" || echo "exit $?" >> "$1/refused"
ls "$GLIMMER_DESKTOP_HOME/imports" > "$1/left"
QT_QPA_PLATFORM=offscreen "$0" -c "$2"
"""


def test_records_can_be_read_and_exported_with_no_byte_free(files, home):
    home.mkdir()
    trial = ["unshare", "-m", "mount", "-t", "tmpfs", "none", home]
    if not shutil.which("unshare") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("needs a disk of its own")
    words = ["unshare", "-m", "sh", "-c", ON_A_FULL_DISK, sys.executable, files, BROWSING]
    finished = subprocess.run(words, capture_output=True, text=True, timeout=80)
    assert finished.returncode == 0, finished.stderr
    assert "35 records" in (files / "listed").read_text()
    assert json.loads((files / "queried").read_text())["rows"] == [{"n": 35}]
    assert (files / "out.csv").read_text(encoding="utf-8-sig") == (files / "long.csv").read_text()
    assert (files / "refused").read_text().endswith("exit 2\n")
    assert (files / "left").read_text() == ""
