"""Read results from the store's counts. Its time does not grow with the number of runs."""

import msgspec

from ..errors import BadInputError
from ..ledger.configuration import Configuration
from ..results.comparison import TrialKey
from ..results.rates import ScenarioTally
from ..results.summary import Counts, Failure, Results, compared
from ..results.tally import Tally
from .store import Store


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
        [
            (row[0], ScenarioTally(row[1], row[2], row[3], Tally(**dict(zip(names, row[4:], strict=True)))))
            for row in tallies
        ],
        [(row[0], Failure(*row[1:])) for row in failures],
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
