"""What the rest of a text says about one of its echoes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from .cells import ReadCell, Record
from .echoes import AMOUNTS, WORDS, Echo, Likeness
from .letters import fold, squash
from .terms import words_in
from .words import is_everyday

# What more records than this share tells of no one of them.
FEW = 3
# A cell with this many spaces is prose.
_PROSE = 3


class Context:
    """A text with its echoes, and the records that they single out."""

    def __init__(self, text: str, echoes: Sequence[Echo]) -> None:
        self.text = text
        self._starting: dict[int, list[Echo]] = defaultdict(list)
        self._ending: dict[int, list[Echo]] = defaultdict(list)
        # For each record, the terms in the text that few other records hold, with the cells that hold them.
        self._pointers: dict[Record, dict[tuple[str, ReadCell], Echo]] = defaultdict(dict)
        for echo in echoes:
            if echo.likeness in WORDS:
                self._starting[echo.start].append(echo)
                self._ending[echo.end].append(echo)
            if _is_distinctive(echo) and is_rare(echo):
                for cell in echo.cells:
                    self._pointers[cell.record].setdefault((echo.term, cell), echo)
        words = [word for word in words_in(fold(text)) if len(word) > 2 or not word.isascii()]
        self._strange_words = {word for word in words if not is_everyday(word)}
        # Only in English can we tell everyday words from strange ones.
        self.is_english = sum(map(is_everyday, words)) * 3 >= len(words) or (len(words) < 4 and text.isascii())

    def written(self, echo: Echo) -> str:
        return self.text[echo.start : echo.end]

    def is_strange(self, echo: Echo) -> bool:
        """Whether a word is an everyday one neither as it was read nor as it is written here."""
        return not is_everyday(echo.term) and not is_everyday(squash(self.written(echo)))

    def neighbours(self, echo: Echo) -> list[Echo]:
        """The other words that were read and stand directly before or after an echo."""
        near = [other for gap in (1, 2) for other in self._starting.get(echo.end + gap, [])]
        near += [other for gap in (1, 2) for other in self._ending.get(echo.start - gap, [])]
        return [other for other in near if other.term != echo.term]

    def is_pointed_at(self, echo: Echo, cell: ReadCell, *, by_prose: bool = True) -> bool:
        """Whether another stretch of the text singles out this cell's record, by another of its cells.

        Two messages on one topic share words of their prose by chance, so `by_prose` can rule those out.
        """
        return any(
            holder is not cell and term != echo.term and (other.end <= echo.start or other.start >= echo.end)
            for (term, holder), other in self._pointers.get(cell.record, {}).items()
            if by_prose or other.likeness not in WORDS or holder.text.count(" ") < _PROSE
        )

    def has_any(self, words: Iterable[str]) -> bool:
        """Whether the text has one of these words, and it is not an everyday one."""
        return any(word in self._strange_words for word in words)

    def likeliest(self, echo: Echo, cells: Sequence[ReadCell]) -> list[ReadCell]:
        """The cells in the order of how much else the text says of their records."""
        if len(cells) == 1:
            return list(cells)
        beside = {cell.record for other in self.neighbours(echo) for cell in other.cells[:200]}
        return sorted(cells, key=lambda cell: (cell.record not in beside, -len(self._pointers.get(cell.record, ()))))


def is_rare(echo: Echo) -> bool:
    """Whether few records hold what an echo repeats. One record may hold it in several cells."""
    return len(echo.cells) <= FEW * 8 and len({cell.record for cell in echo.cells if cell.is_data}) <= FEW


def _is_distinctive(echo: Echo) -> bool:
    """Whether an echo would seldom be in a text by chance."""
    if echo.likeness in WORDS:
        return not is_everyday(echo.term) and (echo.likeness is Likeness.WORD or len(echo.term) > 5)
    if echo.likeness in AMOUNTS:
        return float(echo.term) >= 100 and len(echo.term.strip("0")) > 1
    return echo.likeness not in (Likeness.PIECE, Likeness.ANNIVERSARY)
