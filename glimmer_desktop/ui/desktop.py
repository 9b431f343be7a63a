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
    """Open a file or a folder in the user's own program for it.

    Qt is not used, since in the packaged app it would pass our bundled libraries on to that program.
    """
    with suppress(OSError):
        if sys.platform == "win32":
            os.startfile(path)
            return
        if sys.platform == "darwin":
            # macOS knows no program for YAML, so a file goes to the text editor.
            opener = ["open", "-t"] if path.is_file() else ["open"]
        else:
            opener = ["xdg-open"]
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
