"""Keep the user's and the system's llama.cpp settings from our server, which they could make write prompts anywhere."""

import os
import re
from pathlib import Path

from ...errors import RuntimeFailedError
from ...storage.folder import home
from .children import user_environment

# No flag or variable keeps llama.cpp from reading this one.
SYSTEM_CONFIG = Path("/etc/llama.cpp/config.ini")
# With AIP_MODE, llama-server takes its port and its routes from Google Cloud's variables.
_ITS_VARIABLES = ("LLAMA", "MTMD_", "AIP_")
# It looks for `llama.cpp/config.ini` in each of these.
_CONFIG_FOLDERS = ("XDG_CONFIG_HOME", "APPDATA", "PROGRAMDATA")


def environment_for(program: Path) -> dict[str, str]:
    """The environment in which to run llama.cpp for any purpose, since even `--version` obeys its settings."""
    require_no_settings(SYSTEM_CONFIG)
    kept = {name: value for name, value in user_environment().items() if not name.upper().startswith(_ITS_VARIABLES)}
    ours = dict.fromkeys(_CONFIG_FOLDERS, str(home() / "llama.cpp" / "no-settings"))
    return kept | ours | {"PATH": f"{program.parent}{os.pathsep}{kept.get('PATH', '')}"}


def require_no_settings(config: Path) -> None:
    """Refuse a `config.ini` that sets anything for every model. A section that is named after a model does no harm."""
    try:
        lines = config.read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:  # Then llama.cpp cannot read it either.
        return
    applies, settings = True, []
    for line in (re.split("[;#]", line)[0].strip() for line in lines):
        if section := re.fullmatch(r"\[(.*)\]", line):
            applies = section[1].strip() in ("", "*", "default")
        elif applies and (name := line.partition("=")[0].strip()) not in ("", "version"):
            settings.append(name)
    if settings:
        raise RuntimeFailedError(
            f"{config} sets {', '.join(settings)} for every llama.cpp on this machine, and the built-in runtime cannot "
            "switch that off. Move the file to ~/.config/llama.cpp, where only your own llama.cpp reads it, or start "
            "llama-server yourself and connect to it."
        )
