"""Bring the user's files into a workspace, with what is private in them marked from the first moment."""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..errors import BadInputError, StorageError
from ..privacy.detection import Findings
from ..privacy.findings import findings_of
from ..privacy.forms import looks_like_a_name, name_words
from ..privacy.words import is_business, is_everyday, is_given_name
from ..protocol.conversation import Json
from ..wording import plural
from ..workspace.collection import Collection
from ..workspace.importing.choices import NO_CHOICES, Choices
from ..workspace.importing.files import OnProgress, unwatched
from ..workspace.importing.pending import Added, PendingImport
from ..workspace.importing.unread import Unread
from ..workspace.kinds import COMMA, DMY, DURATION, MDY, PAST, TIME
from ..workspace.merging.columns import Export
from ..workspace.saved import SavedWorkspace, every_collection
from ..workspace.store import Workspace
from .marks import NO_MARK_CHANGES, MarkChanges, change_named_marks

_PREVIEW_ROWS = 50
_DOUBTFUL = (COMMA, DMY, MDY, PAST[DMY], PAST[MDY], TIME, DURATION)


class Arrival(NamedTuple):
    """A collection of an import, and what looks private in it."""

    added: Added
    findings: Findings

    @property
    def summary(self) -> str:
        return " ".join([self.overview, *self.added.notes])

    @property
    def overview(self) -> str:
        """Its size and encoding, and how its numbers and dates were read, which the cells do not show."""
        collection, rows = self.added.collection, self.added.rows
        sentences = [f"{plural(rows, 'record')}, {plural(len(collection.fields), 'field')}."]
        if encoding := self.added.layout.encoding:
            sentences.append(f"Encoding: {encoding}.")
        if self.added.layout.is_encoding_guessed:
            sentences.append("That is a guess, so check the letters with accents.")
        for doubtful in _DOUBTFUL:
            if fields := [field for field, kind in collection.kinds.items() if kind == doubtful]:
                sentences.append(f"{', '.join(fields)}: {doubtful}.")
        return " ".join(sentences)

    @property
    def lines(self) -> list[str]:
        added, found = self
        lines = [f"{added.collection.name}: {self.summary}"]
        if added.new and found.fields:
            marked = (f"{field} ({what})" for field, what in found.fields.items())
            lines.append(f"Marked private: {', '.join(marked)}.")
        if added.new and found.inside:
            inside = (f"{field} ({', '.join(kinds)})" for field, kinds in found.inside.items())
            lines.append(f"Private values inside the text of: {', '.join(inside)}.")
        return lines


class Preview(NamedTuple):
    """A collection as it would arrive, with its first records."""

    arrival: Arrival
    sample: list[Json]


class RecordImport:
    """One import, for the window and the commands alike: `read`, then `publish`, then `index`, and always `close`.

    With `partly`, files that cannot be read are left out, and the caller must show `unread`. Otherwise they raise.
    """

    def __init__(self, name: str, *, partly: bool = False) -> None:
        self._pending, self._partly = PendingImport(name, _is_person), partly
        self._previewed: list[Arrival] = []
        self._published: list[Added] = []

    @property
    def unread(self) -> list[Unread]:
        """The files that the last `read` left out, each with its cause."""
        return self._pending.unread

    def read(
        self,
        paths: Sequence[Path],
        choices: Choices,
        on_progress: OnProgress = unwatched,
        each: Mapping[str, Choices] | None = None,
    ) -> list[Preview]:
        """Read the files and change nothing. Reading again replaces what was read.

        `each` has choices for single tables, by the origin that their `Layout` or `TableError` has.
        """
        found = self._pending.read(paths, choices, on_progress, each)
        if not self._partly and (failures := [file for file in self.unread if file.is_failure]):
            raise failures[0].error
        known, previews = list(every_collection()), []
        for added in found:
            with self._pending.holder_of(added) as workspace:
                findings = findings_of(workspace, added.collection, known)
                sample = list(islice(workspace.records(added.collection), _PREVIEW_ROWS))
            if added.new:
                marked = msgspec.structs.replace(
                    added.collection, private=(*added.collection.private, *findings.fields)
                )
                previews.append(Preview(Arrival(added._replace(collection=marked), findings), sample))
            else:
                previews.append(Preview(Arrival(added, findings), sample))
        self._previewed = [preview.arrival for preview in previews]
        return previews

    def exports(self) -> list[Export]:
        """What was read, for a merge to take in place of `publish`. Empty if a file had been imported before."""
        exports = []
        for added in (arrival.added for arrival in self._previewed):
            if not added.new:
                return []
            with self._pending.holder_of(added) as staging:
                staged = staging.current(added.collection)
            exports.append(Export(staging, staged, added.collection.private, tuple(added.reading_notes)))
        return exports

    def publish(
        self,
        edited: Mapping[str, MarkChanges] | None = None,
        named: MarkChanges = NO_MARK_CHANGES,
        on_progress: OnProgress = unwatched,
    ) -> list[Arrival]:
        """Add what was read to the workspace, together with its marks, and make the workspace if it is missing.

        `edited` changes the marks of a preview, by its collection's name. `named` is for `change_named_marks`.
        """

        def mark(workspace: Workspace, published: list[Added]) -> None:
            if _digests(published) != _digests([arrival.added for arrival in self._previewed]):
                raise BadInputError("A collection from these files has just been deleted. Import them again.")
            for (previewed, _), added in zip(self._previewed, published, strict=True):
                if previewed.new:
                    workspace.mark(added.collection, previewed.collection.private)
                if edited and previewed.collection.name in edited:
                    workspace.mark(added.collection, *edited[previewed.collection.name])
            change_named_marks(workspace, named)

        self._published = self._pending.publish(mark, on_progress)
        self._pending.close()
        return [arrival._replace(added=added) for arrival, added in zip(self._previewed, self._published, strict=True)]

    def keep_choices(self) -> None:
        """Keep the user's choices for the next export, as `publish` does. A merge calls this instead."""
        self._pending.keep_choices()

    def index(self, on_progress: OnProgress = unwatched) -> None:
        index_ahead(self._pending.name, [added.collection for added in self._published], on_progress)

    def close(self) -> None:
        self._pending.close()


def import_files(name: str, paths: Sequence[Path], choices: Choices = NO_CHOICES) -> list[Arrival]:
    """Import with nobody to ask or tell, and leave the index to the first search."""
    with closing(RecordImport(name)) as importing:
        importing.read(paths, choices)
        return importing.publish()


def unread_lines(unread: Sequence[Unread]) -> list[str]:
    """A line for each file that is left out, with its cause, and the failures first."""
    return [f"Not imported: {file.error}" for file in sorted(unread, key=lambda file: not file.is_failure)]


def _is_person(cell: str) -> bool:
    """Whether a cell is more likely someone's name than a column's."""
    words = name_words(cell) if looks_like_a_name(cell.title()) else []
    if len(words) < 2 or not is_given_name(words[0]) or any(map(is_business, words)):
        return False
    return not all(map(is_everyday, words))


def _digests(added: Sequence[Added]) -> list[str]:
    return [entry.collection.digest for entry in added]


def index_ahead(name: str, collections: Sequence[Collection], on_progress: OnProgress) -> None:
    """Index collections of the workspace `name`, so that the first search is as quick as any.

    If this fails or is stopped, that search does the rest.
    """
    with suppress(BadInputError, StorageError), closing(SavedWorkspace(name)) as workspace, workspace.reporting():
        for collection in collections:
            workspace.index_text(collection, partial(on_progress, collection.name))
