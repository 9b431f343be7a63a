"""How a collection's fields and records look in a table."""

from collections.abc import Sequence
from typing import Any

from ...protocol.conversation import Json
from ...workspace.collection import Collection, cell_of, cell_text
from ...workspace.kinds import AS_NUMBER, QUANTITIES, reading
from ..theme import icon
from ..widgets.table import Cell, Column


def columns_for(collection: Collection, sample: Sequence[Json]) -> list[Column]:
    def column(name: str) -> Column:
        kind = collection.kinds.get(name)
        characters = max([len(name) + 4, *(len(cell_text(record.get(name))) for record in sample)])
        width = min(characters * 15 // 2 + 24, 320)
        if kind in QUANTITIES:  # Figures of one width are wider, and an odd cell has an icon.
            width += 20
        lock = icon("lock", "warn") if name in collection.private else None
        return Column(name, width, lock, figures=kind in QUANTITIES, right=kind in AS_NUMBER)

    return list(map(column, collection.fields))


def cells_of(collection: Collection, record: Json) -> list[Cell]:
    return [_cell(collection.kinds.get(name, ""), record.get(name)) for name in collection.fields]


def _cell(kind: str, value: Any) -> Cell:
    text = cell_text(value)
    if kind not in QUANTITIES or not text.strip() or reading(kind, cell_of(value)) is not None:
        return Cell(text)
    hint = f"{text[:200]}: not a {kind}, so it counts as empty in sums, sorts and comparisons."
    return Cell(text, "warn", icon("circle-alert", "warn"), hint=hint)
