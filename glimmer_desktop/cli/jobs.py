"""`job`, and its actions."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager

import msgspec

from ..app import App
from ..errors import BadInputError, GlimmerError
from ..exports.job_answers import export_answers
from ..jobs.answers import Row
from ..jobs.applying import apply_answers
from ..jobs.drafts import make_drafts
from ..jobs.fields import Field
from ..jobs.job import Job, hidden_by
from ..jobs.report import ModeResult, SampleReport
from ..jobs.saved import SavedJob, delete_job, find_job, jobs_of, save_job
from ..jobs.transcribing import Transcribing
from ..jobs.work import JobWork, Progress
from ..protocol.conversation import Json, Strength
from ..runtimes.connection import Connection
from ..storage.preferences import SavedRuntime
from ..views import jobs as words
from ..wording import cut_to_fit, plural
from ..workspace.collection import cell_text
from ..workspace.folder import workspace_names
from ..workspace.saved import SavedWorkspace
from .choice import chosen_runtime
from .terminal import NOT_PASSED, OK, Meter, command_line, say, say_json, say_table, warn
from .watching import Collecting

_LONGEST_CELL, _MOST_FAILURES = 60, 20


class _Introducing(Collecting):
    """Says which model a job has reached, since it is told of none of its runs."""

    def __init__(self, strength: Strength | None) -> None:
        super().__init__()
        self._strength = strength

    def reached(self, runtime: SavedRuntime, found: Connection | GlimmerError) -> None:
        if isinstance(found, Connection):
            self.introduce(found.facts, found.settings(self._strength))


async def run(options: Namespace) -> int:
    is_sample = bool(options.sample or options.resample)
    if options.compare and not is_sample:
        raise BadInputError("--compare goes with --sample N or --resample.")
    with closing(App()) as app, closing(SavedWorkspace(options.workspace)) as workspace, workspace.reporting():
        saved = save_job(workspace, _given_job(options, workspace))
        runtime = await chosen_runtime(options, app)
        if options.afresh:
            saved.forget_answers()
        name, how = saved.job.name, {"strength": options.strength, "parallel": options.parallel}
        work = JobWork(app, workspace.name, name, runtime, _Introducing(options.strength), **how)
        if saved.job.on_documents:
            saved.refresh()
            if (load := saved.load("unanswered")) and load.documents:
                warn(f"Not asked yet: {words.load_text(load)}.")
        with _metered(work, "row"):
            report = None
            if is_sample:
                report = await work.sample(options.sample, compare=options.compare)
            else:
                await work.answer_all()
        if not options.json:
            _report_work(saved, work, report, is_sample=is_sample)
        is_incomplete = options.apply and not _apply(saved)
        counts = saved.counts()
        if options.json:
            say_json(_described(SavedJob(workspace, name)) | {"asked": work.asked})
        else:
            say(words.counts_text(counts))
        if counts.waiting or counts.held:
            warn(f"To review: {_command('show', saved)}\nTo apply: {_command('apply', saved)}")
    return NOT_PASSED if counts.failed or is_incomplete else OK


async def transcribe(options: Namespace) -> int:
    with closing(SavedWorkspace(options.workspace)) as workspace, workspace.reporting():
        name, collection = workspace.name, options.collection or _only_collection(workspace, of_documents=True)
    with closing(App()) as app:
        runtime = await chosen_runtime(options, app)
        work = Transcribing(app, name, collection, runtime, _Introducing("low"), parallel=options.parallel)
        with _metered(work, "page"):
            transcribed = await work.run(afresh=options.afresh)
    for key, page, cause in transcribed.failures[1:_MOST_FAILURES]:
        say(f"{key}, page {page} failed: {cause}", "problem")
    say(words.transcribed_text(transcribed))
    return NOT_PASSED if transcribed.failures else OK


def list_jobs(options: Namespace) -> int:
    described, lines = list[Json](), list[tuple[str, ...]]()
    for name in [options.workspace] if options.workspace else workspace_names():
        with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
            for saved in jobs_of(workspace):
                _refresh(saved)
                described.append(_described(saved))
                lines.append((saved.job.name, name, saved.job.collection, words.counts_text(saved.counts())))
    if options.json:
        say_json(described)
    else:
        say_table(lines or [("There is no job yet. `job run --help` says how to make one.",)])
    return OK


def show(options: Namespace) -> int:
    with _named_job(options) as saved:
        _refresh(saved)
        rows = saved.rows(options.only, options.offset, options.limit)
        if options.json:
            say_json(_described(saved) | {"answers": list(map(_described_row, rows))})
            return OK
        say_table([*words.definition_lines(saved.job), ("Stands", words.counts_text(saved.counts()))])
        if saved.sample:
            _show_sample(saved.sample)
        _show_rows(saved, rows)
        if (total := saved.count(options.only)) > options.offset + len(rows):
            warn(f"These are {len(rows):,} of {total:,}. For the next, add --offset {options.offset + len(rows)}.")
    return OK


def correct(options: Namespace) -> int:
    if bool(options.values or options.confirm) == options.withdraw:
        raise BadInputError("Give the right values, such as priority=high, or else --confirm or --withdraw.")
    with _named_job(options) as saved:
        if options.withdraw:
            row = saved.withdraw_correction(options.key)
        else:
            texts = dict(_pair(text, "priority=high") for text in options.values)
            if options.confirm:
                texts = saved.row(options.key).undisputed_texts | texts
            if not texts:
                raise BadInputError(f"{options.key} has no value to confirm. Give the right ones.")
            row = saved.correct(options.key, texts, as_example=not options.no_example)
        _show_rows(saved, [row])
        warn(f"To write it into the record: {_command('apply', saved)}")
    return OK


def apply(options: Namespace) -> int:
    with _named_job(options) as saved:
        return OK if _apply(saved) else NOT_PASSED


def drafts(options: Namespace) -> int:
    with _named_job(options) as saved:
        drafted = make_drafts(saved, options.body, options.to, options.subject)
        warn(words.drafted_text(drafted))
        if drafted.made:
            warn(f"To review: {command_line('outbox', saved.workspace.name)}")
    return OK


def export(options: Namespace) -> int:
    if options.out.is_file():
        raise BadInputError(f"{options.out} is there already. Name a new file.")
    with _named_job(options) as saved:
        _refresh(saved)
        warn(f"Wrote {plural(export_answers(saved, options.out, options.only), 'row')} to {options.out}.")
    return OK


def delete(options: Namespace) -> int:
    with closing(App()) as app, _named_job(options) as saved:
        delete_job(app, saved)
        warn(f"Deleted the job {saved.job.name}, with its answers and runs. What it wrote into records stays.")
    return OK


def _given_job(options: Namespace, workspace: SavedWorkspace) -> Job:
    """The job as the options give it. With an instruction and fields it is a whole one; else they change the saved."""
    saved = find_job(workspace, options.name)
    is_whole = options.instruction is not None and options.field
    if not saved and not is_whole:
        raise BadInputError(
            f"{workspace.name} has no job {options.name}. To make it, give --instruction TEXT and --field NAME=KIND."
        )
    earlier = saved.job if saved else Job(options.name, options.collection or _only_collection(workspace), "", ())
    fields = [Field.of(*_pair(text, "priority=high,low")) for text in options.field] or list(earlier.fields)
    truths = {field.name.casefold(): field.truth for field in earlier.fields}
    for text in options.truth:
        name, column = _pair(text, "priority=label") if "=" in text or len(fields) > 1 else (fields[0].name, text)
        truths[msgspec.structs.replace(earlier, fields=tuple(fields)).field(name).name.casefold()] = column
    fields = [msgspec.structs.replace(field, truth=truths.get(field.name.casefold(), "")) for field in fields]
    hidden = hidden_by(fields)
    return Job(
        options.name,
        options.collection or earlier.collection,
        earlier.instruction if options.instruction is None else options.instruction,
        tuple(fields),
        tuple(options.read or (name for name in earlier.reads if name.casefold() not in hidden)),
        earlier.where if options.where is None and not is_whole else options.where or "",
        options.mode or earlier.mode,
    )


def _only_collection(workspace: SavedWorkspace, *, of_documents: bool = False) -> str:
    collections = [collection for collection in workspace.collections().values() if not collection.is_outbox]
    names = [collection.name for collection in collections if collection.has_documents or not of_documents]
    if of_documents and not names:
        raise BadInputError(f"{workspace.name} holds no documents.")
    if len(names) != 1:
        raise BadInputError(
            f"Name the collection with --collection. {workspace.name} has: {', '.join(names) or 'none'}."
        )
    return names[0]


def _pair(text: str, example: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise BadInputError(f"Write a field's name, = and the rest, such as {example}; not {text!r}.")
    return name, value


@contextmanager
def _named_job(options: Namespace) -> Iterator[SavedJob]:
    with closing(SavedWorkspace(options.workspace)) as workspace, workspace.reporting():
        yield SavedJob(workspace, options.name)


@contextmanager
def _metered(work: JobWork | Transcribing, noun: str) -> Iterator[None]:
    meter: Meter | None = None

    def show_progress(progress: Progress) -> None:
        nonlocal meter
        meter = meter or Meter(f"{noun.title()}s", progress.total, done=progress.done)
        meter.resize(progress.total)
        meter.show(progress.done)

    work.on_progress = show_progress
    try:
        yield
    except BaseException:
        if work.progress.seconds_left is not None:
            warn(f"{words.progress_text(work.progress._replace(seconds_left=None), noun)}. Run the job again to go on.")
        raise
    finally:
        if meter:
            meter.close()


def _refresh(saved: SavedJob) -> None:
    """A job that could not run now, as when a field is gone, can still be read."""
    try:
        saved.refresh()
    except BadInputError as error:
        warn(f"{saved.job.name}: {error}")


def _report_work(saved: SavedJob, work: JobWork, report: SampleReport | None, *, is_sample: bool) -> None:
    if report:
        _show_rows(saved, saved.rows("sampled", limit=-1))
        _show_sample(report)
    elif is_sample:
        warn("No row is left to try. --resample tries the last sample again.")
    else:
        warn(f"Asked about {plural(work.asked, 'different row')}.")
        for row in saved.rows("failed", limit=_MOST_FAILURES):
            say(f"{row.key} failed: {words.note_on(row)}", "problem")
        for row in saved.rows("held", limit=_MOST_FAILURES):
            say(f"{row.key} is held: {words.note_on(row)}", "problem")


def _apply(saved: SavedJob) -> bool:
    """Returns whether no answer was left for the user to see to."""
    applied = apply_answers(saved)
    warn(words.applied_text(applied))
    if applied.entry:
        warn(f"To undo that: {command_line('records', 'undo', saved.workspace.name)}")
    return not (applied.misfits or applied.held)


def _show_sample(report: SampleReport) -> None:
    say()
    say_table(words.sample_table(report))
    say("\n".join(words.sample_notes(report)), "note")


def _show_rows(saved: SavedJob, rows: list[Row]) -> None:
    job = saved.job
    lines = [["key", "record", *(field.name for field in job.fields), "state", "note", "run"]]
    for row in rows:
        read = " · ".join(text for name in job.reads if (text := cell_text(row.record.get(name))))
        cells = map(_short, (row.key, read, *words.value_texts(job, row)))
        lines.append([*cells, row.state, " ".join(words.note_on(row).split()), row.run])
    if rows:
        say()
        say_table(lines)


def _short(text: str) -> str:
    line = " ".join(text[: 2 * _LONGEST_CELL].split())
    return cut_to_fit(line, _LONGEST_CELL)


def _command(action: str, saved: SavedJob) -> str:
    return command_line("job", action, saved.job.name, "--workspace", saved.workspace.name)


def _described(saved: SavedJob) -> Json:
    job, counts, sample = saved.job, saved.counts(), saved.sample
    return msgspec.structs.asdict(job) | {
        "workspace": saved.workspace.name,
        "counts": {"rows": counts.rows} | counts._asdict(),
        "sample": sample and [_described_result(sample, result) for result in sample.results],
    }


def _described_result(sample: SampleReport, result: ModeResult) -> Json:
    right = {name: result.right[name]._asdict() | rate._asdict() for name, rate in result.accuracy.items()}
    return msgspec.structs.asdict(result) | {"right": right, "seconds_left": sample.seconds_left(result)}


def _described_row(row: Row) -> Json:
    return {
        "key": row.key,
        "state": row.state,
        "values": row.values,
        "doubtful": row.is_doubtful,
        "corrected": row.corrected,
        "note": words.note_on(row),
        "probability": row.answer and row.answer.probability,
        "run": row.run or None,
    } | (
        {name: getattr(row.answer, name) for name in ("parts", "unread", "transcribed", "differing")}
        if row.answer
        else {}
    )
