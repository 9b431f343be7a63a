"""The words and numbers of a message that came from what the conversation has read."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from .letters import fold
from .reading import Reading, Source
from .words import is_common

_WORD = r"[\w.+-]+@[\w.-]+\w|\w+"


class Mark(NamedTuple):
    """A stretch of one argument that came from `source`. It is red if it looks personal."""

    argument: str
    start: int
    end: int
    colour: Literal["red", "amber"]
    source: Source


def marks_in(texts: Mapping[str, str], reading: Reading, recipient: str | None = None) -> list[Mark]:
    """The marks in a call's arguments, sorted and not overlapping."""
    known = set(re.findall(_WORD, fold(recipient or "")))
    sources: dict[str, tuple[str, int | None]] = {}
    for seq, text in reading.shown:
        for word in re.findall(_WORD, text):
            sources.setdefault(fold(word), (word, seq))
            if seq is not None and seq in reading.but_rows:
                known.add(fold(word))
    marks = []
    for argument, text in texts.items():
        for found in re.finditer(_WORD, text):
            if (key := fold(found[0])) in sources and key not in known and not is_common(key):
                word, seq = sources[key]
                is_personal = seq is not None and ("@" in word or word[0].isupper())
                marks.append(Mark(argument, *found.span(), "red" if is_personal else "amber", Source(seq)))
    return marks
