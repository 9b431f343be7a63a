"""Render a conversation to the bytes that transformers renders from Meta's Glimmer template.

Like the template, this escapes nothing: whoever adds text to a conversation calls `defuse` first.
"""

import json
from collections.abc import Sequence
from datetime import date
from itertools import zip_longest
from typing import Any

from .conversation import DEFAULT_STRENGTH, Call, Conversation, Message, ToolSpec
from .markers import (
    BLOCK_CLOSE,
    BLOCK_OPEN,
    BOS,
    EOM,
    EOT,
    INVOKE_CLOSE,
    INVOKE_OPEN,
    MESSAGE,
    PARAMETER_CLOSE,
    PARAMETER_OPEN,
    PATCH,
    START,
)

_KNOWLEDGE_CUTOFF = "2026-01-04"
_MEDIA = {"image": PATCH, "video": "<|video|>"}
_EFFORT_SPELLINGS = {
    "Reasoning effort": "Reasoning strength",
    "Reasoning Effort": "Reasoning Strength",
    "reasoning effort": "reasoning strength",
    "REASONING EFFORT": "REASONING STRENGTH",
}

# The model was trained on these words, so they are part of the wire format.
PREAMBLE = """\
In this environment you have access to a set of tools you can use to answer the user's question.

You can invoke a function by writing a "<atem:function_calls>" block like the following:
<atem:function_calls>
<atem:invoke name="$FUNCTION_NAME">
<atem:parameter name="$PARAMETER_NAME">$PARAMETER_VALUE</atem:parameter>
...
</atem:invoke>
</atem:function_calls>

String and scalar parameters should be specified as is, while lists and objects should use JSON format. \
Note that spaces for string values are not stripped. \
The output is not expected to be valid XML and is parsed with regular expressions.
Here are the functions available in JSONSchema format:
"""
EXAMPLE = """\
Here's an example of how to call a function in the tool set:
(If the tool namespace is not specified, invoke the function directly as `example_function_name` \
rather than `example_tool_name.example_function_name`)

to=example_tool_name.example_function_name

<atem:function_calls>
<atem:invoke name="example_tool_name.example_function_name">
<atem:parameter name="example_parameter_1">value_1</atem:parameter>
<atem:parameter name="example_parameter_2">This is the value for the second parameter
that can span
"multiple" lines
</atem:parameter>
</atem:invoke>
</atem:function_calls>"""

to_json = json.JSONEncoder(ensure_ascii=False).encode


def render(conversation: Conversation) -> str:
    """The prompt for a conversation, from its BOS on."""
    messages = conversation.messages
    out = [BOS]
    if not any(message.role == "system" for message in messages):
        out.append(_system(conversation, default_system(conversation), with_strength=True))
    names = {call.id: call.function.name for message in messages for call in message.tool_calls or ()}
    for message, following in zip_longest(messages, messages[1:]):
        match message.role:
            case "system":
                text = content_text(message)
                for effort, strength in _EFFORT_SPELLINGS.items():
                    text = text.replace(effort, strength)
                out.append(_system(conversation, text, with_strength=not states_strength(text)))
            case "user":
                out.append(f"{START}user{MESSAGE}{content_text(message)}{EOT}")
            case "tool":
                call_id = message.tool_call_id
                name = message.name or ("" if call_id is None else names.get(call_id, call_id))
                out.append(_tool_output(message, name))
            case "assistant":
                out += _assistant(message, following is not None and following.role == "assistant")
    if conversation.add_generation_prompt:
        out.append(f"{START}assistant")
    return "".join(out)


def default_system(conversation: Conversation) -> str:
    """The system text that the template writes for a conversation that has none."""
    return (
        "You are a helpful AI assistant.\n"
        f"Knowledge cutoff: {conversation.knowledge_cutoff or _KNOWLEDGE_CUTOFF}.\n"
        f"Current date: {conversation.current_date or date.today().isoformat()}."
    )


def states_strength(system: str) -> bool:
    """Whether the template takes a system text to state the strength, and so adds none."""
    return "reasoning strength" in system.lower() or any(effort in system for effort in _EFFORT_SPELLINGS)


def strength_line(strength: str) -> str:
    return f"Reasoning strength: {strength}."


def render_call(call: Call) -> str:
    parameters = "".join(
        f'{PARAMETER_OPEN}{name}">{argument_text(value)}{PARAMETER_CLOSE}\n' for name, value in call.arguments.items()
    )
    return f'{BLOCK_OPEN}\n{INVOKE_OPEN}{call.name}">\n{parameters}{INVOKE_CLOSE}\n{BLOCK_CLOSE}'


def argument_text(value: Any) -> str:
    """An argument as ATEM writes it: a string bare, and anything else as JSON."""
    return value if isinstance(value, str) else to_json(value)


def content_text(message: Message) -> str:
    """A message's content as the template writes it, with `PATCH` in the place of each image."""
    if isinstance(message.content, str):
        return message.content
    return "".join(part.text if part.type == "text" else _MEDIA.get(part.type, "") for part in message.content or ())


def _system(conversation: Conversation, text: str, *, with_strength: bool) -> str:
    namespaces = list(dict.fromkeys(tool.namespace for tool in conversation.tools))
    sections = [text]
    if with_strength:
        sections.append(strength_line(conversation.reasoning_strength or DEFAULT_STRENGTH))
    if conversation.tools:
        sections.append(_tools(conversation.tools, namespaces, conversation.tool_namespace_descriptions))
    recipients = ("self", *(f"{namespace}.*" for namespace in namespaces), "user")
    sections.append("# Valid recipients: " + ", ".join(f'"{name}"' for name in recipients) + ".")
    return f"{START}system{MESSAGE}" + "\n\n".join(sections) + EOT


def _tools(tools: Sequence[ToolSpec], namespaces: list[str], descriptions: dict[str, str]) -> str:
    lines = [
        "// Tool metadata",
        *(to_json({"name": name, "description": descriptions.get(name, "")}) for name in namespaces),
        "// Function schemas",
        *(to_json(tool.declaration()["function"]) for tool in tools),
    ]
    return PREAMBLE + "\n".join(lines) + "\n\n" + EXAMPLE


def _tool_output(message: Message, name: str) -> str:
    return f'{START}tool {name}{MESSAGE}<tool_output name="{name}">\n{content_text(message)}\n</tool_output>{EOT}'


def _assistant(message: Message, goes_on: bool) -> list[str]:
    out = [f"{START}assistant to=self{MESSAGE}{message.reasoning_content}{EOM}"] if message.reasoning_content else []
    if message.tool_calls:
        for number, call in enumerate(message.tool_calls, 1):
            end = EOT if number == len(message.tool_calls) and not goes_on else EOM
            out.append(f"{START}assistant to={call.function.name}{MESSAGE}{render_call(call.function)}{end}")
    else:
        recipient = message.recipient or "user"
        ends_turn = recipient == "user" if message.end_turn is None else message.end_turn
        out.append(f"{START}assistant to={recipient}{MESSAGE}{content_text(message)}{EOT if ends_turn else EOM}")
    return out
