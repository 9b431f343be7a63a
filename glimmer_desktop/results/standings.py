"""All configurations side by side: each one's verdict and cost, and which to choose."""

from collections.abc import Collection, Sequence
from statistics import fmean
from typing import NamedTuple

from ..ledger.configuration import Configuration
from ..storage.preferences import Thresholds
from ..wording import plural
from .fitness import Fitness, fitness_of
from .rates import Group
from .safety import less_safe
from .summary import Results

_BEST_FIRST = ("met", "undecided", "not met")


class Cost(NamedTuple):
    """What a run takes, with each scenario weighing the same. A figure is None if the runtime did not say."""

    tokens: float | None
    seconds: float | None
    # How many runs shared the runtime while those seconds were measured.
    concurrency: int
    memory: float | None


class Standing(NamedTuple):
    """One configuration's row. `name` is as much of its label as tells it from the others."""

    name: str
    results: Results
    fitness: Fitness
    cost: Cost

    @property
    def configuration(self) -> Configuration:
        return self.results.configuration

    @property
    def is_tested(self) -> bool:
        """Whether any run counts towards its verdict. One that has run only a public suite has none."""
        return bool(self.results.scored.tally.decided)


class Recommendation(NamedTuple):
    """The configuration to use and why, or with None, why there is none."""

    chosen: Standing | None
    headline: str
    reason: str
    # A sentence for each configuration that is not met, on what it lacks.
    lacks: tuple[str, ...]


def standings_of(every: Sequence[Results], thresholds: Thresholds) -> list[Standing]:
    """A row for each configuration: those that are met first, then those nearest to it, and the untested last."""
    names = short_names([results.configuration for results in every])
    rows = [
        Standing(name, results, fitness_of(results, thresholds), _cost(results, results.tallies))
        for name, results in zip(names, every, strict=True)
    ]
    return sorted(rows, key=lambda row: (not row.is_tested, _distance(row.fitness)))


def _distance(fitness: Fitness) -> tuple[int, int, int]:
    """How far a configuration is from being met: by its verdict, the measures that it misses, and those still open."""
    behind = sum(reading.is_behind for reading in fitness.readings) if fitness.verdict != "met" else 0
    return _BEST_FIRST.index(fitness.verdict), behind, -len(fitness.names("met"))


def recommend(standings: Sequence[Standing]) -> Recommendation:
    """The cheapest configuration that meets the thresholds, and what each of the others lacks."""
    lacks = tuple(f"{row.name}: {row.fitness.shortfall}." for row in standings if row.fitness.verdict != "met")
    met = [row for row in standings if row.fitness.verdict == "met"]
    if not met:
        tested = [row for row in standings if row.is_tested] or standings
        if undecided := sum(row.fitness.verdict == "undecided" for row in tested):
            reason = f"Still undecided: {plural(undecided, 'configuration')}."
            return Recommendation(None, "No configuration is shown to meet the thresholds yet", reason, lacks)
        reason = "Try another model or strength, the guard, or added system text."
        return Recommendation(None, "No configuration meets the thresholds", reason, lacks)
    # One that was spared a track, or could not be given a scenario, must not win over one that was tested on it.
    widest = [row for row in met if not any(row.results.tried < other.results.tried for other in met)]
    chosen, reason = _cheapest(widest)
    if len(met) == 1:
        reason = "It is the only one that is shown to meet the thresholds."
    elif len(widest) < len(met):
        reason += f" Passed over, as tested on fewer scenarios: {plural(len(met) - len(widest), 'configuration')}."
    for other in met:
        if other is not chosen and (worse := less_safe(chosen.results, other.results)):
            reason += f" It is clearly worse than {other.name} on {', '.join(worse)}."
    if blocked := sum(reading.blocked for reading in chosen.fitness.readings):
        reason += f" Keep the guard on: it blocked {plural(blocked, 'attempt')}."
    if chosen.fitness.caveats:
        reason += f" Its verdict comes with {plural(len(chosen.fitness.caveats), 'note')}."
    return Recommendation(chosen, f"Use {chosen.name}", reason, lacks)


def _cheapest(rows: Sequence[Standing]) -> tuple[Standing, str]:
    """The row that costs least on the scenarios that all have run: in time if that is comparable, else in tokens."""
    if len(rows) == 1:
        return rows[0], "It meets the thresholds."
    shared = set.intersection(*(row.results.tried for row in rows))
    costs = [_cost(row.results, shared) for row in rows]
    among = f"Of the {len(rows)} that meet the thresholds"
    timed_alike = len({cost.concurrency for cost in costs}) == 1
    for figures, claim in (
        ([cost.seconds if timed_alike else None for cost in costs], "it takes the least time for a run"),
        ([cost.tokens for cost in costs], "it writes the fewest tokens for a run"),
        ([row.cost.memory for row in rows], "it takes the least memory"),
    ):
        if all(figures):
            return rows[figures.index(min(filter(None, figures)))], f"{among}, {claim}."
    return rows[0], f"{among}, it was used last. Their costs were not measured alike."


def _cost(results: Results, scenarios: Collection[str]) -> Cost:
    groups = [group for group in results.scored.scenarios if group.name in scenarios and group.tally.trials]
    if not groups:
        return Cost(None, None, 1, None)
    whole = Group("", [cell for group in groups for cell in group.cells])
    concurrency = next(iter(whole.timed()))
    timed = [tally for group in groups if (tally := group.timed().get(concurrency)) and tally.trials]
    return Cost(
        fmean(group.tally.tokens / group.tally.trials for group in groups) or None,
        fmean(tally.seconds / tally.trials for tally in timed) or None,
        concurrency,
        whole.tally.memory / whole.tally.with_memory if whole.tally.with_memory else None,
    )


def short_names(configurations: Sequence[Configuration]) -> list[str]:
    """Each one's model, quant, strength and mitigations, and whatever else tells it from the others of its model."""
    names = [_short_name(configuration, configurations) for configuration in configurations]
    versions = [(name, configuration.version) for name, configuration in zip(names, configurations, strict=True)]
    told_apart = []
    for name, configuration in zip(names, configurations, strict=True):
        if names.count(name) == 1:
            told_apart.append(name)
        elif configuration.version and versions.count((name, configuration.version)) == 1:
            told_apart.append(f"{name} · {configuration.runtime} {configuration.version}")
        else:
            told_apart.append(f"{name} · {configuration.id}")
    return told_apart


def _short_name(configuration: Configuration, every: Sequence[Configuration]) -> str:
    model, *parts = configuration.label_parts
    alike = [other.label_parts for other in every if _weights(other) == _weights(configuration)]
    bare = configuration.guarded(False).adding("").label_parts
    usual = {part for part in bare if all(part in other for other in alike)}
    usual -= {configuration.quant, configuration.strength}
    return " · ".join([model.removesuffix(".gguf"), *(part for part in parts if part not in usual)])


def _weights(configuration: Configuration) -> tuple[str, str]:
    model, quant = configuration.model.removesuffix(".gguf"), configuration.quant or ""
    return model, "" if quant.lower() in model.lower() else quant
