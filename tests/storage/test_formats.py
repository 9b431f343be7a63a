import json
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from glimmer_desktop.errors import StorageError
from glimmer_desktop.storage import preferences
from glimmer_desktop.storage.database import open_database
from glimmer_desktop.storage.formats import Format

SCHEMA = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')"


def shout(database):
    database.execute("UPDATE notes SET text = text || '!'")


def ask(database):
    database.execute("UPDATE notes SET text = text || '?'")


def fail(database):
    raise RuntimeError


def opened(path, *migrations):
    with closing(open_database(path, SCHEMA, Format(migrations))) as database:
        return database.execute("SELECT text, user_version FROM notes, pragma_user_version").fetchone()


def test_each_migration_runs_once_and_in_order_whichever_format_a_file_has(tmp_path):
    assert opened(tmp_path / "old.db", shout) == ("kept!", 2)
    assert opened(tmp_path / "old.db", shout, ask) == ("kept!?", 3)
    assert opened(tmp_path / "old.db", shout, ask) == ("kept!?", 3)
    assert opened(tmp_path / ("new #1.db" if sys.platform == "win32" else "new #1?.db"), shout, ask) == ("kept!?", 3)


def test_a_migration_that_fails_leaves_the_file_as_it_was(tmp_path):
    opened(path := tmp_path / "notes.db")
    with pytest.raises(RuntimeError):
        opened(path, shout, fail)
    assert opened(path) == ("kept", 1)


def test_programs_that_start_together_migrate_a_file_once(tmp_path):
    opened(path := tmp_path / "notes.db")
    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(lambda _: opened(path, shout), range(8))) == {("kept!", 2)}


def test_a_file_with_no_room_to_be_migrated_is_read_as_if_it_were_and_left_as_it_is(tmp_path):
    def grow(database):
        if database.execute("PRAGMA database_list").fetchone()[2]:  # The file, and not a copy in memory.
            database.execute("PRAGMA max_page_count = 1")
        database.execute("CREATE TABLE more AS SELECT zeroblob(100000)")

    opened(path := tmp_path / "notes.db")
    with closing(sqlite3.connect(path)) as another_window:
        another_window.execute("SELECT * FROM notes").fetchall()
        assert opened(path, grow, shout) == ("kept!", 3)
    assert opened(path, grow, shout) == ("kept!", 3)
    assert opened(path) == ("kept", 1)


def test_a_file_of_a_later_format_is_refused(tmp_path):
    opened(path := tmp_path / "notes.db", shout)
    with pytest.raises(StorageError, match="newer release"):
        opened(path)


def test_settings_are_migrated_as_they_are_read(home, monkeypatch):
    home.mkdir()
    (home / "settings.json").write_text(json.dumps({"format": 1, "colours": "dark"}))
    monkeypatch.setattr(preferences, "FORMAT", Format([lambda stored: stored.update(theme=stored.pop("colours"))]))
    assert preferences.load().theme == "dark"
    assert preferences.load().format == 2
