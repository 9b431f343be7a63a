"""A conversation, in the shape that chat templates take it."""

from typing import Any, Literal, get_args

import msgspec
from msgspec import Struct

Json = dict[str, Any]
Strength = Literal["low", "medium", "high", "xhigh"]
STRENGTHS: tuple[Strength, ...] = get_args(Strength)
DEFAULT_STRENGTH: Strength = "high"
Dialect = Literal["atem", "chat"]
DIALECTS: tuple[Dialect, ...] = get_args(Dialect)


class ToolSpec(Struct, frozen=True):
    """What the model is told about a tool."""

    name: str
    description: str | None = ""
    parameters: Json | None = {}

    @property
    def namespace(self) -> str:
        return self.name.partition(".")[0]

    def declaration(self) -> Json:
        return {"type": "function", "function": msgspec.structs.asdict(self)}


Tools = tuple[ToolSpec, ...]


class Call(Struct, frozen=True):
    name: str
    arguments: Json


class ToolCall(Struct, frozen=True, omit_defaults=True):
    function: Call
    id: str | None = None


class Part(Struct, frozen=True):
    type: str
    text: str = ""


class Message(Struct, frozen=True, omit_defaults=True):
    role: str
    content: str | tuple[Part, ...] | None = None
    reasoning_content: str | None = None
    tool_calls: tuple[ToolCall, ...] | None = None
    name: str | None = None
    tool_call_id: str | None = None
    recipient: str | None = None
    end_turn: bool | None = None


class Conversation(Struct, frozen=True):
    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    reasoning_strength: str | None = None
    current_date: str | None = None
    knowledge_cutoff: str | None = None
    tool_namespace_descriptions: dict[str, str] = {}
    add_generation_prompt: bool = False


def read_tools(declarations: Any) -> tuple[ToolSpec, ...]:
    """Tools as APIs list them, with or without the `function` wrapper."""
    listed = msgspec.convert(declarations, list[Json] | None) or []
    return msgspec.convert([tool.get("function", tool) for tool in listed], tuple[ToolSpec, ...])


def read_request(request: Any) -> Conversation:
    """The keyword arguments of transformers' `apply_chat_template`, with `messages` among them."""
    fields = msgspec.convert(request, Json)
    return msgspec.structs.replace(
        msgspec.convert(fields | {"tools": ()}, Conversation), tools=read_tools(fields.get("tools"))
    )
