"""`ask`: one turn of the console."""

import sys
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from ..app import App
from ..console import records as workspaces
from ..console.approval import Unattended
from ..console.attachments import Attachment, TooLongError, contents_of, name_among, read_attachment
from ..console.citations.checking import check, may_cite
from ..console.prompt import INSTRUCTIONS
from ..console.proposing import as_new, proposal_in
from ..console.queries import chart_of, result_of, whole_of
from ..console.session import ConsoleSession, Options, UserMessage
from ..errors import BadInputError
from ..exports.chart_file import check_chart_target, export_chart
from ..exports.exporting import check_target
from ..ledger.ledger import Ledger
from ..ledger.records import OUTBOX, summary_of
from ..ledger.verdict import ending_of
from ..tools.mcp import McpServers
from ..views.citations import warnings_on
from ..views.parts import unseen_warning
from ..views.transcript import shortcomings
from ..wording import plural
from ..workspace.saved import SavedWorkspace
from .choice import chosen_runtime
from .output import exporting
from .records import opened_workspace
from .terminal import NOT_PASSED, OK, command_line, say, warn
from .watching import Collecting, Transcribing

_SAMPLE = 20


async def ask(options: Namespace) -> int:
    try:
        return await _ask(options)
    except TooLongError as error:
        importing = command_line("records", "import", options.workspace or "WORKSPACE", *options.attach)
        advice = (
            f"Import it, and ask with --workspace, so that the model can search it and read it in parts: {importing}"
        )
        raise BadInputError(f"{error} {advice}") from error


async def _ask(options: Namespace) -> int:
    if not options.text.strip() and not options.attach:
        raise BadInputError("The message is empty.")
    if options.out:
        check_target(options.out)
        if any(
            options.out.exists() and options.out.resolve().is_relative_to(path.resolve()) for path in options.records
        ):
            raise BadInputError(f"{options.out} is one of the record files, and those are never written to.")
    if options.chart:
        check_chart_target(options.chart)
    for target in filter(None, (options.out, options.chart)):
        if any(target.resolve() == path.resolve() for path in options.attach):
            raise BadInputError(f"{target} is one of the attached files, and those are never written to.")
    message = UserMessage(options.text, attachments=contents_of(_attached(options.attach)))
    watcher = Transcribing(sys.stderr) if sys.stderr.isatty() else Collecting()
    chosen = Options(
        options.system or INSTRUCTIONS,
        options.strength,
        seed=options.seed,
        mcp_file=options.mcp,
        max_steps=options.max_steps,
    )
    name = options.workspace or workspaces.name_for(options.records)
    if not options.workspace:
        for other, collection in workspaces.edits_left_behind(name, options.records):
            warn(
                f"This starts from the files as they are now, without the earlier edits to {collection}. Those are "
                f"in the workspace {other}. To bring the new file in there: "
                f"{command_line('records', 'import', other, 'FILE', '--into', collection)}"
            )
    with closing(App()) as app:
        runtime = await chosen_runtime(options, app)
        with closing(opened_workspace(name, options.records, options)) as workspace:
            session = ConsoleSession(app, workspace, McpServers())
            with exporting(app, options, lambda: watcher.run_ids):
                try:
                    ledger = await session.send(message, chosen, runtime, Unattended(options.allow_writes), watcher)
                finally:
                    await session.servers.use({})
                    if session.ledger:
                        _report_calls(session.ledger, workspace.name)
            for problem in shortcomings(ledger):
                warn(problem)
            if ledger.ended and ledger.ended.cause == "steps":
                warn("To allow it more, give --max-steps N.")
            say(ledger.answer)
            _report_citations(ledger, workspace)
            _hand_over_jobs(ledger, workspace)
            has_wanted_chart = _hand_over_charts(ledger, workspace, options.chart)
    return OK if ending_of(ledger) == "completed" and has_wanted_chart else NOT_PASSED


def _attached(paths: list[Path]) -> list[Attachment]:
    attachments: list[Attachment] = []
    for path in paths:
        attachments.append(read_attachment(path, name_among(path.name, [taken.name for taken in attachments])))
        for note in attachments[-1].notes:
            warn(note)
    return attachments


def _report_citations(ledger: Ledger, workspace: SavedWorkspace) -> None:
    if may_cite(ledger, ledger.answer):
        with workspace.reporting():
            findings = check(ledger.events, len(ledger.turns), ledger.answer, workspace)
        for line in warnings_on(findings):
            warn(line)


def _hand_over_jobs(ledger: Ledger, workspace: SavedWorkspace) -> None:
    """Give the command for each job that the model has proposed, under a name that no saved job has."""
    for job in filter(None, map(proposal_in, ledger.actions)):
        options = [f"--collection={job.collection}", f"--instruction={' '.join(job.instruction.split())}"]
        options += [f"--field={field.name}={field.kind_text}" for field in job.fields]
        options += [*(f"--read={name}" for name in job.reads), *([f"--where={job.where}"] if job.where else [])]
        name = as_new(workspace, job).name
        trying = command_line("job", "run", name, "--workspace", workspace.name, *options, "--sample", _SAMPLE)
        warn(f"The model proposes a job, and nothing has run. To try it on {_SAMPLE} rows: {trying}")


def _hand_over_charts(ledger: Ledger, workspace: SavedWorkspace, path: Path | None) -> bool:
    """Write the last chart to `path`, and say how to draw each other. False if one was wanted and there is none."""
    results = (result_of(action, workspace.id) for action in ledger.actions)
    charts = [result for result in results if result and result.kind]
    for chart in charts[:-1] if path else charts:
        drawing = command_line(
            "records", "query", workspace.name, chart.sql, f"--chart={chart.kind}", "--out", "FILE.svg"
        )
        warn(f"The model made a {chart.kind} chart. To save it: {drawing}")
    if not path:
        return True
    if not charts:
        warn(f"The model made no chart, so {path} was not written.")
        return False
    with workspace.reporting():
        table, change = whole_of(workspace, charts[-1])
        export_chart(path, chart_of(charts[-1], table), [*table.notes, change] if change else table.notes)
    for line in filter(None, (*table.notes, change, f"Wrote the chart to {path}.")):
        warn(line)
    return True


def _report_calls(ledger: Ledger, workspace: str) -> None:
    """Say what went unread, what was denied and what was changed. Changes stand even if the turn then failed."""
    unseen = unseen_warning(part for _, part in ledger.parts_before())
    if unseen and ledger.turns and not ledger.started.runtime.sees:
        warn(unseen)
    for action in ledger.actions:
        if action.decided and action.status == "denied":
            warn(f"Denied {action.tool}: {action.decided.reason}")
    if edits := [change for change in ledger.changes if change.collection != OUTBOX]:
        to_export = command_line("records", "export", workspace, edits[0].collection, "--out", "FILE")
        warn(f"{summary_of(edits)}. To export: {to_export}")
        warn(f"To undo the last change: {command_line('records', 'undo', workspace)}")
    if drafts := len(ledger.changes) - len(edits):
        warn(f"{plural(drafts, 'draft')} went to the outbox. To review: {command_line('outbox', workspace)}")
