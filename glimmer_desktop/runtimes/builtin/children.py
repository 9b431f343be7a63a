"""Starting other programs."""

import os
import subprocess
import sys

# Without this, a console program opens a black window on Windows.
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def user_environment() -> dict[str, str]:
    """The environment as the user had it, before PyInstaller pointed it at our bundle."""
    environment = dict(os.environ)
    if bundle := getattr(sys, "_MEIPASS", ""):
        original = environment.pop("LD_LIBRARY_PATH_ORIG", None)
        environment.pop("LD_LIBRARY_PATH", None)
        for name, value in list(environment.items()):
            kept = os.pathsep.join(part for part in value.split(os.pathsep) if not part.startswith(bundle))
            if name.startswith("_PYI_") or (value and not kept):
                del environment[name]
            else:
                environment[name] = kept
        if original is not None:
            environment["LD_LIBRARY_PATH"] = original
    return environment
