"""What a query does with its columns, as `tracing` reports it and `cautions` judges it."""

from enum import Enum, auto
from typing import NamedTuple

from .kinds import AS_NUMBER, DATES, TIMES
from .survey import SurveyedColumn


class Sort(Enum):
    """What SQLite has in hand at some point of a query."""

    NUMBER = auto()
    DATE = auto()
    TIME = auto()
    TEXT = auto()
    # A date that strftime has written with a smaller part before a larger one.
    UNSORTED_DATE = auto()
    # It may be a number or text, as what is taken out of JSON may.
    OTHER = auto()


class How(Enum):
    """A use of a value, other than a comparison, that can go wrong."""

    ORDERED = auto()
    CALCULATED = auto()
    # In arithmetic with another column, where one empty cell makes the whole result empty.
    COMBINED = auto()
    # Added up over records.
    SUMMED = auto()
    CAST = auto()
    DATED = auto()
    UNKNOWN = auto()


class Strand(NamedTuple):
    """One of the things that an expression can be, and the column or the literal that it comes from."""

    sort: Sort
    column: SurveyedColumn | None = None
    literal: str | None = None
    # Whether it has been cut, joined or otherwise made into other text.
    reworked: bool = False
    # Whether SQLite converts what it is compared with, as it does for a column and not for a sum.
    converts: bool = False
    # Of a number that was worked out: the literals that went into it, and whether nothing else did.
    made_with: frozenset[str] = frozenset()
    is_constant: bool = False

    @property
    def literals(self) -> frozenset[str]:
        """The literal that it is, or those that it was worked out with."""
        return self.made_with if self.literal is None else frozenset([self.literal])

    @property
    def is_spelt_out(self) -> bool:
        """Whether it comes from the query's text alone, as 42 and 40 + 2 do."""
        return self.literal is not None or self.is_constant


Value = frozenset[Strand]


class Compared(NamedTuple):
    """Two values with an operator between them. IN, BETWEEN and joins are reported as these."""

    left: Value
    operator: str
    right: Value


class Selected(NamedTuple):
    """A column of the result, by its name in lower case, that is a field of the query's table `table`."""

    name: str
    table: str
    column: SurveyedColumn


class Trace(NamedTuple):
    """All that one query does with its columns."""

    read: set[SurveyedColumn]
    uses: list[tuple[How, Strand]]
    comparisons: list[Compared]
    # Each value that LIKE or GLOB is tried on, with its pattern.
    matches: list[tuple[Value, Value]]
    shown: list[Selected]
    # What each column of the result can be.
    results: list[Value]


def strand_of(column: SurveyedColumn) -> Strand:
    """A column as a query first meets it."""
    sorts = ((AS_NUMBER, Sort.NUMBER), (DATES, Sort.DATE), (TIMES, Sort.TIME))
    return Strand(next((sort for kinds, sort in sorts if column.kind in kinds), Sort.TEXT), column, converts=True)
