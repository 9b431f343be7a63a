"""Where the frozen app starts."""

import os
import sys
from pathlib import Path

from glimmer_desktop.__main__ import main
from glimmer_desktop.documents import PDF_WORKER_FLAG

if sys.platform == "win32":
    import ctypes

    # Children would inherit the DLL folder that PyInstaller sets, and load our libraries in place of their own.
    os.add_dll_directory(vars(sys)["_MEIPASS"])
    ctypes.windll.kernel32.SetDllDirectoryW(None)
elif sys.platform == "linux":
    # The loader has read it already. Left set, it would reach the programs that our libraries start, as wakepy does.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if users := os.environ.get("LD_LIBRARY_PATH_ORIG"):
        os.environ["LD_LIBRARY_PATH"] = users

# A Windows program with no console has none of these.
for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
    if getattr(sys, name) is None:
        setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115

if sys.argv[1:] == [PDF_WORKER_FLAG]:
    from glimmer_desktop.documents.pdf.worker import serve

    serve()
else:
    main()
