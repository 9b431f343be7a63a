"""Tie a child process to this one, so that it ends even when we are killed."""

import subprocess
import sys
from collections.abc import Callable

if sys.platform == "win32":
    import ctypes
    import struct
    from ctypes import wintypes

    _EXTENDED_LIMITS = 9
    _KILL_ON_JOB_CLOSE = 0x2000
    _SET_QUOTA_AND_TERMINATE = 0x0101

    def tether(pid: int) -> Callable[[], None]:
        """Returns what ends the child now. Windows ends a job's processes when its last handle closes."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION of a 64-bit process, with only `LimitFlags` set.
        limits = struct.pack("=16xI124x", _KILL_ON_JOB_CLOSE)
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
        process = wintypes.HANDLE(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        kernel.AssignProcessToJobObject(job, process)
        kernel.CloseHandle(process)

        def end() -> None:
            kernel.CloseHandle(job)

        return end

else:

    def tether(pid: int) -> Callable[[], None]:
        """Returns what ends the child now. The child must lead its own process group.

        A shell waits on a pipe that only we hold, and the system closes that however we end.
        """
        watcher = subprocess.Popen(
            ["/bin/sh", "-c", 'read -r _; kill -s KILL -- "-$0"', str(pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={},
            start_new_session=True,
        )

        def end() -> None:
            watcher.communicate()

        return end
