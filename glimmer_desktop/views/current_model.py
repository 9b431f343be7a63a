"""The latest run of each scenario by the model that is in use, whatever its strength and other settings."""

from typing import NamedTuple

from ..app import App
from ..history.listing import LatestRun
from ..ledger.configuration import Configuration
from ..ledger.facts import RuntimeFacts
from ..ledger.spelling import spellings_of
from ..storage.preferences import SavedRuntime


class Model(NamedTuple):
    """One model's file on one server."""

    url: str
    name: str
    fingerprint: str | None
    quant: str | None

    @classmethod
    def of(cls, facts: RuntimeFacts | Configuration) -> "Model":
        return cls(spellings_of(facts.url)[0], facts.model, facts.fingerprint, facts.quant)

    def __str__(self) -> str:
        return self.name if (self.quant or "").lower() in self.name.lower() else f"{self.name} {self.quant}"


def latest_runs(
    app: App, runtime: SavedRuntime, facts: RuntimeFacts | None
) -> tuple[Model | None, dict[str, LatestRun]]:
    """The runtime's model, and its latest runs by `TRACK/SCENARIO`. With no `facts`, it is the last that it had."""
    known = app.store.lists.configurations()
    if not (described := facts or _last_model(known, runtime)):
        return None, {}
    model = Model.of(described)
    return model, app.store.lists.latest([found.id for found in known if Model.of(found) == model])


def _last_model(known: list[Configuration], runtime: SavedRuntime) -> Configuration | None:
    name = runtime.model
    if not runtime.url:
        from ..runtimes.builtin.files import model_name

        name = model_name(runtime)
    reached = (found for found in known if found.url == spellings_of(runtime.url)[0] and found.runtime != "unknown")
    return next((found for found in reached if name in ("", found.model)), None)
