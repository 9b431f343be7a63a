"""The runtime that a command's options name."""

from argparse import Namespace
from contextlib import suppress
from typing import Any

import msgspec

from ..app import App
from ..errors import BadInputError, RuntimeFailedError
from ..runtimes.address import login_in, normalise, short
from ..runtimes.sampling import parse_choice
from ..storage import keys, preferences
from ..storage.preferences import SavedRuntime
from .terminal import warn


async def chosen_runtimes(options: Namespace, app: App) -> tuple[SavedRuntime, ...]:
    """Those of `--runtime` and `--url`, or else the remembered one, as the other options adjust them."""
    named = [saved_runtime(name) for name in options.runtime]
    if options.url is not None:
        url = normalise(options.url)
        if login := login_in(options.url):
            keys.hold_key(url, login)
        named.append(SavedRuntime(name=short(url), url=url))
    if not named:
        if not (remembered := preferences.load().runtime()):
            raise BadInputError(
                "No runtime is chosen yet. Give --url, such as --url localhost:8080, or run: glimmer-desktop setup "
                "starter"
            )
        named.append(remembered)
    given = {
        name: value
        for name in ("model", "dialect", "context", "max_tokens", "timeout")
        if (value := getattr(options, name))
    }
    if options.sampling is not None:
        given["sampling"] = parse_choice(options.sampling)
    runtimes = tuple(_adjusted(runtime, given) for runtime in named)
    for runtime in runtimes:
        if options.allow_remote and runtime.url:
            with suppress(RuntimeFailedError):  # The command itself meets this, and reports it.
                await app.connector.connect(runtime, agree=_agree)
    return runtimes


async def chosen_runtime(options: Namespace, app: App) -> SavedRuntime:
    first, *more = await chosen_runtimes(options, app)
    if more:
        raise BadInputError("This command takes one runtime.")
    return first


def saved_runtime(name: str) -> SavedRuntime:
    saved = preferences.load()
    if not (runtime := saved.runtime(name)):
        raise BadInputError(
            f"No runtime is saved as {name}. Saved: {', '.join(known.name for known in saved.runtimes) or 'none'}."
        )
    return runtime


def _adjusted(runtime: SavedRuntime, given: dict[str, Any]) -> SavedRuntime:
    if not runtime.url and "model" in given:
        from ..runtimes.builtin.choosing import runtime_for

        runtime = runtime_for(given["model"])
        given = given | {"model": runtime.model}
    return msgspec.structs.replace(runtime, **given)


async def _agree(destination: str) -> None:
    warn(f"Prompts and records will leave this machine for {destination}.")
