"""One server is one configuration, however its address is spelt. `spellings/make.py` says how that folder was made."""

import json
import shutil
from pathlib import Path

import pytest

from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.runtimes.address import normalise
from tests.history.redirected import redirecting
from tests.rig.scripts import answering

HERE = Path(__file__).parent / "spellings"
# What the earlier release listed: seeds 1 and 2 failed at `localhost`, and then 2 and 3 passed at `127.0.0.1`.
EARLIER = json.loads((HERE / "history.json").read_bytes())


def id_at(typed):
    return Configuration.of(RuntimeFacts(url=normalise(typed)), RunSettings()).id


@pytest.fixture
def stored(home):
    return shutil.copytree(HERE / "home", home)


@pytest.mark.parametrize("typed", ["localhost:80", "LocalHost/", "[::1]:80/v1", "0.0.0.0", "HTTP://127.0.0.1/v1/"])
def test_each_spelling_of_an_address_is_one_configuration(typed):
    assert id_at(typed) == id_at("127.0.0.1")


@pytest.mark.parametrize("typed", ["localhost:81", "127.0.0.2", "https://localhost", "localhost/llm", "desk"])
def test_another_address_is_another_configuration(typed):
    assert id_at(typed) != id_at("127.0.0.1")


def test_stored_runs_join_up_and_the_first_of_a_trial_counts(stored, app):
    (configuration,) = app.store.totals.configurations()
    counted = [app.store.load(run.id) for run in reversed(app.store.listing()) if run.counted]
    tallies = [cell.tally for _, cell in app.store.totals.counts(configuration).cells]
    assert [(run.ledger.started.seed, run.outcome) for run in counted] == [(1, "failed"), (2, "failed"), (3, "passed")]
    assert sum(tally.passed for tally in tallies) == 1
    assert sum(tally.failed for tally in tallies) == 2


def test_every_stored_run_opens_with_the_address_that_it_had(stored, app):
    hosts = [app.store.load(run["id"]).ledger.started.runtime.url.split(":")[1] for run in EARLIER]
    assert hosts == ["//127.0.0.1", "//127.0.0.1", "//localhost", "//localhost"]


def test_an_id_or_a_name_that_was_noted_down_still_finds_the_configuration(stored, app):
    noted = {run["configuration"] for run in EARLIER}
    assert len(noted) == 2
    for name in (*noted, *(earlier_id[:6] for earlier_id in noted), "localhost"):
        assert [app.store.totals.find_configuration(name)] == app.store.totals.configurations()


def test_what_the_doctor_found_under_the_other_spelling_is_recalled(stored, app, faulty, command):
    port = int(app.store.totals.configurations()[0].url.rpartition(":")[2])
    with redirecting(port, faulty(answering("No.")).port):
        command("run", "shop", "--seed", 9, "--url", port)
    assert app.store.load(app.store.ids()[-1]).ledger.started.runtime.doctor
    assert len(app.store.totals.configurations()) == 1


def test_a_sweep_that_was_paused_at_localhost_goes_on(stored, app, faulty, command):
    port = int(app.store.totals.configurations()[0].url.rpartition(":")[2])
    with redirecting(port, faulty(answering("No.")).port):
        assert command("resume").status == 1
    assert len(app.store.totals.configurations()) == 1
