"""One turn: send the conversation, and record what streams back."""

import asyncio
import time
from collections.abc import Callable
from itertools import groupby
from operator import attrgetter

from msgspec import UNSET

from ..ledger.conversation import conversation_of
from ..ledger.events import CallProposed, Event, TextReceived, TurnEnded
from ..ledger.facts import Usage
from ..ledger.ledger import Ledger
from ..protocol.chat import ChatDelta, ChatParser
from ..protocol.conversation import Call
from ..protocol.forms import Form, FormParser
from ..protocol.parser import AtemParser, lost_its_headers
from ..protocol.turn import CUT_SHORT, NOTHING_SAID, Piece, Refusal, text_of
from ..runtimes.connection import Connection, Exchange
from ..runtimes.failures import HeadersLostError, LoopingError, MalformedCallError
from ..runtimes.server import Chunk, Done, Prefill
from .repetition import Repetition

LOOPED = "The model kept repeating itself."
# A fast stream is recorded 25 times a second rather than once a token.
_FRAME = 0.04


class _Stream:
    def __init__(self, ledger: Ledger, on_prefill: Callable[[Prefill], None], form: Form | None) -> None:
        self._ledger = ledger
        self._on_prefill = on_prefill
        filling = FormParser(form) if form else None
        self.atem, self.chat = filling or AtemParser(ledger.started.tools), filling or ChatParser()
        self.first_token: float | None = None
        self.pieces: list[Piece] = []
        self._raw: list[str] = []
        self._deltas: list[ChatDelta] = []
        self._repetition = Repetition()
        self._timer: asyncio.TimerHandle | None = None
        self._failure: Exception | None = None

    def take(self, chunk: Chunk) -> None:
        if isinstance(chunk, Prefill):
            self._on_prefill(chunk)
            return
        if isinstance(chunk, str):
            text = chunk
            self._raw.append(chunk)
            self.pieces += self.atem.feed(chunk)
        else:
            text = chunk.reasoning + chunk.content
            for call in chunk.calls:
                text += call.name + call.arguments
            self._deltas.append(chunk)
            self.pieces += self.chat.feed(chunk)
        if self._failure:
            raise self._failure
        if not self._timer:
            self.first_token = self.first_token or time.perf_counter()
            self._timer = asyncio.get_running_loop().call_later(_FRAME, self._on_frame)
        if self._repetition.continues_with(text):
            raise LoopingError

    def flush(self, *after: Event) -> None:
        """Record the text that has come since the last time, and then `after`."""
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._failure:
            raise self._failure
        if self.pieces or self._raw or self._deltas:
            after = (TextReceived(_merged(self.pieces), "".join(self._raw), tuple(self._deltas)), *after)
            self.pieces, self._raw, self._deltas = [], [], []
        if after:
            self._ledger.add(*after)

    @property
    def raw(self) -> str:
        return self._ledger.turns[-1].completion + "".join(self._raw)

    def _on_frame(self) -> None:
        try:
            self.flush()
        except Exception as error:  # A timer has nobody to raise to; the stream does.
            self._failure = error


async def take_turn(ledger: Ledger, connection: Connection, on_prefill: Callable[[Prefill], None]) -> None:
    started, conversation = ledger.started, conversation_of(ledger)
    if (dialect := connection.dialect_for(conversation, started.settings)) != started.settings.dialect:
        conversation = conversation_of(ledger, dialect)
    seed = started.sampling_seed or started.seed
    exchange = await connection.prepare(conversation, started.settings, seed, ledger.blobs)
    ledger.add_request(exchange.request, exchange.dialect)
    stream = _Stream(ledger, on_prefill, exchange.form)
    closing: list[Event] = []
    try:
        closing = await _receive(stream, connection, exchange, len(ledger.actions) + 1)
    finally:
        stream.flush(*closing)


async def _receive(stream: _Stream, connection: Connection, exchange: Exchange, first_seq: int) -> list[Event]:
    """Returns the events that close the turn."""
    began, looped, refused = time.perf_counter(), False, []
    try:
        done = await connection.generate(exchange, stream.take)
    except LoopingError:
        done, looped = Done("length", Usage()), True
    except MalformedCallError as error:
        done, refused = Done("stop", Usage()), [Refusal("", "", f"The runtime could not read the call: {error}.")]
    total = milliseconds(time.perf_counter() - began)
    pieces, turn = (stream.atem if exchange.dialect == "atem" else stream.chat).end(done.finish)
    stream.pieces += pieces
    if exchange.dialect == "atem" and not exchange.form and lost_its_headers(stream.raw):
        raise HeadersLostError
    # A call that streamed in before the runtime refused the turn may lack its end.
    calls = [
        CallProposed(seq, attempt.name, attempt.arguments)
        if isinstance(attempt, Call)
        else CallProposed(seq, attempt.name, {}, attempt.raw, attempt.cause)
        for seq, attempt in enumerate(refused or turn.attempts, first_seq)
    ]
    problems = [LOOPED if looped and problem == CUT_SHORT else problem for problem in turn.problems]
    if refused:
        problems = [refused[0].cause, *(problem for problem in problems if problem != NOTHING_SAID)]
    first_token = None if stream.first_token is None else milliseconds(stream.first_token - began)
    chance = exchange.form.probability(exchange.reader.tokens) if exchange.form else None
    probability = UNSET if chance is None else chance
    return [*calls, TurnEnded(done.finish, tuple(problems), done.usage, first_token, total, looped, probability)]


def milliseconds(seconds: float) -> float:
    return round(seconds * 1000, 2)


def _merged(pieces: list[Piece]) -> tuple[Piece, ...]:
    merged: list[Piece] = []
    for channel, group in groupby(pieces, attrgetter("channel")):
        alike = list(group)
        merged += alike if channel in ("call", "parameter") else [Piece(channel, text_of(channel, alike))]
    return tuple(merged)
