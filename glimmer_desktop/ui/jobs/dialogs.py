"""What a job asks before it acts: how to run, drafts, an export, forgetting and deleting."""

from contextlib import closing

from msgspec.structs import replace

from ...app import App
from ...exports.job_answers import export_answers
from ...jobs.drafts import make_drafts
from ...jobs.job import Job, Mode
from ...jobs.review import Standing
from ...jobs.saved import SavedJob, delete_job, save_job
from ...protocol.conversation import STRENGTHS
from ...views.job_steps import LIST_TITLES
from ...views.jobs import MODE_HINTS, MODE_TITLES, drafted_text
from ...wording import plural
from ...workspace.job_rows import Only
from ...workspace.saved import SavedWorkspace
from ..page import Page
from ..records.editing import tell_of_entry
from ..records.exporting import FORMATS
from ..widgets.controls import choice, field, label, number, offer_strength, set_options
from ..widgets.dialogs import Sheet, choose, pick_target
from ..widgets.layout import form
from .runner import JobKey, Runner, on_job

_USUAL_MODE = "Reasoning, or quick for the starter model, which does not reason."


async def set_mode(key: JobKey, mode: Mode | None) -> None:
    await on_job(key, lambda saved: save_job(saved.workspace, replace(saved.job, mode=mode)).job)


async def ask_how_to_run(page: Page, runner: Runner, key: JobKey, job: Job) -> None:
    mode, strength, hint = choice("Mode"), choice("Reasoning strength"), label(role="small", wrap=True)
    set_options(mode, [("The usual one", ""), *((title, name) for name, title in MODE_TITLES.items())], job.mode)
    set_options(strength, [("The usual one", ""), *((name, name) for name in STRENGTHS)], runner.strength)
    offer_strength(strength, page.state.has_strength())
    at_once = number("Rows at once", 0, 256, runner.parallel or 0, unset="One for each slot")

    def show_hint() -> None:
        hint.setText(MODE_HINTS.get(mode.currentData(), _USUAL_MODE))

    async def save() -> None:
        await set_mode(key, mode.currentData() or None)
        runner.strength, runner.parallel = strength.currentData() or None, at_once.value() or None

    mode.activated.connect(show_hint)
    show_hint()
    hint.setMinimumHeight(32)
    fields = form(("Mode", mode), ("", hint), ("Reasoning strength", strength), ("Rows at once", at_once))
    note = label("The mode is saved with the job. The other two hold until the window closes.", "small", wrap=True)
    await Sheet(page, "How to run", fields, note, actions=["Save"], width=500).submit(save)


async def ask_for_drafts(page: Page, key: JobKey, job: Job) -> None:
    collection = await on_job(key, lambda saved: saved.collection)
    texts = [(known.name, known.name) for known in job.fields if known.kind == "text"]
    filled = {known.name for known in job.fields}
    columns = [name for name in collection.fields if name not in filled]
    body, to, subject = choice("Body", texts), choice("To"), field("Subject", "Some words, or the name of a field")
    set_options(
        to, ((name, name) for name in columns), next((name for name in columns if "mail" in name.lower()), None)
    )

    async def make() -> None:
        wanted = body.currentData(), to.currentData(), subject.text().strip()
        drafted = await on_job(key, lambda saved: make_drafts(saved, *wanted))
        outbox = ("Open the outbox", lambda: page.state.go("Outbox", key.workspace))
        tell_of_entry(page, key.workspace, drafted_text(drafted), drafted.entry, outbox)

    note = label(
        "Each answer becomes a draft in the outbox, which leaves only once you have read it.", "muted", wrap=True
    )
    fields = form(("Body", body), ("To the address in", to), ("Subject", subject))
    await Sheet(page, "Make drafts", note, fields, actions=["Make the drafts"]).submit(make)


async def ask_to_export(page: Page, key: JobKey, standing: Standing, in_view: Only) -> None:
    rows, kind = choice("Rows"), choice("Format", FORMATS)
    lists = [
        (f"{title}: {plural(count, 'row')}", only)
        for only, title in LIST_TITLES.items()
        if (count := standing.count(only))
    ]
    set_options(rows, lists, in_view)
    note = label(
        "The file holds what the model read of each row, private fields included, and its answers.", "small", wrap=True
    )
    if not await Sheet(
        page, "Export the answers", form(("Rows", rows), ("Format", kind)), note, actions=["Choose a file…"]
    ).answer():
        return
    only: Only = rows.currentData()
    suggested = f"{standing.job.collection}-answers.{kind.currentData()}"
    if path := await pick_target(page, "Export", suggested):
        page.banner.tell(f"Writing {path.name}…")
        written = await on_job(key, lambda saved: export_answers(saved, path, only))
        page.banner.tell(f"Wrote {plural(written, 'row')} to {path}.", "good")


async def ask_to_forget(page: Page, key: JobKey) -> None:
    text = "The next run asks about every row again, as for another model. Your corrections, and the records, stay."
    if await choose(page, "Forget the model's answers?", text, ["Forget"], risky=True):
        await on_job(key, SavedJob.forget_answers)


async def ask_to_delete(page: Page, key: JobKey) -> bool:
    """Delete the job if the user agrees. Returns whether they did."""

    def delete(app: App) -> None:
        with closing(SavedWorkspace(key.workspace)) as workspace, workspace.reporting():
            delete_job(app, SavedJob(workspace, key.name))

    text = "Its answers, corrections and runs go with it, and that cannot be undone. What it wrote into records stays."
    if not await choose(page, f"Delete the job {key.name}?", text, ["Delete"], risky=True):
        return False
    await page.state.in_thread(delete)
    return True
