"""The control tokens and ATEM tags, and how text is kept from being taken for a control token."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec

BOS = "<|begin_of_text|>"
START = "<|start|>"
MESSAGE = "<|message|>"
EOM = "<|eom|>"
EOT = "<|eot|>"
END_OF_TEXT = "<|end_of_text|>"
# The place of an image.
PATCH = "<|patch|>"
FRAMING = (START, MESSAGE, EOM, EOT)

BLOCK_OPEN = "<atem:function_calls>"
BLOCK_CLOSE = "</atem:function_calls>"
INVOKE_OPEN = '<atem:invoke name="'
INVOKE_CLOSE = "</atem:invoke>"
PARAMETER_OPEN = '<atem:parameter name="'
PARAMETER_CLOSE = "</atem:parameter>"

# Every Muse control token starts with the first; DeepSeek's start with the second.
_CONTROL_OPENERS = ("<|", "<｜")
# How the place of an image begins for llama-server, today and formerly, and for Ollama. Either may be behind any API.
_IMAGE_OPENERS = ("<__media", "<__image", "[img-")
_OPENERS = (*_CONTROL_OPENERS, *_IMAGE_OPENERS)
_TEMPLATE_TOKEN = re.compile(r"<<?/?[A-Za-z_][\w:▁]*\|?>>?|\[/?[A-Z][A-Z_]+\]")


def tokens_in_template(template: str) -> tuple[str, ...]:
    """The tokens that another model's template frames turns with, such as `<start_of_turn>` or `[INST]`."""
    return tuple(sorted({token for token in _TEMPLATE_TOKEN.findall(template) if "atem:" not in token}))


def defuse(value: Any, tokens: Iterable[str] = ()) -> Any:
    """A JSON value with a space put into each lookalike of a control token or of an image's place.

    Servers take lookalikes for the real thing wherever they stand in a prompt. Meta's later template does the same.
    """
    tokens = (*_OPENERS, *tokens)
    if not isinstance(value, str):
        # Most values have none, which one look at their JSON tells.
        encoded = msgspec.json.encode(value)
        if not any(msgspec.json.encode(token)[1:-1] in encoded for token in tokens):
            return value
    return _defused(value, tokens)


def _defused(value: Any, tokens: tuple[str, ...]) -> Any:
    if isinstance(value, str):
        for token in tokens:
            if token in value:
                value = value.replace(token, f"{token[0]} {token[1:]}")
        return value
    if isinstance(value, dict):
        return {_defused(key, tokens): _defused(item, tokens) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_defused(item, tokens) for item in value]
    return value
