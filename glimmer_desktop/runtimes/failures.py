"""Whose fault a failed request is."""

import re

from ..errors import BadInputError, RuntimeFailedError
from ..regexes import lazy

# What only a parser of the model's output says, whatever the status: llama-server's, Ollama's, and hosted servers'.
_UNREADABLE = lazy(
    r"error parsing tool call|failed to parse (input at pos|tool call)|model produced output that does not match"
    r"|parse glimmer call|tool call validation failed|failed to call a function",
    re.IGNORECASE,
)
# An error's subject is a call if it names one, a part of one, or the markup that one is written in.
_ABOUT_A_CALL = lazy(
    r"\b(tool|function)[ _-](call|name)|\bglimmer (function|recipient|call)|\batem\b|expected element type"
    r"|\b(unknown|undeclared) (tool|recipient|channel)|^tool .*not found|xml syntax|parse xml"
    r"|^(failed to parse json|invalid character|unexpected end of json)",
    re.IGNORECASE,
)
_ABOUT_THE_REQUEST = lazy(r"template|jinja|grammar|schema|support|unmarshal|messages", re.IGNORECASE)
_QUOTED = lazy(r"\"[^\"]*\"|'[^']*'|<[^<>]*>")


def is_refused_call(message: str, status: int | None) -> bool:
    """Whether a server's error says that it could not read the call which the model wrote.

    With a status of 500, or none in mid-stream, the server had accepted the request. An error about a call is then
    about the model's, unless its own words point to the request.
    """
    if _UNREADABLE.search(message):
        return True
    own_words = _QUOTED.sub("", message)
    return status in (None, 500) and bool(_ABOUT_A_CALL.search(own_words)) and not _ABOUT_THE_REQUEST.search(own_words)


class RuntimeGoneError(RuntimeFailedError):
    """The runtime is not there, or stopped answering. The next request would fare no better."""


class SilenceError(RuntimeGoneError):
    """The runtime took a request, and then sent nothing for longer than is allowed."""


class KeyRefusedError(RuntimeGoneError):
    """The runtime wants a key, or another one."""


class ContextFullError(RuntimeFailedError):
    """The prompt does not fit. Only the agent loop knows whether the model made it that long."""


class HeadersLostError(RuntimeGoneError):
    """The runtime strips Glimmer's control tokens from the stream, so no turn of it can be parsed."""

    def __init__(self) -> None:
        super().__init__(
            "The runtime strips Glimmer's control tokens, so reasoning, answer and calls cannot be told apart, "
            "and no tool was run. Use the chat dialect with this runtime (--dialect chat)."
        )


class LoopingError(Exception):
    """The model kept repeating itself. That is the model's doing, whoever stopped it."""


class MalformedCallError(Exception):
    """The runtime's own parser refused the model's call. That is the model's doing too."""


class ConsentNeededError(BadInputError):
    """Prompts would go to a destination off this machine that the user has not agreed to."""

    def __init__(self, destination: str) -> None:
        super().__init__(
            f"{destination} is not on this machine, so prompts and records would leave it. "
            "If that is what you want, give --allow-remote once."
        )
        self.destination = destination
