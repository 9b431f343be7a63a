"""What is loaded in a thread just after the launch, since it would otherwise stall the first click on a page."""

from importlib import import_module

from ..protocol.conversation import DEFAULT_STRENGTH
from ..tracks.library import Library

FIRST_SCENARIO = "multi-step/close-ticket"
# With what they import, these are most of what the pages need. Widgets are left to the window's thread.
_MODULES = (
    "authoring.checking", "authoring.new_track", "console.importing", "console.outbox", "console.proposing",
    "console.records", "console.session", "exports.exporting", "jobs.review", "running.forking", "running.runs",
    "running.sweep", "runtimes.builtin.library", "views.analysis", "views.conversation", "views.describing",
    "views.jobs", "views.judged", "views.public", "workspace.documents.erasing",
)  # fmt: skip


def read_ahead(library: Library) -> None:
    from ..views.inspection import first_prompt

    for module in _MODULES:
        import_module(f"..{module}", __package__)
    library.all()
    library.public()
    track, first = library.in_files(FIRST_SCENARIO)[0]
    for name in track.paths:
        track.title_of(name)
    first_prompt(track.scenario(first), DEFAULT_STRENGTH, None)
