"""What each kind of server must provide."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from ..ledger.facts import Request, RunSettings, Sampling, Usage
from ..protocol.chat import ChatDelta
from ..protocol.conversation import Conversation, Json
from ..protocol.forms import Form, Token
from ..protocol.markers import PATCH
from ..protocol.turn import Finish
from .http import RuntimeHttp

_T = TypeVar("_T")


class Prefill(NamedTuple):
    """How many of a prompt's tokens the server has read so far."""

    processed: int
    total: int


# Raw text in the atem dialect, a delta in the chat dialect, or word of how far the prompt has been read.
Chunk = str | ChatDelta | Prefill


class Done(NamedTuple):
    """How a turn ended, and the tokens that it used."""

    finish: Finish
    usage: Usage


class Logprob(Struct, gc=False):
    """A token and its probability, as llama-server, Ollama and the OpenAI-style chat API all write it."""

    token: str = ""
    logprob: float | None = None


def tokens_of(logprobs: Iterable[Logprob] | None) -> list[Token]:
    """JSON has no infinity, so a token with no chance at all comes with null."""
    return [Token(found.token, -math.inf if found.logprob is None else found.logprob) for found in logprobs or ()]


class Served(Struct, frozen=True, kw_only=True):
    """What a server says of one of its models; None or empty where it does not say."""

    model: str
    version: str | None = None
    fingerprint: str | None = None
    quant: str | None = None
    architecture: str = ""
    context: int | None = None
    slots: int = 1
    template: str = ""
    special_tokens: tuple[str, ...] = ()
    # Whether each of Glimmer's framing tokens is one token of the model's vocabulary.
    has_framing: bool | None = None
    adds_bos: bool | None = True
    # Whether its chat endpoint accepts a reasoning strength for this model.
    takes_strength: bool = True
    sampling: Sampling | None = None
    speculative: bool | None = None
    vision: bool | None = None
    # What stands for an image in a prompt, if the server's owner chose it.
    image_markers: tuple[str, ...] = ()
    # The bytes that the model takes, if it is loaded.
    memory: int | None = None


class Reader(ABC):
    """Turns the lines of one response into chunks."""

    def __init__(self, http: RuntimeHttp) -> None:
        self.http = http
        self.finish: Finish | None = None
        self.usage = Usage()
        # What the model wrote, token by token, if the server was asked for probabilities and gives them.
        self.tokens: list[Token] = []

    async def prime(self, on_prefill: Callable[[Prefill], None], patience: float) -> None:  # noqa: B027
        """Send whatever must go before the request for the server to keep its cache. Most need nothing."""

    @abstractmethod
    def read(self, line: bytes) -> Iterator[Chunk]: ...

    def end(self) -> Done:
        if self.finish is None:
            raise self.http.cut_short()
        return Done(self.finish, self.usage)

    def decode(self, data: bytes, decoder: "msgspec.json.Decoder[_T]") -> _T:
        try:
            return decoder.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            if "truncated" in str(error) and data.startswith(b"{"):
                raise self.http.cut_short() from None
            raise self.http.nonsense(data) from None

    def event(self, line: bytes) -> bytes | None:
        """The data of a server-sent event, or None for a line that carries none."""
        if line.startswith(b"data: {"):  # Nearly every token.
            return line[6:]
        if line.startswith(b"data:"):
            data = line[5:].lstrip()
            return data if data and data != b"[DONE]" else None
        if line.startswith((b":", b"event:", b"id:", b"retry:")):
            return None
        if line.startswith(b"error:") or (line.startswith(b"{") and b'"error"' in line):
            raise self.http.fault(line.removeprefix(b"error:").decode(errors="replace"))
        raise self.http.nonsense(line)


class Server(ABC):
    """One kind of server: how to recognise it, learn about its models, and ask it for a turn."""

    kind: ClassVar[str]
    ports: ClassVar[tuple[int, ...]] = ()
    # The first release that loads Glimmer.
    glimmer_since: ClassVar[str | None] = None
    # How a user gives the model a longer context here.
    more_context: ClassVar[str] = "Give the model a longer context in the server's settings"
    more_cache: ClassVar[str] = "Switch on the server's prefix cache."
    # Whether a turn that is broken off can leave it answering nothing until the model is unloaded.
    hangs_after_a_break: ClassVar[bool] = False
    # Whether a raw completion can be held to a grammar.
    takes_grammar: ClassVar[bool] = False
    # Whether a raw completion can carry images.
    takes_raw_images: ClassVar[bool] = False
    more_vision: ClassVar[str] = "Load a model that can see."

    def __init__(self, http: RuntimeHttp) -> None:
        self.http = http

    @abstractmethod
    async def recognise(self) -> bool:
        """Whether the server is of this kind. It is judged by a reply's body, as LM Studio answers 200 to any path."""

    @abstractmethod
    async def models(self) -> list[str]: ...

    @abstractmethod
    async def describe(self, model: str, context: int | None) -> Served:
        """What the server says of a model. `context` is the user's wish, for a server that can be told."""

    @abstractmethod
    async def completion(self, served: Served, prompt: str, settings: RunSettings, seed: int) -> tuple[Request, Reader]:
        """The request for a raw completion, and its reader. `prompt` begins with BOS only if the server adds none."""

    @abstractmethod
    def chat(
        self, served: Served, conversation: Conversation, settings: RunSettings, seed: int
    ) -> tuple[Request, Reader]: ...

    @abstractmethod
    def fill_in(self, body: Json, form: Form) -> Json:
        """The body of a completion or chat request, with what holds the model to a form and asks for probabilities."""

    async def chat_prompt(self, served: Served, conversation: Conversation) -> str | None:
        """The prompt that its chat endpoint would make, up to the first word of an answer. Few servers tell."""
        return None

    async def image_marker(self, model: str) -> str:
        """What stands for an image in a raw prompt as it is sent."""
        return PATCH

    async def cloud_host(self, model: str) -> str | None:
        """The host that the server would pass this model's prompts on to, or None if it runs the model itself."""
        return None

    async def tokenize(self, model: str, text: str, *, add_special: bool = False) -> list[int] | None:
        return None

    async def busy(self, model: str) -> bool | None:
        """Whether the server is generating for anyone, or None if it does not say."""
        return None

    async def gpu_share(self, model: str) -> float | None:
        """How much of the loaded model is in GPU memory, from 0 to 1."""
        return None

    async def unload(self, model: str) -> None:
        """Have the server drop a model, which the next request loads again. Most servers cannot."""
        return

    def convert(self, reply: Any, shape: type[_T]) -> _T:
        try:
            return msgspec.convert(reply, shape)
        except msgspec.ValidationError:
            raise self.http.nonsense(msgspec.json.encode(reply)) from None


def request(path: str, body: Json) -> Request:
    """A request with this JSON body.

    Put what grows last in `body`: a request is stored as what it adds to the one before.
    """
    return Request(path, msgspec.json.encode(body).decode())


def has(reply: Any, *keys: str) -> bool:
    """Whether a reply is a JSON object with all these keys."""
    return isinstance(reply, dict) and all(key in reply for key in keys)
