"""The typed fields that a job fills: their schemas, and their values as people and records write them."""

from contextlib import suppress
from datetime import date
from typing import Any, Literal, get_args

from msgspec import Struct

from ..errors import BadInputError
from ..protocol.conversation import Json
from ..workspace import kinds
from ..workspace.collection import cell_text
from ..workspace.fitting import shown

Kind = Literal["text", "number", "date", "yes-no", "choice"]
KINDS: tuple[Kind, ...] = get_args(Kind)
CANNOT_TELL = "cannot tell"
# Each way in which a column may write yes and no.
YES_NO = (("yes", "no"), ("true", "false"), ("y", "n"), ("1", "0"))
_MEANINGS = {word: word == pair[0] for pair in YES_NO for word in pair}
_TYPES = {"text": "string", "number": "number", "date": "string", "yes-no": "boolean", "choice": "string"}
_WANTED = {"number": "a number, such as 12.5", "date": "a date, such as 2026-03-31", "yes-no": "yes or no"}
_LONGEST, _MOST_CHOICES = 100, 500


class Field(Struct, frozen=True, omit_defaults=True):
    """A field that a job fills. `truth` is the column of right answers, against which a sample is scored."""

    name: str
    kind: Kind
    choices: tuple[str, ...] = ()
    truth: str = ""

    @classmethod
    def of(cls, name: str, kind: str) -> "Field":
        """The field whose kind is `text`, `number`, `date`, `yes-no`, or choices such as `high,low`."""
        name = " ".join(name.split())
        for known in KINDS:
            if known != "choice" and kind.strip().lower() == known:
                return cls(name, known)
        if "," not in kind:
            raise BadInputError(
                f"{shown(kind)} is not a kind of field. Write text, number, date, yes-no, or choices such as high,low."
            )
        return cls(name, "choice", tuple(choice.strip() for choice in kind.split(",") if choice.strip()))

    @property
    def kind_text(self) -> str:
        """Its kind, as `of` reads it."""
        return ",".join(self.choices) or self.kind

    @property
    def schema(self) -> Json:
        schema: Json = {"type": [_TYPES[self.kind], "null"]}
        if self.kind == "date":
            schema |= {"format": "date", "description": "YYYY-MM-DD"}
        return schema | {"enum": [*self.choices, None]} if self.choices else schema

    def check(self) -> None:
        """Refuse a field that could not be told apart in a call."""
        if not _is_plain(self.name) or any(mark in self.name for mark in '"<>'):
            raise BadInputError(f'A field needs a name of at most {_LONGEST} ordinary characters, with no ", < or >.')
        if self.kind == "choice" and not 2 <= len(self.choices) <= _MOST_CHOICES:
            raise BadInputError(
                f"{self.name} needs from 2 to {_MOST_CHOICES} choices, such as high, low. Or give it another kind of "
                "answer: text, a number, a date, or yes or no."
            )
        if self.kind != "choice" and self.choices:
            raise BadInputError(f"{self.name} is of the kind {self.kind}, which takes no choices.")
        folded = [choice.casefold() for choice in self.choices]
        for choice in self.choices:
            if not _is_plain(choice) or any(mark in choice for mark in ("<|", "</", "<atem:")):
                raise BadInputError(f"{shown(choice)} cannot be a choice. Use at most {_LONGEST} ordinary characters.")
            if choice.casefold() in ("null", CANNOT_TELL):
                raise BadInputError(
                    f"{self.name} needs no choice {choice}: the model can always say that it cannot tell."
                )
            if folded.count(choice.casefold()) > 1:
                raise BadInputError(f"{self.name} has the choice {choice} twice.")

    def typed(self, text: str) -> Any:
        """The value that a person's text stands for. Empty text, or `cannot tell`, is None."""
        if text.strip().casefold() in ("", CANNOT_TELL):
            return None
        if (value := self.value_in(text)) is None:
            wanted = _WANTED.get(self.kind) or f"one of {', '.join(self.choices)}"
            raise BadInputError(f"{self.name} must be {wanted}, and {shown(text)} is not.")
        return value

    def value_in(self, cell: Any, column_kind: str = "") -> Any:
        """The value of this field's kind that a cell holds, or None if it holds none."""
        text = cell_text(cell).strip()
        match self.kind:
            case "text":
                return text or None
            case "choice":
                return next((choice for choice in self.choices if choice.casefold() == text.casefold()), None)
            case "yes-no":
                return _MEANINGS.get(text.lower())
            case "number":
                return kinds.number_in(column_kind if column_kind in kinds.AS_NUMBER else kinds.POINT, cell)
        with suppress(ValueError):
            moment = kinds.reading(column_kind if column_kind in kinds.DATES else kinds.YMD, text) or ""
            return date.fromisoformat(moment[:10]).isoformat()
        return None

    def admits(self, value: Any) -> bool:
        """Whether a value that was given for an earlier form of this field is one of its values still."""
        if value is None:
            return True
        read = self.value_in(value)
        return bool(read == value) and isinstance(read, bool) == isinstance(value, bool)

    def agrees(self, value: Any, right: Any) -> bool:
        """Whether two values are the same. Case and spacing do not count in text."""
        if isinstance(value, str) and isinstance(right, str):
            return value.casefold().split() == right.casefold().split()
        return bool(value == right)


def value_text(value: Any) -> str:
    """A value as a person reads it, and as `Field.typed` reads it back."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return CANNOT_TELL if value is None else cell_text(value)


def _is_plain(text: str) -> bool:
    return 0 < len(text) <= _LONGEST and text.isprintable() and text == text.strip()
