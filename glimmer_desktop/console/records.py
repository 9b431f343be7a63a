"""Bring the user's files into a workspace, and mark what is private in them."""

import asyncio
import re
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..bundled import RESOURCES
from ..errors import BadInputError
from ..privacy.detection import Findings, detect
from ..protocol.conversation import Json
from ..workspace.importing.columns import Spelling
from ..workspace.importing.files import Added, OnProgress, add_files, fingerprint
from ..workspace.kinds import COMMA, DMY, MDY, PAST
from ..workspace.saved import SavedWorkspace, delete_workspace, every_collection, path_of, workspace_names
from ..workspace.store import Collection

_T = TypeVar("_T")

SAMPLE = "Sample"
_SAMPLED_ROWS = 1000
_PREVIEW_ROWS = 50
_DOUBTFUL = (COMMA, DMY, MDY, PAST[DMY], PAST[MDY])


class Arrival(NamedTuple):
    added: Added
    findings: Findings

    @property
    def summary(self) -> str:
        """With how numbers and dates were read, which the cells do not show."""
        collection, rows, notes, _ = self.added
        fields = {kind: [f for f, one in collection.kinds.items() if one == kind] for kind in _DOUBTFUL}
        read = [f"{', '.join(names)}: {kind}." for kind, names in fields.items() if names]
        return " ".join([f"{rows:,} records, {len(collection.fields)} fields.", *read, *notes])

    @property
    def lines(self) -> list[str]:
        added, found = self
        lines = [f"{added.collection.name}: {self.summary}"]
        if added.new and found.fields:
            lines.append(
                "Marked private: " + ", ".join(f"{field} ({what})" for field, what in found.fields.items()) + "."
            )
        if added.new and found.inside:
            inside = (f"{field} ({', '.join(kinds)})" for field, kinds in found.inside.items())
            lines.append(f"Private values inside the text of: {', '.join(inside)}.")
        return lines


class Preview(NamedTuple):
    arrival: Arrival
    sample: list[Json]


def bring_in(
    workspace: SavedWorkspace,
    paths: Sequence[Path],
    spelling: Spelling,
    on_progress: OnProgress = lambda name, share: None,
) -> list[Arrival]:
    with workspace.transaction():
        arrivals = [
            Arrival(added, findings_of(workspace, added.collection))
            for added in add_files(workspace, paths, spelling, on_progress)
        ]
        for added, findings in arrivals:
            if added.new:
                workspace.mark(added.collection.name, list(findings.fields))
    return arrivals


def preview(
    workspace: SavedWorkspace, paths: Sequence[Path], spelling: Spelling, on_progress: OnProgress
) -> list[Preview]:
    """The whole import, rolled back: only so are its counts and column kinds certain."""
    with workspace.transaction():
        previews = []
        for added, findings in bring_in(workspace, paths, spelling, on_progress):
            collection = workspace.collection(added.collection.name)
            sample = list(islice(workspace.records(collection), _PREVIEW_ROWS))
            previews.append(Preview(Arrival(added._replace(collection=collection), findings), sample))
        workspace.database.rollback()
    return previews


def import_marked(
    workspace: SavedWorkspace,
    paths: Sequence[Path],
    spelling: Spelling,
    marks: dict[str, list[str]],
    on_progress: OnProgress,
) -> None:
    """With the marks that the user confirmed, and indexed so that the first search is as quick as any."""
    with workspace.transaction():
        for added, _ in bring_in(workspace, paths, spelling, on_progress):
            name = added.collection.name
            if name in marks:
                workspace.mark(name, marks[name])
            on_progress(name, 1)
            workspace.index_text(added.collection)


def findings_of(workspace: SavedWorkspace, collection: Collection) -> Findings:
    """From rows spread over the whole collection, and from the marks on earlier versions of the same file."""
    rows = workspace.count(collection)
    sample = workspace.records_at(collection, range(1, rows + 1, max(rows // _SAMPLED_ROWS, 1)))
    # A field that few records fill in can be the most private of all.
    sparse = [field for field in collection.fields if sum(record.get(field, "") != "" for record in sample) < 2]
    sample += workspace.records_at(collection, workspace.filled_rows(collection, sparse))
    findings = detect(collection.fields, sample)
    known = chain(workspace.collections().values(), every_collection(but=workspace.name))
    marked = {field for one in known if one.source == collection.source != "" for field in one.private}
    before = {field: "as marked before" for field in collection.fields if field in marked}
    return findings._replace(fields=before | findings.fields)


def change_marks(workspace: SavedWorkspace, private: Sequence[str], public: Sequence[str]) -> None:
    """Each name is a field, or `collection.field`, in any letter case."""
    collections = [one for one in workspace.collections().values() if not one.is_outbox]

    def fields_named(name: str) -> set[tuple[str, str]]:
        found = {
            (c.name, f) for c in collections for f in c.fields if _plain(name) in (_plain(f), _plain(f"{c.name}.{f}"))
        }
        if not found:
            known = ", ".join(dict.fromkeys(field for one in collections for field in one.fields))
            raise BadInputError(f"No collection has a field {name}. The fields are: {known or 'none'}.")
        return found

    marked, cleared = (set().union(*map(fields_named, names)) for names in (private, public))
    for one in collections if marked or cleared else ():
        now = {(one.name, field) for field in one.private} - cleared | marked
        workspace.mark(one.name, [field for field in one.fields if (one.name, field) in now])


def name_for(paths: Sequence[Path]) -> str:
    """The same files give the same workspace, edits and all. Once one of them changes, they give a new one."""
    if not paths:
        return "No records"
    stem = re.sub(r"[\W_]+", " ", paths[0].resolve().stem).strip()[:40] or "Records"
    return f"{stem} ({fingerprint(paths)[:8]})"


def open_with(
    name: str, paths: Sequence[Path], spelling: Spelling, on_progress: OnProgress
) -> tuple[SavedWorkspace, list[Arrival]]:
    """A workspace that was made for files which then cannot be read is not left behind."""
    existed = path_of(name).exists()
    workspace = SavedWorkspace(name, create=True)
    try:
        return workspace, bring_in(workspace, paths, spelling, on_progress)
    except BaseException:
        workspace.close()
        if not existed:
            delete_workspace(name)
        raise


def ensure_one() -> list[str]:
    """The names of the workspaces, with the sample made if there is none."""
    if not workspace_names():
        with closing(SavedWorkspace(SAMPLE, create=True)) as workspace:
            bring_in(workspace, sorted((RESOURCES / "sample").glob("*.csv")), Spelling())
    return workspace_names()


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()) or name


async def on_workspace(name: str, work: Callable[[SavedWorkspace], _T]) -> _T:
    """In a thread, with a connection of its own."""

    def run() -> _T:
        with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
            return work(workspace)

    return await asyncio.to_thread(run)


async def undo(name: str, numbers: Sequence[int]) -> None:
    await on_workspace(name, lambda workspace: workspace.journal.undo(numbers))
