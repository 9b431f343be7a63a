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
    """A tool's name, and the arguments that it is called with."""

    name: str
    arguments: Json


class ToolCall(Struct, frozen=True, omit_defaults=True):
    """A call in an assistant's message, with the id that its result refers to."""

    function: Call
    id: str | None = None


class Part(Struct, frozen=True):
    """One part of a message's content: text, or the place of an image or a video."""

    type: str
    text: str = ""
    # Of an image's bytes.
    sha256: str = ""


class Message(Struct, frozen=True, omit_defaults=True):
    """One message of a conversation, from the system, the user, the assistant or a tool."""

    role: str
    content: str | tuple[Part, ...] | None = None
    reasoning_content: str | None = None
    tool_calls: tuple[ToolCall, ...] | None = None
    name: str | None = None
    tool_call_id: str | None = None
    recipient: str | None = None
    end_turn: bool | None = None

    @property
    def parts(self) -> tuple[Part, ...]:
        return (Part("text", self.content),) if isinstance(self.content, str) else self.content or ()

    @property
    def images(self) -> list[str]:
        """The hashes of its images, in order."""
        return [part.sha256 for part in self.parts if part.type == "image"]


class Conversation(Struct, frozen=True):
    """All that a prompt is rendered from: messages, tools and the template's options."""

    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    reasoning_strength: str | None = None
    current_date: str | None = None
    knowledge_cutoff: str | None = None
    tool_namespace_descriptions: dict[str, str] = {}
    add_generation_prompt: bool = False

    @property
    def images(self) -> list[str]:
        """The hashes of its images, in order."""
        return [sha256 for message in self.messages for sha256 in message.images]


def read_tools(declarations: Any) -> tuple[ToolSpec, ...]:
    """Read tools as APIs list them, with or without the `function` wrapper."""
    listed = msgspec.convert(declarations, list[Json] | None) or []
    return msgspec.convert([tool.get("function", tool) for tool in listed], tuple[ToolSpec, ...])


def read_request(request: Any) -> Conversation:
    """Read a conversation from the keyword arguments of transformers' `apply_chat_template`, `messages` included."""
    fields = msgspec.convert(request, Json)
    return msgspec.structs.replace(
        msgspec.convert(fields | {"tools": ()}, Conversation), tools=read_tools(fields.get("tools"))
    )
