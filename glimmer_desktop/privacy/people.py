"""Which cells hold a person's name or a private fact, and which records are about a person."""

from datetime import date
from functools import cache
from itertools import pairwise

from ..regexes import lazy
from .cells import ReadCell, ReadColumn, Record
from .detection import is_of_staff, role_of_values
from .fields import NAME_ROLES, FieldRole, may_hold_people
from .forms import looks_like_a_name, name_words
from .letters import fold, squash
from .patterns import sensitive_in
from .quantities import NO_YEAR, dates_in
from .reading import Reading
from .spellings import MONTHS
from .terms import has_no_spaces, words_in
from .words import is_business, is_common, is_everyday, is_given_name, is_ordinary

_SAMPLE = 12
_LONG_COLUMN = 24
_LONGEST_NAME = 60
_LONGEST_UNSPACED_NAME = 6
_LONGEST_DATE = 30
# The share of a column's values that are distinct: at most this in a category, and this among the colleagues in charge.
_CATEGORY = 2 / 3
_COLLEAGUES = 1 / 3
# A working record's dates are recent. One that is older than this is likely to be a birth.
_YEARS_OF_RECORDS = 15
_CAPITALISED = r"[^\W\d_a-z][^\W\d_]*(?:['’-][^\W\d_]+)*"
_CAPITALISED_RUN = lazy(rf"(?<![\w@.]){_CAPITALISED}(?: (?:(?:van|von|de[lr]?|d[ai]|bin|al) )*{_CAPITALISED}){{0,7}}")
TITLE = lazy(r"\b(?i:mrs?|ms|mx|miss|herrn?|frau|mme|sra?)\.? \Z")
_HOUSE_NUMBER = lazy(r"(?<![\w.,:/-])\d{1,4}[a-z]?,? \Z")
_STREET_AND_TOWN = lazy(r"(?:\d{1,4}\w?,? [^\d,]{3,40}|[^\d,]{3,40},? \d{1,4}\w?), [^,]{3,30}")
_OF_A_PERSON = (FieldRole.EMAIL, FieldRole.PHONE, FieldRole.BIRTH, FieldRole.IDENTITY, FieldRole.HEALTH, FieldRole.PAY)


class People:
    """Judges the cells of one reading by their values, with a field's name as one hint. It remembers its answers."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.role_of = cache(self._role_of)
        self.is_name = cache(self._is_name)
        self.is_person = cache(self._is_person)
        self.names_inside = cache(_names_inside)
        self._lists_names = cache(self._column_lists_names)
        self._variety = cache(_variety)

    def is_private(self, cell: ReadCell) -> bool:
        """Whether its field is declared private, or looks so."""
        return bool(self._reading.marks_on(cell)) or self.role_of(cell.column) is not None

    def is_birth(self, cell: ReadCell) -> bool:
        if len(cell.text) > _LONGEST_DATE:
            return False
        years = [day.year for day, _, _ in dates_in(fold(cell.text)) if day.year != NO_YEAR]
        return bool(years) and 1900 < min(years) < date.today().year - _YEARS_OF_RECORDS

    def _role_of(self, column: ReadColumn) -> FieldRole | None:
        if column.is_aggregate or not column.path or not column.cells:
            return None
        values = _sample(column)
        roles = (role_of_values(field, values) for field in reversed(column.fields))
        has_streets = all(map(_STREET_AND_TOWN.fullmatch, values))
        return next(filter(None, roles), FieldRole.ADDRESS if has_streets else None)

    def _is_person(self, record: Record) -> bool:
        """Whether a record names someone, says how to reach them, or gives a birth, an illness or a wage."""
        if any(map(self._tells_of_a_person, record.first_cells)):
            return True
        return record.parent is not None and record.parent.parent is not None and self.is_person(record.parent)

    def _tells_of_a_person(self, cell: ReadCell) -> bool:
        if self.role_of(cell.column) in _OF_A_PERSON or self.is_name(cell) or self.is_birth(cell):
            return True
        return not self._is_category(cell.column) and bool(self.names_inside(cell.text) or any(sensitive_in(cell.text)))

    def is_of_people(self, record: Record) -> bool:
        """Whether a record is a person's, or was cut by a query from a collection that has private fields."""
        is_declared = any(mark.fields and mark.collection == record.collection for mark in self._reading.private)
        return is_declared or self.is_person(record)

    def _is_name(self, cell: ReadCell) -> bool:
        """Whether the whole of a cell is the name of someone other than the user's colleagues."""
        column, words = cell.column, name_words(cell.text) if len(cell.text) <= _LONGEST_NAME else []
        if not words or any(map(is_business, words)) or any(sign in "@_/" or sign.isdigit() for sign in cell.text):
            return False
        if self.role_of(column) in NAME_ROLES:
            return len(words) <= 6
        if self.role_of(column) or _is_a_colleague(cell) or not may_hold_people(column.name):
            return False
        if not _is_written_as_a_name(cell.text):
            return False
        if column.is_headings or not column.path:
            return looks_like_a_name(cell.text) and _sounds_like_a_name(words)
        if _is_in_a_mailbox(words, cell.record):
            return True
        if _has_a_given_name(words):
            return self._variety(column) > _COLLEAGUES
        if self._is_category(column) or cell.record.is_group:
            return False
        if _has_no_capitals(cell.text):  # Nothing shows a name, but it is what a record of a person starts with.
            worded = (other for other in cell.record.cells if not any(map(str.isdigit, other.text)))
            return next(worded) is cell and len(cell.record.cells) > 1
        return self._lists_names(column) or (len(words) == 1 and self._follows_a_given_name(cell))

    def _follows_a_given_name(self, cell: ReadCell) -> bool:
        """Whether the cell before it in its record is a name of one word, which makes it the surname."""
        earlier = [first for first, second in pairwise(cell.record.first_cells) if second is cell]
        return any(" " not in other.text and self._lists_names(other.column) for other in earlier)

    def is_label(self, cell: ReadCell) -> bool:
        """Whether a cell sorts records rather than tells of one: a status, a product, the colleague in charge."""
        is_short = len(cell.text) <= _LONGEST_NAME and bool(cell.column.path)
        return is_short and (_is_a_colleague(cell) or self._is_category(cell.column)) and not self.is_name(cell)

    def _is_category(self, column: ReadColumn) -> bool:
        """Whether a column's values come again and again, as a status or a product does."""
        return self._variety(column) <= _CATEGORY

    def _column_lists_names(self, column: ReadColumn) -> bool:
        values = _sample(column)
        written = [name_words(value) for value in values if _is_written_as_a_name(value)]
        if len(written) < len(values) * 0.8:
            return False
        given = sum(is_given_name(words[0]) and words[0] not in MONTHS for words in written if words)
        return given >= len(values) * 0.3 or sum(map(_sounds_like_a_name, written)) >= len(values) * 0.6


def _variety(column: ReadColumn) -> float:
    """The share of a column's values that are distinct. A long column counts as short, since given names repeat too."""
    return len({cell.text for cell in column.cells}) / min(len(column.cells), _LONG_COLUMN)


def _sample(column: ReadColumn) -> list[str]:
    return list(dict.fromkeys(cell.text for cell in column.cells[: _SAMPLE * 4]))[:_SAMPLE]


def _names_inside(text: str) -> dict[str, str]:
    """The words of the names and streets in prose, each with the run of capitalised words that it is part of."""
    names: dict[str, str] = {}
    for found in _CAPITALISED_RUN.finditer(text):
        left = text[max(found.start() - 10, 0) : found.start()]
        words = [squash(word) for word in found[0].split() if word[0].isupper() and not word.isupper()]
        is_street = len(words) > 1 and bool(_HOUSE_NUMBER.search(left))
        # "Caller Petra Szabo" and "Mr Hallam" each open with a word that is no part of the name.
        while len(words) > 1 and not is_street and _is_lead_in(words[0]):
            left += f"{words.pop(0)} "
        if not words or any(map(is_business, words)):
            continue
        if is_street or _sounds_like_a_name(words) or TITLE.search(left):
            halves = [half for half in words_in(fold(found[0])) if any(half in word for word in words)]
            names |= dict.fromkeys((*words, *halves), found[0])
    return names


def _is_lead_in(word: str) -> bool:
    is_no_name = is_common(word) or (is_everyday(word) and not is_ordinary(word)) or TITLE.match(f"{word} ")
    return bool(is_no_name) and not is_given_name(word)


def _is_a_colleague(cell: ReadCell) -> bool:
    return is_of_staff(cell.column.name) or cell.text.startswith(("Dr ", "Dr. ", "Prof"))


def _has_no_capitals(text: str) -> bool:
    return text.lower() == text.upper()


def _is_written_as_a_name(text: str) -> bool:
    """Whether a text is written with capitals; or in a script that has none, as a few short words."""
    words = text.split()
    if not _has_no_capitals(text):
        return looks_like_a_name(text) or (len(words) == 1 and text[0].isupper())
    return 1 < len(words) <= 4 or (has_no_spaces(text) and len(text) <= _LONGEST_UNSPACED_NAME)


def _has_a_given_name(words: list[str]) -> bool:
    return any(is_given_name(word) and (len(words) > 1 or not is_everyday(word)) for word in words[:1] + words[-1:])


def _sounds_like_a_name(words: list[str]) -> bool:
    """Whether the words have a known given name; or are several, one strange and none merely a word of business."""
    if _has_a_given_name(words):
        return True
    may_be_names = all(is_ordinary(word) or not is_everyday(word) or len(word) < 6 for word in words)
    return len(words) > 1 and may_be_names and not all(map(is_everyday, words))


def _is_in_a_mailbox(words: list[str], record: Record) -> bool:
    mailboxes = [fold(cell.text).partition("@")[0] for cell in record.first_cells if "@" in cell.text[:_LONGEST_NAME]]
    return any(len(word) > 3 and word in mailbox for word in words for mailbox in mailboxes if " " not in mailbox)
