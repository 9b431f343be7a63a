"""The models that someone who has none can start with."""

from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

from ..runtimes.address import short
from ..runtimes.builtin.download import size_text
from ..runtimes.catalogue import STARTER, muse_models
from ..runtimes.kinds import Found
from ..storage.preferences import SavedRuntime

_MOST_OFFERED = 4


class ModelOffer(NamedTuple):
    """A model on a server that is already running, in words and as the runtime to save."""

    title: str
    detail: str
    runtime: SavedRuntime


def running_models(servers: Sequence[Found]) -> list[ModelOffer]:
    """The first few models that this machine's servers have ready, with Glimmer before any other."""
    ready = [(server, model) for server in servers for model in server.models]
    ready.sort(key=lambda pair: not muse_models([pair[1]]))
    offers = []
    for server, model in ready[:_MOST_OFFERED]:
        named = model if len(server.models) > 1 else ""
        runtime = SavedRuntime(name=server.name_with(named), url=server.url, model=named)
        detail = f"{server.kind} already has it, at {short(server.url)}. There is nothing to download."
        offers.append(ModelOffer(f"Use {PureWindowsPath(model).name}", detail, runtime))
    return offers


def starter_detail(missing_bytes: int) -> str:
    """What the starter model is, and what setting it up would download."""
    cost = f"Downloads {size_text(missing_bytes)}, once." if missing_bytes else "It is already downloaded."
    return f"{STARTER.maker}'s {STARTER.title} needs no GPU. It is not Glimmer, and it makes many mistakes. {cost}"
