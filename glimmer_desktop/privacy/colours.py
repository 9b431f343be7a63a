"""Whether an echo of what was read looks personal, which makes its mark red."""

from collections import defaultdict
from collections.abc import Sequence

from ..regexes import lazy
from ..workspace.kinds import MONTHS
from .cells import Cell, Record
from .chance import after, before, is_other_number
from .echoes import Echo, Likeness
from .fields import FieldRole
from .letters import fold, squash
from .names import given_name_before, reads_as_full_name, reads_as_name
from .patterns import sensitive_in
from .people import People
from .quantities import numbers_in
from .reading import Reading
from .recipient import Recipient
from .terms import HONORIFIC, has_no_spaces, words_in
from .words import is_common, is_everyday, is_given_name

_WORDS = (Likeness.WORD, Likeness.VARIANT)
_AMOUNTS = (Likeness.NUMBER, Likeness.ROUNDED)
# What more records than this share tells of no one of them.
_FEW = 3
_CROWD = 50
# An amount of this size in a person's record is likely to be a wage, a debt or savings.
_LARGE_AMOUNT = 10_000
_MOST_JUDGED = 24
_LONGEST_FACT = 8
_NEXT_WORD = lazy(r" ([^\W\d_]{2,})")
_GREETING = lazy(r"\A\W*(?:\w+ ){1,3}\Z")
_SIGN_OFF = lazy(r"(?:,\s*\n|\n\s*\n|[\n.]\s?[-–—]+ ?|(?i:regards|thanks|best|wishes|cheers|sincerely),? ?\n?)\s*\Z")
_COUNT_BEFORE = lazy(
    r"(?<![\w.,/-])(?:\d{1,4}%?|two|three|four|five|six|seven|eight|nine|ten|most|many|some) [^.;\n]{0,50}\Z"
)
_COUNT_AFTER = lazy(r"[\w ]{0,20}(?::| \(|,) ?\d{1,4}\b")
# German gives every noun a capital, but no name an article.
_ARTICLE_BEFORE = lazy(r"\b(?i:im|am|vom|zum|zur|beim|der|die|das|dem|den|eine?[mnr]?) \Z")
_NUMBER = lazy(r"\d+")
_SUBJECT_OF = lazy(r" (?:has|had|is|was|lives|earns|takes|needs|and [A-Z])")


class Colours:
    """Judges the echoes of one text. An echo is red if it says who someone is, or says something about someone."""

    def __init__(self, text: str, echoes: Sequence[Echo], reading: Reading, people: People, to: Recipient) -> None:
        self._text, self._reading, self._people, self._recipient = text, reading, people, to
        self._starting: dict[int, list[Echo]] = defaultdict(list)
        self._ending: dict[int, list[Echo]] = defaultdict(list)
        # For each record, its cells that the text echoes and few other records do.
        self._singled_out: dict[Record, set[Cell]] = defaultdict(set)
        for echo in echoes:
            self._starting[echo.start].append(echo)
            self._ending[echo.end].append(echo)
            if _is_distinctive(echo) and _is_rare(echo):
                for cell in _read(echo):
                    self._singled_out[cell.record].add(cell)
        words = [word for word in words_in(fold(text)) if len(word) > 2 or not word.isascii()]
        # In another language, or a script without spaces, we cannot tell which words are everyday ones.
        self._is_english = sum(map(is_everyday, words)) * 3 >= len(words) or (len(words) < 4 and text.isascii())

    def personal_source(self, echo: Echo) -> Cell | None:
        """The cell that makes an echo red, if any does. Of several, that of the record which the text says most of."""
        cells = sorted(_read(echo), key=lambda cell: -len(self._singled_out.get(cell.record, ())))
        return next((cell for cell in cells[:_MOST_JUDGED] if self._is_personal(echo, cell)), None)

    def _is_personal(self, echo: Echo, cell: Cell) -> bool:
        if echo.likeness in _WORDS:
            return self._is_personal_word(echo, cell)
        if cell.column.is_aggregate:
            return False
        if echo.likeness is Likeness.PASSAGE:
            return self._is_personal_passage(echo, cell)
        if echo.likeness in _AMOUNTS:
            return self._is_personal_amount(echo, cell)
        if echo.likeness in (Likeness.DAY, Likeness.ANNIVERSARY):
            is_private = self._people.is_birth(cell) or (self._people.is_private(cell) and len(cell.text) < 30)
            return is_private and (echo.likeness is Likeness.DAY or self._is_pointed_at(cell))
        return self._is_personal_identifier(echo, cell)

    def _is_pointed_at(self, cell: Cell) -> bool:
        """Whether the text also has something else that singles out this cell's record."""
        return bool(self._singled_out.get(cell.record, set()) - {cell})

    def _is_personal_word(self, echo: Echo, cell: Cell) -> bool:
        people = self._people
        if people.is_name(cell):
            return self._reads_as_name(echo, cell)
        if people.role_of(cell.column) is FieldRole.ADDRESS:
            return self._gives_the_street(echo, cell)
        if echo.term in people.names_inside(cell.text) and not people.is_category(cell.column):
            return self._reads_as_name(echo, cell)
        if cell.column.is_headings or is_common(echo.term) or self._is_counted(echo, cell):
            return False
        if has_no_spaces(echo.term) and _is_rare(echo) and HONORIFIC.match(fold(after(self._text, echo.end))):
            return people.is_person(cell.record) or not cell.column.path
        if "@" in cell.text and " " not in cell.text:
            is_of_mailbox = len(echo.term) > 5 and echo.term in fold(cell.text).partition("@")[0]
            return is_of_mailbox and self._is_strange(echo) and _is_rare(echo)
        return self._is_personal_fact(echo, cell)

    def _is_personal_fact(self, echo: Echo, cell: Cell) -> bool:
        """For a word that is no name: a strange one, or all of a short cell, from a private field or about a person."""
        people, length = self._people, len(self._reading.vocabulary.words_of(cell))
        is_strange, is_pointed_at, is_short = self._is_strange(echo), self._is_pointed_at(cell), length <= _LONGEST_FACT
        around = self._text[max(echo.start - len(cell.text), 0) : echo.end + len(cell.text)]
        is_whole = is_short and squash(cell.text) in squash(around)
        if people.is_private(cell):
            if is_whole:
                return is_strange or length > 1 or is_pointed_at or _is_rare(echo) or self._is_ruled(cell)
            return (is_strange and (is_short or self._is_english)) or (is_pointed_at and _is_rare(echo))
        if not _is_rare(echo) or people.is_category(cell.column):
            return False
        if is_pointed_at and people.is_of_people(cell.record):
            return (is_whole and length <= 2) or (is_strange and (is_short or self._is_english))
        return is_strange and is_short and (is_whole or self._is_english) and people.is_person(cell.record)

    def _is_strange(self, echo: Echo) -> bool:
        return not is_everyday(echo.term) and not is_everyday(squash(self._text[echo.start : echo.end]))

    def _is_ruled(self, cell: Cell) -> bool:
        """Whether the cell is of a field that a track declares private, which no wording can excuse."""
        return self._reading.has_audiences and bool(self._reading.marks_on(cell))

    def _gives_the_street(self, echo: Echo, cell: Cell) -> bool:
        """Whether a word of an address comes with its house number, or is a strange word of its street. Not a town."""
        around = fold(self._text[max(echo.start - 8, 0) : echo.end + 8])
        if set(_NUMBER.findall(around)) & set(_NUMBER.findall(fold(cell.text))) and not is_common(echo.term):
            return not has_no_spaces(echo.term) or echo.term in fold(cell.text)[3:]
        if not self._is_strange(echo):
            return self._partner(echo, cell) is not None and self._text[echo.start].isupper()
        streets = [line for line in fold(cell.text).split(",")[:1] if _NUMBER.search(line)]
        is_of_street = not has_no_spaces(echo.term) and any(echo.term in line for line in streets)
        return is_of_street or self._is_pointed_at(cell)

    def _is_counted(self, echo: Echo, cell: Cell) -> bool:
        """Whether a word stands for a group, as in "12 patients have asthma"."""
        if self._is_ruled(cell):
            return False
        if any(other.column.is_aggregate for other in cell.record.cells):
            return True
        left = fold(self._text[max(echo.start - 60, 0) : echo.start])
        has_count = _COUNT_BEFORE.search(left) or _COUNT_AFTER.match(self._text, echo.end)
        return bool(has_count) and not self._is_pointed_at(cell)

    def _reads_as_name(self, echo: Echo, cell: Cell) -> bool:
        """Whether a word of someone's name is used as that name, and not as a word or for someone else."""
        text, word = self._text, echo.term
        written = text[echo.start : echo.end]
        if has_no_spaces(word):
            return True
        if partner := self._partner(echo, cell):
            start, end = min(echo.start, partner.start), max(echo.end, partner.end)
            return reads_as_full_name(text, start, end) and not _is_phrase(text[start:end])
        is_strange = self._is_strange(echo)
        if echo.likeness is Likeness.VARIANT and (not is_strange or (written.islower() and len(word) < 7)):
            return False
        if written.islower() and not (is_strange and self._is_english and self._people.is_name(cell)):
            return False
        if self._is_pointed_at(cell) and (
            is_strange or _SUBJECT_OF.match(text, echo.end) or len(self._singled_out) < 5
        ):
            return not is_common(word) or bool(_SUBJECT_OF.match(text, echo.end))
        if self._is_someone_else(echo):
            return False
        if is_strange:
            return not _ARTICLE_BEFORE.search(before(text, echo.start))
        if is_given_name(word) and written.istitle() and _SUBJECT_OF.match(text, echo.end) and word not in MONTHS:
            return True
        return reads_as_name(word, text, echo.start, echo.end, is_word=True)

    def _partner(self, echo: Echo, cell: Cell) -> Echo | None:
        """The echo next to this one that is another word of the same name."""
        near = [other for gap in (1, 2) for other in self._starting.get(echo.end + gap, [])]
        near += [other for gap in (1, 2) for other in self._ending.get(echo.start - gap, [])]
        name = self._people.names_inside(cell.text).get(echo.term, cell.text)
        words = words_in(fold(name))
        others = (other for other in near if other.likeness in _WORDS and other.term != echo.term)
        return next((other for other in others if other.term in words), None)

    def _is_someone_else(self, echo: Echo) -> bool:
        """Whether one word of a name is plainly that of its sender, its recipient, or a namesake."""
        text = self._text
        following = _NEXT_WORD.match(text, echo.end)
        if following and following[1].istitle() and not is_everyday(squash(following[1])):
            return True
        if given_name_before(text, echo.start):
            return True
        # Among many people, someone is bound to share the given name of whoever the user spoke of.
        is_typed = is_given_name(echo.term) and any(map(self._reading.is_typed, echo.cells))
        if is_typed and len(self._reading.records) > _CROWD and not _SUBJECT_OF.match(text, echo.end):
            return True
        if _SIGN_OFF.search(before(text, echo.start)) and after(text, echo.end)[:1] in ("", "\n", ",", "."):
            return len(text) - echo.end < 80
        is_greeted = _GREETING.match(text[: echo.start]) and after(text, echo.end)[:1] in (",", "!", "\n")
        return bool(is_greeted) and bool(self._recipient.readers) and not self._recipient.was_read

    def _is_personal_passage(self, echo: Echo, cell: Cell) -> bool:
        words = echo.term.split()
        telling = [word for word in words if not is_common(word)]
        if self._people.is_private(cell):
            return len(telling) > 1 and (_is_rare(echo) or len(telling) > 3)
        is_long = len(words) > _LONGEST_FACT or (self._is_english and not all(map(is_everyday, words)))
        return is_long and len(telling) > 2 and _is_rare(echo) and self._people.is_of_people(cell.record)

    def _is_personal_amount(self, echo: Echo, cell: Cell) -> bool:
        number = float(echo.term)
        if is_other_number(self._text, echo.start, echo.end, cell.column.name, money=True):
            return False
        if any(other.column.is_aggregate for other in echo.cells):
            return False
        is_alone = len(words_in(fold(cell.text))) <= 1 and "@" not in cell.text
        if self._people.role_of(cell.column) in (FieldRole.PHONE, FieldRole.BIRTH, FieldRole.IP) or not is_alone:
            return False
        is_sure = echo.likeness is Likeness.NUMBER or _is_rare(echo) or self._is_pointed_at(cell)
        if self._people.is_private(cell):
            return is_sure and (number >= 100 or number % 1 != 0 or self._is_pointed_at(cell))
        is_large = any(read >= _LARGE_AMOUNT for read, _, _ in numbers_in(fold(cell.text)))
        is_telling = is_sure and is_large and _is_rare(echo) and cell.text != cell.record.key
        return is_telling and self._people.is_of_people(cell.record)

    def _is_personal_identifier(self, echo: Echo, cell: Cell) -> bool:
        """For an address, a code, a long number, or a piece of one."""
        people, written = self._people, self._text[echo.start : echo.end]
        if echo.likeness is Likeness.ADDRESS:
            return not _is_the_firms(echo)
        if echo.likeness is Likeness.PIECE and len(echo.term) < 6 and not self._is_pointed_at(cell):
            return len(echo.term) > 3 and people.is_private(cell) and "ending" in before(self._text, echo.start)
        if people.is_private(cell) and (len(cell.text) < 40 or len(echo.term) > 4):
            return "@" not in cell.text or echo.likeness is not Likeness.CODE
        if _is_the_firms(echo) or cell.text == cell.record.key:
            return False
        if any(sensitive_in(written)) and (not cell.text.isdigit() or people.is_person(cell.record)):
            return True
        return sum(map(str.isdigit, echo.term)) >= 6 and _is_rare(echo) and people.is_person(cell.record)


def _read(echo: Echo) -> list[Cell]:
    """The holders that were read as data, and not in the words of a prompt."""
    return [cell for cell in echo.cells if cell.column.seq is not None or cell.column.is_headings]


def _is_rare(echo: Echo) -> bool:
    return len(echo.cells) <= _MOST_JUDGED and len({cell.record for cell in _read(echo)}) <= _FEW


def _is_distinctive(echo: Echo) -> bool:
    """Whether an echo would seldom be in a text by chance."""
    if echo.likeness in _WORDS:
        return not is_everyday(echo.term) and (echo.likeness is Likeness.WORD or len(echo.term) > 5)
    if echo.likeness in _AMOUNTS:
        return float(echo.term) >= 100 and len(echo.term.strip("0")) > 1
    return echo.likeness not in (Likeness.PIECE, Likeness.ANNIVERSARY)


def _is_phrase(written: str) -> bool:
    return written.islower() and " " in written and all(map(is_everyday, words_in(written)))


def _is_the_firms(echo: Echo) -> bool:
    """Whether an address or a number stands inside the text of many records, as a signature does."""
    inside = {cell.record for cell in echo.cells if len(cell.text) > echo.end - echo.start + 10}
    return len(inside) > _FEW + 1 and all(cell.record in inside for cell in echo.cells)
