"""Whether a word of someone's name is used as that name, and not as a word or for someone else."""

from ..regexes import lazy
from .cells import ReadCell
from .chance import after, before
from .context import Context
from .echoes import Echo, Likeness
from .letters import fold, squash
from .names import given_name_before, reads_as_full_name, reads_as_name
from .people import TITLE, People
from .reading import Reading
from .recipient import Recipient
from .spellings import MONTHS
from .terms import HONORIFIC, has_no_spaces, words_in
from .words import is_common, is_everyday, is_given_name

# Among this many records, someone is bound to share the given name of whoever the user speaks of.
_CROWD = 50
_LONGEST_SIGNATURE = 80
_NEXT_WORD = lazy(r" ([^\W\d_]{2,})")
_GREETING = lazy(r"\W*(?:\w+\.? ){1,3}")
_SIGN_OFF = lazy(r"(?:,\s*\n|\n\s*\n|[\n.]\s?[-–—]+ ?|(?i:regards|thanks|best|wishes|cheers|sincerely),? ?\n?)\s*\Z")
# German gives every noun a capital, but no name an article.
_ARTICLE = lazy(r"\b(?i:im|am|vom|zum|zur|beim|der|die|das|dem|den|eine?[mnr]?) \Z")
_SAYS_OF = lazy(r" (?:has|had|is|was|lives|earns|takes|needs|and [A-Z])")


class Naming:
    """Judges the words of one text that are in people's names."""

    def __init__(self, context: Context, reading: Reading, people: People, recipient: Recipient) -> None:
        self._context, self._text = context, context.text
        self._reading, self._people, self._recipient = reading, people, recipient

    def is_titled(self, echo: Echo) -> bool:
        """Whether a title or an honorific shows that a word is a name, whatever its cell looks like."""
        if has_no_spaces(echo.term):
            return bool(HONORIFIC.match(fold(after(self._text, echo.end))))
        return self._text[echo.start].isupper() and bool(TITLE.search(before(self._text, echo.start)))

    def means_them(self, echo: Echo, cell: ReadCell) -> bool:
        """Whether a word means the person whom a cell names."""
        context, text, word = self._context, self._text, echo.term
        if has_no_spaces(word):
            return True
        if partner := self._partner(echo, cell):
            start, end = min(echo.start, partner.start), max(echo.end, partner.end)
            return reads_as_full_name(text, start, end) and not _is_phrase(text[start:end])
        written, is_strange = context.written(echo), context.is_strange(echo)
        if echo.likeness is Likeness.VARIANT and (not is_strange or (written.islower() and len(word) < 7)):
            return False
        if written.islower() and not (is_strange and context.is_english and self._people.is_name(cell)):
            return False
        is_subject = written.istitle() and bool(_SAYS_OF.match(text, echo.end))
        if context.is_pointed_at(echo, cell) and (is_strange or is_subject):
            return True
        if self._is_a_namesake(echo) or self._is_sender_or_recipient(echo):
            return False
        if is_strange:
            return not _ARTICLE.search(before(text, echo.start))
        if is_subject and is_given_name(word) and word not in MONTHS:
            return True
        return not is_common(word) and reads_as_name(word, text, echo.start, echo.end, is_word=True)

    def _partner(self, echo: Echo, cell: ReadCell) -> Echo | None:
        """The echo next to this one that is another word of the same name, which may be kept as two cells."""
        people = self._people
        if people.is_name(cell):
            name = " ".join(other.text for other in (cell, *cell.record.first_cells) if people.is_name(other))
        else:
            name = people.names_inside(cell.text)[echo.term]
        words = words_in(fold(name))
        return next((other for other in self._context.neighbours(echo) if other.term in words), None)

    def _is_a_namesake(self, echo: Echo) -> bool:
        """Whether the word is part of another name, or may as well be a colleague's or a plan's."""
        text, people = self._text, self._people
        following = _NEXT_WORD.match(text, echo.end)
        if following and following[1].istitle() and not is_everyday(squash(following[1])):
            return True
        if given_name_before(text, echo.start):
            return True
        if self.is_titled(echo):
            return False
        if any(people.is_label(cell) for cell in echo.cells[:_CROWD]):
            return True
        is_typed = is_given_name(echo.term) and any(map(self._reading.is_typed, echo.cells))
        return is_typed and len(self._reading.records) > _CROWD and not _SAYS_OF.match(text, echo.end)

    def _is_sender_or_recipient(self, echo: Echo) -> bool:
        """Whether the word signs the message, or greets a recipient whose name was not read."""
        text, following = self._text, self._text[echo.end : echo.end + 1]
        if not following and before(text, echo.start).endswith((". ", "! ", "? ")):
            return True
        if _SIGN_OFF.search(before(text, echo.start)) and following in ("", "\n", ",", "."):
            return len(text) - echo.end < _LONGEST_SIGNATURE
        is_greeted = _GREETING.fullmatch(text, 0, echo.start) and following in (",", "!", "\n")
        return bool(is_greeted) and self._recipient.is_a_stranger


def _is_phrase(written: str) -> bool:
    return written.islower() and " " in written and all(map(is_everyday, words_in(written)))
