"""Hand a file or a folder to the user's own programs."""

import os
import subprocess
import sys
from pathlib import Path

from ..errors import BadInputError
from ..settings.children import user_environment


def open_outside(path: Path) -> None:
    """Not through Qt, which in the packaged app would pass our bundled libraries on to the editor."""
    try:
        if sys.platform == "win32":
            os.startfile(path)
        else:
            # macOS knows no program for YAML, so a file goes to the text editor.
            opener = ["open", *["-t"] * path.is_file()] if sys.platform == "darwin" else ["xdg-open"]
            command = [*opener, str(path.absolute())]
            quiet = subprocess.DEVNULL
            subprocess.Popen(
                command, env=user_environment(), stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
            )
    except OSError as error:
        raise BadInputError(f"No program could be started for it. Open {path} yourself.") from error
