"""The ways out of the outbox. Each refuses a draft that a person has not seen as it is now."""

import re
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from ..errors import BadInputError
from ..storage.folder import replacing
from ..workspace.outbox import Draft, Outbox
from ..workspace.saved import SavedWorkspace, check_not_a_source
from .mail import eml_of, mailto_of

SUFFIX = ".eml"


def file_name_of(draft: Draft, copy: int = 1) -> str:
    """A name for a draft's file. It has none of the draft's text, which may be private."""
    key = re.sub(r"[^\w-]", "_", draft.id)[:40]
    return f"draft-{key}{SUFFIX}" if copy == 1 else f"draft-{key}-{copy}{SUFFIX}"


def save_as(workspace: SavedWorkspace, draft: Draft, path: Path) -> None:
    """Write one draft to this file."""
    outbox = Outbox(workspace)
    outbox.require_seen([draft])
    check_not_a_source(path)
    _write(draft, path)
    outbox.note([draft], "saved")


def save_into(workspace: SavedWorkspace, drafts: Sequence[Draft], folder: Path) -> list[Path]:
    """Write each draft to a new file in a folder, or none of them if one is unseen. Returns the files."""
    outbox = Outbox(workspace)
    outbox.require_seen(drafts)
    if not folder.is_dir():
        raise BadInputError(f"{folder} is not a folder.")
    paths: list[Path] = []
    try:
        for draft in drafts:
            paths.append(_write_new(draft, folder))
    finally:
        outbox.note(drafts[: len(paths)], "saved")
    return paths


def text_to_copy(workspace: SavedWorkspace, draft: Draft, part: Callable[[Draft], str]) -> str:
    """That part of a draft, which counts as copied from here on."""
    outbox = Outbox(workspace)
    outbox.require_seen([draft])
    outbox.note([draft], "copied")
    return part(draft)


def for_mail_program(workspace: SavedWorkspace, draft: Draft, folder: Path) -> str | Path:
    """What starts this message in a mail program: a link, or where that would not do, a new file in the folder."""
    Outbox(workspace).require_seen([draft])
    return mailto_of(draft) or _write_new(draft, folder)


def _write_new(draft: Draft, folder: Path) -> Path:
    paths = (folder / file_name_of(draft, copy) for copy in count(1))
    _write(draft, path := next(path for path in paths if not path.exists() and not path.is_symlink()))
    return path


def _write(draft: Draft, path: Path) -> None:
    with replacing(path) as file:
        file.write(eml_of(draft))
