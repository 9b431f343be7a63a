"""What a sample showed: for each mode, how much it got right and what it cost."""

from msgspec import Struct

from ..images.fitting import TOKEN_BUDGET
from ..results.statistics import Count, Rate, rate_of
from ..workspace.job_rows import Load
from .job import Mode

# About as many tokens as a page of text has.
_A_PAGE = 600


class ModeResult(Struct, frozen=True):
    """How one mode did on a sample. Tokens are None where the runtime does not count them."""

    mode: Mode
    rows: int
    failed: int
    cannot_tell: int
    requests: int
    # For each field that has right answers: in how many of the rows that have one the model gave it.
    right: dict[str, Count]
    # For one row: the tokens that the runtime had to read anew, those that it wrote, and the time on all its slots.
    tokens_read: float | None
    tokens_written: float | None
    seconds: float
    # The part of those that went by before the model wrote anything.
    reading_seconds: float = 0.0

    @property
    def accuracy(self) -> dict[str, Rate]:
        """For each such field, the share that was right, with its 95 % interval."""
        return {name: rate_of(count) for name, count in self.right.items() if count.of}


class SampleReport(Struct, frozen=True):
    """A job's latest sample, as it was when it was made. It is stored as JSON."""

    at: float
    configuration: str
    # The mode whose answers were kept.
    mode: Mode
    results: tuple[ModeResult, ...]
    # The sample's rows that were neither asked nor scored, since a person had corrected them.
    corrected: int
    # How many different rows were then still to be asked.
    left: int
    # Of a job on documents: what the sample was made of, and what was then left.
    load: Load | None = None
    load_left: Load | None = None

    def seconds_left(self, result: ModeResult) -> float:
        """How long the rest of the job would take in that mode."""
        return self.seconds_for(result, self.left, self.load_left)

    def seconds_for(self, result: ModeResult, rows: int, load: Load | None) -> float:
        """How long so many rows would take. The time that goes on reading documents grows with their pages."""
        if not (load and self.load and self.load.pages):
            return result.seconds * rows
        reading = result.reading_seconds * self.load.documents * _tokens_in(load) / _tokens_in(self.load)
        return (result.seconds - result.reading_seconds) * rows + reading


def _tokens_in(load: Load) -> int:
    return (load.pages - load.images) * _A_PAGE + load.images * TOKEN_BUDGET
