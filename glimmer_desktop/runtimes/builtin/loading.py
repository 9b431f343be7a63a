"""Load a built-in model: fit it to the machine the first time, and start it the same way ever after."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from ...errors import RuntimeFailedError
from ...ledger.facts import RuntimeFacts
from ...storage.preferences import SavedRuntime
from ..catalogue import OFFERS, WORKING_MEMORY, is_muse
from ..failures import RuntimeGoneError
from . import notes
from .abilities import ServerProgram, examine
from .files import architecture_of, drafter_path, model_name, model_path, program_path
from .gguf_file import size_on_disk
from .launch import DRAFTER_MEMORY, Launch, set_context, slots_to_use
from .machine import this_machine
from .notes import Digest, Fit
from .process import ServerProcess
from .projector import projector_memory, projector_path
from .server_log import UNKNOWN_ARCHITECTURE


class Loaded(NamedTuple):
    """A built-in model whose server is up."""

    runtime: SavedRuntime
    program: ServerProgram
    process: ServerProcess
    digest: Digest
    fit: Fit

    def serves(self, runtime: SavedRuntime) -> bool:
        """Whether starting this runtime would only give the same server again."""
        mine, path = self.runtime, model_path(runtime)
        return (
            self.process.running
            and (model_path(mine), model_name(mine)) == (path, model_name(runtime))
            and mine.server_settings == runtime.server_settings
            and mine.vision == runtime.vision
            and notes.known_sha256(path) == self.digest.sha256
            and notes.recall_fit(runtime) is not None
        )

    def facts(self, runtime: SavedRuntime, served: RuntimeFacts) -> RuntimeFacts:
        """What the server reports, with what only we know of it."""
        by_size = not runtime.hashed and self.digest.sha256 == self.digest.first
        unnumbered = served.version if by_size else self.program.version
        return replace(
            served,
            version=f"b{self.program.build}" if self.program.build else unnumbered,
            fingerprint=served.fingerprint if by_size else f"sha256:{self.digest.sha256}",
            model_sha256=self.digest.sha256,
            slots=slots_to_use(runtime, self.fit.context),
            memory=self.fit.memory or UNSET,
            kv_cache=runtime.kv_cache or UNSET,
            gpu_layers=UNSET if runtime.gpu_layers is None else runtime.gpu_layers,
        )


def require_set_up(runtime: SavedRuntime) -> None:
    """Refuse a runtime that lacks a file, and say how to get it."""
    downloaded = runtime.model not in OFFERS or model_path(runtime).exists()
    architecture_of(runtime)
    lacks_an_extra = (runtime.dflash and not drafter_path()) or (runtime.vision and not projector_path(runtime))
    if not (downloaded and program_path(runtime)) or lacks_an_extra:
        raise RuntimeFailedError(
            f"The built-in runtime is not set up. Use the Runtime page, or: glimmer-desktop setup {runtime.model}"
        )


def cannot_load(architecture: str, program: ServerProgram, whose: str) -> RuntimeFailedError:
    return RuntimeFailedError(
        f"{whose} (version {program.version or 'unknown'}) cannot load this model, since it does not know the "
        f"architecture {architecture}. Download a newer llama.cpp from github.com/ggml-org/llama.cpp/releases, and "
        "choose its llama-server as your own (--llama-server)."
    )


async def load(runtime: SavedRuntime, log: deque[str], waiting: Callable[[str], None]) -> Loaded:
    """Start the server of a runtime that has been set up. A file that is new is hashed while it loads."""
    log.clear()
    known = notes.recall_fit(runtime)
    launch, why_not = await asyncio.to_thread(_plan, runtime, known)
    why_blind = ""
    process = ServerProcess(launch.command(), log)
    hashing = asyncio.ensure_future(notes.digest_of(model_path(runtime)))
    try:
        while True:
            came_up = await process.came_up()
            at_projector = launch.projector and not came_up and process.start.failed_at_projector
            if _crowds_the_gpu(launch, process, came_up, known):
                waiting("Starting again, to read images on the CPU")
                launch = launch._replace(projector_on_gpu=False)
            elif at_projector and not runtime.vision:
                why_blind = process.start.cause or "it failed"
                waiting(f"Starting again without images: {why_blind}")
                launch = launch._replace(projector=None, projector_on_gpu=False)
            elif not at_projector and (reason := _against_dflash(launch, process, came_up, known)):
                waiting(f"Starting again without DFlash: {reason}")
                launch, why_not = launch._replace(drafter=None), reason
            else:
                break
            await asyncio.to_thread(process.stop)
            process = ServerProcess(launch.command(), log)
        if not came_up:
            raise _failure(process, launch)
        if not hashing.done():
            waiting("Taking the hash of the model's file, which is done once")
        digest = await hashing
        context = (await process.http().ask("/props"))["default_generation_settings"]["n_ctx"]
        fit = Fit(context, bool(launch.drafter), process.start.memory, process.gpu_share, why_not, why_blind=why_blind)
        if launch.projector:
            fit = replace(fit, projector="gpu" if launch.projector_on_gpu else "cpu")
        if not known:
            notes.keep_fit(runtime, fit)
        elif (known.projector, known.why_blind) != (fit.projector, why_blind):
            notes.keep_fit(runtime, replace(known, memory=fit.memory, projector=fit.projector, why_blind=why_blind))
    except BaseException:
        process.stop()
        raise
    finally:
        hashing.cancel()
        await asyncio.gather(hashing, return_exceptions=True)
    return Loaded(runtime, launch.program, process, digest, fit)


def _plan(runtime: SavedRuntime, known: Fit | None) -> tuple[Launch, str]:
    """The first launch to try, and why it has no drafter if it is Glimmer's and the choice is ours."""
    path = program_path(runtime)
    assert path
    program = examine(path)
    gpu_memory = 0 if known else program.gpu_memory()
    dflash, why_not = known.dflash if known else runtime.dflash, ""
    if dflash is None and is_muse(architecture_of(runtime)):
        if runtime.gpu_layers == 0 or gpu_memory < size_on_disk(model_path(runtime)) + DRAFTER_MEMORY:
            why_not = "no GPU has room for it"
        elif not drafter_path():
            why_not = "switch it on to download its drafter"
        dflash = not why_not
    context = set_context(runtime) or (known.context if known else None)
    drafter = drafter_path() if dflash else None
    launch = Launch(runtime, program, this_machine(), context, drafter, bool(gpu_memory), projector_path(runtime))
    return launch._replace(projector_on_gpu=_gpu_has_room_for_projector(launch, known)), why_not


def _gpu_has_room_for_projector(launch: Launch, known: Fit | None) -> bool:
    """Whether it fits beside all the rest. It must not cost the model its drafter, or a context that it has had."""
    if not launch.projector or launch.runtime.gpu_layers == 0:
        return False
    if known and known.projector:
        return known.projector == "gpu"
    weights = size_on_disk(model_path(launch.runtime))
    estimate = weights + min(weights, WORKING_MEMORY) + (DRAFTER_MEMORY if launch.drafter else 0)
    rest = known.memory if known and known.memory else estimate
    return rest + projector_memory(size_on_disk(launch.projector)) <= launch.program.gpu_memory()


def _crowds_the_gpu(launch: Launch, process: ServerProcess, came_up: bool, known: Fit | None) -> bool:
    """Whether a start with the projector on the GPU should be made again with it on the CPU."""
    if not launch.projector_on_gpu:
        return False
    if not came_up:
        return process.start.failed_at_projector and process.start.lacked_memory
    # If it has fitted before, or the user has set the layers, they are not off the GPU because of it.
    if (known and known.projector) or launch.runtime.gpu_layers is not None:
        return False
    usual_share = known.gpu_share if known and known.gpu_share is not None else 1
    return process.gpu_share is not None and process.gpu_share < usual_share


def _against_dflash(launch: Launch, process: ServerProcess, came_up: bool, known: Fit | None) -> str:
    """Why a start with a drafter that nobody asked for should be made again without it, or empty text."""
    runtime = launch.runtime
    if not launch.drafter or runtime.dflash is not None:
        return ""
    if not came_up:
        return (
            "there is too little memory for it" if process.start.lacked_memory else process.start.cause or "it failed"
        )
    spilt = process.gpu_share is not None and process.gpu_share < 1
    if spilt and not known and runtime.gpu_layers is None:
        return "it would push part of the model off the GPU"
    return ""


def _failure(process: ServerProcess, launch: Launch) -> RuntimeFailedError:
    cause = process.start.cause.rstrip(".") or "it said nothing"
    if unknown := UNKNOWN_ARCHITECTURE.search(cause):
        return cannot_load(unknown[1], launch.program, launch.program.command[0])
    if launch.projector and process.start.failed_at_projector:
        return RuntimeGoneError(
            f"llama-server could not load the vision projector {launch.projector}: {cause}. Check that it is this "
            "model's, or switch images off (--no-vision)."
        )
    if not process.start.lacked_memory:
        return RuntimeGoneError(
            f"llama-server ended while it started: {cause}. Check the model's file and its settings, or try a shorter "
            "context or a smaller quant."
        )
    remedies = ["Close other programs that use the GPU"]
    if launch.drafter:
        remedies.append("switch DFlash off (--no-dflash)")
    fitted_earlier = launch.context and not set_context(launch.runtime)
    remedies.append("fit the model again (--refit)" if fitted_earlier else "shorten the context (--context)")
    what = "the model and its DFlash drafter" if launch.drafter else "the model"
    return RuntimeGoneError(
        f"There is too little memory for {what}: {cause}. {', '.join(remedies)}, or take a smaller quant."
    )
