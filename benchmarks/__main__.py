"""Run every benchmark, and print the tables of docs/performance.md.

    python -m benchmarks [NAME]...

The exit status is 1 if one of them misses a target.
"""

import subprocess
import sys
import time

from .timing import ROOT

NAMES = (
    "parser",
    "harness",
    "cache",
    "commands",
    "window",
    "records",
    "documents",
    "privacy",
    "questions",
    "dojo_proof",
    "guard",
    "deciding",
    "job_size",
    "packaged",
)


def main(names: list[str]) -> int:
    if unknown := [name for name in names if name not in NAMES]:
        sys.exit(f"There is no benchmark {unknown[0]}. There are: {', '.join(NAMES)}.")
    missed = []
    for name in names or NAMES:
        print(f"\n## {name}\n", flush=True)
        began = time.monotonic()
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"], cwd=ROOT):
            missed.append(name)
        print(f"\nThis took {time.monotonic() - began:.0f} s.", flush=True)
    if missed:
        print(f"\nMissed a target, or failed: {', '.join(missed)}.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
