"""Choose a workspace for the console, and work on one without stalling the caller."""

import asyncio
import re
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from ..bundled import RESOURCES
from ..errors import GlimmerError
from ..workspace.folder import workspace_names
from ..workspace.importing.pending import is_edited
from ..workspace.importing.sources import fingerprint
from ..workspace.saved import SavedWorkspace
from .importing import import_files

_T = TypeVar("_T")

SAMPLE = "Sample"


def name_for(paths: Sequence[Path]) -> str:
    """The name of the workspace that is kept for exactly these files. Once one of them changes, it is another."""
    if not paths:
        return "No records"
    stem = re.sub(r"[\W_]+", " ", paths[0].resolve().stem).strip()[:40] or "Records"
    return f"{stem} ({fingerprint(paths)[:8]})"


def edits_left_behind(name: str, paths: Sequence[Path]) -> list[tuple[str, str]]:
    """The workspace and collection of each edited import of these paths, if the workspace `name` is yet to be made."""
    names, sources, found = workspace_names(), {str(path.resolve()) for path in paths}, []
    if not paths or name in names:
        return []
    for other in names:
        with suppress(GlimmerError), closing(SavedWorkspace(other)) as workspace:
            found += [
                (other, collection.name)
                for collection in workspace.collections().values()
                if not sources.isdisjoint([collection.source, *map(str, Path(collection.source).parents)])
                and is_edited(workspace, collection)
            ]
    return found


def ensure_one() -> list[str]:
    """The names of the workspaces, with the sample made if there is none."""
    if not workspace_names():
        ensure_sample()
    return workspace_names()


def ensure_sample() -> str:
    """The name of the sample workspace, which is made if it is not there."""
    if SAMPLE not in workspace_names():
        import_files(SAMPLE, sorted((RESOURCES / "sample").glob("*.csv")))
    return SAMPLE


async def on_workspace(name: str, work: Callable[[SavedWorkspace], _T]) -> _T:
    """Do some work on a workspace in a thread, with a connection of its own."""

    def run() -> _T:
        with closing(SavedWorkspace(name)) as workspace, workspace.reporting():
            return work(workspace)

    return await asyncio.to_thread(run)


async def undo(name: str, numbers: Sequence[int]) -> None:
    await on_workspace(name, lambda workspace: workspace.journal.undo(numbers))
