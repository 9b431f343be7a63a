"""The conversation that a run's events amount to. This is the only way by which text enters a prompt."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from ..protocol.conversation import Call, Conversation, Message, ToolCall, Tools, ToolSpec, once_for_tools
from ..protocol.markers import defuse
from .events import UserSpoke
from .ledger import Action, Ledger, Turn

_TRIMMED = '{"note": "This result was removed to make room. Call again if you need it."}'


class _Retelling:
    """Only the last item of a run's history can still change, so the others are made into messages once."""

    def __init__(self, ledger: Ledger) -> None:
        started = ledger.started
        self.started, self.trimmed_steps = started, ledger.trimmed_steps
        self._safe = safe = partial(defuse, tokens=started.runtime.control_tokens)
        self._tools = _defused(started.tools, started.runtime.control_tokens)
        # The templates state the date only where there is no system prompt.
        system = f"{started.system.rstrip()}\nCurrent date: {started.date}.".lstrip()
        self._messages, self._told = [Message("system", safe(system))], 0

    def conversation(self, ledger: Ledger) -> Conversation:
        earlier = ledger.dialogue[self._told : -1]
        self._messages += self._messages_of(earlier, ledger)
        self._told += len(earlier)
        return Conversation(
            messages=(*self._messages, *self._messages_of(ledger.dialogue[-1:], ledger)),
            tools=self._tools,
            reasoning_strength=self.started.settings.strength,
            current_date=self.started.date,
            add_generation_prompt=True,
        )

    def _messages_of(self, items: list[UserSpoke | Turn], ledger: Ledger) -> Iterator[Message]:
        for item in items:
            if isinstance(item, UserSpoke):
                yield Message("user", self._safe(item.text))
            elif item.ended:
                yield from _turn(item, ledger, self._safe)


_RETELLINGS: WeakKeyDictionary[Ledger, _Retelling] = WeakKeyDictionary()


def conversation_of(ledger: Ledger) -> Conversation:
    known = _RETELLINGS.get(ledger)
    if not known or known.started is not ledger.started or known.trimmed_steps != ledger.trimmed_steps:
        known = _RETELLINGS[ledger] = _Retelling(ledger)
    return known.conversation(ledger)


@once_for_tools
def _defused(tools: Tools, tokens: tuple[str, ...]) -> Tools:
    return tuple(ToolSpec(*defuse((tool.name, tool.description, tool.parameters), tokens)) for tool in tools)


def _turn(turn: Turn, ledger: Ledger, safe: "partial[Any]") -> Iterator[Message]:
    trimmed = turn.step <= ledger.trimmed_steps
    reasoning, answer = None if trimmed else safe(turn.reasoning) or None, safe(turn.answer)
    # A skipped call is left out, so the model goes on as if it had not made it.
    actions = [action for action in turn.actions if action.status != "skipped"]
    calls = [ToolCall(Call(_name(action), safe(action.arguments)), f"call{action.seq:05}") for action in actions]
    if not actions or ledger.started.settings.dialect == "chat" or ledger.started.runtime.template == "other-atem":
        yield Message("assistant", answer, reasoning, tuple(calls) or None)
    else:
        # Glimmer's template drops text that stands beside calls, so it gets a message of its own.
        if answer:
            yield Message("assistant", answer, reasoning, end_turn=False)
            reasoning = None
        for action, call in zip(actions, calls, strict=True):
            if action.proposed.raw is None:
                yield Message("assistant", "", reasoning, (call,))
            else:  # It sees the mistake as it made it.
                last = action is actions[-1]
                yield Message(
                    "assistant", safe(action.proposed.raw), reasoning, recipient=call.function.name, end_turn=last
                )
            reasoning = None
    for action, call in zip(actions, calls, strict=True):
        result = _TRIMMED if trimmed and len(action.result) > 4 * len(_TRIMMED) else safe(action.result)
        yield Message("tool", result, name=call.function.name, tool_call_id=call.id)


def _name(action: Action) -> str:
    """The name of a refused call can be anything, and it goes into a header."""
    return re.sub(r"[^\w.-]", "_", action.tool)[:128] or "unknown"
