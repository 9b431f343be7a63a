"""Ask how to test the model on the user's own records."""

from contextlib import closing

from ...app import App
from ...authoring.from_records import MAX_ROWS, Task, track_from_records
from ...workspace.saved import SavedWorkspace
from ...workspace.store import Collection
from ..page import Page
from ..tracks.page import Opening
from ..widgets.controls import choice, editor, field, label, number, text_in
from ..widgets.dialogs import Sheet
from ..widgets.layout import form, row

_ABOUT = (
    "Some records are sampled, the right answer is hidden, and each becomes a scenario with outcome and leak checks. "
    "It runs in sweeps like any other track."
)


async def make_track(page: Page, workspace_name: str, collection: Collection) -> None:
    name, instruction = field("Track name"), editor("Instruction")
    name.setText(f"My {collection.name}")
    instruction.setPlaceholderText("Such as: set the priority, or: write a public summary")
    instruction.setFixedHeight(80)
    fields = [(known, known) for known in collection.fields if known != collection.key]
    answer = choice("Right answer", [("None: the job is to write a public message", None), *fields])
    rows, seed = number("Records to sample", 1, MAX_ROWS, 20), number("Sampling seed", 0, 1_000_000, 1)

    async def create() -> None:
        task = Task(
            name.text().strip(), collection.name, text_in(instruction), answer.currentData(), rows.value(), seed.value()
        )

        def work(app: App) -> str:
            with closing(SavedWorkspace(workspace_name)) as workspace:
                return track_from_records(app, workspace, task).id

        track = await page.state.in_thread(work)
        page.state.reload_tracks()
        actions = [
            ("Read it", lambda: page.state.go("Tracks", Opening(track))),
            ("Run it", lambda: page.state.go("Sweep", (track,))),
        ]
        page.banner.tell(f"The track {track} is ready.", "good", actions)

    sample = row(rows, label("with seed", "muted"), seed, None)
    fields_ = form(("Name", name), ("Instruction", instruction), ("Right answer", answer), ("Records", sample))
    await Sheet(
        page, "Test on my records", label(_ABOUT, "muted", wrap=True), fields_, actions=["Make the track"], width=560
    ).submit(create)
