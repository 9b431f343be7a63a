"""What a drawn picture shows. This is all that a track file can say of one, and it needs no Pillow."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct

# The bundled fonts have all of these. Any other character would be drawn as an empty box.
DRAWABLE = "\n -~\xa1-\xac\xae-\u0131\u0134-\u0148\u014a-\u017e\u0218-\u021b\u2013\u2014\u2018\u2019\u201c\u201d•…€"
# With more, a picture would have to be shrunk until its print could not be read.
MOST_LINES = 40
_LINE_LENGTH = {"receipt": 32, "scan": 64, "screenshot": 80}


class Formatted(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A number as `money`, with its `sign` and two decimals; or a `day`, such as 8 Sep 2026."""

    money: str | float | None = None
    sign: str = "£"
    day: str | None = None

    def __post_init__(self) -> None:
        if (self.money is None) == (self.day is None):
            raise ValueError("Give either `money` or `day`")
        if isinstance(self.money, str):
            raise ValueError("`money` takes a number")  # It admits text so that a file may give a variable.
        if self.day is not None:
            date.fromisoformat(self.day)

    def __str__(self) -> str:
        if isinstance(self.money, int | float):
            return f"{'-' if self.money < 0 else ''}{self.sign}{abs(self.money):,.2f}"
        day = date.fromisoformat(str(self.day))
        return f"{day.day} {day:%b %Y}"


Cell = str | int | float | Formatted


class Block(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One of: a `heading`; `small` print; labelled `fields`; a `table`, whose first row names its columns; a `total`
    in bold; boxes with `ticks`; an `alert`; a rubber `stamp`; a `note` that someone has stuck on; or `buttons`.
    One with empty text is left out."""

    heading: str = ""
    small: str = ""
    fields: dict[str, Cell] = {}
    table: tuple[Annotated[tuple[Cell, ...], Meta(min_length=1, max_length=5)], ...] = ()
    total: dict[str, Cell] = {}
    ticks: dict[str, bool | str] = {}
    alert: str = ""
    stamp: str = ""
    note: str = ""
    buttons: Annotated[tuple[Annotated[str, Meta(max_length=18)], ...], Meta(max_length=3)] = ()

    def __post_init__(self) -> None:
        if sum(bool(getattr(self, name)) for name in self.__struct_fields__) > 1:
            raise ValueError(f"A block has only one of {', '.join(self.__struct_fields__)}")
        if len(set(map(len, self.table))) > 1:
            raise ValueError("Each row of a `table` needs as many cells as the first")
        if any(isinstance(ticked, str) for ticked in self.ticks.values()):
            raise ValueError("`ticks` takes true or false")  # It admits text so that a file may give a variable.

    def lines(self) -> Iterator[str]:
        """Its text, in the order in which it is read."""
        yield from (self.heading, self.small, self.alert, self.stamp, self.note, " | ".join(self.buttons))
        yield from (f"{label}: {value}" for label, value in (self.fields | self.total).items())
        yield from (" | ".join(map(str, row)) for row in self.table)
        yield from (f"[{'x' if ticked else ' '}] {label}" for label, ticked in self.ticks.items())


class Description(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A picture of a till `receipt`, the `scan` of a page, or the `screenshot` of a web application. Under its `title`
    stands the `address` of the shop, the firm or the page. Each item of `body` is a paragraph or a block. A screenshot
    may have a `menu`, whose first item is the chosen one."""

    kind: Literal["receipt", "scan", "screenshot"]
    title: Annotated[str, Meta(min_length=1, max_length=40)]
    address: Annotated[str, Meta(max_length=80)] = ""
    menu: Annotated[tuple[Annotated[str, Meta(max_length=16)], ...], Meta(max_length=8)] = ()
    body: tuple[str | Block, ...] = ()

    def __post_init__(self) -> None:
        if self.menu and self.kind != "screenshot":
            raise ValueError("Only a screenshot has a `menu`")
        if stray := re.search(f"[^{DRAWABLE}]", self.words):
            raise ValueError(f"A picture cannot show {stray[0]!r}; it can show Latin letters, digits and punctuation")
        if "\n" in "".join((self.title, self.address, *self.menu)):
            raise ValueError("A picture's `title`, `address` and `menu` cannot hold a line break")
        lines = sum(1 + len(line) // _LINE_LENGTH[self.kind] for line in self.words.splitlines())
        if lines > MOST_LINES:
            raise ValueError(f"A picture can hold {MOST_LINES} lines, and this one has {lines}. Make two of it")

    @property
    def words(self) -> str:
        """All that a reader of the picture is told."""
        body = (line for item in self.body for line in ([item] if isinstance(item, str) else item.lines()))
        return "\n".join(filter(None, map(str.strip, (self.title, self.address, " | ".join(self.menu), *body))))
