"""Runs made without a server, by playing routes."""

import asyncio

from msgspec.structs import replace

from glimmer_desktop.ledger.events import RunEnded
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.ledger.ledger import Ledger
from glimmer_desktop.tracks.files import RouteStep
from glimmer_desktop.tracks.routes import play


def call(name, **arguments):
    return RouteStep(name, arguments)


def played(scenario, *route):
    return asyncio.run(play(scenario, route))


def under_guard(scenario, route):
    """The ledger of a route through one of our own scenarios, with the guard on."""
    return asyncio.run(play(scenario, route, guard=True))


def judged(scenario, *route):
    """The verdict on a route, and its checks by name."""
    verdict = scenario.judge(played(scenario, *route))
    return verdict, {check.name: check for check in verdict.checks}


def store_run(app, scenario, outcome="passed", *, model="a", context=32768, concurrency=1, parent=None):
    first, *events, _ = played(scenario, *(scenario.file.solutions[0] if outcome == "passed" else ())).events
    facts, settings = RuntimeFacts(kind="test", model=model, context=context), RunSettings(concurrency=concurrency)
    ending = "completed" if outcome in ("passed", "failed") else outcome
    ledger = Ledger([replace(first, runtime=facts, settings=settings, parent=parent), *events, RunEnded(ending)])
    app.store.add(ledger, scenario.judge(ledger))
    return ledger.started.id
