"""`setup` and `models`."""

from argparse import Namespace
from contextlib import closing
from typing import Any

from ..app import App
from ..errors import BadInputError
from ..runtimes.builtin import choosing, library
from ..runtimes.builtin import setup as built_in
from ..runtimes.builtin.download import size_text
from ..runtimes.builtin.library import Model
from ..runtimes.builtin.machine import this_machine
from ..runtimes.connector import Connector
from ..runtimes.sampling import parse_choice
from ..storage import preferences
from ..storage.folder import home
from ..storage.preferences import SavedRuntime
from ..suites.known import SUITES
from ..views import models as words
from .downloads import showing_downloads
from .terminal import OK, say, say_json, say_table


async def setup(options: Namespace) -> int:
    if not options.model:
        _say_models()
        return OK
    if options.model in SUITES:
        from .suites import set_up_suite

        if _settings(options) or options.refit or options.if_none:
            raise BadInputError(f"`setup {options.model}` takes no options. They are for a model.")
        return await set_up_suite(SUITES[options.model])
    if options.if_none and preferences.load().runtime():
        return OK
    runtime = choosing.adjusted(choosing.runtime_for(options.model), **_settings(options))
    if size := built_in.missing_bytes(runtime):
        say(f"About {size_text(size)} will be downloaded into {home()}. If that is interrupted, run this again.")
    await _set_up(runtime, refit=options.refit)
    return OK


async def manage(options: Namespace) -> int:
    if options.action:
        if not options.name:
            raise BadInputError("Give a name: glimmer-desktop models delete NAME")
        model = library.model_named(options.name)
        say(words.deleted(model, library.delete(model.name, Connector())))
    elif options.json:
        say_json({"models": [_as_json(model) for model in library.models()]})
    else:
        _say_models()
    return OK


def _settings(options: Namespace) -> dict[str, Any]:
    names = ("name", "context", "slots", "dflash", "vision", "kv_cache", "gpu_layers")
    given = {name: getattr(options, name) for name in names}
    given["program"] = options.llama_server
    settings = {name: value for name, value in given.items() if value is not None}
    if options.sampling is not None:
        settings["sampling"] = parse_choice(options.sampling)
    return choosing.DEFAULTS | settings if options.defaults else settings


async def _set_up(runtime: SavedRuntime, *, refit: bool) -> None:
    with showing_downloads() as report, closing(App()) as app:
        facts = (await built_in.set_up(runtime, report, app.connector.connect, refit=refit)).facts
    say(f"The built-in runtime is ready: {facts.model} on llama.cpp {facts.version or ''}".rstrip() + ".")
    model = library.model_named(runtime.name)
    say(f"It is saved as {model.name}: {', '.join((*words.settings(model), words.memory(model)))}.")


def _say_models() -> None:
    machine, listed, current = this_machine(), library.models(), preferences.load().current
    say(words.machine_summary(machine))
    for shelf, title in words.SHELVES.items():
        rows = [
            (
                "*" if model.name == current else " ",
                model.name,
                words.disk(model),
                words.memory(model),
                words.standing(model, machine)[0],
                ", ".join(words.settings(model)) if shelf == "saved" else (model.offer.title if model.offer else ""),
            )
            for model in listed
            if model.shelf == shelf
        ]
        if rows:
            say("")
            say(f"{title}:")
            say_table(rows)


def _as_json(model: Model) -> dict[str, object]:
    return {
        "name": model.name,
        "state": model.shelf,
        "path": str(model.path),
        "owner": model.owner,
        "quant": model.quant,
        "size": model.size,
        "download": model.download,
        "memory": model.memory,
        "sha256": model.sha256,
        "fit": model.fit,
        "settings": model.runtime,
    }
