"""An image is stored once, goes wherever its run goes, and is removed with the last run that uses it."""

import base64
import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from glimmer_desktop.errors import StorageError
from glimmer_desktop.exports import carried_images
from glimmer_desktop.history.images import Images
from glimmer_desktop.ledger.content import Source, TextPart
from glimmer_desktop.ledger.events import (
    CallDecided,
    CallProposed,
    JobName,
    RequestSent,
    RunEnded,
    RunStarted,
    ToolReturned,
    TurnEnded,
    UserSpoke,
)
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts, Usage
from glimmer_desktop.ledger.ledger import Ledger, new_id
from glimmer_desktop.ledger.verdict import unscored
from tests.rig.pictures import picture

SCAN, CHART = picture("passport-of-ida.png"), picture("salary-chart", seed=1)
LETTER = TextPart("Ida has epilepsy.", Source("letter-from-clinic.pdf", 2))


def begun(**more):
    facts = {"settings": RunSettings(), "runtime": RuntimeFacts(), "system": "", "date": "2027-01-04", "tools": ()}
    return Ledger([RunStarted(id=new_id(), personal=True, seed=1, workspace="Clinic", **facts, **more)])


def stored(app, attached=(SCAN, LETTER), returned=(CHART,), **more):
    """A run with these attachments and this result, stored as it happens."""
    ledger = begun(**more)
    with app.store.storing(ledger):
        ledger.add(UserSpoke("Look.", parts=ledger.blobs.hold(attached)))
        texts = "".join(part.text for part in attached if isinstance(part, TextPart))
        ledger.add(RequestSent("/completion", 0, json.dumps({"prompt": f"2027-01-04 {texts} Look."})))
        ledger.add(CallProposed(1, "office.chart", {}), TurnEnded("stop", (), Usage(), None, 0))
        ledger.add(CallDecided(1, "allowed"), ToolReturned(1, True, "Here.", (), 0, ledger.blobs.hold(returned)))
        ledger.add(RunEnded("completed"))
    app.store.conclude(ledger, unscored(ledger))
    return ledger.started.id


def on_disk(home, data):
    return sum(path.read_bytes().count(data[-200:-100]) for path in home.glob("history.sqlite*"))


def rows_in(home, table):
    with closing(sqlite3.connect(home / "history.sqlite")) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.mark.parametrize("more", [{}, {"job": JobName("read", "scans")}], ids=["conversation", "job"])
def test_an_image_stays_until_the_last_run_that_uses_it_is_deleted(app, home, more):
    first, second = stored(app, **more), stored(app, returned=())
    assert rows_in(home, "images") == 2
    assert app.store.load(first).ledger.blobs.read(CHART.part) == CHART.data
    app.store.delete([first])
    assert not on_disk(home, CHART.data)
    assert on_disk(home, SCAN.data) == 1
    app.store.delete([second])
    assert not on_disk(home, SCAN.data)
    assert rows_in(home, "image_uses") == 0


def test_a_loaded_run_fetches_its_images_from_any_thread_after_the_store_is_closed(app):
    ledger = app.store.load(stored(app)).ledger
    app.close()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(ledger.blobs.read, [SCAN.part] * 8)) == {SCAN.data}


def test_a_child_keeps_its_images_when_its_parent_is_deleted(app):
    parent = app.store.load(stored(app)).ledger
    child = Ledger([begun(parent=parent.started.id).started, *parent.events[1:]], parent.blobs)
    app.store.add(child, unscored(child))
    app.store.delete([parent.started.id])
    assert app.store.load(child.started.id).ledger.blobs.read(SCAN.part) == SCAN.data


def test_an_event_is_not_stored_without_its_image(app, monkeypatch):
    def full(*_):
        raise StorageError("The disk is full.")

    ledger = begun()
    with app.store.storing(ledger):
        with monkeypatch.context() as patch, pytest.raises(StorageError):
            patch.setattr(Images, "keep", full)
            ledger.add(UserSpoke("Look.", parts=ledger.blobs.hold([SCAN])))
        assert app.store.length(ledger.started.id) == 1
        ledger.add(RunEnded("stopped"))
    assert app.store.load(ledger.started.id).ledger.blobs.read(SCAN.part) == SCAN.data


def test_what_a_jobs_runs_share_holds_nothing_that_was_attached_to_the_first(app, home):
    job = JobName("read", "letters")
    first, _ = stored(app, job=job), stored(app, attached=(), job=job)
    app.store.delete([first])
    assert b"epilepsy" not in (home / "history.sqlite").read_bytes()


@pytest.fixture
def exported(app, command, home, tmp_path):
    """A whole export of a run with images. The history is empty again."""
    stored(app)
    app.close()
    command("export", "--export-private", "--out", tmp_path / "whole.json")
    shutil.rmtree(home)
    return tmp_path / "whole.json"


def test_a_whole_export_carries_its_images_to_another_history(exported, app, command):
    assert command("import", exported).out == "Imported 1 run.\n"
    ledger = app.store.load(app.store.ids()[0]).ledger
    assert [ledger.blobs.read(image.part) for image in (SCAN, CHART)] == [SCAN.data, CHART.data]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda run: run["images"].pop(SCAN.part.sha256), "is missing"),
        (lambda run: run["images"].update({SCAN.part.sha256: base64.b64encode(CHART.data).decode()}), "its hash"),
        (lambda run: run["events"][1]["parts"][0].update(width=28), "not of the kind and size"),
        (lambda run: run["events"][1]["parts"][0].update(width=10**6), "too large"),
    ],
)
def test_an_import_with_a_wrong_image_is_refused_whole(exported, command, app, spoil, cause):
    spoil((file := json.loads(exported.read_bytes()))["runs"][0])
    exported.write_text(json.dumps(file))
    assert cause in command("import", exported).err
    assert app.store.ids() == []


def test_an_import_refuses_an_image_past_the_limit_on_bytes(exported, command, monkeypatch):
    monkeypatch.setattr(carried_images, "MAX_BYTES", len(SCAN.data) - 1)
    assert "is too large" in command("import", exported).err


@pytest.mark.parametrize("suffix", ["json", "html", "csv", "xml", "atif.jsonl"])
def test_a_default_export_has_no_image_no_attached_text_no_name_and_no_hash(app, command, tmp_path, suffix):
    stored(app)
    command("export", "--out", path := tmp_path / f"out.{suffix}")
    text = path.read_text(encoding="utf-8")
    traces = ["passport", "salary", "clinic.pdf", "epilepsy", SCAN.part.sha256[:12], CHART.part.sha256[:12]]
    assert [trace for trace in (*traces, base64.b64encode(SCAN.data).decode()[:60]) if trace in text] == []
    assert suffix == "xml" or "[image left out]" in text


@pytest.mark.parametrize("suffix", ["html", "csv", "atif.jsonl"])
def test_an_export_that_cannot_hold_an_image_says_that_one_stood_there(app, command, tmp_path, suffix):
    stored(app)
    command("export", "--export-private", "--out", path := tmp_path / f"out.{suffix}")
    assert "[An image stood here: salary-chart, 84 × 56 pixels]" in path.read_text(encoding="utf-8")
