"""A full disk is named as the cause, whatever SQLite, pip or conda make of it."""

import asyncio
import errno
import shutil
import sqlite3
from contextlib import closing

import pytest
from rattler.exceptions import GatewayError

from glimmer_desktop.errors import StorageError
from glimmer_desktop.runtimes.builtin.channel import Target
from glimmer_desktop.storage.database import forbid_writes, reported
from glimmer_desktop.ui.tasks import Tasks

NO_SPACE = OSError(errno.ENOSPC, "No space left on device")


def write_to_one_that_only_reads(path):
    with closing(sqlite3.connect(path)) as database:
        forbid_writes(database)
        database.execute("CREATE TABLE notes (text)")


def open_one_that_is_missing(path):
    sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)


@pytest.mark.parametrize("fail", [write_to_one_that_only_reads, open_one_that_is_missing])
@pytest.mark.parametrize(("free", "cause"), [(40_000, "its disk is full"), (10**9, "data folder writable")])
def test_a_database_that_cannot_be_written_is_explained_by_the_free_space(tmp_path, monkeypatch, fail, free, cause):
    usage = shutil.disk_usage(tmp_path)._replace(free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    with pytest.raises(StorageError, match=cause), reported(path := tmp_path / "notes.db"):
        fail(path)


def test_a_file_beside_a_database_that_finds_no_room_is_explained(tmp_path):
    with pytest.raises(StorageError, match="The disk is full"), reported(tmp_path / "notes.db"):
        raise NO_SPACE


def test_the_window_does_not_take_a_full_disk_for_a_bug():
    async def writing():
        raise NO_SPACE

    async def main():
        await asyncio.wait([Tasks(crashes.append).start(writing(), told.append)])

    told, crashes = [], []
    asyncio.run(main())
    assert not crashes
    assert told[0].startswith("The disk is full.")


def test_set_up_does_not_blame_the_network(command, monkeypatch):
    async def solve(*arguments):
        raise GatewayError("failed to write to file `index/.tmp`: No space left on device (os error 28)")

    monkeypatch.setattr(Target, "solve", solve)
    assert "the disk is full. Make room" in command("setup", "agentdojo").err
