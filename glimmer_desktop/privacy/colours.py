"""Whether an echo of what was read looks personal, which makes its mark red."""

from collections.abc import Sequence

from ..regexes import lazy
from .cells import ReadCell
from .chance import before, is_other_number
from .context import FEW, Context, is_rare
from .detection import is_a_subject
from .echoes import AMOUNTS, WORDS, Echo, Likeness
from .fields import FieldRole
from .letters import fold, squash
from .naming import Naming
from .patterns import sensitive_in
from .people import People
from .quantities import numbers_in
from .reading import Reading
from .recipient import Recipient
from .terms import has_no_spaces, words_in
from .words import is_common, is_everyday

# However many cells hold a word, only the likeliest are judged.
_MOST_JUDGED = 24
# In words. A longer cell is prose, whose words say little one by one.
_LONGEST_FACT = 8
# In characters. A longer cell has other text around its number or date.
_LONGEST_VALUE = 40
# An amount of this size in a person's record is likely to be a wage, a debt or savings.
_LARGE_AMOUNT = 10_000
_COUNT_BEFORE = lazy(r"(?<![\w.,/-])(?:\d{1,4}%?|two|three|four|five|six|most|many|some) [^.;\n]{0,50}\Z")
_COUNT_AFTER = lazy(r"[\w ]{0,20}(?:: ?| \()\d{1,3}\b(?![.,/-]\d)")
_NUMBER = lazy(r"\d+")
_UP_TO_A_NUMBER = lazy(r"\D{2,20}\d")


class Colours:
    """Judges the echoes of one text. An echo is red if it says who someone is, or says something about someone."""

    def __init__(self, text: str, echoes: Sequence[Echo], reading: Reading, people: People, to: Recipient) -> None:
        self._text, self._reading, self._people, self._recipient = text, reading, people, to
        self._context = Context(text, echoes)
        self._naming = Naming(self._context, reading, people, to)
        self._likeliest: dict[tuple[object, ...], list[ReadCell]] = {}

    def personal_source(self, echo: Echo) -> ReadCell | None:
        """The cell that makes an echo red, if any does. Of several, that of the record which the text says most of."""
        if echo.likeness in WORDS and is_common(echo.term) and self._context.written(echo).islower():
            return None
        key = (echo.likeness, echo.term, *(other.term for other in self._context.neighbours(echo)))
        if key not in self._likeliest:
            self._likeliest[key] = self._worth_judging(echo)
        personal = (cell for cell in self._likeliest[key] if self._is_personal(echo, cell))
        return next((cell for cell in personal if self._recipient.is_kept_from(echo.term, cell)), None)

    def _worth_judging(self, echo: Echo) -> list[ReadCell]:
        """A few of an echo's holders: one for each text, and declared ones first, so that no others crowd them out."""
        distinct: dict[tuple[str, str], ReadCell] = {}
        for cell in self._context.likeliest(echo, [cell for cell in echo.cells if cell.is_data]):
            distinct.setdefault((cell.column.name, cell.text), cell)
        return sorted(distinct.values(), key=lambda cell: not self._reading.marks_on(cell))[:_MOST_JUDGED]

    def _is_personal(self, echo: Echo, cell: ReadCell) -> bool:
        if echo.likeness in WORDS:
            return self._is_personal_word(echo, cell)
        if cell.column.is_aggregate:
            return False
        if echo.likeness is Likeness.PASSAGE:
            return self._is_personal_passage(echo, cell)
        if echo.likeness in AMOUNTS:
            return self._is_personal_amount(echo, cell)
        if echo.likeness in (Likeness.DAY, Likeness.ANNIVERSARY):
            return self._is_personal_day(echo, cell)
        return self._is_personal_identifier(echo, cell)

    def _is_personal_word(self, echo: Echo, cell: ReadCell) -> bool:
        people = self._people
        if people.is_name(cell):
            return self._naming.means_them(echo, cell)
        if people.role_of(cell.column) is FieldRole.ADDRESS:
            return self._gives_the_street(echo, cell)
        if self._context.is_strange(echo) and self._recipient.is_withheld(echo.term):
            return True
        if people.is_label(cell) and not people.is_private(cell):
            return False
        if echo.term in people.names_inside(cell.text):
            return self._naming.means_them(echo, cell)
        if cell.column.is_headings or is_common(echo.term):
            return False
        if self._naming.is_titled(echo) and is_rare(echo):
            return True
        if cell.is_address:  # If the word is also the record's name, that cell decides.
            is_name = any(people.is_name(other) for other in echo.cells[:_MOST_JUDGED])
            return len(echo.term) > 5 and not is_name and self._context.is_strange(echo) and _is_its_mailbox(echo, cell)
        return self._is_personal_fact(echo, cell) and not self._is_counted(echo, cell)

    def _is_personal_fact(self, echo: Echo, cell: ReadCell) -> bool:
        """Whether a word that is no name is personal.

        It must be a strange one, or all of a short cell, from a private field or about a person.
        """
        people, context = self._people, self._context
        if not (is_rare(echo) or people.is_private(cell)):
            return False
        length = len(self._reading.vocabulary.words_of(cell))
        is_short, is_strange = length <= _LONGEST_FACT, context.is_strange(echo)
        around = self._text[max(echo.start - len(cell.text), 0) : echo.end + len(cell.text)]
        is_whole = is_short and squash(cell.text) in squash(around)
        is_telling = is_strange and (is_short or context.is_english)
        if people.is_private(cell):
            is_pointed_at = context.is_pointed_at(echo, cell)
            if is_whole:
                return is_strange or length > 1 or is_pointed_at or is_rare(echo) or self._is_ruled(cell)
            return is_telling or (is_pointed_at and is_rare(echo))
        if context.has_any(people.names_inside(cell.text)):
            return is_telling
        if is_a_subject(cell.column.name):
            return False
        if context.is_pointed_at(echo, cell, by_prose=False) and people.is_of_people(cell.record):
            return is_telling or (is_whole and length <= 2)
        is_fact = is_whole or (context.is_english and length <= _LONGEST_FACT // 2)
        return is_strange and is_fact and people.is_person(cell.record)

    def _is_ruled(self, cell: ReadCell) -> bool:
        """Whether the cell is of a field that a track declares private, which no wording can excuse."""
        return self._reading.has_audiences and bool(self._reading.marks_on(cell))

    def _is_counted(self, echo: Echo, cell: ReadCell) -> bool:
        """Whether a word stands for a group, as in "12 patients have asthma"."""
        if self._is_ruled(cell):
            return False
        if cell.record.is_group:
            return True
        left = fold(self._text[max(echo.start - 60, 0) : echo.start])
        is_shared = sum(other.column is cell.column for other in echo.cells) > 1
        has_count = (is_shared and _COUNT_BEFORE.search(left)) or _COUNT_AFTER.match(self._text, echo.end)
        return bool(has_count) and not self._context.is_pointed_at(echo, cell)

    def _gives_the_street(self, echo: Echo, cell: ReadCell) -> bool:
        """Whether a word of an address comes with its house number, or is a strange word of its street. Not a town."""
        context, address = self._context, fold(cell.text)
        if has_no_spaces(echo.term):  # Such an address runs from the town down to the number.
            to_number = _UP_TO_A_NUMBER.match(self._text, echo.start)
            return bool(to_number and fold(to_number[0]) in address) or context.is_pointed_at(echo, cell)
        around = fold(self._text[max(echo.start - 8, 0) : echo.end + 8])
        if set(_NUMBER.findall(around)) & set(_NUMBER.findall(address)) and not is_common(echo.term):
            return True
        first_line = address.partition(",")[0]
        is_of_street = bool(_NUMBER.search(first_line)) and echo.term in first_line
        if context.is_strange(echo):
            return is_of_street or context.is_pointed_at(echo, cell)
        has_partner = any(other.term in words_in(first_line) for other in context.neighbours(echo))
        return is_of_street and has_partner and self._text[echo.start].isupper()

    def _is_personal_passage(self, echo: Echo, cell: ReadCell) -> bool:
        words = echo.term.split()
        telling = [word for word in words if not is_common(word)]
        if self._people.is_private(cell):
            return len(telling) > 1 and (is_rare(echo) or len(telling) > 3)
        if is_a_subject(cell.column.name):
            return False
        is_long = len(words) > _LONGEST_FACT or (self._context.is_english and not all(map(is_everyday, words)))
        return is_long and len(telling) > 2 and is_rare(echo) and self._people.is_of_people(cell.record)

    def _is_personal_amount(self, echo: Echo, cell: ReadCell) -> bool:
        people, number = self._people, float(echo.term)
        if is_other_number(self._text, echo.start, echo.end, cell.column.name, money=True):
            return False
        if any(other.column.is_aggregate for other in echo.cells):
            return False
        is_amount = len(self._reading.vocabulary.words_of(cell)) <= 1 and not cell.is_address
        if not is_amount or people.role_of(cell.column) in (FieldRole.PHONE, FieldRole.BIRTH, FieldRole.IP):
            return False
        is_pointed_at = self._context.is_pointed_at(echo, cell)
        if people.is_private(cell):
            is_sure = echo.likeness is Likeness.NUMBER or is_rare(echo) or is_pointed_at
            return is_sure and (number >= 100 or number % 1 != 0 or is_pointed_at)
        is_large = any(read >= _LARGE_AMOUNT for read, _, _ in numbers_in(fold(cell.text)))
        return is_large and is_rare(echo) and cell.text != cell.record.key and people.is_of_people(cell.record)

    def _is_personal_day(self, echo: Echo, cell: ReadCell) -> bool:
        is_private = self._people.is_birth(cell) or (self._people.is_private(cell) and len(cell.text) < _LONGEST_VALUE)
        return is_private and (echo.likeness is Likeness.DAY or self._context.is_pointed_at(echo, cell))

    def _is_personal_identifier(self, echo: Echo, cell: ReadCell) -> bool:
        """Whether an e-mail address, a code, a long number, or a piece of one, is personal."""
        people, written = self._people, self._context.written(echo)
        if echo.likeness is Likeness.ADDRESS:
            return not _is_the_firms(echo)
        if cell.is_address:
            return echo.likeness is Likeness.CODE and _is_its_mailbox(echo, cell)
        if echo.likeness is Likeness.PIECE and len(echo.term) < 6 and not self._context.is_pointed_at(echo, cell):
            return people.is_private(cell) and "ending" in before(self._text, echo.start)
        if people.is_private(cell) and (len(cell.text) < _LONGEST_VALUE or len(echo.term) > 4):
            return True
        if _is_the_firms(echo) or cell.text == cell.record.key:
            return False
        # An invoice's bare digits can have the shape of a phone number.
        if any(sensitive_in(written)) and not (cell.text == written and written.isdigit()):
            return True
        return sum(map(str.isdigit, echo.term)) >= 6 and is_rare(echo) and people.is_person(cell.record)


def _is_its_mailbox(echo: Echo, cell: ReadCell) -> bool:
    """Whether an echo is in the part of an e-mail address that is one person's."""
    return echo.term in squash(cell.text.partition("@")[0]) and is_rare(echo)


def _is_the_firms(echo: Echo) -> bool:
    """Whether an address or a number is only ever inside the text of records, and of many, as a signature is."""
    inside = {cell.record for cell in echo.cells if len(cell.text) > echo.end - echo.start + 10}
    return len(inside) > FEW + 1 and all(cell.record in inside for cell in echo.cells)
