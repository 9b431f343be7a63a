"""Show the match in a long text field, where a search's records have no room to be shown whole."""

from collections.abc import Sequence

from ..protocol.conversation import Json
from ..protocol.render import to_json
from ..workspace.excerpts import best_excerpts, telling_phrases

_LONG = 4_000


def fitted_to(room: int, records: Sequence[Json], query: str) -> list[Json]:
    """The records as they are if they fit, and else with each long text cut down to where it matches the query."""
    weights = dict.fromkeys(telling_phrases(query), 1.0)
    if not weights or len(to_json(records)) <= room:
        return list(records)
    return [_shortened(record, min(_LONG, room // 2), weights) for record in records]


def _shortened(record: Json, longest: int, weights: dict[str, float]) -> Json:
    """`offset` is where the excerpt starts in the record's JSON, which is what a tool that gets it pages through."""
    texts = {field: text for field, text in record.items() if isinstance(text, str) and len(text) > longest}
    shortened, fields = dict(record), list(record)
    for (field, text), excerpt in zip(texts.items(), best_excerpts(list(texts.values()), weights), strict=True):
        before = {name: record[name] for name in fields[: fields.index(field)]} | {field: text[: excerpt.start]}
        offset = len(to_json(before)) - len('"}')
        shortened[field] = {"too_long": f"{len(text)} characters", "part": excerpt.of(text), "offset": offset}
    return shortened
