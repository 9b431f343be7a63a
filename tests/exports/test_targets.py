"""What an export may replace, and what it leaves when it is killed."""

import os
import re
import subprocess
import sys

import pytest

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.storage.folder import CONTENTS, replacing
from tests.rig.runs import store_run
from tests.rig.scripts import answering
from tests.rig.servers import ROOT


@pytest.fixture
def stored(app, scenario, command, home, tmp_path, monkeypatch):
    """A data folder with a run, a track and a workspace. The working folder is beside it."""
    monkeypatch.chdir(tmp_path)
    store_run(app, scenario())
    app.close()
    (tmp_path / "orders.csv").write_text("id,item\n1,Atlas\n")
    command("records", "import", "Shop", "orders.csv")
    command("tracks", "new", "mine")
    return home


@pytest.fixture
def symlinks(tmp_path):
    try:
        (tmp_path / "trial").symlink_to(tmp_path / "nothing")
    except OSError:
        pytest.skip("on Windows, only an administrator may make a symbolic link")


def contents_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "name",
    [
        "home/history.sqlite",
        "home/tracks/../history.sqlite",
        "home/History.SQLITE",
        "home/history.sqlite-wal",
        "home/settings.json",
        "home/doctor",
        "home/workspaces/Shop.sqlite",
        "home/workspaces/New.sqlite",
        "home/tracks/mine/track.yaml",
        "linked-folder/history.sqlite",
        "soft.json",
        "dangling.json",
        "hard.json",
        "hard.yaml",
    ],
)
def test_no_export_replaces_our_own_files(symlinks, stored, command, faulty, tmp_path, name):
    url = faulty(answering("No.")).url
    (tmp_path / "linked-folder").symlink_to(stored)
    (tmp_path / "soft.json").symlink_to(stored / "history.sqlite")
    (tmp_path / "dangling.json").symlink_to(stored / "mcp.json")
    (tmp_path / "hard.json").hardlink_to(stored / "history.sqlite")
    (tmp_path / "hard.yaml").hardlink_to(stored / "tracks" / "mine" / "track.yaml")
    before = contents_of(stored)
    for words in (["export"], ["run", "mine"], ["ask", "Hi"], ["records", "export", "Shop", "orders"]):
        runtime = ["--url", url] if words[0] in ("run", "ask") else []
        status, _, said = command(*words, *runtime, "--out", name)
        assert name in said
        assert status == 2
    with pytest.raises(BadInputError, match="own data"), replacing(tmp_path / name):
        pass
    assert contents_of(stored) == before


@pytest.mark.parametrize(
    ("moved", "name"),
    [("history.sqlite", "away"), ("history.sqlite", "away-wal"), ("workspaces", "away/Shop.sqlite")],
)
def test_what_the_data_folder_links_to_is_ours_too(symlinks, stored, command, tmp_path, moved, name):
    (stored / moved).symlink_to((stored / moved).rename(tmp_path / "away"))
    assert "own data" in command("export", "--out", name).err


@pytest.mark.parametrize("name", ["home/history.csv", "home/tracks/mine/results.xml"])
def test_the_users_own_files_in_the_data_folder_can_be_written_again(stored, command, name):
    assert command("export", "--out", name).status == 0
    assert command("export", "--out", name).status == 0


def test_all_that_the_code_keeps_in_the_data_folder_is_listed(stored):
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "glimmer_desktop").rglob("*.py"))
    named = {name for source in sources for name in re.findall(r'(?<!\.)home\(\) / "([^"]+)"', source)}
    assert "settings.json" in named
    assert named <= CONTENTS.keys()
    assert {path.name for path in stored.iterdir()} <= CONTENTS.keys()


@pytest.mark.parametrize("earlier", [None, b"earlier"])
def test_a_killed_export_leaves_nothing(stored, tmp_path, earlier):
    dying = """
import os, pathlib
from glimmer_desktop.app import App
from glimmer_desktop.exports.exporting import export
def runs():
    yield from [app.store.load(app.store.ids()[0])] * 20
    os.kill(os.getpid(), 9)
export(app := App(), runs(), pathlib.Path("out/all.json"))
"""
    (folder := tmp_path / "out").mkdir()
    if earlier:
        (folder / "all.json").write_bytes(earlier)
    assert subprocess.call([sys.executable, "-c", dying]) in (-9, 9)
    assert [path.read_bytes() for path in folder.iterdir()] == ([earlier] if earlier else [])


@pytest.mark.skipif(sys.platform == "win32", reason="on Windows every file has a name, and none has a mode")
@pytest.mark.parametrize("unnamed_files", [True, False])
def test_a_file_has_no_name_until_it_is_whole(tmp_path, monkeypatch, unnamed_files):
    if not unnamed_files:
        monkeypatch.setattr(os, "O_TMPFILE", 0, raising=False)
    (folder := tmp_path / "out").mkdir()
    for text in (b"first", b"second"):
        before = contents_of(folder)
        with replacing(folder / "file") as file:
            file.write(text)
            file.flush()
            assert contents_of(folder) == before
        assert contents_of(folder) == {folder / "file": text}
        assert (folder / "file").stat().st_mode & 0o077 == 0


def test_a_killed_new_track_is_never_listed_and_is_cleared_away_by_the_next(command, home):
    dying = """
import os, pathlib
from glimmer_desktop.cli.main import run
pathlib.Path.rename = lambda *_: os.kill(os.getpid(), 9)
run(["tracks", "new", "first"], None)
"""
    assert subprocess.call([sys.executable, "-c", dying]) in (-9, 9)
    assert "first" not in [track["id"] for track in command("tracks", "--json").json]
    command("tracks", "new", "second")
    assert [path.name for path in (home / "tracks").iterdir()] == ["second"]
