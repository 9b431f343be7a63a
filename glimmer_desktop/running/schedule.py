"""What chooses a sweep's trials, and their order."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Protocol

from .plan import Trial


class Stint(NamedTuple):
    """Trials that follow each other on one runtime, with no pause between them."""

    # If the runtime cannot be reached, this trial is stored as an error.
    first: Trial
    # Called once the runtime has been reached. A None among them means: ask again when a run has ended.
    trials: Callable[[], Iterable[Trial | None]]
    # Whether they are timed, and so must not share the runtime.
    alone: bool = False


class Schedule(Protocol):
    """A number of rounds that is fixed beforehand, or as many runs as a verdict takes."""

    @property
    def trials(self) -> list[Trial]:
        """The trials that are known to belong to the sweep."""

    @property
    def has_more(self) -> bool:
        """Whether running the sweep would run anything."""

    def refresh(self) -> None:
        """Take account of the record, which has been read again or has learnt what a runtime is."""

    def first_on(self, runtime: int) -> Trial | None:
        """A trial that is still to be run on a runtime, if there is one."""

    def stints(self) -> Iterator[Stint]:
        """What to run. Take the next only when every run of the last has ended."""
