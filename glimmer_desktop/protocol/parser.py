"""Split a streaming ATEM completion into its messages. Rule numbers are those of docs/protocol.md."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from .conversation import ToolSpec
from .markers import END_OF_TEXT, EOM, EOT, MESSAGE, START
from .tool_message import ToolMessage
from .turn import Attempt, Finish, ParsedTurn, Piece, conclude

UNADDRESSED = "Some text came with no header, so it is shown as reasoning and nothing in it ran."
OVERRAN = "The model wrote on after its turn had ended; the rest was discarded."
UNFINISHED_HEADER = "The output ended inside a header."

_Prose = Literal["reasoning", "answer"]
_RECIPIENTS: dict[str, _Prose] = {"self": "reasoning", "user": "answer", "commentary": "answer"}
_NAME = r"[^\s<]{1,128}"
_OTHER_ROLES = tuple(START + role for role in ("user", "tool", "system"))
_LONGEST_MARKER = len(f"{START}assistant to={MESSAGE}") + 128
# The ways in which text can end part-way into the ` to` of a bare header, longest first.
_BARE_BEGINNINGS = (" to", " t", "to", " ", "t")
_TERMINATORS = re.compile("|".join(map(re.escape, (EOM, EOT, END_OF_TEXT))))


def _beginnings(*steps: str) -> str:
    """A pattern for every non-empty beginning of these steps. A step is literal text, or `_NAME`."""
    atoms = [atom for step in steps for atom in ([step] if step == _NAME else map(re.escape, step))]
    return "(?:".join(atoms) + ")?" * (len(atoms) - 1)


class _Markers(NamedTuple):
    whole: re.Pattern[str]
    unfinished: re.Pattern[str]


def _markers(*bare_names: str) -> _Markers:
    start, message = re.escape(START), re.escape(MESSAGE)
    whole = (
        rf"{start}assistant(?: to=(?P<full>{_NAME}))?{message}",
        rf" ?to=(?P<bare>{'|'.join(bare_names)}){message}",
        _TERMINATORS.pattern,
        *map(re.escape, _OTHER_ROLES),
    )
    unfinished = (
        _beginnings(f"{START}assistant to=", _NAME, MESSAGE),
        *(" ?" + _beginnings("to=", name, MESSAGE) for name in bare_names),
        *map(_beginnings, (" ", f"{START}assistant{MESSAGE}", EOM, EOT, END_OF_TEXT, *_OTHER_ROLES)),
    )
    return _Markers(re.compile("|".join(whole)), re.compile(rf"(?=[< t])(?:{'|'.join(unfinished)})\Z"))


_ANYWHERE = _markers(_NAME)
_IN_ANSWER = _markers(*_RECIPIENTS)  # Rule 3: there, a bare header that names a tool is a quotation.


class AtemParser:
    """Parses one ATEM completion as it streams. Feed it any chunks, then call `end`.

    The work for a chunk does not grow with the turn.
    """

    def __init__(self, tools: Iterable[ToolSpec]) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self._pieces: list[Piece] = []
        self._attempts: list[Attempt] = []
        self._problems: list[str] = []
        self._held = ""
        self._opening = True
        self._channel: _Prose | None = None  # of the open message
        self._flowing: _Prose | None = None  # the same, once its first text is out
        self._spoken: set[_Prose] = set()
        self._addressed = False
        self._blank: list[str] = []  # white space outside any message, which alone is ignored
        self._tool: ToolMessage | None = None
        self._maybe_quoted = False
        self._overrun: list[str] | None = None

    def feed(self, chunk: str) -> list[Piece]:
        text = self._held + chunk
        if "<" in text or "=" in text or not text:
            return self._scan(text)
        # With neither character, all that can begin a marker is the ` to` of a bare header.
        if text.endswith(_BARE_BEGINNINGS):
            for beginning in _BARE_BEGINNINGS:
                if text.endswith(beginning):
                    text, self._held = text.removesuffix(beginning), beginning
                    break
            if not text:
                return []
        else:
            self._held = ""
        if self._flowing:
            piece = Piece(self._flowing, text)
            self._pieces.append(piece)
            return [piece]
        return self._text(text)

    def end(self, finish: Finish) -> tuple[list[Piece], ParsedTurn]:
        """The last pieces to show, and the whole turn."""
        held, self._held = self._held, ""
        outside = not self._addressed and ("to=" in held or not self._channel)
        if self._overrun is None and (held.startswith(START) or (finish == "length" and outside and held.strip())):
            self._problems.append(UNFINISHED_HEADER)  # Rule 20
            held = ""
        pieces = self._text(held)
        self._close(cut=finish == "length")
        if self._overrun and _TERMINATORS.sub("", "".join(self._overrun)).strip():
            self._problems.append(OVERRAN)
        return pieces, conclude(self._pieces, self._attempts, self._problems, finish)

    def _scan(self, text: str) -> list[Piece]:
        pieces: list[Piece] = []
        position = 0
        if self._opening:  # Rule 1: an opening header may name nobody.
            head = text.removeprefix(" ")
            if head.startswith(MESSAGE):
                self._open("user")
                position = len(text) - len(head) + len(MESSAGE)
            elif MESSAGE.startswith(head):
                self._held = text
                return pieces
        while self._overrun is None:
            markers = _IN_ANSWER if self._channel == "answer" else _ANYWHERE
            marker = markers.whole.search(text, position)
            if not marker:
                tail = markers.unfinished.search(text, max(position, len(text) - _LONGEST_MARKER))
                cut = tail.start() if tail else len(text)
                self._held = text[cut:]
                return pieces + self._text(text[position:cut])
            pieces += self._text(text[position : marker.start()])
            self._act_on(marker)
            position = marker.end()
        self._held = ""
        return pieces + self._text(text[position:])

    def _act_on(self, marker: re.Match[str]) -> None:
        left_reasoning = self._channel == "reasoning"
        self._close()
        if marker[0].endswith(MESSAGE):
            self._open(marker["bare"] or marker["full"] or "user")
            self._maybe_quoted = left_reasoning and bool(marker["bare"])
        elif marker[0] != EOM:  # Rule 6
            self._overrun = [marker[0]]

    def _open(self, recipient: str) -> None:
        self._opening, self._addressed = False, True
        self._channel = _RECIPIENTS.get(recipient)
        if not self._channel:
            self._tool = ToolMessage(recipient, self._tools)

    def _close(self, *, cut: bool = False) -> None:
        if self._tool:
            attempts, problem = self._tool.end(maybe_quoted=cut and self._maybe_quoted)
            self._attempts += attempts
            if problem:
                self._problems.append(problem)
        self._tool = self._channel = self._flowing = None
        self._opening = self._addressed = False
        self._blank = []

    def _text(self, text: str) -> list[Piece]:
        """Hand text that is no marker to whatever is open."""
        if not text:
            return []
        if self._tool:
            return self._tool.feed(text)
        self._opening = False
        if self._overrun is not None:
            self._overrun.append(text)
            return []
        if not self._channel:  # Rule 7
            self._blank.append(text)
            if text.isspace():
                return []
            self._problems.append(UNADDRESSED)
            self._channel, text = "reasoning", "".join(self._blank)
        if not self._flowing:
            self._flowing = self._channel
            if self._channel in self._spoken:  # Rule 5
                text = "\n\n" + text
            self._spoken.add(self._channel)
        piece = Piece(self._channel, text)
        self._pieces.append(piece)
        return [piece]


def parse(completion: str, tools: Iterable[ToolSpec] = (), finish: Finish = "stop", chunk: int = 0) -> ParsedTurn:
    """Parse a whole completion, fed `chunk` characters at a time, or at once."""
    parser = AtemParser(tools)
    size = chunk or len(completion) or 1
    for start in range(0, len(completion), size):
        parser.feed(completion[start : start + size])
    return parser.end(finish)[1]


def lost_its_headers(completion: str) -> bool:
    """Whether a runtime stripped the control tokens: a recipient runs straight into the text."""
    return MESSAGE not in completion and bool(re.match(r" ?to=(?:(?:self|user)[^<]|[^\s<]+<atem:)", completion))
