"""Hand a file, a folder or a message to the user's own programs."""

import asyncio
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from ..errors import BadInputError
from ..runtimes.builtin.children import user_environment


async def open_outside(path: Path) -> None:
    """Open a file or a folder in the user's own program for it."""
    # macOS knows no program for YAML, so a file goes to the text editor.
    if not await _opened(str(path.absolute()), as_text=path.is_file()):
        raise BadInputError(f"No program could be started for it. Open {path} yourself.")


async def open_in_browser(path: Path) -> None:
    """Open an HTML file in the user's browser."""
    if not await _opened(str(path.absolute()), as_text=False):
        raise BadInputError(f"No browser could be started. Open {path} yourself.")


async def open_message(message: str | Path) -> None:
    """Open a `mailto:` link or an `.eml` file in the user's mail program."""
    if not await _opened(str(message), as_text=False):
        raise BadInputError("No mail program could be started. Save the draft as .eml, or copy it.")


async def _opened(target: str, *, as_text: bool) -> bool:
    """Whether the system has started a program for a path or a link.

    Qt is not used, since in the packaged app it would pass our bundled libraries on to that program.
    """
    with suppress(OSError):
        if sys.platform == "win32":
            os.startfile(target)
            return True
        if sys.platform == "darwin":
            opener = ["open", "-t"] if as_text else ["open"]
        else:
            opener = ["xdg-open"]
        quiet = subprocess.DEVNULL
        started = subprocess.Popen(
            [*opener, target], env=user_environment(), stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
        # It fails at once or not at all, but may last as long as the program does.
        with suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(started.wait, 2)
        return not started.returncode
    return False
