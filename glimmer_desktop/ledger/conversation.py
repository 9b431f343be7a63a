"""The conversation that a run's events amount to. This is the only way by which text enters a prompt."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec import UNSET

from ..protocol.conversation import Call, Conversation, Dialect, Message, Part, ToolCall, ToolSpec
from ..protocol.markers import defuse
from ..protocol.render import to_json
from .attachments import framed, joined
from .events import UserSpoke
from .ledger import Action, Ledger, Turn

_TRIMMED = '{"note": "This result was removed to make room. Call again if you need it."}'


def conversation_of(ledger: Ledger, dialect: Dialect | None = None) -> Conversation:
    """The messages and tools of the run's next prompt, with every control token in their text made harmless.

    They are shaped for the run's dialect, unless another is given.
    """
    started = ledger.started
    safe = partial(defuse, tokens=started.runtime.control_tokens)
    # The templates state the date only where there is no system prompt.
    system = started.system.rstrip()
    if started.date:
        system = f"{system}\nCurrent date: {started.date}.".lstrip()
    messages = [Message("system", safe(system))]
    spoken = 0
    for item in ledger.dialogue:
        if isinstance(item, UserSpoke):
            spoken += 1
            paragraphs = [
                *_paragraph(item.notice and f"[{item.notice}]"),
                *(framed(ledger, part, trimmed=spoken <= ledger.trimmed_messages) for part in item.parts),
                *_paragraph(item.text),
            ]
            messages.append(Message("user", joined(paragraphs, safe)))
        elif item.ended:
            messages += _turn(item, ledger, dialect or started.settings.dialect, safe)
    return Conversation(
        messages=tuple(messages),
        tools=tuple(ToolSpec(*safe((tool.name, tool.description, tool.parameters))) for tool in started.tools),
        reasoning_strength=started.settings.strength,
        current_date=started.date,
        add_generation_prompt=True,
    )


def _turn(turn: Turn, ledger: Ledger, dialect: Dialect, safe: "partial[Any]") -> Iterator[Message]:
    trimmed = turn.step <= ledger.trimmed_steps
    answer = safe(turn.answer)
    reasoning = safe(turn.reasoning) if turn.reasoning and not trimmed else None
    # A skipped call is left out, so the model goes on as if it had not made it.
    actions = [action for action in turn.actions if action.status != "skipped"]
    calls = [ToolCall(Call(_name(action), safe(action.arguments)), f"call{action.seq:05}") for action in actions]
    if not actions or dialect == "chat" or ledger.started.runtime.template == "other-atem":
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
        is_long = bool(action.parts) or len(action.result) > 4 * len(_TRIMMED)
        result, parts = (_TRIMMED, ()) if trimmed and is_long else (action.result, action.parts)
        if action.decided and action.decided.edited is not UNSET:
            result = f"[The user edited the arguments to: {to_json(action.decided.edited)}]\n{result}"
        content = joined([*_paragraph(result), *(framed(ledger, part) for part in parts)], safe)
        yield Message("tool", content, name=call.function.name, tool_call_id=call.id)


def _paragraph(text: str) -> list[list[Part]]:
    """The text as a paragraph, or none if it is empty."""
    return [[Part("text", text)]] if text else []


def _name(action: Action) -> str:
    """The tool's name, fit for a message's header. That of a refused call can be anything."""
    return re.sub(r"[^\w.-]", "_", action.tool)[:128] or "unknown"
