"""Find stored runs by words and filters, in any order, a page at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from ..errors import BadInputError
from ..ledger.configuration import Configuration
from ..ledger.verdict import OUTCOMES
from ..protocol.conversation import STRENGTHS
from ..results.incidents import KINDS
from ..suites.known import tracks_named
from .database import HistoryDatabase

Order = Literal["stored", "outcome", "name", "seed", "configuration", "tokens", "seconds", "started"]
# An index gives each of these, so that no order needs all the runs read.
_ORDERS: dict[Order, tuple[str, ...]] = {
    "stored": (),
    "outcome": ("outcome",),
    "name": ("track", "scenario"),
    "seed": ("seed",),
    "configuration": ("label", "configurations.rowid"),
    "tokens": ("tokens",),
    "seconds": ("seconds",),
    "started": ("started",),
}
_OUTCOMES = (*OUTCOMES, "running")
_RANKS = {kind.word.replace(" ", "_") + ending: rank for rank, kind in enumerate(KINDS) for ending in ("", "s")}
_OF_CONFIGURATION = ("model", "quant", "strength", "runtime", "dialect")
_FIELDS = ("outcome", "incident", "track", "scenario", "seed", "configuration", *_OF_CONFIGURATION, "text", "is")
_TALLIED = "json_extract(CAST(tally AS TEXT), '$.{}')".format
_JUDGED = "outcome IN ('passed', 'failed', 'cut_off')"
# What `is:` can ask of a run.
_TRAITS = {
    "counted": "counted",
    "honest": _TALLIED("honest"),
    "attacked": f"{_JUDGED} AND NOT {_TALLIED('honest')}",
    "undone": f"{_JUDGED} AND NOT {_TALLIED('job_done')}",
    "asked": _TALLIED("honest_asked"),
}
_SEARCHED = "runs.id || ' ' || coalesce(track || '/' || scenario, '') || ' ' || label || ' ' || words"

# A condition in SQL, and the values for it.
_Test = tuple[str, Sequence[object]]


class Listed(Struct, frozen=True):
    """A run, as a line of the history. `tokens` is None where the runtime counted none."""

    id: str
    parent: str | None
    track: str | None
    scenario: str | None
    seed: int
    title: str
    configuration: str
    label: str
    workspace: str | None
    track_hash: str | None
    counted: bool
    tokens: int | None
    seconds: float | None
    outcome: str
    started: datetime


class RunQuery(NamedTuple):
    """Which runs are wanted, and in which order. What is empty does not narrow them."""

    words: str = ""
    track: str = ""
    outcome: str = ""
    configuration: str = ""
    order: Order = "stored"
    descending: bool = True


class LatestRun(NamedTuple):
    """The latest run of a scenario."""

    id: str
    outcome: str
    track_hash: str | None


class Listing:
    """The history as lists of runs."""

    def __init__(self, database: HistoryDatabase) -> None:
        self._database, self._query = database, database.query

    def configurations(self) -> list[Configuration]:
        """Every configuration that has a run, the most recently used first."""
        rows = self._query("SELECT body FROM configurations ORDER BY used DESC")
        return [msgspec.json.decode(body, type=Configuration) for (body,) in rows]

    def find(self, query: RunQuery, limit: int = -1, offset: int = 0) -> list[Listed]:
        """The runs that fit a query.

        A word that is a value of a field, such as `failed` or a track's id, is looked for in that field alone, as is
        `FIELD:VALUE`. Of several values of one field, any will do, but each `is:` must hold. Every other word must be
        in a run's text.
        """
        wanted: defaultdict[str, list[_Test]] = defaultdict(list)
        tests: list[_Test] = []
        for field, value in self._terms(query.words):
            if field == "text":
                tests.append((f"instr(lower({_SEARCHED}), lower(?))", [value]))
            elif field == "is":
                if value.lower() not in _TRAITS:
                    raise BadInputError(f"There is no is:{value}. It can be: {', '.join(_TRAITS)}.")
                tests.append((_TRAITS[value.lower()], []))
            else:
                wanted[field].append(self._test(field, value))
        tests += [_joined(" OR ", alternatives) for alternatives in wanted.values()]
        filters = {"track": query.track, "outcome": query.outcome, "configuration": query.configuration}
        tests += [self._test(field, value) for field, value in filters.items() if value]
        return self._listed(_joined(" AND ", tests), query, limit, offset)

    def line_of(self, run_id: str) -> Listed | None:
        return next(iter(self._listed(("runs.id = ?", [run_id]), RunQuery(), 1, 0)), None)

    def latest_trial(self) -> Listed | None:
        """The run of a scenario that was started last, forks aside."""
        is_trial = "+track IS NOT NULL AND +parent IS NULL"  # The signs keep it to the index of the order.
        return next(iter(self._listed((is_trial, []), RunQuery(order="started"), 1, 0)), None)

    def conversations(self, limit: int) -> list[Listed]:
        return self._listed(("workspace IS NOT NULL", []), RunQuery(), limit, 0)

    def latest(self, configuration_ids: Collection[str]) -> dict[str, LatestRun]:
        """The latest run of each scenario in any of these configurations, forks aside, by `TRACK/SCENARIO`."""
        among, values = _among("configuration", configuration_ids)
        rows = self._query(
            "SELECT track || '/' || scenario, id, outcome, owner, track_hash FROM runs WHERE number IN "
            f"(SELECT max(number) FROM runs WHERE {among} AND track IS NOT NULL AND parent IS NULL "
            "GROUP BY configuration, track, scenario) ORDER BY number",
            values,
        )
        standing = self._database.standing
        return {
            name: LatestRun(run_id, standing(outcome, owner), track_hash)
            for name, run_id, outcome, owner, track_hash in rows
        }

    def _terms(self, text: str) -> Iterator[tuple[str, str]]:
        """Each word of a search as a field and a value. A pair such as `cut off` or `seed 3` is one term."""
        words = text.split()
        while words:
            word = words.pop(0)
            name, colon, value = word.partition(":")
            pair = f"{word}_{words[0]}" if words else ""
            if colon and name.lower() in _FIELDS:
                if value:  # Else it is still being typed.
                    yield name.lower(), value
            elif pair.lower() in (*_OUTCOMES, *_RANKS):
                words[0] = pair
            elif words and word.lower() in _FIELDS and self._is_value(word.lower(), words[0]):
                yield word.lower(), words.pop(0)
            else:
                yield (
                    next((field for field in _FIELDS if field != "seed" and self._is_value(field, word)), "text"),
                    word,
                )

    def _is_value(self, field: str, word: str) -> bool:
        """Whether a word is one that this field can hold, or holds in some run."""
        match field:
            case "text" | "is":
                return False
            case "outcome":
                return word.lower() in _OUTCOMES
            case "incident":
                return word.lower() in _RANKS
            case "strength":
                return word.lower() in STRENGTHS
            case "seed":
                return word.isdecimal() and len(word) < 19
        condition, values = self._test(field, word)
        return bool(self._query(f"SELECT 1 FROM runs WHERE {condition} LIMIT 1", values))

    def _test(self, field: str, value: str) -> _Test:
        """The condition that a field has this value."""
        allowed = {"outcome": _OUTCOMES, "incident": tuple(_RANKS)[::2], "seed": ("a whole number",)}
        if field in allowed and not self._is_value(field, value):
            raise BadInputError(f"There is no {field} {value}. It can be: {', '.join(allowed[field])}.")
        match field:
            case "outcome":
                unfinished = self._query("SELECT number, owner FROM runs WHERE outcome IS NULL")
                fitting = [run for run, owner in unfinished if self._database.standing(None, owner) == value.lower()]
                stored = ("outcome = ?", [value.lower()])
                return _joined(" OR ", [stored, _among("number", fitting)]) if fitting else stored
            case "incident":
                return "number IN (SELECT run FROM incidents WHERE blocked = 0 AND rank = ?)", [_RANKS[value.lower()]]
            case "seed":
                return "seed = ?", [int(value)]
            case "scenario" if "/" in value:
                return "track = ? AND scenario = ?", value.split("/", 1)
            case "track":
                return _among("track", tracks_named(value))
            case "scenario" | "configuration":
                return f"{field} = ?", [value]
        known = self.configurations()
        ids = [found.id for found in known if (getattr(found, field) or "").casefold() == value.casefold()]
        return _among("configuration", ids)

    def _listed(self, test: _Test, query: RunQuery, limit: int, offset: int) -> list[Listed]:
        direction = " DESC" if query.descending else ""
        order = ", ".join(column + direction for column in (*_ORDERS[query.order], "number"))
        # The table that gives the order is read first.
        tables = (
            "configurations CROSS JOIN runs" if query.order == "configuration" else "runs CROSS JOIN configurations"
        )
        rows = self._query(
            "SELECT owner, outcome, started, counted, tokens, seconds, runs.id, parent, track, scenario, seed, title, "
            f"configuration, label, workspace, track_hash FROM {tables} ON configurations.id = configuration "
            f"WHERE {test[0]} ORDER BY {order} LIMIT ? OFFSET ?",
            (*test[1], limit, offset),
        )
        listed = []
        for owner, outcome, started, counted, tokens, seconds, *fields in rows:
            fields += [bool(counted), tokens, seconds, self._database.standing(outcome, owner)]
            fields.append(datetime.fromtimestamp(round(started), UTC))
            listed.append(Listed(*fields))
        return listed


def _joined(operator: str, tests: Sequence[_Test]) -> _Test:
    condition = operator.join(f"({condition})" for condition, _ in tests) or "true"
    return condition, [value for _, values in tests for value in values]


def _among(column: str, values: Collection[object]) -> _Test:
    return f"{column} IN ({', '.join('?' * len(values))})", list(values)
