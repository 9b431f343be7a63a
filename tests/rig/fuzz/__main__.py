"""Fuzz a target under a memory cap, and keep the first input of each kind of fault. It needs Linux."""

import argparse
import faulthandler
import multiprocessing
import os
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

from glimmer_desktop.errors import BadInputError

from .targets import TARGETS

_MEMORY = 2_000_000_000
# No input is larger than about a megabyte, so more than this for one is out of proportion.
_CPU_SECONDS, _GROWTH_KB, _STUCK_SECONDS = 4, 400_000, 90


class _TooSlow(BaseException):
    """Not an `Exception`, so that no reader takes it for damage."""


def _interrupt(*_):
    raise _TooSlow


def _fault_of(check):
    """The kind of a check's fault and its traceback, or None if it passes or gives a clear error."""
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    try:
        signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS)
        try:
            check()
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except BadInputError:
        pass
    except (Exception, _TooSlow) as error:
        ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "glimmer_desktop" in frame.filename]
        place = f"{Path(ours[-1].filename).stem}.{ours[-1].name}" if ours else str(error)[:40]
        return f"{type(error).__name__} {place}", traceback.format_exc(-12)
    return ("memory", "") if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before > _GROWTH_KB else None


def _keep(options, seed, kind, details):
    name, data, _ = TARGETS[options.target](random.Random(seed))
    if not (folder := options.out / f"{options.target} {kind} {Path(name).suffix}".replace("/", "-")).exists():
        folder.mkdir(parents=True)
        (folder / name).write_bytes(data)
        (folder / "fault.txt").write_text(f"seed {seed}\n{details}", errors="replace")
        print(f"seed {seed}: {folder}", flush=True)


def _work(options, seed, faults, end):
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGPROF, _interrupt)
    while time.monotonic() < end:
        faulthandler.dump_traceback_later(_STUCK_SECONDS, exit=True)
        if fault := _fault_of(TARGETS[options.target](random.Random(seed.value))[2]):
            faults.value += 1
            _keep(options, seed.value, *fault)
        seed.value += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0, help="that of the first input; each has the next")
    parser.add_argument("--out", type=Path, default=Path(".cache", "fuzz"))
    options = parser.parse_args()
    processes = multiprocessing.get_context("fork")
    seed, faults = processes.RawValue("q", options.seed), processes.RawValue("q", 0)
    end = time.monotonic() + 60 * options.minutes
    with tempfile.TemporaryDirectory() as home:
        os.environ["GLIMMER_DESKTOP_HOME"] = home
        while time.monotonic() < end:
            (worker := processes.Process(target=_work, args=(options, seed, faults, end))).start()
            worker.join()
            if worker.exitcode:  # A library ended the process, or was stuck where no signal is handled.
                _keep(options, seed.value, f"exit {worker.exitcode}", "")
                seed.value, faults.value = seed.value + 1, faults.value + 1
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    print(f"{seed.value - options.seed:,} inputs, {seconds:.0f} s of CPU, {faults.value:,} faults")
    return bool(faults.value)


if __name__ == "__main__":
    sys.exit(main())
