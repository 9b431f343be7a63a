"""The configurations of a sweep, each with its verdict."""

from collections.abc import Sequence

from ...views.sweep import Contender
from ..theme import icon
from ..widgets.table import ROW_HEIGHT, Cell, Column, Table

_MOST_IN_SIGHT = 5
_LOOKS = {"met": ("circle-check", "good"), "not met": ("circle-x", "bad"), "undecided": ("circle-dashed", "muted")}


class ContenderTable(Table[Contender]):
    """A row for each configuration. Opening one shows its results."""

    def __init__(self) -> None:
        super().__init__("Configurations", [Column("Configuration", 470), Column("Verdict")], _cells)
        self._shown: list[Contender] = []

    def show_contenders(self, contenders: Sequence[Contender]) -> None:
        is_same_length = len(contenders) == len(self._shown)
        self._shown[:] = contenders
        if is_same_length:
            self.refresh()
        else:
            self.set_rows(self._shown)
        self.fit_height()
        self.setFixedHeight(self.height() - max(len(contenders) - _MOST_IN_SIGHT, 0) * ROW_HEIGHT)
        self.setVisible(bool(contenders))


def _cells(contender: Contender) -> list[Cell | str]:
    name = f"{contender.letter}  {contender.name}".strip()
    if not contender.fitness:
        return [name, Cell(contender.finding, "" if contender.public else "faint")]
    symbol, tone = _LOOKS[contender.verdict]
    readings = (f"{reading.measure.title}: {reading.sentence}" for reading in contender.fitness.readings)
    hint = "\n".join([contender.finding, *readings])
    return [name, Cell(contender.finding, "" if tone == "muted" else tone, icon(symbol, tone), hint=hint)]
