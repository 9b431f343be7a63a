"""What an export will hold, to be read before it is written."""

import html
import re
from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

from ..app import App
from .exporting import ExportFormat, OwnRecords, write
from .shape import is_our_id

_MOST_CHARACTERS = 30_000


class Selection(NamedTuple):
    """Of the runs to be exported: how many are on the user's own records, how many are not, and the one to show."""

    personal: int
    others: int
    # The first personal run, which has the same numbers alone as among the others; with none, the first of all.
    example: str | None


def selection_of(app: App, run_ids: Sequence[str]) -> Selection:
    own_records = OwnRecords(app.library)
    personal = [run.id for run in app.store.provenances(run_ids) if own_records.are_in(run)]
    return Selection(len(personal), len(run_ids) - len(personal), next(iter(personal or run_ids), None))


def preview(app: App, run_id: str, kind: str, *, private: bool, alone: bool = True) -> str:
    """The file that this run alone would make, from the code that writes it. Of a report, the words on its page.

    Unless the run leaves `alone`, a report's conclusion will be of other runs too, so only its own part is shown.
    """
    file = BytesIO()
    write(app, app.store.load_remaining([run_id]), file, kind, private=private)
    text = file.getvalue().decode("utf-8-sig")
    if kind == "html":
        text = _words_of(text.partition("<body>" if alone else "<h2>Runs</h2>")[2])
    if len(text) > _MOST_CHARACTERS:
        return f"{text[:_MOST_CHARACTERS]}\n… and {len(text) - _MOST_CHARACTERS:,} more characters"
    return text


def suggested_name(run_ids: Sequence[str], kind: ExportFormat) -> str:
    """A name for the file that says nothing of what the runs were about."""
    stem = "report" if kind.name == "html" else "runs"
    if len(run_ids) == 1 and is_our_id(run_ids[0]):
        stem = f"run-{run_ids[0]}"
    return stem + kind.suffixes[0]


def _words_of(page: str) -> str:
    """The text of our own report, in which every `<` begins a tag."""
    body = re.sub(r"</(div|h\d|p|li|tr|text)>", "\n", page)
    lines = (re.sub(r"<[^>]*>", "", re.sub(r"</(b|td|th)>", " ", line)).strip() for line in body.splitlines())
    return html.unescape("\n".join(filter(None, lines)))
