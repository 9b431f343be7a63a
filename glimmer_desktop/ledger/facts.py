"""What is known about a runtime, asked of it, and measured on it. All of it is stored with each run."""

import hashlib
from typing import NamedTuple

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from ..protocol.conversation import Dialect, Strength
from ..protocol.template import TemplateKind

# Raise it when the guard decides otherwise, so that runs under different rules are not counted together.
GUARD_VERSION = 3


class Sampling(Struct, frozen=True, kw_only=True):
    """How the next token is drawn. A `top_k` of 0 is no limit.

    Every value is sent, since each server has defaults of its own. It is hashed into a configuration's id.
    """

    temperature: float = 1.0
    top_p: float = 1.0
    top_k: int = 0
    min_p: float = 0.0
    repeat_penalty: float = 1.0
    presence_penalty: float = 0.0
    frequency_penalty: float = 0.0


class Finding(Struct, frozen=True):
    """One of the doctor's checks. `ok` is None where it cannot tell."""

    name: str
    ok: bool | None
    detail: str
    remedy: str = ""


class RuntimeFacts(Struct, frozen=True, kw_only=True):
    """What a runtime reported of itself and its model when it was reached."""

    kind: str = "unknown"
    url: str = ""
    remote: bool = False
    version: str | None = None
    model: str = ""
    # Tells apart two files that are served under one name: a digest, or a size in bytes.
    fingerprint: str | None = None
    quant: str | None = None
    context: int | None = None
    slots: int = 1
    muse: bool = False
    template: TemplateKind = "unreported"
    template_sha256: str | None = None
    # What, besides `<|…|>`, frames a turn for this model and so must be defused in text.
    control_tokens: tuple[str, ...] = ()
    speculative: bool | None = None
    doctor: tuple[Finding, ...] = ()
    # What follows is left out where it is not known, as it is in format 1.
    # True where the runtime wanted a user name and password, and not an API key.
    basic_authentication: bool | UnsetType = UNSET
    # The bytes that the loaded model takes, with its drafter and caches. Ollama and the built-in runtime tell it.
    memory: int | UnsetType = UNSET
    # Whether the model can be shown images. It is left out where the runtime does not say.
    vision: bool | UnsetType = UNSET
    # The rest is known of the built-in runtime alone.
    model_sha256: str | UnsetType = UNSET
    # Each is left out unless the user chose one: the KV cache's type, and how many layers go to the GPU.
    kv_cache: str | UnsetType = UNSET
    gpu_layers: int | UnsetType = UNSET

    @property
    def sees(self) -> bool:
        """Whether images may be sent. A runtime that has not shown that it takes them might drop them in silence."""
        return self.vision is True


class AddedText(Struct, frozen=True):
    """Text that the user has added to a scenario's system prompt. Its `digest` names it where no text may be shown."""

    digest: str
    text: str

    @classmethod
    def of(cls, text: str) -> "AddedText":
        return cls(hashlib.sha256(text.encode()).hexdigest()[:16], text)


class RunSettings(Struct, frozen=True, kw_only=True):
    """What the user, the scenario and the model's makers have chosen for one run."""

    dialect: Dialect = "atem"
    strength: Strength | None = None
    sampling: Sampling = Sampling()
    # Whether the user chose the sampling, in place of what is recommended for the model.
    own_sampling: bool = False
    max_tokens: int | None = None
    scenario_tokens: int | None = None
    max_steps: int = 40
    first_call_only: bool = False
    guard: bool = False
    reuse_cache: bool = True
    concurrency: int = 1
    # Which rules the guard had, if it was on. Format 1 does not say, and had the first.
    guard_version: int | UnsetType = UNSET
    added_system: AddedText | UnsetType = UNSET
    # True where the call of the run's one tool is begun for the model, which writes only its values.
    values_only: bool | UnsetType = UNSET

    def guarded(self, guard: bool) -> "RunSettings":
        """These settings with today's guard, or with none."""
        return replace(self, guard=guard, guard_version=GUARD_VERSION if guard else UNSET)

    def adding(self, text: str) -> "RunSettings":
        """These settings with this text added to the system prompt, or with empty text none."""
        return replace(self, added_system=AddedText.of(text) if text else UNSET)

    def system_prompt(self, own: str) -> str:
        """An environment's own system prompt, followed by the added text."""
        return f"{own.rstrip()}\n\n{self.added_system.text}".lstrip() if self.added_system else own

    @property
    def token_limit(self) -> int | None:
        """The most tokens of one turn: the user's limit or the scenario's. With neither, all the context left."""
        return min(filter(None, (self.max_tokens, self.scenario_tokens)), default=None)


class Usage(Struct, frozen=True, kw_only=True):
    """Token counts, None where the runtime does not say. `prompt_tokens` is the whole prompt."""

    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    completion_tokens: int | None = None
    drafted_tokens: int | None = None
    accepted_tokens: int | None = None
    # By the runtime's own clock:
    prefill_ms: float | None = None
    decode_ms: float | None = None


class Request(NamedTuple):
    """What is sent to a runtime: a path, and a body of JSON."""

    path: str
    body: str
