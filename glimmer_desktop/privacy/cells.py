"""A tool's result taken apart into records, columns and cells, whether it is JSON, a table or plain text."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from ..regexes import lazy
from .encodings import decodings

_LABELLED = lazy(r"[\s*#-]*(?P<label>[^\W\d_][^:：\n,.]{0,29}?)\**(?::\**\s|：)\s*(?P<value>.*)")
_BETWEEN_LABELS = lazy(r"[,;|.] +(?=[^\W\d_][\w -]{0,19}: )")
_LIST_ITEM = lazy(r"\s*(?:[-*•]|\d{1,4}[.)]) ")
_ENCODED = lazy(r"[%&\\]|[A-Za-z\d+/]{16}")
_DELIMITERS = "\t|;,"
_LONGEST_HEADING = 40
_WIDEST_RECORD = 64


@dataclass(eq=False, slots=True)
class Record:
    """The cells that belong together: a row, an object, or a line. `parent` is the record that lists it."""

    parent: "Record | None" = None
    cells: "list[ReadCell]" = field(default_factory=list)
    collection: str | None = None
    key: str | None = None

    @property
    def first_cells(self) -> "list[ReadCell]":
        """As many cells as can say what a record is about. A long list inside it adds nothing to that."""
        return self.cells[:_WIDEST_RECORD]

    @property
    def is_group(self) -> bool:
        """Whether it is a query's row for several records together."""
        return any(cell.column.is_aggregate for cell in self.first_cells)


@dataclass(eq=False, slots=True)
class ReadColumn:
    """The cells that one result has under one field. `path` leads to it through nested objects."""

    seq: int | None
    path: tuple[str, ...] = ()
    cells: "list[ReadCell]" = field(default_factory=list)
    # The stored fields that its values come from, as far as the call tells. A query can rename or join them.
    fields: tuple[str, ...] = ()
    # Whether a query worked its values out over several records.
    is_aggregate: bool = False
    # Whether it holds the names of fields, and not their values.
    is_headings: bool = False
    # Of a part of a message or a result: its file and page.
    document: str | None = None

    @property
    def name(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def is_given(self) -> bool:
        """Whether it is from a result or an attachment, and so neither our words nor the user's."""
        return self.seq is not None or self.document is not None


@dataclass(eq=False, slots=True)
class ReadCell:
    """One value that the model read, or one line of plain text."""

    text: str
    record: Record
    column: ReadColumn

    @property
    def is_data(self) -> bool:
        """Whether it came from the records, a tool or a document, and is not the wording of a prompt."""
        return self.column.is_given or self.column.is_headings

    @property
    def is_address(self) -> bool:
        """Whether it is an e-mail address, perhaps with a name before it."""
        return _is_address(self.text)


class ReadTable:
    """The records and columns of one result. Whatever has no known structure becomes a cell for each line."""

    def __init__(self, seq: int | None, text: str) -> None:
        self.records: list[Record] = []
        self._seq = seq
        self._columns: dict[tuple[str, ...], ReadColumn] = {}
        if not self._add_json(text, None, ()):
            self._add_lines(text, None, ())
        self.columns = [*self._columns.values(), self._headings()]

    def _headings(self) -> ReadColumn:
        """The names of the fields, which are a person's data if a file had no header."""
        column = ReadColumn(self._seq, is_headings=True)
        for name in dict.fromkeys(name for path in self._columns for name in path):
            column.cells.append(ReadCell(name, Record(), column))
        return column

    def _record(self, parent: Record | None) -> Record:
        self.records.append(Record(parent))
        return self.records[-1]

    def _add_cell(self, text: str, record: Record, path: tuple[str, ...]) -> None:
        column = self._columns.get(path) or self._columns.setdefault(path, ReadColumn(self._seq, path))
        # A query's hex() and a mail server's base64 hide nothing from a model.
        texts = [decoded.text for decoded in decodings(text, spelt_out=False)] if _ENCODED.search(text) else [text]
        for decoded in filter(None, texts):
            cell = ReadCell(decoded, record, column)
            column.cells.append(cell)
            record.cells.append(cell)

    def _add_json(self, text: str, record: Record | None, path: tuple[str, ...]) -> bool:
        """Add the text as a JSON object or array, and say whether it was one."""
        if not text.lstrip().startswith(("{", "[")):
            return False
        try:
            self._add_value(msgspec.json.decode(text), record or self._record(None), path)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            return False
        return True

    def _add_value(self, value: Any, record: Record, path: tuple[str, ...]) -> None:
        if isinstance(value, str):
            self._add_string(value, record, path)
        elif isinstance(value, dict):
            is_listing = _lists_records(value)
            for name, member in value.items():
                if is_listing:
                    self._add_cell(name, listed := self._record(record), ())
                    self._add_value(member, listed, ())
                else:
                    self._add_value(member, record, (*path, name))
        elif isinstance(value, list):
            self._add_items(value, record, path)
        else:
            self._add_cell("" if value is None or isinstance(value, bool) else str(value), record, path)

    def _add_items(self, items: list[Any], record: Record, path: tuple[str, ...]) -> None:
        # The top of a result lists records, even if each is one string. Inside a record, a list is one field.
        is_top = record.parent is None and len(path) < 2 and not any("@" in cell.text for cell in record.cells)
        for item in items:
            if isinstance(item, list):
                row = self._record(record)
                for place, member in enumerate(item, 1):
                    self._add_value(member, row, (f"column {place}",))
            elif isinstance(item, dict):
                self._add_value(item, self._record(record), () if record.parent is None else path)
            else:
                self._add_value(item, self._record(record) if is_top else record, path)

    def _add_string(self, text: str, record: Record, path: tuple[str, ...]) -> None:
        if text[:1] in "{[" and self._add_json(text, record, path):
            return
        if "\n" in text and record.parent is None and not record.cells:  # A server has wrapped its plain text.
            self._add_lines(text, record, path)
        else:
            self._add_cell(text, record, path)

    def _add_lines(self, text: str, parent: Record | None, path: tuple[str, ...]) -> None:
        """Lines such as `Name: Ida` gather into one record until a label comes again. Other lines are a record each.

        After a labelled e-mail address, as in a letter, they stay with that record instead.
        """
        labelled: Record | None = None
        labels: set[str] = set()
        is_letter = False
        for line in self._lines_outside_tables(text, parent):
            if self._add_json(line, None, ()):
                continue
            for label, value in _labelled_parts(line):
                # Such a line is an entry of its own, and must not lend its address to the lines around it.
                is_entry = "@" in value and not _is_address(value)
                if is_entry or (not label and (not is_letter or _LIST_ITEM.match(line))):
                    self._add_cell(line.strip() if is_entry else value, self._record(parent), path)
                    continue
                if labelled is None or (label and label in labels):
                    labelled, labels, is_letter = self._record(parent), set(), False
                labels.add(label)
                is_letter = is_letter or _is_address(value)
                self._add_cell(value, labelled, (label,) if label else path)

    def _lines_outside_tables(self, text: str, parent: Record | None) -> Iterator[str]:
        """Add each table that the text has, and yield its other lines."""
        lines = text.splitlines()
        start = 0
        while start < len(lines):
            rows = _table_at(lines, start)
            for row in rows[1:]:
                record = self._record(parent)
                for heading, value in zip(rows[0], row, strict=True):
                    self._add_cell(value.strip(" -:"), record, (heading,))
            if not rows and lines[start].strip():
                yield lines[start]
            start += len(rows) or 1


def _is_address(text: str) -> bool:
    return "@" in text and (" " not in text.strip() or text.endswith(">"))


def _lists_records(value: dict[str, Any]) -> bool:
    """Whether an object holds like objects under their ids."""
    if len(value) < 2 or not all(isinstance(member, dict) for member in value.values()):
        return False
    first, second, *_ = value.values()
    return bool(first.keys() & second.keys())


def _labelled_parts(line: str) -> Iterator[tuple[str, str]]:
    """The labels and values of a line. The label is empty for prose."""
    for part in _BETWEEN_LABELS.split(line) if _LABELLED.match(line) else [line]:
        found = _LABELLED.match(part)
        yield (found["label"].strip(), found["value"].strip()) if found else ("", part.strip())


def _table_at(lines: list[str], start: int) -> list[list[str]]:
    """The headings and rows of the table that starts at a line, or nothing if none does."""
    delimiter = next((sign for sign in _DELIMITERS if sign in lines[start].strip("| ")), None)
    if delimiter is None or ", " in lines[start] or not all(map(_may_be_heading, _split(lines[start], delimiter))):
        return []
    rows = [_split(lines[start], delimiter)]
    for number in range(start + 1, len(lines)):
        if len(row := _split(lines[number], delimiter)) != len(rows[0]):
            break
        rows.append(row)
    return rows if len(rows) > 1 and len(rows[0]) > 1 else []


def _may_be_heading(text: str) -> bool:
    return len(text) <= _LONGEST_HEADING and not any(sign in "@:" or sign.isdigit() for sign in text)


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return [value.strip() for value in next(csv.reader([line.strip().strip("|")], delimiter=delimiter))]
    except csv.Error:  # A field is longer than the reader allows.
        return [line]
