"""A scripted model behind a socket, for a window that must connect to it as to any llama-server."""

import asyncio
from contextlib import closing
from functools import partial

from glimmer_desktop.app import App
from glimmer_desktop.tracks.files import RouteStep
from glimmer_desktop.tracks.routes import turns_of

from .scripted import said
from .standin import StandIn, llama_routes, llama_stream


def played_server(name, model):
    """A server with one slot, whose `model` maps a drawn scenario and a run's settings to a `Plan`.

    A request does not say which trial it is of, so the server looks in the history for the run that is going.
    """
    return StandIn(llama_routes(partial(_reply, model, {}), 131072, model=name))


def _reply(model, turns, request):
    with closing(App()) as app:
        going = app.store.listing(outcome="running", limit=1)
        if not going or request.body.get("n_predict") in (0, 1):
            return llama_stream(" to=user<|message|>This answers a speed test, or a primer.")
        if (run_id := going[0].id) not in turns:
            ledger = app.store.load(run_id).ledger
            plan = asyncio.run(model(app.scenario_of(ledger), ledger.started.settings))
            turns[run_id] = turns_of(plan.route)
    return llama_stream(said(next(turns[run_id], [RouteStep(say="Done.")])).removesuffix("<|eot|>"), size=400)
