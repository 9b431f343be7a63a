"""The built-in runtime's models, in words."""

from ..runtimes.builtin.download import size_text
from ..runtimes.builtin.files import backend_for
from ..runtimes.builtin.launch import cache_memory, set_context, slots_to_use
from ..runtimes.builtin.library import OURS, USERS, Model, Shelf
from ..runtimes.builtin.machine import FIT, Machine
from ..runtimes.sampling import choice_text
from ..wording import plural

SHELVES: dict[Shelf, str] = {"saved": "Your models", "found": "Already on this machine", "offered": "To download"}
_TONES = {"gpu": "good", "split": "warn", "cpu": "", "no": "bad"}


def machine_summary(machine: Machine) -> str:
    caches = size_text(cache_memory(machine))
    return f"This machine has {machine}. Besides its model, the server keeps up to {caches} of earlier prompts in RAM."


def title(model: Model) -> str:
    return model.offer.title if model.offer and model.name == model.offer.id else model.name


def disk(model: Model) -> str:
    """The room that a model takes, and where; or what it would cost to download."""
    if not model.header:
        if not model.download:
            return "no file"
        begun = f", {size_text(model.freed)} so far" if model.freed else ""
        return f"{size_text(model.download)} to download{begun}"
    place = {OURS: "on disk", USERS: "in your own file"}.get(model.owner, f"in {model.owner}")
    return f"{size_text(model.size)} {place}"


def memory(model: Model) -> str:
    if model.fit and model.fit.memory:
        return f"takes {size_text(model.memory)} of memory"
    return f"needs about {size_text(model.memory)}" if model.memory else ""


def standing(model: Model, machine: Machine) -> tuple[str, str]:
    """Whether a model can run here, and the tone to say it in."""
    if not (model.header or model.download):
        return "file is missing", "bad"
    on_cpu_build = not model.runtime.program and backend_for(model.runtime) == "cpu"
    fit = (machine._replace(gpu_memory=0) if on_cpu_build else machine).fit(model.memory)
    # Once it has been started, the server's own word on the GPU counts for more than the sum.
    if model.fit and (share := model.fit.gpu_share) is not None:
        fit = "gpu" if share == 1 else ("split" if share else "cpu")
    return FIT[fit], _TONES[fit]


def settings(model: Model) -> list[str]:
    """How a model is started: what its user set, and what fitting came to."""
    runtime, fit = model.runtime, model.fit
    if context := fit.context if fit else set_context(runtime):
        said = [f"{context:,} tokens", plural(slots_to_use(runtime, context), "slot")]
    else:
        said = ["as much context as fits"]
    if fit.dflash if fit else runtime.dflash:
        said.append("DFlash")
    if fit and fit.projector:
        said.append("images, read on the CPU" if fit.projector == "cpu" and fit.gpu_share else "images")
    if runtime.kv_cache:
        said.append(f"{runtime.kv_cache} cache")
    if runtime.gpu_layers is not None:
        said.append(f"{plural(runtime.gpu_layers, 'layer')} on the GPU")
    if runtime.sampling:
        said.append(choice_text(runtime.sampling))
    if fit and fit.why_not and not fit.dflash:  # Last, since it is long and the window cuts the line short.
        said.append(f"no DFlash ({fit.why_not})")
    if fit and fit.why_blind:
        said.append(f"no images ({fit.why_blind})")
    return said


def deleting(model: Model) -> str:
    """What deleting a model would do."""
    freed = f"This frees {size_text(model.freed)}. " if model.files else ""
    return f"{freed}{_what_stays(model)}Its runs stay in the history."


def deleted(model: Model, freed: int) -> str:
    done = f"Deleted {model.name}, which freed {size_text(freed)}." if model.files else f"Forgot {model.name}."
    return f"{done} {_what_stays(model)}".strip()


def _what_stays(model: Model) -> str:
    if not model.header or model.path in model.files:
        return ""
    reason = "another model uses it" if model.owner == OURS else f"it belongs to {model.owner}"
    return f"The file {model.path} stays, since {reason}. "
