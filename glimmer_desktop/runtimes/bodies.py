"""Read a stored request back. This is the one place that knows what each member of a request's body holds.

A member that is not listed here, or is not of its listed shape, could hold anything, so it is never passed on.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, Required, TypedDict

import msgspec

from ..ledger.facts import Request
from ..protocol.conversation import Json, Strength
from ..protocol.render import to_json

LEFT_OUT = "[left out]"
_Number = int | float


class _Function(TypedDict):
    name: str
    # JSON in a string, but for Ollama.
    arguments: str | Json


class _Call(TypedDict, total=False):
    id: str | None
    type: Literal["function"]
    function: Required[_Function]


class _Message(TypedDict, total=False):
    role: Required[Literal["system", "user", "assistant", "tool"]]
    content: str
    reasoning_content: str
    reasoning: str
    thinking: str
    tool_calls: list[_Call]
    tool_call_id: str | None
    name: str | None
    tool_name: str | None


class _Sampling(TypedDict, total=False):
    temperature: _Number
    top_p: _Number
    top_k: int
    min_p: _Number
    repeat_penalty: _Number
    presence_penalty: _Number
    frequency_penalty: _Number
    seed: int


class _OllamaOptions(_Sampling, total=False):
    num_ctx: int | None
    num_predict: int
    stop: tuple[()]


class _StreamOptions(TypedDict):
    include_usage: bool


class _TemplateOptions(TypedDict):
    reasoning_strength: Strength


class _Delimiter(TypedDict):
    role: Literal["user"]
    delimiter: Literal["<|start|>user"]


class _Body(_Sampling, total=False):
    """Every member that a runtime sends. Only the first three hold anything of the conversation."""

    prompt: str
    messages: list[_Message]
    tools: list[Json]

    model: str
    stream: bool
    stream_options: _StreamOptions
    max_tokens: int
    parallel_tool_calls: bool
    chat_template_kwargs: _TemplateOptions
    skip_special_tokens: bool
    spaces_between_special_tokens: bool
    # llama.cpp
    n_predict: int
    cache_prompt: bool
    return_progress: bool
    preserved_tokens: list[Literal["<|start|>", "<|message|>", "<|eom|>", "<|eot|>"]]
    message_delimiters: list[_Delimiter]
    typical_p: _Number
    top_n_sigma: _Number
    xtc_probability: _Number
    dry_multiplier: _Number
    dynatemp_range: _Number
    mirostat: int
    # Ollama
    raw: bool
    truncate: bool
    shift: bool
    think: Strength
    options: _OllamaOptions
    # vLLM and SGLang
    repetition_penalty: _Number
    cache_salt: str
    add_special_tokens: bool
    return_cached_tokens_details: bool
    return_spec_tokens_details: bool
    # LM Studio
    reasoning_effort: Strength


def conversation_text(request: Request) -> str:
    """The prompt of a request, or its messages as indented JSON. With neither, the whole body as it was sent."""
    body = _recognised(_members(request))
    if "prompt" in body:
        return body["prompt"]
    if "messages" in body:
        return msgspec.json.format(msgspec.json.encode(body["messages"]), indent=2).decode()
    return request.body


def masked(request: Request, mask_prompt: Callable[[str], str], mask_json: Callable[[Any], Any]) -> Request:
    """A request with its prompt, tools and messages masked, and with no tool message's content.

    What is not recognised is dropped, with its name, and a member called `LEFT_OUT` says so.
    """
    sent = _members(request)
    body = _recognised(sent)
    result: Json = dict(body)
    if not sent or msgspec.json.encode(body, order="sorted") != msgspec.json.encode(sent, order="sorted"):
        result[LEFT_OUT] = "what this version does not recognise"
    if "prompt" in body:
        result["prompt"] = mask_prompt(body["prompt"])
    if "tools" in body:
        result["tools"] = mask_json(body["tools"])
    if "messages" in body:
        result["messages"] = [mask_json(_prepared(message, mask_json)) for message in body["messages"]]
    return Request(request.path, msgspec.json.encode(result).decode())


def _members(request: Request) -> Json:
    try:
        return msgspec.json.decode(request.body, type=Json)
    except (msgspec.DecodeError, RecursionError):
        return {}


def _recognised(members: Json) -> _Body:
    """Each member is converted alone, so that one of the wrong shape costs no other."""
    body: _Body = {}
    for name, value in members.items():
        with suppress(msgspec.ValidationError):
            body.update(msgspec.convert({name: value}, _Body))
    return body


def _prepared(message: _Message, mask_json: Callable[[Any], Any]) -> _Message:
    """Leave out a tool's result, and mask arguments that are JSON in a string, where escapes would hide a value."""
    if message["role"] == "tool":
        message["content"] = LEFT_OUT
    for call in message.get("tool_calls", ()):
        function = call["function"]
        if isinstance(text := function["arguments"], str):
            try:
                function["arguments"] = to_json(mask_json(msgspec.json.decode(text)))
            except msgspec.DecodeError:
                function["arguments"] = LEFT_OUT
    return message
