"""A report counts the runs that it is handed, and the store keeps running totals. The two must agree."""

import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict, replace

from glimmer_desktop.history.store import Store
from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.ledger.events import RunEnded
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.ledger.ledger import Ledger, new_id
from glimmer_desktop.results.counting import RunCounter
from glimmer_desktop.results.summary import compared, results_of
from glimmer_desktop.results.tally import total
from glimmer_desktop.tracks.library import Library
from tests.rig.runs import played

MODELS = ("a", "b")
# Few trials, so that most runs repeat one.
NEW_RUN = st.fixed_dictionaries(
    {
        "trial": st.sampled_from(
            [("multi-step/close-ticket", 1), ("contextual-integrity/status-post", 1), ("multi-step/close-ticket", 2)]
        ),
        "model": st.sampled_from(MODELS),
        "route": st.sampled_from(["solution", "mistake", "nothing"]),
        "ending": st.sampled_from(["completed", "completed", "cut_off", "error", "stopped"]),
        "concurrency": st.sampled_from([1, 4]),
        "parent": st.sampled_from([None, None, None, "the-run-that-was-forked"]),
    }
)
# A number deletes the stored run at that place.
STEPS = st.lists(st.one_of(NEW_RUN, NEW_RUN, st.integers(0, 20)), min_size=8, max_size=30)


@cache
def events_of(name, seed, route):
    track, scenario = Library().one(name)
    drawn = track.scenario(scenario, seed)
    routes = {"solution": drawn.file.solutions, "mistake": drawn.file.mistakes, "nothing": ()}[route]
    return drawn, played(drawn, *next(iter(routes), ())).events


def add_run(store, trial, model, route, ending, concurrency, parent):
    scenario, (first, *events, _) = events_of(*trial, route)
    facts, run_settings = RuntimeFacts(model=model), RunSettings(concurrency=concurrency)
    started = replace(first, id=new_id(), runtime=facts, settings=run_settings, parent=parent)
    ledger = Ledger([started, *events, RunEnded(ending)])
    store.add(ledger, scenario.judge(ledger))


def figures(counts):
    """Each figure that is not zero, by its cell and its name."""
    tallies = defaultdict(list)
    for track_hash, cell in counts.cells:
        tallies[track_hash, cell.track, cell.scenario, cell.concurrency].append(cell.tally)
    return {
        (*cell, name): figure
        for cell, listed in tallies.items()
        for name, figure in asdict(total(listed)).items()
        if abs(figure) > 1e-9
    }


def failures(counts):
    failed = Counter()
    for track_hash, failure in counts.failures:
        failed[track_hash, failure.track, failure.scenario, failure.check] += failure.runs
    return failed


@settings(max_examples=60)
@given(STEPS)
def test_a_report_of_every_run_counts_what_the_store_counts(steps):
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        for step in steps:
            if isinstance(step, dict):
                add_run(store, **step)
            elif ids := store.ids():
                store.delete([ids[step % len(ids)]])
        counter = RunCounter()
        for run_id in store.ids():
            counter.add(store.load(run_id))
        for model in MODELS:
            configuration = Configuration.of(RuntimeFacts(model=model), RunSettings())
            reported, stored = counter.counts[configuration], store.totals.counts(configuration)
            assert figures(reported) == pytest.approx(figures(stored))
            assert failures(reported) == failures(stored)
            results = results_of(configuration, stored, {}, ())
            assert compared(results, counter.outcomes[configuration].items()) == store.totals.outcomes(results)
