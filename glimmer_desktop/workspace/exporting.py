"""Write a collection to a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import msgspec

from ..errors import BadInputError
from ..protocol.conversation import Json
from ..regexes import lazy
from ..storage.folder import replacing
from .kinds import COMMA, number_in
from .saved import check_not_a_source
from .spreadsheet import write_csv
from .store import Workspace, cell_text

_POINTED = lazy(r"-?[0-9]+\.[0-9]+")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def export_collection(workspace: Workspace, name: str, path: Path) -> None:
    """Write a collection as JSON, JSON Lines or TSV if the file's name says so, and else as CSV."""
    collection, suffix = workspace.collection(name), path.suffix.lower()
    if suffix in _WORKBOOKS:
        raise BadInputError(f"{path}: a workbook cannot be written. End the name in .csv, which Excel opens.")
    check_not_a_source(path)
    fields = [field for field in collection.fields if not (collection.numbered and field == collection.key)]
    columns = ", ".join(map(collection.column, fields))
    exported = msgspec.structs.replace(collection, fields=tuple(fields))
    with workspace.reporting(), replacing(path) as file:
        rows = workspace.database.execute(f"SELECT {columns} FROM {collection.table} ORDER BY rowid")
        if suffix == ".json":
            _write_json(file, map(exported.record, rows))
        elif suffix in (".jsonl", ".ndjson"):
            file.writelines(msgspec.json.encode(exported.record(row)) + b"\n" for row in rows)
        else:
            commas = [place for place, field in enumerate(fields) if collection.kinds.get(field) == COMMA]
            texts = (_texts_of(row, commas) for row in rows)
            write_csv(file, fields, texts, "\t" if suffix in (".tsv", ".tab") else ",")


def _texts_of(row: Sequence[object], commas: list[int]) -> list[str]:
    """The text of each cell. A number that the model wrote as 12.5 gets the decimal comma of its column."""
    texts = [cell if type(cell) is str else _stored_text(cell) for cell in row]
    for place in commas:
        if _POINTED.fullmatch(texts[place]) and number_in(COMMA, row[place]) == float(texts[place]):
            texts[place] = texts[place].replace(".", ",")
    return texts


def _stored_text(cell: object) -> str:
    return cell_text(msgspec.json.decode(cell) if isinstance(cell, bytes) else cell)


def _write_json(file: IO[bytes], records: Iterator[Json]) -> None:
    file.write(b"[")
    for number, record in enumerate(records):
        file.write((b",\n" if number else b"\n") + msgspec.json.encode(record))
    file.write(b"\n]\n")
