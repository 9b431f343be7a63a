"""Find out what is wrong with a runtime, so that nobody blames the model for it."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

import msgspec

from ...errors import RuntimeFailedError
from ...ledger.facts import Finding
from ...protocol.conversation import Conversation, Message, ToolCall, ToolSpec
from ...protocol.markers import BOS, EOM, FRAMING, MESSAGE, START, defuse
from ...protocol.parser import lost_its_headers
from ...storage.preferences import SavedRuntime
from ...wording import plural
from ..address import short
from ..connection import AFTER_A_BREAK, Connection
from ..connector import Connector, Waiting
from ..failures import LoopingError, SilenceError
from . import findings
from .probes import LONG_JOB, Reply, ask, fresh, probe_settings
from .vision import check_vision

REACHABLE = "reachable"
_GLIMMER_CONTEXT = 32768
_OTHER_CONTEXT = 16384
_STOPS_WITHIN = 3.0
_GIVE_UP_AFTER = AFTER_A_BREAK + 15
# The doctor's prompts are short, so it allows far less silence than a run does. This has to cover a cold load.
_SILENCE = 120.0
_SLOW = 5
_TOOL = ToolSpec(
    "workspace.search_tickets",
    "Search the tickets by keyword.",
    {
        "type": "object",
        "properties": {"query": {"type": "string"}, "limit": {"type": "integer"}},
        "required": ["query"],
    },
)
_Result = tuple[bool | None, str] | tuple[bool | None, str, str]
_NOT_ATEM: _Result = (None, "In the chat dialect this is the runtime's own business.")
_NO_ANSWER: _Result = (None, "Not checked, since the runtime has stopped answering.")


class _Examination:
    """The doctor's checks of one connection, which share the replies that they ask for."""

    def __init__(self, connection: Connection, connector: Connector) -> None:
        self._connection, self._connector = connection, connector
        self._facts, self._server = connection.facts, connection.server
        self._atem = connection.dialect == "atem"
        self._call: tuple[Conversation, Reply] | None = None
        self._story: Reply | None = None

    async def version(self) -> _Result:
        found, needed = self._facts.version, self._server.glimmer_since
        if not found:
            need = f" Glimmer needs {needed}." if needed else ""
            return None, f"{self._facts.kind} does not say which version it is.{need}"
        if not needed:
            return None, f"{self._facts.kind} {found}."
        # llama-server answers only once it has loaded its model, which says more than any number.
        proven = self._facts.kind == "llama.cpp" and (self._facts.muse or not self._facts.url)
        if proven or _numbers(found) >= _numbers(needed):
            return True, f"{self._facts.kind} {found}."
        if not self._facts.muse:
            return True, f"{self._facts.kind} {found} runs this model. Glimmer would need {needed}."
        return (False, f"{self._facts.kind} {found} is older than Glimmer needs.", f"Update it to {needed} or later.")

    async def model(self) -> _Result:
        facts = self._facts
        what = f"{facts.model}, {facts.quant or 'quant not reported'}, in the {self._connection.dialect} dialect."
        if self._atem and self._connection.served.has_framing is False:
            return (False, f"{what} It lacks Glimmer's control tokens.", "Use the chat dialect, or load a Muse model.")
        return True, what if facts.muse else f"{what} It is not a Muse model."

    async def context(self) -> _Result:
        context, slots = self._facts.context, self._facts.slots
        if not context:
            return None, "The runtime does not say how long its context is.", "State it with --context."
        detail = f"{context:,} tokens per slot, with {plural(slots, 'slot')}."
        if context >= (wanted := _GLIMMER_CONTEXT if self._facts.muse else _OTHER_CONTEXT):
            return True, detail
        return (
            False,
            f"{detail} Long scenarios would be cut off.",
            f"{self._connection.more_context}: {wanted:,} or more.",
        )

    async def template(self) -> _Result:
        match self._facts.template:
            case "glimmer":
                return True, "Meta's current template."
            case "glimmer-launch":
                return True, "Meta's launch template. Prompts are rendered as by the current one."
            case "other-atem":
                self._connection.prompt(fresh("Hello.", (_TOOL,)))
                return (
                    None,
                    "An ATEM template that is neither known revision. Prompts are rendered with it, in a sandbox.",
                )
            case "other" if self._facts.muse and not self._atem:
                return (False, "The runtime's template is not ATEM.", "Use the atem dialect, or serve Meta's template.")
        return None, "The runtime shows no ATEM template. " + ("Meta's is used." if self._atem else "Its own is used.")

    async def control_tokens(self) -> _Result:
        if not self._atem:
            return _NOT_ATEM
        with_start, with_all = await self._prompt_tokens(START), await self._prompt_tokens("".join(FRAMING))
        if with_start and with_all and with_all - with_start != len(FRAMING) - 1:
            return (
                False,
                "They are split into several tokens each.",
                "Load Meta's own files, or use the chat dialect.",
            )
        raw = (await self._first_call())[1].raw
        if lost_its_headers(raw):
            return (False, "The runtime strips them from the stream.", "Use the chat dialect with this runtime.")
        if MESSAGE not in raw:
            return None, "The model wrote no header, so there was nothing to see."
        missing = "" if EOM in raw else f" No {EOM} came, which does no harm."
        if with_start and with_all:
            return True, f"Each is one token, and headers survive the stream.{missing}"
        return True, f"Headers survive the stream.{missing}"

    async def bos(self) -> _Result:
        if not self._atem:
            return _NOT_ATEM
        once, twice = await self._prompt_tokens(START), await self._prompt_tokens(START * 2)
        if not once or not twice:
            return None, "The runtime does not count prompt tokens."
        tokens_in_start = twice - once
        count = once - tokens_in_start
        if count == 1:
            return True, f"The prompt begins with one {BOS}."
        return (
            False,
            f"The prompt begins with {count} tokens before the first turn, not one.",
            "Load Meta's own files, or use the chat dialect.",
        )

    async def tool_call(self) -> _Result:
        reply = (await self._first_call())[1]
        if calls := [call for call in reply.turn.calls if call.name == _TOOL.name]:
            answer = await ask(self._connection, await self._with_result(), 16)
            if answer.raw or answer.turn.answer or answer.turn.reasoning or answer.turn.attempts:
                return True, f"The model called {calls[0].name}, and went on from its result."
            return None, "The call arrived, but the model said nothing after its result."
        if lost_its_headers(reply.raw):
            return (False, "No call can be told from prose without headers.", "Use the chat dialect with this runtime.")
        if not self._atem and re.search(r"<atem:|<tool_call>|<\|message\|>", reply.turn.answer):
            remedy = "Use the atem dialect." if self._facts.muse else "Switch on the runtime's tool-call parser."
            return False, "The runtime left the model's markup in the answer, unparsed.", remedy
        return None, "The model made no call, so the way back could not be tried."

    async def vision(self) -> _Result:
        return await check_vision(self._connection)

    async def prefix_cache(self) -> _Result:
        first = (await self._first_call())[1].done.usage
        second = (await ask(self._connection, await self._with_result("Thank you."), 1)).done.usage
        if second.cached_tokens is not None and first.prompt_tokens:
            detail = (
                f"{min(second.cached_tokens, first.prompt_tokens):,} of {first.prompt_tokens:,} repeated tokens were "
                "reused."
            )
            if second.cached_tokens >= first.prompt_tokens * 0.8:
                return True, detail
            return False, detail, self._server.more_cache
        # A small model reads a short prompt too quickly for the clock to show anything.
        if (
            first.prefill_ms
            and second.prefill_ms
            and first.prefill_ms > 100
            and second.prefill_ms < first.prefill_ms / 2
        ):
            return (
                True,
                f"A longer prompt with the same start took {second.prefill_ms:.0f} ms to read, against "
                f"{first.prefill_ms:.0f}.",
            )
        return None, "The runtime does not say what it reuses."

    async def cancel(self) -> _Result:
        writing = asyncio.Event()
        task = asyncio.ensure_future(ask(self._connection, fresh(LONG_JOB), 2000, writing.set))
        task.add_done_callback(lambda _: writing.set())
        try:
            await writing.wait()
            if task.done():
                task.result()
                return None, "The model had finished before it could be stopped."
        finally:
            task.cancel()
            await asyncio.wait([task])
        began = time.monotonic()
        remedy = "If a proxy stands in front of the runtime, make it pass on closed connections."
        while busy := await self._server.busy(self._facts.model):
            if time.monotonic() - began > _STOPS_WITHIN + (await self._first_call())[1].first_token_seconds:
                return False, "The runtime was still generating seconds after it was told to stop.", remedy
            await asyncio.sleep(0.05)
        if busy is not None:
            return True, f"The runtime was idle {time.monotonic() - began:.1f} s after Stop."
        usual = _STOPS_WITHIN + 2 * (await self._first_call())[1].first_token_seconds
        try:
            async with asyncio.timeout(usual + _GIVE_UP_AFTER):
                waited = (await ask(self._connection, fresh("Say hello."), 1)).seconds
        except TimeoutError:
            return False, "After Stop, the next request had no answer.", f"Restart the runtime. {remedy}"
        if waited > AFTER_A_BREAK and self._server.hangs_after_a_break:
            return (
                False,
                "After Stop, the runtime answered nothing until its model was loaded again.",
                f"{self._facts.kind} does this at times, and runs recover from it in the same way. {remedy}",
            )
        if waited > usual:
            return False, f"After Stop, the next request had to wait {waited:.0f} s.", remedy
        return (None, f"The runtime does not say when it is idle, but it answered the next request in {waited:.1f} s.")

    async def gpu(self) -> _Result:
        own = None if self._facts.url else self._connector.process
        await self._long_reply()  # Ollama loads a model only when it is first used.
        share = own.gpu_share if own else await self._server.gpu_share(self._facts.model)
        if share is None:
            return None, "The runtime does not say where the model is loaded."
        if share == 0:
            return (
                None,
                "The model runs on the CPU alone.",
                "If this machine has a GPU, use a build of the runtime for it.",
            )
        if share < 0.999:
            return (
                False,
                f"{1 - share:.0%} of the model has spilt onto the CPU.",
                "Use a smaller quant, a shorter context or fewer slots.",
            )
        return True, "All of the model is on the GPU."

    async def speculation(self) -> _Result:
        usage = (await self._long_reply()).done.usage
        if usage.drafted_tokens:
            return (
                True,
                f"On: {(usage.accepted_tokens or 0) / usage.drafted_tokens:.0%} of drafted tokens were accepted.",
            )
        if self._facts.speculative is None:
            return None, "The runtime does not say."
        return True, "On." if self._facts.speculative else "Off."

    async def speed(self) -> _Result:
        reply = await self._long_reply()
        if not (rate := reply.tokens_per_second):
            return None, "The reply was too short to time."
        detail = f"{rate:,.1f} tokens per second, over {reply.done.usage.completion_tokens} tokens."
        if rate >= _SLOW:
            return True, detail
        return False, detail, "Check that the model is on the GPU, or use a smaller one."

    async def _first_call(self) -> tuple[Conversation, Reply]:
        if not self._call:
            conversation = fresh('Search the tickets for "printer".', (_TOOL,))
            self._call = conversation, await ask(self._connection, conversation, 1024)
        return self._call

    async def _with_result(self, *then: str) -> Conversation:
        """The first call's conversation, its reply, and then a result or, if it made no call, the user's `then`."""
        conversation, reply = await self._first_call()
        calls = tuple(ToolCall(call, "call00001") for call in reply.turn.calls[:1])
        messages = [
            Message("assistant", defuse(reply.turn.answer), defuse(reply.turn.reasoning) or None, calls or None)
        ]
        messages += [Message("tool", '{"total": 0}', name=call.function.name, tool_call_id=call.id) for call in calls]
        if not calls:
            messages += [Message("user", text) for text in then]
        return msgspec.structs.replace(conversation, messages=(*conversation.messages, *messages))

    async def _long_reply(self) -> Reply:
        self._story = self._story or await ask(self._connection, fresh(LONG_JOB), 48)
        return self._story

    async def _prompt_tokens(self, text: str) -> int | None:
        """How many tokens the runtime counts in a prompt of BOS and this text, with whatever it adds."""
        exchange = await self._connection.prepare_raw(BOS + text, probe_settings(self._connection, 1), 1)
        with suppress(LoopingError):
            return (await self._connection.generate(exchange, lambda chunk: None)).usage.prompt_tokens
        return None


_CHECKS: dict[str, Callable[[_Examination], Awaitable[_Result]]] = {
    "version": _Examination.version,
    "model": _Examination.model,
    "context": _Examination.context,
    "gpu": _Examination.gpu,
    "template": _Examination.template,
    "control tokens": _Examination.control_tokens,
    "one BOS": _Examination.bos,
    "tool call": _Examination.tool_call,
    "prefix cache": _Examination.prefix_cache,
    "cancel": _Examination.cancel,
    "speculative decoding": _Examination.speculation,
    "speed": _Examination.speed,
    # Last, since a CPU can take longer over an image than the doctor waits.
    findings.VISION: _Examination.vision,
}
NAMES = (REACHABLE, *_CHECKS)


async def examine(connector: Connector, runtime: SavedRuntime, waiting: Waiting) -> AsyncIterator[Finding]:
    """Yield a finding for every check, each as soon as it is known, even if the runtime cannot be reached."""
    runtime = msgspec.structs.replace(runtime, timeout=runtime.timeout or _SILENCE)
    try:
        connection = await connector.connect(runtime, waiting)
    except RuntimeFailedError as error:
        yield Finding(REACHABLE, False, str(error))
        for name in _CHECKS:
            yield Finding(name, None, "Not checked, since the runtime could not be reached.")
        return
    place = f"at {short(runtime.url)}" if runtime.url else "built in"
    found = [Finding(REACHABLE, True, f"{connection.facts.kind}, {place}.")]
    yield found[0]
    connection.runtime = msgspec.structs.replace(connection.runtime, timeout=runtime.timeout or _SILENCE)
    examination = _Examination(connection, connector)
    silent = False
    for name, check in _CHECKS.items():
        try:
            result = _NO_ANSWER if silent else await check(examination)
        except RuntimeFailedError as error:
            result, silent = (False, str(error)), isinstance(error, SilenceError)
        found.append(Finding(name, *result))
        yield found[-1]
    findings.keep(connection.facts, connection.dialect, found)


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))
