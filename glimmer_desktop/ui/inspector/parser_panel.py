"""Paste a completion and its tools, and see what the parser makes of them."""

import asyncio
import json

import msgspec
from PySide6.QtWidgets import QWidget

from ...errors import BadInputError
from ...protocol.conversation import Call, read_tools
from ...protocol.parser import parse
from ...protocol.render import render_call, to_json
from ...storage.folder import read_json
from ..page import Page
from ..widgets.controls import badge, choice, editor, label, text_in
from ..widgets.layout import card, column, row, split
from ..widgets.text import TextView
from .steps import channel_spans

_TRAPS = (
    "Reasoning is a recipient: to=self. There is no think tag.\n"
    "ATEM is not XML: values are verbatim, with raw < and &.\n"
    "Only the schema gives types: 007 stays text, and 5 becomes a number.\n"
    "The prompt's preamble holds two example calls. Echoed or quoted, a call never runs."
)
_CALL = Call("workspace.search_tickets", {"query": "007 <urgent> & late", "limit": 5})
_QUOTED = render_call(Call("workspace.search_tickets", {"query": "only a thought"}))
_EXAMPLE = (
    f" to=self<|message|>I could write\n{_QUOTED}\nbut the user gave a code.<|eom|>"
    f"<|start|>assistant to={_CALL.name}<|message|>{render_call(_CALL)}<|eot|>"
)
_TOOLS = [
    {"name": _CALL.name, "parameters": {"properties": {"query": {"type": "string"}, "limit": {"type": "integer"}}}}
]


class ParserPanel(QWidget):
    """Parses a completion that the user types or pastes."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self.completion = editor("Completion", _EXAMPLE, mono=True)
        self.tools = editor("Tools", json.dumps(_TOOLS), mono=True)
        self.finish = choice("Finish reason", [("Ended by itself", "stop"), ("Cut off", "length")])
        self.finish.setMinimumWidth(150)
        self.result, self._example = TextView("Parsed"), badge("a written example, not model output")
        self.completion.textChanged.connect(self._example.hide)
        head = row(label("Completion", "strong"), self._example, None, self.finish)
        given = card(head, (self.completion, 3), label("Tools, as JSON", "strong"), (self.tools, 1), margin=12)
        traps = card(label("The format's traps", "strong"), label(_TRAPS, "muted", wrap=True), margin=12)
        made = QWidget()
        made.setLayout(
            column(
                (card(label("What the parser makes of it", "strong"), (self.result, 1), margin=12), 1),
                traps,
                spacing=10,
            )
        )
        self.setLayout(column(split((given, 600), (made, 560))))
        for signal in (self.completion.textChanged, self.tools.textChanged, self.finish.currentIndexChanged):
            signal.connect(self._changed)
        self._changed()

    def _changed(self) -> None:
        self._page.start(self._parse(), replacing=self)

    async def _parse(self) -> None:
        await asyncio.sleep(0.05)  # Until the typing pauses.
        try:
            tools = read_tools(read_json(text_in(self.tools).strip() or "[]", "Tools"))
        except (BadInputError, msgspec.ValidationError) as error:
            self.result.show_spans(channel_spans("", "", [], [f"The tools cannot be read. {error}"]))
            return
        turn = await asyncio.to_thread(parse, text_in(self.completion), tools, self.finish.currentData())
        calls = [
            (call.name, "\n".join(f"{name}: {to_json(value)}" for name, value in call.arguments.items()))
            for call in turn.calls
        ]
        self.result.show_spans(channel_spans(turn.reasoning, turn.answer, calls, turn.problems))
