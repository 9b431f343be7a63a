"""Tell what a column of text looks like: words, labels, or quantities in a spelling that no kind reads.

Only what is recognised as words or labels is ordered in silence. Any other column of figures is at least `UNCLEAR`.
"""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..regexes import lazy
from .kinds import is_blank, units_in
from .locales import MONTHS

_MOST_LOOKED_AT, _MOST_EXAMPLES, _LONGEST_FIGURE = 1000, 3, 60
_ZEROS = str.maketrans("123456789", "0" * 9)
_PLAIN_NUMBERS = lazy(r"(?:-?[0-9]+(?:\.[0-9]+)?\n)*")
_IS_NO_AMOUNT = lazy(r"^0\d|\d{16}", re.M)
# The shape of a month, a week, a day or a time that has its largest part first.
_LARGEST_FIRST = lazy(r"0000(?:-00(?:-00(?:[ T]00:00[:.0Z]*)?)?|-?W00|[- ]?[QH]0)|00:00(?::00)?(?: ?- ?00:00)?")
_LABEL_NAME = lazy(
    r"^(?!.*[\W_](?:per|by|of|since)[\W_]).*(?:^|[\W_]|(?-i:(?<=[a-z])(?=[A-Z])))"
    r"(?:id|key|no|nr|#|number|ref|reference|(?:post|zip|bar)?code|zip|plz|postal|sku|isbn|iban|version|ver|release"
    r"|revision|build|firmware|section|clause|chapter|(?:tele)?phone|telefon|mobile|tel|fax|address|street|name|title"
    r"|subject)[\W_\d]*$",
    re.I,
)
_CODE = lazy(
    "|".join(
        (
            r"[A-Za-z]+[-_#][A-Za-z]*\d+(?:[-_/]\w+)*|#\d+",  # T-104
            r"\S+@\S+\.\S+|https?://\S+|(?=.*[A-Za-z]\d+[A-Za-z]+\d)[0-9A-Za-z-]{16,}",
            r"\+(?:[ ()-]*\d){9,}|0(?:[ ()-]*\d){9,}|(?:\(\d{2,5}\) ?|\d{3}[-.])\d{3,4}[-. ]\d{4}",  # Phone numbers.
            r"\d{5}-\d{4}|\d{3}-\d{4}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d]",  # Postcodes.
        )
    )
)
_VERSION = lazy(r"v\d+(?:\.\d+)+\S*|\d+(?:\.\d+){2,}(?:-\S+)?")
_GROUPED = lazy(r"\d{1,3}(?:\.\d{3})+")
_WORDS, _RUNS = lazy(r"[^\W\d_]+"), lazy(r"(\d{1,100})")
_MEASURED = lazy(r"[\d.,]+ ?[a-z]+|[\d.,]*[.,][\d.,]+|\d\d?[-/.]\d\d?[-/.]\d+")
# A survey's 18-24 or 65+.
_BAND = lazy(r"[1-9]\d* ?(?:[-–] ?[1-9]\d*|\+)")
_MARKED = lazy(r"\d[.,:/]\d")


class Look(Enum):
    """What the cells of a text column seem to be."""

    WORDS = auto()
    # Lists, objects and switches, with no quantity as text inside.
    NESTED = auto()
    # Ids, phone numbers and postcodes.
    CODES = auto()
    # Labels that are written as plain numbers, such as 007 and 1.10.
    DIGITS = auto()
    # Amounts that SQLite's CAST reads rightly.
    PLAIN_NUMBERS = auto()
    # Periods or times of one shape, whose order as text is their order in time.
    PERIODS = auto()
    # Figures that may be labels or quantities.
    UNCLEAR = auto()
    QUANTITIES = auto()


class Appearance(NamedTuple):
    """The look of a column, with a few cells that show it."""

    look: Look
    examples: Sequence[str] = ()
    # Whether its order as text is also the order of the numbers in it.
    in_order: bool = False
    # Whether some cells are blank, which SQLite would take for 0.
    has_blanks: bool = False


def appearance_of(field: str, cells: Sequence[str], *, is_key: bool) -> Appearance:
    """What a column looks like, from each of its different cells."""
    spread = cells[:: len(cells) // _MOST_LOOKED_AT + 1]
    filled = [cell for cell in spread if not is_blank(cell)]
    figures = [cell for cell in filled if _is_figure(cell)]
    if not figures or len(figures) * 3 < len(filled):
        return Appearance(Look.WORDS, filled[:_MOST_EXAMPLES])
    # Short cells alone can be blank. What follows must hold for every cell, not for a sample.
    blanks = {cell for cell in cells if len(cell) < 20 and not cell[:1].isdigit() and is_blank(cell)}
    lines = "".join(f"{cell}\n" for cell in cells if cell not in blanks)
    shapes = set(lines.translate(_ZEROS).splitlines())
    named_as_label = bool(_LABEL_NAME.search(field))
    if _PLAIN_NUMBERS.fullmatch("".join(f"{shape}\n" for shape in shapes)):
        is_label = named_as_label or is_key or _IS_NO_AMOUNT.search(lines) or _counts_on(figures)
        look = Look.DIGITS if is_label else Look.PLAIN_NUMBERS
        return Appearance(look, _varied(figures), len(shapes) == 1 and "-" not in lines, bool(blanks))
    if len(shapes) == 1 and not any(map(str.strip, blanks)) and _LARGEST_FIRST.fullmatch(min(shapes)):
        return Appearance(Look.PERIODS, _varied(figures), in_order=True)
    return Appearance(_look_of(figures, named_as_label, is_key), _varied(figures))


def nested_appearance(texts: Sequence[str]) -> Appearance:
    """What a column of lists or objects looks like, from the texts inside them."""
    figures = [text for text in texts if _is_figure(text) and not _CODE.fullmatch(text) and _is_quantity(text)]
    doubtful = [text for text in figures if not _LARGEST_FIRST.fullmatch(shape_of(text))]
    return Appearance(Look.UNCLEAR, _varied(doubtful)) if doubtful else Appearance(Look.NESTED)


def shape_of(text: str) -> str:
    """The text with each digit as 0."""
    return text.translate(_ZEROS)


def _look_of(figures: Sequence[str], named_as_label: bool, is_key: bool) -> Look:
    in_order = sorted(figures, key=str.lower) == sorted(figures, key=_by_numbers)
    versions = sum(bool(_VERSION.fullmatch(cell)) and not _GROUPED.fullmatch(cell) for cell in figures)
    if versions * 2 > len(figures):
        return Look.CODES if named_as_label and in_order else Look.UNCLEAR
    if named_as_label and not any(map(_has_sign_of_money, figures)):
        # A column called "release" or "number" may hold months or amounts all the same.
        doubtful = sum(bool(_MEASURED.fullmatch(cell)) or _names_a_month(cell) for cell in figures)
        return Look.UNCLEAR if doubtful * 2 > len(figures) else Look.CODES
    others = [cell for cell in figures if not _CODE.fullmatch(cell) or _names_a_month(cell)]
    if len(others) * 10 <= len(figures):
        return Look.CODES
    if in_order and all(map(_BAND.fullmatch, figures)):
        return Look.UNCLEAR
    if sum(map(_is_quantity, others)) * 2 >= len(figures):
        return Look.QUANTITIES
    # C1, C2, C3 are in the right order whatever they are.
    counted = in_order and len({_RUNS.sub("0", cell) for cell in figures}) == 1 and len(_RUNS.findall(figures[0])) == 1
    is_id = is_key and not any(" " in cell or _names_a_month(cell) for cell in figures)
    return Look.CODES if counted or is_id else Look.UNCLEAR


def _is_figure(cell: str) -> bool:
    """Whether a cell is short, and has a number in any script or is the name of a month."""
    if len(cell) > _LONGEST_FIGURE:
        return False
    numerals = sum(map(str.isnumeric, cell))
    # Many Chinese and Japanese names have a numeral in them.
    return bool(_RUNS.search(cell)) or numerals * 2 > len(cell) or cell.lower() in MONTHS


def _is_quantity(cell: str) -> bool:
    """Whether a figure is a number with little around it, such as 12 kg, Rs. 1,200 or 3 mars."""
    words = _WORDS.findall(cell)
    if _names_a_month(cell) or (len(words) <= 2 and (_has_sign_of_money(cell) or _MARKED.search(cell))):
        return True
    if not cell[0].isalpha():
        return len(words) <= max(len(_RUNS.findall(cell)), 1)
    return len(words) == 1 and (words[0].isnumeric() or bool(units_in([f"{words[0]} 1"])))


def _has_sign_of_money(cell: str) -> bool:
    return any(mark == "%" or unicodedata.category(mark) == "Sc" for mark in cell)


def _names_a_month(cell: str) -> bool:
    words = _WORDS.findall(cell.lower())
    return len(words) <= 3 and any(word in MONTHS for word in words)


def _counts_on(figures: Sequence[str]) -> bool:
    """Whether a column has 1.9 and 1.10, as versions do and amounts do not."""
    return any(cell.endswith(".9") and f"{cell[:-1]}10" in figures for cell in figures)


def _by_numbers(cell: str) -> list[str]:
    return [part.zfill(100) if at % 2 else part for at, part in enumerate(_RUNS.split(cell.lower()))]


def _varied(cells: Sequence[str]) -> list[str]:
    """A few cells, with one for each unit or spelling before any two that are alike."""
    by_form = {re.sub(r"[\d.,]", "", cell): cell for cell in reversed(cells)}
    unlike = [cell for cell in cells if cell in by_form.values()] if len(by_form) < 50 else []
    return list(dict.fromkeys([*unlike, *cells]))[:_MOST_EXAMPLES]
