"""What the window and the commands say of jobs."""

from ..jobs.answers import Answer, Row, Said
from ..jobs.applying import Applied
from ..jobs.drafts import Drafted
from ..jobs.fields import value_text
from ..jobs.job import Job, Mode
from ..jobs.report import ModeResult, SampleReport
from ..jobs.transcribing import Transcribed
from ..jobs.work import Progress
from ..results.statistics import percent
from ..wording import cut_to_fit, duration_text, plural
from ..workspace.documents.pages import pages_text
from ..workspace.job_rows import Counts, Load, State

MODE_TITLES: dict[Mode, str] = {"quick": "Quick", "reasoning": "Reasoning", "mixed": "Mixed"}
MODE_HINTS: dict[Mode, str] = {
    "quick": "The model writes only the values, with no reasoning.",
    "reasoning": "The model may reason about each row, and then answers.",
    "mixed": "Each row gets a quick answer. Those that the model is unsure of go on to reasoning.",
}
STATE_TITLES: dict[State, str] = {
    "unanswered": "not asked yet",
    "failed": "failed",
    "held": "held for you",
    "waiting": "waits for review",
    "applied": "applied",
    "kept": "your edit was kept",
}
_MOST_SAID, _LONGEST_SAID = 5, 200


def definition_lines(job: Job) -> list[tuple[str, str]]:
    """What a job is, as labels and their texts."""
    fills = (
        f"{field.name} ({field.kind_text})" + (f", scored against {field.truth}" if field.truth else "")
        for field in job.fields
    )
    return [
        ("Instruction", job.instruction),
        ("Covers", f"{job.collection}, where {job.where}" if job.where else f"all of {job.collection}"),
        ("Reads", ", ".join([*(["the pages"] if job.on_documents else []), *job.reads])),
        ("Fills", "; ".join(fills)),
        *([("Mode", job.mode)] if job.mode else []),
    ]


def counts_text(counts: Counts) -> str:
    """How a job stands, such as `50 rows: 48 to review (3 doubtful), 2 failed.`"""
    parts = {
        "to review": counts.waiting,
        "held for you": counts.held,
        "applied": counts.applied,
        "left as you edited them": counts.kept,
        "failed": counts.failed,
        "not asked yet": counts.unanswered,
    }
    listed = ", ".join(f"{count:,} {what}" for what, count in parts.items() if count)
    if not listed:
        return "It covers no row."
    more = {"doubtful": counts.doubtful, "corrected": counts.corrected}
    marked = ", ".join(f"{count:,} {what}" for what, count in more.items() if count)
    return f"{plural(counts.rows, 'row')}: {listed}." + (f" Among them: {marked}." if marked else "")


def load_text(load: Load) -> str:
    """Such as `12 documents, 40 pages, 3 of them images`."""
    images = f", {load.images:,} of them {'an image' if load.images == 1 else 'images'}" if load.images else ""
    return f"{plural(load.documents, 'document')}, {plural(load.pages, 'page')}{images}"


def transcribed_text(transcribed: Transcribed) -> str:
    pages, left, failures = transcribed
    if not (pages or left or failures):
        return "Every page has text already."
    parts = [f"Transcribed {plural(pages, 'page')}."]
    if pages:
        parts.append("A search finds that text now, marked as the model's transcription.")
    if failures:
        parts.append(
            f"{len(failures):,} failed. The first is {failures[0].key}, page {failures[0].page}: {failures[0].cause}"
        )
    if left:
        parts.append(f"Still without text: {plural(left, 'page')}.")
    return " ".join(parts)


def progress_text(progress: Progress, noun: str = "row") -> str:
    parts = [f"{progress.done:,} of {plural(progress.total, noun)}"]
    if progress.failed:
        parts.append(f"{progress.failed:,} failed")
    if progress.seconds_left:
        parts.append(f"about {duration_text(progress.seconds_left)} left")
    return " · ".join(parts)


def note_on(row: Row) -> str:
    """Why a row has failed or is doubtful, or that a person has corrected it. Empty for any other."""
    answer = row.answer
    if row.state == "failed" and answer:
        return answer.cause
    if row.state == "held" and answer:
        return " ".join(filter(None, (_why_set_aside(row), _why_held(answer, row.corrected))))
    if row.set_aside:
        return _why_set_aside(row)
    if row.corrected and (not row.is_doubtful or (answer and (answer.held or _has_settled_numbers(row, answer)))):
        return "Corrected; the record has changed since." if row.changed_since else "Corrected."
    if not answer or not row.is_doubtful:
        return ""
    if answer.transcribed:
        return f"It rests on a model's transcription of {pages_text(answer.transcribed)}, which may be wrong."
    if None in row.values.values():
        return "The model could not tell."
    if answer.unwritten:
        numbers = ", ".join(f"{name} {value_text((answer.values or {})[name])}" for name in answer.unwritten)
        return f"Not written in the document: {numbers}. The model worked it out, or misread it."
    if answer.parts > 1:
        return f"It was read in {answer.parts:,} parts, so a sum, count or summary may be of one part only."
    if answer.is_overturned:
        return "Reasoning changed its quick answer."
    if answer.is_second_try:
        return "Its first answer was invalid."
    if answer.probability is None:  # Its doubt was of a field that has been corrected.
        return "Corrected."
    return f"The model was {percent(answer.probability)} sure."


def _has_settled_numbers(row: Row, answer: Answer) -> bool:
    return bool(answer.unwritten) and set(answer.unwritten) <= set(row.corrected) and None not in row.values.values()


def value_texts(job: Job, row: Row) -> list[str]:
    """A row's value for each of the job's fields. It is empty where there is none yet."""
    texts = {name: "disputed" if name in row.in_dispute else value_text(value) for name, value in row.values.items()}
    return [texts.get(field.name, "") for field in job.fields]


def sample_table(report: SampleReport) -> list[list[str]]:
    """A heading, and a line for each mode that was tried."""
    scored = list(dict.fromkeys(name for result in report.results for name in result.right))
    heading = ["Mode", *(f"{name} right" for name in scored), "Cannot tell", "Failed"]
    heading += ["Tokens read", "Tokens written", "Time a row", "Time for the rest"]
    return [heading, *(_sample_line(report, result, scored) for result in report.results)]


def sample_notes(report: SampleReport) -> list[str]:
    """What a reader of `sample_table` must know."""
    notes = [f"A sample of {plural(report.results[0].rows, 'row')} on {report.configuration}. Tokens are for one row."]
    if report.load and report.load_left and report.left:
        notes.append(f"It had {load_text(report.load)}. The rest has {load_text(report.load_left)}.")
    if any(result.right for result in report.results):
        notes.append("The range is a 95% interval. A failure and “cannot tell” count as wrong.")
    else:
        notes.append("No column holds the right answers for these rows, so nothing was scored.")
    if report.corrected:
        notes.append(f"Corrected rows left out: {report.corrected:,}. That flatters the score; a new sample does not.")
    if len(report.results) > 1:
        notes.append(f"The answers that were kept are those of the mode {report.mode}.")
    return notes


def applied_text(applied: Applied) -> str:
    parts = [f"Applied to {plural(applied.written, 'record')}." if applied.written else "No record was changed."]
    if applied.replaced:
        parts.append(f"In {applied.replaced:,}, that replaced a value which the job had not written.")
    if applied.unchanged:
        parts.append(f"{applied.unchanged:,} needed no change, or had no value to write.")
    if applied.kept:
        parts.append(f"In {applied.kept:,}, a cell had been edited, and that edit was kept.")
    if applied.corrected_earlier:
        parts.append(f"In {applied.corrected_earlier:,}, your correction stands, though the record has changed since.")
    if applied.outdated:
        parts.append(
            f"Left out, as changed or gone since the answer: {applied.outdated:,}. Run the job again for those."
        )
    if applied.held:
        parts.append(
            "Held back, as pages went unread, parts disagree or a corrected document has changed: "
            f"{applied.held:,}. Correct or confirm those first."
        )
    if applied.misfits:
        parts.append(
            f"Left waiting, as the column cannot take the answer: {applied.misfits:,}. Correct those, or edit their "
            f"cells. The first is {applied.misfit}"
        )
    return " ".join(parts)


def drafted_text(drafted: Drafted) -> str:
    parts = [f"{plural(drafted.made, 'draft')} went to the outbox."]
    if drafted.earlier:
        parts.append(f"{drafted.earlier:,} had been made before.")
    if drafted.incomplete:
        parts.append(f"{drafted.incomplete:,} had no text or no address.")
    if drafted.held:
        parts.append(f"{drafted.held:,} are held until you correct or confirm them.")
    return " ".join(parts)


def _why_set_aside(row: Row) -> str:
    if not row.set_aside:
        return ""
    given = (f"{name} to {cut_to_fit(value_text(value), _LONGEST_SAID)}" for name, value in row.set_aside.items())
    return f"The document has changed since you corrected {', '.join(given)}."


def _why_held(answer: Answer, corrected: tuple[str, ...]) -> str:
    sentences = [f"The model could not read {pages_text(answer.unread)}."] if answer.unread else []
    for name, said in answer.differing.items():
        if name not in corrected:
            more = f"; and {len(said) - _MOST_SAID:,} more" if len(said) > _MOST_SAID else ""
            sentences.append(f"Its parts disagree on {name}: {'; '.join(map(_said_text, said[:_MOST_SAID]))}{more}.")
    return " ".join(sentences)


def _said_text(said: Said) -> str:
    text = value_text(said.value)
    shown = cut_to_fit(text, _LONGEST_SAID)
    return f"{shown} ({pages_text(range(said.first_page, said.last_page + 1))})"


def _sample_line(report: SampleReport, result: ModeResult, scored: list[str]) -> list[str]:
    accuracy = result.accuracy
    return [
        MODE_TITLES[result.mode],
        *(f"{result.right[name]}, {accuracy[name]}" if name in accuracy else "" for name in scored),
        f"{result.cannot_tell:,}",
        f"{result.failed:,}",
        *("not told" if tokens is None else f"{tokens:,.0f}" for tokens in (result.tokens_read, result.tokens_written)),
        f"{result.seconds:.2f} s",
        duration_text(report.seconds_left(result)),
    ]
