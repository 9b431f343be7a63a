"""What the user settles about a file, and the questions that only the user can answer."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from ...errors import BadInputError
from ..kinds import COMMA, DMY, MDY, ORDER_OF, POINT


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
    # Whether rows that add up those above them, or nearly do, are records.
    totals: Literal["keep", "leave-out"] | None = None
    # By field, a kind from `kinds`.
    kinds: dict[str, str] = {}
    # Whether to drop the choices that were kept for this shape of file.
    forget: bool = False

    def over(self, earlier: "Choices") -> "Choices":
        """These choices, with the earlier ones wherever these say nothing."""
        stated: dict[str, Any] = msgspec.to_builtins(self)
        return msgspec.structs.replace(earlier, **stated | {"kinds": earlier.kinds | self.kinds})

    def contradicts(self, kind: str | None) -> bool:
        """Whether a column of this kind has the other order of dates, or the other decimal mark."""
        ruled_out = {"dmy": MDY, "mdy": DMY, "point": COMMA, "comma": POINT}
        return any(ruled_out[word] == ORDER_OF.get(kind or "", kind) for word in (self.dates, self.decimal) if word)

    @property
    def layout(self) -> "Choices":
        """The choices that decide which cells are stored. The others only say how stored cells are read."""
        return msgspec.structs.replace(self, dates=None, decimal=None, kinds={}, forget=False)


NO_CHOICES = Choices()


class QuestionError(BadInputError):
    """A file can be read in more than one way. The message names the options that settle it."""

    def __init__(self, message: str, answers: dict[str, Choices], origin: str) -> None:
        super().__init__(message)
        # The choices that each answer stands for, by its label.
        self.answers = answers
        # The `SourceTable.origin` of the table that it is about.
        self.origin = origin
