"""What the user settles about a file, and the questions that only the user can answer."""

import re
from typing import Any, Literal

import msgspec
from msgspec import Struct

from ...errors import BadInputError
from ..kinds import COMMA, DMY, MDY, ORDER_OF, POINT

_MOST_NAMED_ROWS = 10_000


class Choices(Struct, frozen=True, omit_defaults=True):
    """The user's word on how a table is read. Whatever is left unset is worked out from the file.

    Rows are numbered from 1, as a spreadsheet shows them.
    """

    dates: Literal["dmy", "mdy"] | None = None
    decimal: Literal["point", "comma"] | None = None
    encoding: str | None = None
    # The rows that make the header. An empty tuple says that there is none.
    header_rows: tuple[int, ...] | None = None
    leave_out: tuple[int, ...] = ()
    # What becomes of rows that add up those above them, or nearly do. To keep them also keeps any footer.
    totals: Literal["keep", "leave-out"] | None = None
    # By field, a kind from `kinds`.
    kinds: dict[str, str] = {}
    # Whether to drop the choices that were kept for this shape of file.
    forget: bool = False

    def over(self, earlier: "Choices") -> "Choices":
        """These choices, with the earlier ones wherever these say nothing."""
        stated: dict[str, Any] = {name: getattr(self, name) for name in msgspec.to_builtins(self)}
        return msgspec.structs.replace(earlier, **stated | {"kinds": earlier.kinds | self.kinds})

    def contradicts(self, kind: str | None) -> bool:
        """Whether a column of this kind has the other order of dates, or the other decimal mark."""
        ruled_out = {"dmy": MDY, "mdy": DMY, "point": COMMA, "comma": POINT}
        return any(ruled_out[word] == ORDER_OF.get(kind or "", kind) for word in (self.dates, self.decimal) if word)

    @property
    def layout(self) -> "Choices":
        """The choices that decide which cells are stored. The others only say how stored cells are read."""
        return msgspec.structs.replace(self, dates=None, decimal=None, kinds={})


NO_CHOICES = Choices()


class TableError(BadInputError):
    """A table cannot be read as it stands, though other choices may mend that."""

    def __init__(self, message: str, origin: str) -> None:
        super().__init__(message)
        # The `SourceTable.origin` of that table.
        self.origin = origin


class QuestionError(TableError):
    """A table can be read in more than one way. The message names the options that settle it."""

    def __init__(self, message: str, origin: str, answers: dict[str, "Choices"]) -> None:
        super().__init__(message, origin)
        # The choices that each answer stands for, by its label.
        self.answers = answers


def row_numbers(text: str) -> tuple[int, ...]:
    """The rows that text such as `3`, `1-2` or `4, 9-12` names. `0` and `none` name no row."""
    numbers: set[int] = set()
    for piece in re.split(r"\s*,\s*", text.strip().lower()):
        if piece in ("0", "none"):
            continue
        found = re.fullmatch(r"([1-9]\d{0,6})(?: ?[-–] ?(\d{1,7}))?", piece)
        rows = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not 0 < len(rows) <= _MOST_NAMED_ROWS:
            raise BadInputError(f"{text!r} names no rows. Write them as 3, 1-2 or 4,9, at most {_MOST_NAMED_ROWS:,}.")
        numbers.update(rows)
    return tuple(sorted(numbers))
