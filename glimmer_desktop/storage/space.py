"""Tell a full disk from other failures. SQLite, pip and conda each have words of their own for it."""

import errno
import re
import shutil
from pathlib import Path

from ..errors import StorageError

# Below this a database cannot even be made, and what one frees as it fails is about as much.
_NEXT_TO_NOTHING = 2**20
_IN_OTHERS_WORDS = r"No space left on device|Disk quota exceeded|not enough space on the disk|os error 112\b"


def disk_is_full(place: object = None) -> StorageError:
    what = f"{place} could not be written, since its disk is full" if place else "The disk is full"
    return StorageError(f"{what}. Free some disk space, then start again; all that was stored before is safe.")


def has_no_room(folder: Path) -> bool:
    try:
        return shutil.disk_usage(folder).free < _NEXT_TO_NOTHING
    except OSError:
        return False


def is_lack_of_room(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def tells_of_a_full_disk(words: str) -> bool:
    """Whether another program's or a library's account of a failure gives that as the cause."""
    return bool(re.search(_IN_OTHERS_WORDS, words))
