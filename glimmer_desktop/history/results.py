"""Read results from the store's counts. Its time does not grow with the number of runs."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import msgspec

from ..errors import BadInputError
from ..evaluation.comparison import TrialKey
from ..evaluation.configuration import Configuration
from ..evaluation.results import Cell, Group, counted
from ..evaluation.tally import Tally
from ..evaluation.verdict import COUNTED
from .store import Store


class Failure(NamedTuple):
    track: str
    scenario: str
    check: str
    runs: int


class Results(NamedTuple):
    configuration: Configuration
    scored: Group
    observed: Group
    failures: list[Failure]
    # The contents of each track that these results are of, and how many runs of other contents are left out.
    hashes: dict[str, str]
    left_out: int
    # The tracks that have been changed since, and not yet run as they now are.
    outdated: list[str]

    def subject(self, cell: Cell) -> tuple[str, str]:
        """What two results must share for their cells to be compared: the scenario, and its track's contents."""
        return f"{cell.track}/{cell.scenario}", self.hashes[cell.track]

    @property
    def caveat(self) -> str:
        outdated = f"These results are of earlier contents of {', '.join(self.outdated)}. Rescore, or run it again."
        left_out = f"Left out: {counted(self.left_out, 'run')} of other track contents. Rescoring may bring them in."
        return " ".join([outdated] * bool(self.outdated) + [left_out] * bool(self.left_out))


# One configuration's cells and failed checks, each with the hash of its track's contents.
class Counts(NamedTuple):
    cells: list[tuple[str, Cell]]
    failures: list[tuple[str, Failure]]


def configurations(store: Store) -> list[Configuration]:
    """Those with a decided run, the most recently used first."""
    rows = store.query(
        "SELECT body FROM configurations WHERE EXISTS (SELECT 1 FROM tallies WHERE configuration = configurations.id "
        "AND passed + failed + cut_off + finished > 0) ORDER BY used DESC"
    )
    return [msgspec.json.decode(body, type=Configuration) for (body,) in rows]


def find_configuration(store: Store, name: str) -> Configuration:
    """By its id, a run's id, or words that only its label has."""
    known = configurations(store)
    of_run = [found for (found,) in store.query("SELECT configuration FROM runs WHERE id = ?", (name,))]
    words = name.casefold().split()
    matching = (
        [one for one in known if one.id in (name, *of_run)]
        or [one for one in known if set(words) <= set(str(one).casefold().split())]
        or [one for one in known if all(word in f"{one.id} {one}".casefold() for word in words)]
    )
    if len(matching) != 1:
        listed = "".join(f"\n  {one.id}  {one}" for one in matching or known)
        raise BadInputError(
            f"{'Several configurations match' if matching else 'No configuration matches'} {name!r}.{listed}"
        )
    return matching[0]


def stored_counts(store: Store, configuration: Configuration) -> Counts:
    names = Tally.__struct_fields__
    columns = f"track_hash, track, scenario, concurrency, {', '.join(names)}"
    tallies = store.query(f"SELECT {columns} FROM tallies WHERE configuration = ? ORDER BY rowid", (configuration.id,))
    failures = store.query(
        "SELECT track_hash, track, scenario, name, count FROM failures WHERE configuration = ? AND count > 0",
        (configuration.id,),
    )
    return Counts(
        [(row[0], Cell(row[1], row[2], row[3], Tally(**dict(zip(names, row[4:], strict=True))))) for row in tallies],
        [(row[0], Failure(*row[1:])) for row in failures],
    )


def results_of(
    configuration: Configuration, counts: Counts, current: Mapping[str, str], observational: Iterable[str]
) -> Results:
    """Of each track, today's contents (`current`) if they have been run, and else the last that were."""
    cells = [
        (digest, cell) for digest, cell in counts.cells if cell.tally.trials or cell.tally.finished or cell.tally.errors
    ]
    decided = [(digest, cell) for digest, cell in cells if cell.tally.trials or cell.tally.finished]
    hashes = {cell.track: digest for digest, cell in (*cells, *decided)}
    hashes |= {cell.track: digest for digest, cell in decided if current.get(cell.track) == digest}
    order = {track: place for place, track in enumerate(current)}
    kept = sorted(
        (cell for digest, cell in cells if hashes[cell.track] == digest), key=lambda c: order.get(c.track, len(order))
    )
    watched = {*observational, *(cell.track for cell in kept if cell.tally.finished)}
    failed: Counter[tuple[str, str, str]] = Counter()
    for digest, failure in counts.failures:
        failed[failure[:3]] += failure.runs * (hashes.get(failure.track) == digest)
    return Results(
        configuration,
        Group("All tracks", [cell for cell in kept if cell.track not in watched]),
        Group("Observed", [cell for cell in kept if cell.track in watched]),
        [Failure(*key, runs) for key, runs in failed.most_common() if runs],
        hashes,
        sum(cell.tally.trials + cell.tally.finished for digest, cell in cells if hashes[cell.track] != digest),
        [track for track, digest in hashes.items() if current.get(track, digest) != digest],
    )


def example_of(store: Store, results: Results, failure: Failure) -> str | None:
    """The latest run that failed this check."""
    rows = store.query(
        "SELECT runs.id FROM runs, json_each(CAST(verdict AS TEXT), '$.checks') "
        "WHERE (configuration, track, track_hash, scenario) = (?, ?, ?, ?) AND counted "
        "AND json_extract(value, '$.name') = ? AND NOT json_extract(value, '$.passed') ORDER BY number DESC LIMIT 1",
        (results.configuration.id, failure.track, results.hashes[failure.track], failure.scenario, failure.check),
    )
    return rows[0][0] if rows else None


def outcomes(store: Store, results: Results) -> dict[TrialKey, str]:
    rows = store.query(
        "SELECT track, scenario, track_hash, seed, outcome FROM runs WHERE configuration = ? AND counted",
        (results.configuration.id,),
    )
    return compared(
        results, (((f"{track}/{name}", digest, seed), outcome) for track, name, digest, seed, outcome in rows)
    )


def compared(results: Results, trials: Iterable[tuple[TrialKey, str]]) -> dict[TrialKey, str]:
    """Those that a comparison may use: decided, scored, and of the track contents that the results are of."""
    scored = set(map(results.subject, results.scored.cells))
    return {key: outcome for key, outcome in trials if outcome in COUNTED and key[:2] in scored}
