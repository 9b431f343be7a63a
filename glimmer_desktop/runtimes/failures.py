"""Whose fault a failed request is."""

from ..errors import BadInputError, RuntimeFailedError


class RuntimeGoneError(RuntimeFailedError):
    """The runtime is not there, or stopped answering. The next request would fare no better."""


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
