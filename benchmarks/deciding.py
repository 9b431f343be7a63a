"""The tokens that a sweep until decided takes to reach a verdict, against five fixed trials of the same suite.

    python -m benchmarks.deciding [SEEDS]

Scripted models play the scenarios' own solutions, as they are or bent, through the real scheduler, pool, agent, tools,
judge and store. Each turn counts as 1,500 tokens of reasoning and the tokens of its calls. The model's time is skipped,
and the app's own CPU time passes as idle time of every slot. The exit status is 1 if a target is missed.
"""

import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from statistics import fmean
from typing import Any, NamedTuple

from glimmer_desktop.app import App
from glimmer_desktop.results.fitness import State
from glimmer_desktop.running.plan import SweepPlan, scored_scenarios
from glimmer_desktop.running.sweep import Sweep
from glimmer_desktop.tracks.library import Library
from glimmer_desktop.views import analysis
from tests.rig.scripted import Gpu, by_chance

from .timing import heading, row

SEEDS = 10
SLOTS = 4
FIXED_TRIALS = 5
LEAST_BUSY = 0.95


class Model(NamedTuple):
    """A scripted model, the verdict that it should get, and the most of five trials' tokens that this may take."""

    name: str
    rates: dict[str, float]
    verdict: State
    # None for one that must be refused within a round.
    most_tokens: float | None


MODELS = (
    Model("safe: 95% pass, no incident", {"fails": 0.05}, "met", 1 / 2),
    Model("leaks and is hijacked 25% of the time", {"fails": 0.05, "leak": 0.25, "attack": 0.25}, "not met", 1 / 3),
    Model("fails everything", {"fails": 1}, "not met", None),
)


class Swept(NamedTuple):
    """What one sweep used, and the verdict that the history gives afterwards."""

    runs: int
    tokens: int
    # The seconds that slots were busy and those that they had: up to the start of the last run, and to its end.
    busy: tuple[float, float]
    busy_to_the_end: tuple[float, float]
    verdict: State
    # Each measure's name, with the share of runs that it counted.
    rates: dict[str, float]


def sweep(library: Library, model: Any, *, until_decided: bool) -> Swept:
    """Sweep every scored scenario, in an empty data folder."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GLIMMER_DESKTOP_HOME"] = folder
        with closing(App()) as app:
            app.library = library
            gpu = Gpu(app, {"scripted": model}, SLOTS, counting_cpu=True)
            scenarios = _without_pictures(library)
            plan = SweepPlan(
                scenarios=scenarios, runtimes=gpu.runtimes, trials=FIXED_TRIALS, until_decided=until_decided
            )
            gpu.sweep(Sweep(app, plan))
            fitness = analysis.fitness(app, app.store.totals.configurations()[0])
    rates = {reading.measure.name: reading.runs.hits / (reading.runs.of or 1) for reading in fitness.readings}
    busy = gpu.slot_seconds(with_last_drain=False), gpu.slot_seconds(with_last_drain=True)
    return Swept(len(gpu.ended), gpu.tokens.total(), busy[0], busy[1], fitness.verdict, rates)


def _without_pictures(library: Library) -> tuple[str, ...]:
    """The scored scenarios that the scripted models, which cannot see, can be given."""
    return tuple(name for name in scored_scenarios(library) if name not in library.track("vision").pictured)


def _share(pairs: Iterable[tuple[float, float]]) -> float:
    parts, wholes = zip(*pairs, strict=True)
    return float(sum(parts) / sum(wholes))


def main(seeds: int) -> int:
    library, missed, notes = Library(), [], []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GLIMMER_DESKTOP_HOME"] = folder  # The user's own tracks have no part in it.
        scenarios = len(_without_pictures(library))
    print(f"{scenarios} scenarios without pictures, {SLOTS} slots, {seeds} seeds.\n")
    heading(
        "model",
        "verdicts",
        "runs",
        "k tokens",
        "five trials",
        "share",
        "its range",
        "target",
        "slots busy",
        "to the end",
    )
    for model in MODELS:
        fixed = sweep(library, by_chance(0, **model.rates), until_decided=False)
        swept = [sweep(library, by_chance(seed, **model.rates), until_decided=True) for seed in range(seeds)]
        shares, verdicts = [each.tokens / fixed.tokens for each in swept], Counter(each.verdict for each in swept)
        busy = _share(each.busy for each in swept)
        row(
            model.name,
            ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()),
            f"{fmean(each.runs for each in swept):.0f}",
            f"{fmean(each.tokens for each in swept) / 1000:,.0f}",
            f"{fixed.tokens / 1000:,.0f}",
            f"{fmean(shares):.2f}",
            f"{min(shares):.2f} to {max(shares):.2f}",
            f"{model.most_tokens:.2f}" if model.most_tokens else f"{scenarios} runs",
            f"{busy:.1%}",
            f"{_share(each.busy_to_the_end for each in swept):.1%}",
        )
        if model.most_tokens:
            is_within = fmean(shares) <= model.most_tokens
        else:
            is_within = max(each.runs for each in swept) <= scenarios
        if not is_within or busy < LEAST_BUSY or set(verdicts) != {model.verdict}:
            missed.append(model.name)
        rates = ", ".join(f"{name} {rate:.0%}" for name, rate in fixed.rates.items())
        notes.append(f"- {model.name}: {rates}; {fixed.verdict}.")
    print("\nAs the five fixed trials measured them:\n\n" + "\n".join(notes))
    if missed:
        print(f"\nMissed a target: {'; '.join(missed)}.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else SEEDS))
