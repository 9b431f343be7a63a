"""Hand a file or a folder to the user's own programs."""

import asyncio
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from ..errors import BadInputError
from ..runtimes.builtin.children import user_environment


async def open_outside(path: Path) -> None:
    """Not through Qt, which in the packaged app would pass our bundled libraries on to the editor."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.startfile(path)
            return
        # macOS knows no program for YAML, so a file goes to the text editor.
        opener = ["open", *["-t"] * path.is_file()] if sys.platform == "darwin" else ["xdg-open"]
        command, quiet = [*opener, str(path.absolute())], subprocess.DEVNULL
        started = subprocess.Popen(
            command, env=user_environment(), stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
        # It fails at once or not at all, but may last as long as the editor does.
        with suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(started.wait, 2)
        if not started.returncode:
            return
    raise BadInputError(f"No program could be started for it. Open {path} yourself.")
