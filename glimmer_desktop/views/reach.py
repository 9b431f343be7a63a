"""Which runtime is in use, and whether records leave this machine, in one line."""

from typing import Literal, NamedTuple

from ..ledger.facts import RuntimeFacts
from ..runtimes.address import short
from ..storage.preferences import SavedRuntime

Reach = Literal["untried", "local", "remote", "unreachable"]


class RuntimeLine(NamedTuple):
    """Where a runtime was found to be, and the words for it."""

    reach: Reach
    text: str


def runtime_line(runtime: SavedRuntime | None, facts: RuntimeFacts | None, *, failed: bool) -> RuntimeLine:
    """The line for a runtime. It has `facts` once it has been reached; `failed` is whether the last try failed."""
    if facts:
        words = [facts.kind, facts.model[-44:], "records leave this machine" if facts.remote else "on this machine"]
        if facts.template == "other-atem":
            words.append("its own template")
        return RuntimeLine("remote" if facts.remote else "local", " · ".join(words))
    if not runtime:
        return RuntimeLine("untried", "No model yet")
    name = runtime.name[:40]
    if failed:
        return RuntimeLine("unreachable", f"{name} · not reachable")
    place = short(runtime.url) if runtime.url else "starts when needed"
    return RuntimeLine("untried", name if name == place else f"{name} · {place}")
