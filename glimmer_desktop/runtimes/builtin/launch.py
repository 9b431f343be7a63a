"""The command that starts a built-in model, and the memory that it is reckoned to need."""

from pathlib import Path
from typing import NamedTuple

from ...storage.preferences import SavedRuntime
from ..catalogue import DRAFTER, STARTER
from .abilities import ServerProgram
from .files import model_name, model_path
from .machine import Machine

USUAL_SLOTS = 4
# llama.cpp moves layers to the CPU sooner than make the context shorter than this.
SHORTEST_CONTEXT = 32768
# DFlash is not worth a context that a long run would overflow.
SHORTEST_WITH_DFLASH = 65536
_FIRST_RELEASE_STARTER_CONTEXT = 16384
# Runs that share a context should each have about this much of it.
_CONTEXT_FOR_A_RUN = 8192
_MIB = 2**20
# What is left free on the GPU. A later start asks for less, so that one more open window moves no layer to the CPU.
_FIRST_MARGIN, _LATER_MARGIN = 1024 * _MIB, 384 * _MIB
_DRAFTER_BUFFERS = 1024 * _MIB
_GLIMMER_CHECKPOINT = 82_000_000
_MOST_PROMPT_CACHE = 8192 * _MIB
DRAFTER_MEMORY = DRAFTER.size + _DRAFTER_BUFFERS


class Launch(NamedTuple):
    """One try at starting a runtime. With no `context`, llama.cpp takes as much as fits."""

    runtime: SavedRuntime
    program: ServerProgram
    machine: Machine
    context: int | None
    drafter: Path | None
    # Whether the program has a GPU. It matters only where there is no `context`.
    on_gpu: bool = True
    projector: Path | None = None
    projector_on_gpu: bool = False

    def command(self) -> list[str]:
        runtime, slots = self.runtime, self.runtime.slots or USUAL_SLOTS
        checkpoints = cache_memory(self.machine) // 2 // (_GLIMMER_CHECKPOINT * slots)
        wanted: dict[str, object] = {
            "--ctx-size": self.context or (None if self.program.takes("--fit-ctx") else SHORTEST_CONTEXT),
            "--parallel": slots,
            "--mmproj": self.projector,
            "--cache-type-k": runtime.kv_cache,
            "--cache-type-v": runtime.kv_cache,
            "--n-gpu-layers": runtime.gpu_layers,
            "--log-verbosity": 4 if self.program.can_trace else None,
        }
        if self.drafter:
            wanted |= {"--spec-draft-model": self.drafter, "--spec-type": "draft-dflash", "--spec-draft-n-max": 15}
        optional = {
            "--fit-ctx": SHORTEST_WITH_DFLASH if self.drafter and runtime.dflash is None else SHORTEST_CONTEXT,
            "--fit-target": self._margin() // _MIB,
            "--cache-ram": cache_memory(self.machine) // 2 // _MIB,
            "--ctx-checkpoints": min(max(checkpoints, 4), 32),
        }
        wanted |= {option: value for option, value in optional.items() if self.program.takes(option)}
        words = [*self.program.command, "--jinja", "--no-webui"]
        words += ["--model", str(model_path(runtime)), "--alias", model_name(runtime)]
        if self.projector and not self.projector_on_gpu:
            words.append("--no-mmproj-offload")
        if runtime.shared_context and slots > 1:
            words.append("--kv-unified")
        return words + [str(word) for option in wanted.items() if option[1] is not None for word in option]

    def _margin(self) -> int:
        """The memory that llama.cpp must leave free as it fits the model."""
        # With no GPU it would count all the RAM as its own.
        first = _FIRST_MARGIN if self.on_gpu else self.machine.memory // 2
        margin = _LATER_MARGIN if self.context else first
        # It cannot measure a DFlash drafter before the model is loaded, and fits as if there were none.
        return margin + (self.drafter.stat().st_size + _DRAFTER_BUFFERS if self.drafter else 0)


def set_context(runtime: SavedRuntime) -> int | None:
    """The tokens of context that the server is told to have, or None if that is left to fitting."""
    if runtime.context or runtime.shared_context:
        return runtime.context
    return (_FIRST_RELEASE_STARTER_CONTEXT if runtime.model == STARTER.id else SHORTEST_CONTEXT) * (runtime.slots or 1)


def slots_to_use(runtime: SavedRuntime, context: int) -> int:
    """How many runs are made at once. Unless the user has said, it is fewer where they would crowd the context."""
    return runtime.slots or min(max(context // _CONTEXT_FOR_A_RUN, 1), USUAL_SLOTS)


def cache_memory(machine: Machine) -> int:
    """About the most RAM that the server fills with earlier prompts: half in its cache, and half in checkpoints."""
    return min(machine.memory // 4, 2 * _MOST_PROMPT_CACHE)
