"""Recognise a served chat template, and render with it when it is not one that we know."""

import hashlib
import json
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NoReturn

import msgspec

from .conversation import Conversation, Json
from .markers import BLOCK_OPEN, BOS

if TYPE_CHECKING:
    from jinja2 import Template

GLIMMER_SHA256 = "cfc67e5f349f37690dfd31ed1f18bc4442a9dd32fe39a648f993cb4eb3cae678"
LAUNCH_SHA256 = "114f55ebdc1804c1af371197b9fdf2d6bb925966c9dfe46b73782a71bc07965e"

TemplateKind = Literal["glimmer", "glimmer-launch", "other-atem", "other", "unreported"]


class TemplateError(Exception):
    """A served template could not be compiled or rendered."""


def digest(template: str) -> str:
    return hashlib.sha256(template.encode()).hexdigest()


def classify(template: str) -> TemplateKind:
    if not template:
        return "unreported"
    # Jinja ignores one final line break, and llama-server reports its template without it.
    bare = template.removesuffix("\n")
    digests = {digest(bare), digest(bare + "\n")}
    if GLIMMER_SHA256 in digests:
        return "glimmer"
    if LAUNCH_SHA256 in digests:
        return "glimmer-launch"
    return "other-atem" if BLOCK_OPEN in template else "other"


def render_template(template: str, variables: Json) -> str:
    """Render as transformers does: in Jinja's sandbox, with its settings, filters and globals."""
    try:
        return _compile(template).render({"bos_token": BOS} | variables)
    except Exception as error:  # A template is a stranger's program and can raise anything.
        raise TemplateError(f"{type(error).__name__}: {error}") from error


def render_served(template: str, conversation: Conversation) -> str:
    variables = {name: value for name, value in msgspec.to_builtins(conversation).items() if value}
    variables["tools"] = [tool.declaration() for tool in conversation.tools] or None
    variables["messages"] = [{"content": None} | message for message in variables["messages"]]
    # Later Muse templates read the strength under another name.
    variables["reasoning_effort"] = conversation.reasoning_strength
    if conversation.current_date:
        variables["strftime_now"] = date.fromisoformat(conversation.current_date).strftime
    return render_template(template, variables)


@lru_cache(maxsize=4)
def _compile(template: str) -> "Template":
    import jinja2.ext
    import jinja2.sandbox

    def raise_exception(message: str) -> NoReturn:
        raise jinja2.TemplateError(message)

    def tojson(value: Any, ensure_ascii: bool = False, **options: Any) -> str:
        return json.dumps(value, ensure_ascii=ensure_ascii, **options)

    environment = jinja2.sandbox.ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[jinja2.ext.loopcontrols]
    )
    environment.filters["tojson"] = tojson
    environment.globals["raise_exception"] = raise_exception
    environment.globals["strftime_now"] = lambda pattern: date.today().strftime(pattern)
    return environment.from_string(template)
