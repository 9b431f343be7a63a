"""Turn what a user names and sets into a built-in runtime. Each model of the library is a saved runtime."""

import os
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ...errors import BadInputError
from ...storage import preferences
from ...storage.preferences import BUILT_IN, Preferences, SavedRuntime
from ..catalogue import OFFERS, STARTER, Offer, is_muse
from .elsewhere import Held, held_elsewhere
from .files import architecture_of, model_path, offer_of
from .launch import set_context
from .projector import projector_path

# What a model has until the user says otherwise.
DEFAULTS: dict[str, Any] = {
    "context": None,
    "slots": None,
    "dflash": None,
    "vision": None,
    "kv_cache": None,
    "gpu_layers": None,
    "sampling": None,
    "program": "",
    "shared_context": True,
}


def runtime_for(model: str) -> SavedRuntime:
    """The saved runtime that a user means, or else a new one for that model.

    `model` is the name of a saved one, an offer's id, the name of a model that another program holds, or a path.
    """
    if not model:
        raise BadInputError("Choose a GGUF file first.")
    saved, path = preferences.load(), Path(absolute(model))
    is_file = os.path.isfile(path)  # noqa: PTH113 - `Path.is_file` raises for a name that is too long.
    named = None if is_file else saved.runtime(model)
    if named and not named.url and not (offer_of(named) and not model_path(named).exists()):
        return named
    held = held_elsewhere()
    if offer := offer_of(named) if named and not named.url else OFFERS.get(model.lower()):
        fresh = for_offer(offer, held, saved)
        return replace(named, model=fresh.model, alias=fresh.alias) if named and not named.url else fresh
    for found in held:
        if found.path == path or (not is_file and found.title.lower() == model.lower()):
            return for_held(found, saved)
    if not is_file:
        raise BadInputError(f"{path}: there is no such file. Give a GGUF file, or a name from: glimmer-desktop models")
    return _saved_or_new(path.stem, str(path), "", saved)


def for_offer(offer: Offer, held: Sequence[Held], saved: Preferences) -> SavedRuntime:
    """The runtime for an offer. If another program holds its file and we do not, that file is used in place."""
    ours = _saved_or_new(offer.id, offer.id, "", saved)
    copy = next((found for found in held if is_copy(found, offer)), None)
    if model_path(ours).exists() or not copy:
        return ours
    return _saved_or_new(offer.id, str(copy.path), Path(offer.gguf).stem, saved)


def for_held(held: Held, saved: Preferences) -> SavedRuntime:
    return _saved_or_new(held.title, str(held.path), held.title, saved)


def is_copy(held: Held, offer: Offer) -> bool:
    """Whether a file is an offer's. Ollama keeps no file names, so there Glimmer is known by its exact size."""
    same_size = offer is not STARTER and held.size == offer.size and is_muse(held.header.architecture)
    return same_size or held.path.name.lower() == offer.gguf.lower()


def adjusted(runtime: SavedRuntime, **settings: Any) -> SavedRuntime:
    """A built-in runtime with some settings changed. One that cannot work raises `BadInputError`."""
    if "program" in settings:
        settings["program"] = absolute(settings["program"])
    if settings.get("kv_cache") == "f16":  # llama.cpp's own choice, and so the same configuration.
        settings["kv_cache"] = None
    changed = replace(runtime, **settings)
    # The first release divided the context among the slots. That lasts until either is set anew.
    if (set_context(changed), changed.slots) != (set_context(runtime), runtime.slots):
        changed = replace(changed, shared_context=True)
    if changed.name != runtime.name:
        _require_free(changed)
    if not is_muse(architecture_of(changed)) and changed.dflash:
        raise BadInputError("DFlash has a draft model for Muse Glimmer only. Switch it off for this model.")
    if changed.vision and not is_muse(architecture_of(changed)) and not projector_path(changed):
        raise BadInputError(
            f"No vision projector was found for {changed.name}. Put its mmproj file in the model's folder, with the "
            "model's name in its own."
        )
    if changed.program and not Path(changed.program).is_file():
        raise BadInputError(f"{changed.program}: there is no such program.")
    return changed


def absolute(path: str) -> str:
    # Unlike `Path.expanduser`, this leaves a `~name` that is no user's as it is.
    return str(Path(os.path.expanduser(path)).absolute()) if path else ""  # noqa: PTH111


def _saved_or_new(name: str, model: str, alias: str, saved: Preferences) -> SavedRuntime:
    # Whoever needed a llama-server of their own for the last model will need it for this one.
    last = saved.runtime(BUILT_IN)
    program = last.program if last and Path(last.program).is_file() else ""
    free = _free_name(name, {BUILT_IN, *(runtime.name for runtime in saved.runtimes), *OFFERS.keys() - {name}})
    if not alias and free != name and model not in OFFERS:
        alias = free  # Two files of one name must be told apart in the results too.
    new = SavedRuntime(name=free, model=model, alias=alias, hashed=True)
    new = replace(new, **DEFAULTS | {"program": program})
    file = os.path.realpath(model_path(new))
    same = (known for known in saved.runtimes if not known.url and os.path.realpath(model_path(known)) == file)
    return next(same, new)


def _free_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(free for free in numbered if free not in taken)


def _require_free(runtime: SavedRuntime) -> None:
    """Refuse a name under which saving would lose another server or model."""
    if runtime.name.strip() in ("", BUILT_IN):
        raise BadInputError(f"Give the model a name. {BUILT_IN} is kept for whichever one was used last.")
    other = preferences.load().runtime(runtime.name)
    if other and (other.url or model_path(other) != model_path(runtime)):
        raise BadInputError(f"{runtime.name} is the name of another runtime. Choose another.")
