"""Score the rows of a sample, and count what they cost."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from ..protocol.conversation import Json
from ..results.statistics import Count
from ..workspace.collection import Collection, cell_text
from .asking import Asked, following
from .job import Job, Mode
from .report import ModeResult
from .saved import SavedJob


def right_answers(saved: SavedJob, collection: Collection, key: str, record: Json) -> Json:
    """The right value of each field that has one: in its `truth` column, or else in its own if no job wrote that."""
    right: Json = {}
    by_jobs = saved.stored.written_by_any_job(key)
    for field in saved.job.fields:
        column = field.truth or field.name
        cell: Any = record.get(column)
        if column == field.name and (column, cell_text(cell)) in by_jobs:
            continue
        value = field.value_in(cell, collection.kinds.get(column, ""))
        if value is not None:
            right[field.name] = value
        elif field.truth and cell_text(cell).strip():
            right[field.name] = cell_text(cell)  # The model cannot give it, and so is wrong.
    return right


def mixed_from(quick: Asked, reasoned: Asked) -> Asked:
    """What the mixed mode would have made of a row that was asked in both of the others."""
    assert quick.answer
    assert reasoned.answer
    if quick.answer.is_sure or quick.answer.mode != "quick":
        return quick
    return Asked(quick.digest, quick.record, quick.turns + reasoned.turns, following(quick.answer, reasoned.answer))


def result_of(job: Job, mode: Mode, rows: Sequence[Asked], right: Mapping[bytes, Json], at_once: int) -> ModeResult:
    """`rows` are in the order in which they were asked. A failure, and "cannot tell", count as wrong."""
    given = {row.digest: row.answer.values if row.answer else None for row in rows}
    scores = {}
    for field in job.fields:
        pairs = [
            ((given[key] or {}).get(field.name), right[key][field.name]) for key in given if field.name in right[key]
        ]
        if pairs:
            scores[field.name] = Count(sum(field.agrees(*pair) for pair in pairs), len(pairs))
    # The first row in each slot has the shared prompt read too, which the rest of the job will not.
    # Documents differ too much in length for any to be left out.
    usual = rows[at_once:] if len(rows) > 2 * at_once and not job.on_documents else rows
    slots = min(at_once, len(rows))
    usages = [turn.usage for row in usual for turn in row.turns]
    read = [
        None
        if usage.prompt_tokens is None or usage.cached_tokens is None
        else usage.prompt_tokens - usage.cached_tokens
        for usage in usages
    ]
    return ModeResult(
        mode,
        rows=len(rows),
        failed=sum(values is None for values in given.values()),
        cannot_tell=sum(None in values.values() for values in given.values() if values),
        requests=sum(len(row.turns) for row in rows),
        right=scores,
        tokens_read=_a_row(read, len(usual)),
        tokens_written=_a_row([usage.completion_tokens for usage in usages], len(usual)),
        seconds=fmean(sum(turn.total_ms for turn in row.turns) for row in usual) / 1000 / slots,
        reading_seconds=fmean(sum(turn.first_token_ms or 0 for turn in row.turns) for row in usual) / 1000 / slots,
    )


def _a_row(counts: Sequence[int | None], rows: int) -> float | None:
    """The mean for one row, or None if any count is unknown."""
    return None if None in counts or not counts else sum(count or 0 for count in counts) / rows
