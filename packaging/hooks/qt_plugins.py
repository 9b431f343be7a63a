"""Runs first in the frozen app. PyInstaller's own hook does the same, but imports Qt, which a command must not."""

import os
import sys

os.environ["QT_PLUGIN_PATH"] = os.sep.join(  # noqa: PTH118
    (vars(sys)["_MEIPASS"], "PySide6", *(() if sys.platform == "win32" else ("Qt",)), "plugins")
)
