"""Tell the parts of a prompt or a raw completion apart, for colouring."""

import re
from collections.abc import Iterator
from typing import Literal

from ..regexes import lazy
from .render import EXAMPLE, PREAMBLE

Style = Literal["control", "header", "preamble", "atem", "system", "user", "reasoning", "call", "result", "answer"]

_SPAN = lazy(
    rf"(?P<preamble>{re.escape(PREAMBLE)}|{re.escape(EXAMPLE)})"
    r"|(?P<start><\|start\|>)?(?P<header>(?<=<\|start\|>)[^<\n]{0,160}| ?to=[^\s<]{1,128})(?=<\|message\|>|\Z)"
    r"|(?P<control><\|[a-z_]{1,30}\|>)"
    r'|(?P<atem></?atem:\w+(?: name="[^"\n]{0,200}")?>|</?tool_output(?: name="[^"\n]{0,200}")?>)'
)
# Styles that are also the names of groups in `_SPAN`.
_TAGS: tuple[Style, ...] = ("preamble", "control", "atem")
_BODIES: dict[str, Style] = {"system": "system", "user": "user", "self": "reasoning", "assistant": "answer"}


def spans(text: str) -> Iterator[tuple[Style, str]]:
    """Cut text into spans, each with its style. Joined, they are the text again."""
    body: Style = "system"
    position = 0
    for found in _SPAN.finditer(text):
        if found.start() > position:
            yield body, text[position : found.start()]
        position = found.end()
        if (header := found["header"]) is None:
            yield next(style for style in _TAGS if found[style]), found[0]
            continue
        if found["start"]:
            yield "control", found["start"]
        yield "header", header
        role, _, recipient = header.partition("to=")
        if recipient:
            body = "answer" if recipient in ("user", "commentary") else _BODIES.get(recipient, "call")
        else:
            body = _BODIES.get(role, "result")
    yield body, text[position:]
