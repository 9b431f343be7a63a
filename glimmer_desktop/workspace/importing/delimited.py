"""CSV, TSV and their kin."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ...errors import BadInputError
from ...settings.folder import not_utf8
from .table import Row, Table, from_rows

_SEPARATORS = ",;\t|"
_LONGEST_CELL = 10_000_000
_SAMPLE = 262_144


def read(path: Path) -> Iterator[Table]:
    csv.field_size_limit(_LONGEST_CELL)
    size = path.stat().st_size
    with path.open(encoding="utf-8-sig", newline="") as file:
        try:
            sample = file.read(_SAMPLE)
        except UnicodeDecodeError as error:
            raise not_utf8(path) from error
        if "\0" in sample[:1000]:
            raise not_utf8(path)
        file.seek(0)
        if stated := re.match(r'"?sep=(.)"?\r?(?:\n|\r)', sample, re.IGNORECASE):  # Excel's own hint.
            file.readline()
        separator = stated[1] if stated else separator_of(sample)
        # Typed by hand, with a space after each separator?
        spaced = separator in sample and sample.count(f"{separator} ") > 0.9 * sample.count(separator)
        reader = csv.reader(file, delimiter=separator, skipinitialspace=spaced, strict=True)

        def rows() -> Iterator[Row]:
            try:
                yield from reader
            except UnicodeDecodeError as error:
                raise not_utf8(path) from error
            except csv.Error as error:
                raise BadInputError(
                    f"{path}, line {reader.line_num}: {error}. A quote is not closed, or one inside a value is not doubled."
                ) from error

        table = from_rows(path.stem, path, rows())
        table.commas_ambiguous = separator != ","
        table.share_read = lambda: os.lseek(file.fileno(), 0, os.SEEK_CUR) / (size or 1)
        yield table


def separator_of(sample: str) -> str:
    """The one that cuts most rows, the header among them, into the same number of cells."""

    def score(separator: str) -> tuple[float, int]:
        widths: list[int] = []
        with suppress(csv.Error):
            widths += (
                len(row)
                for row in islice(
                    csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True), 200
                )
                if row
            )
        usual = Counter(width for width in widths if width > 1).most_common(1)
        return (usual[0][1] / len(widths), usual[0][0]) if usual else (0, 0)

    best = max(_SEPARATORS, key=score)
    return best if score(best)[0] > 0.3 or "," not in sample else ","
