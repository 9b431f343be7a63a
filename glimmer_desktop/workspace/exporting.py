"""Write a collection, some of its rows, or the rows of a query to a file."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import IO, Any

import msgspec

from ..errors import BadInputError
from ..protocol.conversation import Json
from ..regexes import lazy
from ..storage.folder import replacing
from .collection import Collection, cell_text
from .documents.querying import notes_on_staleness
from .fitting import examples_of
from .kinds import COMMA, DATES, NUMBERS, number_in, reading, units_in
from .plotting import Plot
from .saved import check_not_a_source
from .spreadsheet import Worksheet, write_csv, write_workbook
from .store import Workspace
from .writing import as_json_list

_POINTED = lazy(r"-?[0-9]+\.[0-9]+")
_DAY, _MOMENT = lazy(r"\d{4}-\d\d-\d\d"), lazy(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?")
_WORKBOOK, _OTHER_WORKBOOKS = ".xlsx", (".xlsm", ".xlsb", ".xls", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")


def export_collection(workspace: Workspace, name: str, path: Path, numbers: Sequence[int] | None = None) -> list[str]:
    """Write a collection as JSON, JSON Lines, TSV or a workbook if the file's name says so, and else as CSV.

    With `numbers`, as `browsing.ordered` gives them, it writes just those rows, in that order.
    Returns the notes on records that are out of date, which a workbook has too.
    """
    collection, suffix = workspace.collection(name), path.suffix.lower()
    check_target(path)
    fields = [field for field in collection.fields if not (collection.numbered and field == collection.key)]
    with workspace.reporting(), replacing(path) as file:
        notes = list(notes_on_staleness(workspace, collection))
        rows = _stored_rows(workspace, collection, fields, numbers)
        kinds = [collection.kinds.get(field, "") for field in fields]
        if suffix in _JSON:
            _write_json(file, map(msgspec.structs.replace(collection, fields=tuple(fields)).record, rows), suffix)
        elif suffix == _WORKBOOK:
            units = [min(units_in(examples_of(workspace, collection, field)), default="") for field in fields]
            values = (list(map(_value_of, kinds, row)) for row in rows)
            write_workbook(file, [Worksheet("Records", fields, values, units), *_sheet_of(notes)], path.parent)
        else:
            commas = [place for place, kind in enumerate(kinds) if kind == COMMA]
            write_csv(file, fields, (_texts_of(row, commas) for row in rows), _separator_for(suffix))
    return notes


def export_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], notes: Sequence[str], plot: Plot | None = None
) -> None:
    """Write the rows of a query, in the format that the file's name says. A workbook gets the notes and `plot` too."""
    suffix = path.suffix.lower()
    check_target(path)
    with replacing(path) as file:
        if suffix in _JSON:
            _write_json(file, (dict(zip(header, row, strict=True)) for row in rows), suffix)
        elif suffix == _WORKBOOK:
            write_workbook(file, [Worksheet("Rows", header, rows, plot=plot), *_sheet_of(notes)], path.parent)
        else:
            write_csv(file, header, rows, _separator_for(suffix))


def check_target(path: Path) -> None:
    """Refuse a format that cannot be written, and a file that records came from."""
    if path.suffix.lower() in _OTHER_WORKBOOKS:
        raise BadInputError(f"{path}: that kind of workbook cannot be written. End the name in .xlsx or .csv.")
    check_not_a_source(path)


def _sheet_of(notes: Sequence[str]) -> list[Worksheet]:
    """A worksheet with the notes, or none if there are none."""
    return [Worksheet("Notes", ["Notes"], [[note] for note in notes])] if notes else []


def _stored_rows(
    workspace: Workspace, collection: Collection, fields: Sequence[str], numbers: Sequence[int] | None
) -> Iterable[Sequence[Any]]:
    columns, table = ", ".join(map(collection.column, fields)), collection.table
    if numbers is None:
        return workspace.database.execute(f"SELECT {columns} FROM {table} ORDER BY rowid")
    # CROSS JOIN keeps the list as the outer loop, so the rows come in its order with no sort.
    query = f"SELECT {columns} FROM json_each(?) AS wanted CROSS JOIN {table} ON {table}.rowid = wanted.value"
    return workspace.database.execute(query, (as_json_list(numbers),))


def _separator_for(suffix: str) -> str:
    return "\t" if suffix in (".tsv", ".tab") else ","


def _value_of(kind: str, cell: Any) -> object:
    """A cell as a workbook should hold it: a number or a date if its column reads it as one, and else its text."""
    if kind in NUMBERS and (number := number_in(kind, cell)) is not None:
        return number
    if kind in DATES and isinstance(read := reading(kind, cell), str):
        if _DAY.fullmatch(read):
            return date.fromisoformat(read)
        if _MOMENT.fullmatch(read):
            return datetime.fromisoformat(read)
    return cell if type(cell) in (str, int, float) else _stored_text(cell)


def _texts_of(row: Sequence[object], commas: list[int]) -> list[str]:
    """The text of each cell. A number that was stored as 12.5 gets the decimal comma of its column."""
    texts = [cell if type(cell) is str else _stored_text(cell) for cell in row]
    for place in commas:
        if _POINTED.fullmatch(texts[place]) and number_in(COMMA, row[place]) == float(texts[place]):
            texts[place] = texts[place].replace(".", ",")
    return texts


def _stored_text(cell: object) -> str:
    return cell_text(msgspec.json.decode(cell) if isinstance(cell, bytes) else cell)


def _write_json(file: IO[bytes], records: Iterator[Json], suffix: str) -> None:
    if suffix != ".json":
        file.writelines(msgspec.json.encode(record) + b"\n" for record in records)
        return
    file.write(b"[")
    for number, record in enumerate(records):
        file.write((b",\n" if number else b"\n") + msgspec.json.encode(record))
    file.write(b"\n]\n")
