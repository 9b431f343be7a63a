"""Exactly what a configuration is, as the rows of a table."""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import asdict

from ...ledger.configuration import Configuration
from ...ledger.facts import GUARD_VERSION, RunSettings, RuntimeFacts
from .gathering import Tested

_UNREPORTED = "not reported by the server"


def facts_of(tested: Tested) -> dict[str, str]:
    """What was tested, by heading. What is not known is said to be so."""
    runtime, settings = tested.example.runtime, tested.example.settings
    first, last = (f"{day:%Y-%m-%d}" for day in (min(tested.days), max(tested.days)))
    place = f"at {runtime.url}" if runtime.url else "built in"
    sampling = ", ".join(f"{name} {value:g}" for name, value in asdict(settings.sampling).items())
    return {
        "Model": runtime.model or _UNREPORTED,
        "Quant": runtime.quant or _UNREPORTED,
        "Model hash": _model_hash(tested),
        "Chat template": f"SHA-256 {runtime.template_sha256}" if runtime.template_sha256 else _UNREPORTED,
        "Server": f"{runtime.kind}, {place}",
        "Server build": runtime.version or _UNREPORTED,
        "Serving": _serving(runtime, settings),
        "Strength": settings.strength or "none",
        "Sampling": sampling,
        "Added system text": _added_text(settings),
        "Guard": _guard(settings),
        "Run on": first if first == last else f"{first} to {last}",
        "Configuration id": tested.configuration.id,
    }


def shared_facts(every: Sequence[dict[str, str]]) -> dict[str, str]:
    """The rows that are the same in all of several tables, and so are shown once."""
    if len(every) < 2:
        return {}
    return {name: value for name, value in every[0].items() if all(facts[name] == value for facts in every)}


def shown_configuration(tested: Tested) -> Configuration:
    """The configuration without what its runs' records leave out, such as a server's address."""
    return Configuration.of(tested.example.runtime, tested.example.settings)


def _model_hash(tested: Tested) -> str:
    if tested.model_hashes:
        several = " (the file was replaced between runs)" if len(tested.model_hashes) > 1 else ""
        return f"SHA-256 {', '.join(sorted(tested.model_hashes))}{several}"
    if fingerprint := tested.example.runtime.fingerprint:
        return f"none taken; the server identifies the model as {fingerprint}"
    return _UNREPORTED


def _serving(runtime: RuntimeFacts, settings: RunSettings) -> str:
    parts = (
        f"{settings.dialect} dialect",
        f"context of {runtime.context:,} tokens" if runtime.context else "context not reported",
        f"at most {settings.max_tokens:,} tokens a turn" if settings.max_tokens else "",
        f"{runtime.kv_cache} cache" if runtime.kv_cache else "",
        "" if runtime.gpu_layers is UNSET else f"{runtime.gpu_layers} layers on the GPU",
        "speculative decoding" if runtime.speculative else "",
        "only the first call of a turn" if settings.first_call_only else "",
    )
    return ", ".join(filter(None, parts))


def _added_text(settings: RunSettings) -> str:
    return f"{settings.added_system.text} ({settings.added_system.digest})" if settings.added_system else "none"


def _guard(settings: RunSettings) -> str:
    if not settings.guard:
        return "off"
    return "on" if settings.guard_version == GUARD_VERSION else "on, with the rules of an earlier release"
