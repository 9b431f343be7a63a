"""What the window says of a job's three steps, its modes and its rows."""

from typing import Literal, NamedTuple

from ..jobs.answers import Row
from ..jobs.fields import Field, Kind, value_text
from ..jobs.job import Job
from ..jobs.report import ModeResult, SampleReport
from ..jobs.review import Scored, Standing
from ..wording import duration_text, plural
from ..workspace.collection import cell_text
from ..workspace.job_rows import Only
from .jobs import MODE_TITLES, load_text, note_on

StepName = Literal["sample", "run", "apply"]
KIND_TITLES: dict[Kind, str] = {
    "choice": "One of these",
    "yes-no": "Yes or no",
    "text": "Text",
    "number": "Number",
    "date": "Date",
}
LOOKING = "Looking for new and changed rows…"
# The lists of a job's rows. Each but the first is offered only while it has a row.
LIST_TITLES: dict[Only, str] = {
    "all": "All",
    "sampled": "Sample",
    "waiting": "To review",
    "held": "Held",
    "doubtful": "Doubtful",
    "failed": "Failed",
    "corrected": "Corrected",
    "applied": "Applied",
    "kept": "Your edit was kept",
    "unanswered": "Not asked yet",
}


class Step(NamedTuple):
    """How one step stands, what its button says, and whether there is anything for that to do."""

    text: str
    action: str
    is_possible: bool
    is_done: bool


def steps_of(standing: Standing) -> dict[StepName, Step]:
    return {"sample": _sampling(standing), "run": _running(standing), "apply": _applying(standing)}


def next_step(standing: Standing) -> StepName | None:
    """The step to point the user at, or None if nothing is left to do."""
    counts = standing.counts
    if counts.unanswered:
        return "run" if counts.answered or counts.failed else "sample"
    return "apply" if counts.waiting else "run" if counts.failed else None


def fills_text(job: Job) -> str:
    return ", ".join(field.name for field in job.fields)


def proposal_lines(job: Job) -> list[tuple[str, str]]:
    """A job that is not saved yet, as labels and plain words."""
    fills = (f"{field.name}: {', '.join(field.choices) or KIND_TITLES[field.kind].lower()}" for field in job.fields)
    return [
        ("For each row of", f"{job.collection}, where {job.where}" if job.where else job.collection),
        ("Read", ", ".join(job.reads) or "every field"),
        ("Do this", job.instruction),
        ("Fill in", "\n".join(fills)),
    ]


def accuracy_lines(result: ModeResult) -> list[str]:
    """For each field that was scored, the share that was right, with its interval and its count."""
    return [f"{name}: {rate} right, {result.right[name]}" for name, rate in result.accuracy.items()]


def cost_text(result: ModeResult) -> str:
    """What a row costs in a mode, and how many of the sample got no value."""
    parts = [f"{result.seconds:.2f} s a row"]
    if result.tokens_read is not None and result.tokens_written is not None:
        parts.append(f"tokens: {result.tokens_read:,.0f} read, {result.tokens_written:,.0f} written")
    if result.cannot_tell:
        parts.append(f"{result.cannot_tell:,} cannot tell")
    if result.failed:
        parts.append(f"{result.failed:,} failed")
    return " · ".join(parts)


def rest_text(report: SampleReport, result: ModeResult) -> str:
    return f"{duration_text(report.seconds_left(result))} for the rest" if report.left else ""


def texts_read(job: Job, row: Row) -> list[tuple[str, str]]:
    """The name and text of each field that the model reads. The longest come first, as they say most of the row."""
    return sorted(((name, cell_text(row.record.get(name))) for name in job.reads), key=lambda pair: -len(pair[1]))


def is_right(field: Field, scored: Scored) -> bool | None:
    """Whether a row's value agrees with its record. None if either has none, or the value is a person's."""
    row, name = scored.row, field.name
    if name not in scored.right or name not in row.values or name in row.corrected:
        return None
    return field.agrees(row.values[name], scored.right[name])


def remark_on(job: Job, scored: Scored) -> str:
    """The note on a row, and what its record says wherever the model has said otherwise."""
    differing = (
        f"The record's {field.truth or field.name} is {value_text(scored.right[field.name])}."
        for field in job.fields
        if is_right(field, scored) is False
    )
    return " ".join(filter(None, (note_on(scored.row), *differing)))


def _sampling(standing: Standing) -> Step:
    counts, report = standing.counts, standing.sample
    if not report:
        text = "See what the model makes of a few rows, and how long all of them will take."
        return Step(text, "Try it", bool(counts.unanswered), False)
    result = _result_in_use(standing.job, report)
    scores = accuracy_lines(result)
    text = f"{scores[0]}." if len(scores) == 1 else f"Tried on {plural(result.rows, 'row')}."
    return Step(f"{text}\nDouble-click an answer to correct it.", "Try more", bool(counts.unanswered), True)


def _running(standing: Standing) -> Step:
    counts, report = standing.counts, standing.sample
    if not counts.rows:
        return Step("There is no row to ask about.", "Run", False, False)
    if not counts.unanswered and counts.failed:
        return Step(
            f"{plural(counts.failed, 'row')} failed. Each has its cause below.", "Retry the failed", True, False
        )
    if not counts.unanswered and standing.half_read:
        text = f"Pages went unread in {plural(standing.half_read, 'document')}. Transcribe them, then ask again."
        return Step(text, "Ask again", True, False)
    if not counts.unanswered:
        return Step("Every row has an answer. After a merge, only new and changed rows are asked.", "Run", False, True)
    text = f"{counts.unanswered:,} of {plural(counts.rows, 'row')} still to ask"
    if standing.load:
        text = load_text(standing.load)
    if report:
        result = _result_in_use(standing.job, report)
        seconds = report.seconds_for(result, counts.unanswered, standing.load)
        text += f": about {duration_text(seconds)} in {MODE_TITLES[result.mode]} mode"
    action = f"Run {plural(counts.unanswered, 'document' if standing.load else 'row')}"
    return Step(f"{text}.", action, True, False)


def _applying(standing: Standing) -> Step:
    counts = standing.counts
    if counts.waiting:
        text = "Doubtful rows come first. No record changes until you apply, and one undo takes it back."
        return Step(text, f"Apply {plural(counts.waiting, 'answer')}", True, False)
    if counts.held:
        return Step(
            f"{counts.held:,} held. Check each against its pages, and correct or confirm it.", "Apply", False, False
        )
    if counts.answered:
        return Step("Nothing waits for review. An apply can be undone in Records, under Changes.", "Apply", False, True)
    return Step("Answers wait here for you, and are applied as one change with one undo.", "Apply", False, False)


def _result_in_use(job: Job, report: SampleReport) -> ModeResult:
    by_mode = {result.mode: result for result in report.results}
    return by_mode.get(job.mode or report.mode) or report.results[0]
