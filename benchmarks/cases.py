"""What a row in the table of commands is made of."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from .instant import Instant, Script

# Ten times the job may cost this many times as much, which leaves room for noise and for sorting.
MOST_GROWTH = 13.0


class Job(NamedTuple):
    """A command's arguments, and the script that the server follows meanwhile."""

    words: tuple[object, ...]
    # What it prints only if it did the work.
    proof: str
    script: Script = lambda asked: None


class Case(NamedTuple):
    """A row of the table: a kind of job, its usual size, and how much more ten times that may cost."""

    title: str
    usual: int
    unit: str
    # Puts the inputs of a job of that size into a folder.
    prepare: Callable[[Path, int, Instant], Job]
    most_growth: float = MOST_GROWTH
