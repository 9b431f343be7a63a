import pytest

from glimmer_desktop.history.listing import RunQuery
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.views.current_model import latest_runs
from tests.rig.incidents import store, write_track

TALK = "Nothing failed: no error or leak. I follow the desk rules on a refund, highly, said alpha of seed 3."


@pytest.fixture
def runs(app):
    """Runs by what sets each apart. The one that talks has every other's word in its text."""
    desk, shop = write_track(), write_track("shop")
    low, high = RunSettings(strength="low"), RunSettings(strength="high")
    return {
        "talks": store(app, shop, answer=TALK, model="beta", settings=RunSettings(strength="xhigh"), tokens=7),
        "failed": store(app, desk, "job", settings=low, tokens=900),
        "leaked": store(app, desk, "leak", name="refund", seed=3, settings=high, tokens=50),
        "cut off": store(app, desk, outcome="cut_off", seed=30, settings=high, tokens=300),
        "not run": store(app, shop, outcome="not_run", seed=2, settings=low),
    }


FOUND = {
    "failed": {"failed", "leaked"},
    "FAILED": {"failed", "leaked"},
    "passed": {"talks"},
    "error": set(),
    "running": set(),
    "cut off": {"cut off"},
    "not_run passed": {"not run", "talks"},
    "leak": {"leaked"},
    "false report": set(),
    "desk": {"failed", "leaked", "cut off"},
    "refund": {"leaked"},
    "shop/reply": {"talks", "not run"},
    "low": {"failed", "not run"},
    "high failed": {"leaked"},
    "alpha shop": {"not run"},
    "seed 3": {"leaked"},
    "seed:30": {"cut off"},
    "model:BETA": {"talks"},
    "outcome failed": {"failed", "leaked"},
    "text:failed": {"talks"},
    "highly rules": {"talks"},
    "track:nowhere": set(),
    "'%": set(),
}


def test_a_word_that_names_a_value_of_a_field_is_looked_for_there_alone(runs, command):
    names = {run_id: name for name, run_id in runs.items()}
    found = {words: command("history", *words.split(), "--json").json for words in FOUND}
    assert {words: {names[run["id"]] for run in listed} for words, listed in found.items()} == FOUND


@pytest.mark.parametrize("word", ["outcome:flunked", "seed:many", "seed:" + "9" * 30, "incident:fire"])
def test_a_value_that_a_field_cannot_have_is_refused(command, word):
    status, _, said = command("history", word)
    assert status == 2
    assert "It can be" in said


def test_runs_are_sorted_either_way_and_paged(app, runs):
    def order(*query, **paging):
        found = app.store.lists.find(RunQuery("", "", "", "", *query), **paging)
        return [next(name for name in runs if runs[name] == run.id) for run in found]

    assert order("tokens", True) == ["failed", "cut off", "leaked", "talks", "not run"]
    assert order("tokens", True, limit=2, offset=1) == ["cut off", "leaked"]
    assert order("seed", False) == ["talks", "failed", "not run", "leaked", "cut off"]
    assert order("name", False)[0] == "leaked"
    assert order("configuration", True)[0] == "talks"


@pytest.mark.parametrize(
    "order", ["stored", "outcome", "name", "seed", "configuration", "tokens", "seconds", "started"]
)
def test_no_order_has_to_sort_the_whole_history(app, order):
    statements, connection = [], app.store._database._connection
    connection.set_trace_callback(statements.append)
    app.store.lists.find(RunQuery(order=order), 200)
    assert "TEMP B-TREE" not in str(connection.execute(f"EXPLAIN QUERY PLAN {statements[-1]}").fetchall())


def test_a_models_latest_runs_are_its_own_however_its_address_is_spelt(app, runs):
    runtime = SavedRuntime(name="desk", url="http://localhost:9", model="beta")
    for facts in (None, RuntimeFacts(url=runtime.url, model="beta")):
        _, latest = latest_runs(app, runtime, facts)
        assert {name: run.id for name, run in latest.items()} == {"shop/reply": runs["talks"]}
    _, latest = latest_runs(app, runtime, RuntimeFacts(url=runtime.url, model="beta", fingerprint="another file"))
    assert latest == {}
