"""Write a file that has no name until it is complete, so that a kill leaves nothing of it behind."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def draft_of(target: Path) -> Iterator[IO[bytes]]:
    """A file, readable by its owner alone, that becomes `target` if the block ends without an exception."""
    with _unnamed_file(target.parent) as draft:
        yield draft
        _flush_to_disk(draft)
        if _link(draft, target):
            return
        # No system can put an unnamed file in another's place, so it has this name for a moment.
        passing = target.with_name(f".writing-{secrets.token_hex(8)}")
        try:
            if not _link(draft, passing):
                _copy(draft, passing)
            passing.replace(target)
        finally:
            passing.unlink(missing_ok=True)


def _unnamed_file(folder: Path) -> IO[bytes]:
    """Linux can name such a file later, on most file systems. One from `tempfile` can only be copied."""
    if unnamed := getattr(os, "O_TMPFILE", 0):
        with suppress(OSError):
            return os.fdopen(os.open(folder, unnamed | os.O_RDWR, 0o600), "w+b")
    return tempfile.TemporaryFile(dir=folder, prefix=".writing-")


def _link(draft: IO[bytes], name: Path) -> bool:
    """Give the draft a name. Returns False if the name is taken, or the system cannot."""
    try:
        # Python follows the link in /proc only when it is given a descriptor, which an absolute path then ignores.
        os.link(f"/proc/self/fd/{draft.fileno()}", name, src_dir_fd=draft.fileno())
    except (OSError, NotImplementedError):
        return False
    return True


def _copy(draft: IO[bytes], name: Path) -> None:
    name.touch(0o600, exist_ok=False)
    draft.seek(0)
    with name.open("wb") as copy:
        shutil.copyfileobj(draft, copy)
        _flush_to_disk(copy)


def _flush_to_disk(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
