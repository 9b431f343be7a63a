"""What the user is told of an import of documents, by the window and the commands alike."""

from collections.abc import Sequence

from ..documents.document import Refusal
from ..documents.formats import unknown
from ..wording import plural, some_of
from ..workspace.documents.erasing import Erased
from ..workspace.documents.importing import Imported
from ..workspace.documents.sorting import Sorted
from ..workspace.importing.unread import OtherKindError

_MOST_NAMED = 20


def summary_of(imported: Imported) -> str:
    """What the collection holds now, and what the import changed."""
    if not imported.collection:
        return "No document could be read."
    new, changed, unchanged, _, _, renamed = imported.differences
    sentences = [
        f"{imported.collection.name}: {plural(imported.documents, 'document')}, {plural(imported.pages, 'page')}."
    ]
    if changed or unchanged or imported.entry:
        moved = f"{len(renamed):,} renamed, " if renamed else ""
        sentences.append(f"{len(new):,} new, {len(changed):,} changed, {moved}{unchanged:,} as before.")
    if imported.unread_pages:
        sentences.append(
            f"No text on {plural(imported.unread_pages, 'page')}, which a search cannot look into until a job "
            "transcribes them."
        )
    return " ".join(sentences)


def remarks_on(imported: Imported) -> list[str]:
    """A line for the documents that are gone, for those that stay deleted, and for each file that was not read."""
    return [*absences_in(imported), *(f"Not imported: {refusal.message}" for refusal in imported.refused)]


def refusals_in(found: Sorted, outcomes: Sequence[Imported]) -> list[Refusal]:
    """All that an import did not read, each by its path within the imported folder."""
    refusals = [refusal for imported in outcomes for refusal in imported.refused]
    folders = [source.path for source in found.documents if source.path]
    for path, error, _ in found.unread:
        whole = path.parent.resolve() / path.name
        name = next((whole.relative_to(folder) for folder in folders if whole.is_relative_to(folder)), path)
        reason = str(unknown(path.name) if isinstance(error, OtherKindError) else error).removeprefix(f"{path}: ")
        refusals.append(Refusal(name.as_posix(), reason[:1].upper() + reason[1:]))
    return refusals


def absences_in(imported: Imported) -> list[str]:
    """A line for the documents whose files are gone, and one for those that stay deleted."""
    lines, gone, deleted = [], imported.differences.gone, imported.differences.deleted
    if gone:
        fate = "deleted here too" if imported.removed else "kept here"
        lines.append(f"Gone from the files, and {fate}: {_listed(gone)}.")
    if deleted:
        lines.append(
            f"Deleted here earlier, and left out: {_listed(deleted)}. To bring one back, import its file alone."
        )
    return lines


def told_of_erasing(collection: str, erased: Erased) -> list[str]:
    if not erased.keys:
        return [f"{collection} keeps no removed document."]
    lines = [f"Deleted {plural(len(erased.keys), 'document')} from {collection} for good: {_listed(erased.keys)}."]
    if erased.files_left:
        files = _listed([str(path) for path in erased.files_left])
        lines.append(f"Your files are untouched, so importing them again brings those back: {files}.")
    return lines


def has_failed(imported: Imported) -> bool:
    """Whether a file or a message was left out. An attachment that is not read is named, and fails nothing."""
    return any(not refusal.parent for refusal in imported.refused)


def _listed(keys: Sequence[str]) -> str:
    return some_of(keys, _MOST_NAMED)
