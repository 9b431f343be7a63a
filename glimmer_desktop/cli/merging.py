"""`records import --into`."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, closing

from ..console.marks import MarkChanges
from ..console.merging import RecordMerge
from ..errors import BadInputError
from ..privacy.detection import UNDETECTED
from ..views.merging import preview_lines
from ..workspace.importing.choices import Choices
from ..workspace.importing.files import OnProgress
from ..workspace.merging.plan import Decisions
from .terminal import OK, command_line, say, warn


def wants_merge(options: Namespace) -> bool:
    """Whether the options ask for a merge. One that only a merge has is refused without `--into`."""
    if options.into is None and (options.key or options.conflicts or options.remove_missing or options.preview):
        raise BadInputError(
            "--key, --conflicts, --remove-missing and --preview are for a merge. Add --into COLLECTION."
        )
    return options.into is not None


def merge(options: Namespace, choices: Choices, progress: Callable[[str], AbstractContextManager[OnProgress]]) -> int:
    decisions = Decisions(options.remove_missing, rest=options.conflicts)
    with closing(RecordMerge(options.workspace, options.into)) as merging:
        with progress("Reading") as on_progress:
            merging.read(options.files, choices, on_progress)
        with progress("Comparing") as on_progress:
            plan = merging.plan(options.key, on_progress)
        for line in preview_lines(plan, decisions):
            say(line)
        if options.preview:
            warn("This was a preview, so nothing was changed.")
            return OK
        merged = merging.apply(plan, decisions, MarkChanges(options.private, options.public))
        say(f"{merged.summary}.")
        if plan.reshaping.added:
            warn(UNDETECTED)
        if merged.entry:
            warn(f"To undo it: {command_line('records', 'undo', options.workspace)}")
        with progress("Indexing") as on_progress:
            merging.index(on_progress)
    return OK
