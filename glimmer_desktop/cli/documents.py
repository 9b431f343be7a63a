"""`records import`, for documents."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from ..console.documents import has_failed, remarks_on, summary_of
from ..console.importing import unread_lines
from ..workspace.documents.importing import import_documents
from ..workspace.documents.sorting import Sorted
from ..workspace.importing.files import OnProgress
from .terminal import command_line, warn


def bring_in(
    name: str, found: Sorted, progress: Callable[[str], AbstractContextManager[OnProgress]], *, remove_missing: bool
) -> tuple[bool, bool]:
    """Import the documents, and say what came of it. Returns whether any are there now, and whether all are."""
    outcomes = []
    for source in found.documents:
        with progress("Reading") as on_progress:
            imported = import_documents(name, source, on_progress, remove_missing=remove_missing, unread=found.unread)
        outcomes.append(imported)
        for line in (summary_of(imported), *remarks_on(imported)):
            warn(line)
        if imported.differences.gone and not imported.removed:
            warn("To delete the documents whose files are gone, import again with --remove-missing.")
        if imported.collection and imported.unread_pages:
            place = "--workspace", name, "--collection", imported.collection.name
            warn(f"To transcribe the pages with no text: {command_line('job', 'transcribe', *place)}")
        if imported.entry:
            warn(f"To undo it: {command_line('records', 'undo', name)}")
    for line in unread_lines(found.unread):
        warn(line)
    failed = any(map(has_failed, outcomes)) or any(file.is_failure for file in found.unread)
    return any(imported.collection for imported in outcomes), not failed
