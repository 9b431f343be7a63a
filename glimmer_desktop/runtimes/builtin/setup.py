"""What a built-in model still lacks, and getting it."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import RuntimeFailedError
from ...storage.folder import home
from ...storage.preferences import SavedRuntime
from ..catalogue import DRAFTER, OFFERS, PROJECTOR, STARTER, HubFile, Offer, is_muse
from ..connection import Connection
from ..llamacpp import LlamaCpp
from ..saving import Connect, connect_and_save
from . import download, notes, program
from .abilities import examine
from .download import Download, DownloadProgress, Report
from .files import architecture_of, backend_for, download_of, drafter_path, model_path, program_folder, program_path
from .launch import DRAFTER_MEMORY
from .loading import cannot_load
from .machine import Machine, this_machine
from .projector import projector_path

# conda-forge's own build numbers can be believed, and save installing one that is plainly too old.
_GLIMMER_BUILD = int(str(LlamaCpp.glimmer_since).removeprefix("b"))
_EXTRAS = {DRAFTER: "the DFlash drafter", PROJECTOR: "the vision projector"}


def suggested_offer(machine: Machine) -> Offer:
    """The first offer that fits on this machine's GPU, or else the starter."""
    return next((offer for offer in OFFERS.values() if machine.fit(offer.memory) == "gpu"), STARTER)


def has_room_for_dflash(offer: Offer, machine: Machine) -> bool:
    return is_muse(offer.title) and machine.fit(offer.memory + DRAFTER_MEMORY) == "gpu"


def missing_bytes(runtime: SavedRuntime) -> int:
    """About how much set-up would download; 0 once it has nothing to do."""
    files = sum(max(source.size - download_of(source).fetched(), 1) for source in _missing(runtime))
    return files + (0 if program_path(runtime) else program.ROUGH_SIZE[backend_for(runtime)])


async def set_up(runtime: SavedRuntime, report: Report, connect: Connect, *, refit: bool = False) -> Connection:
    """Download what a built-in model lacks, start it, and save it as the current runtime.

    It is safe to interrupt: started again, it goes on from where it stopped. With `refit`, the context and DFlash
    are worked out afresh from the memory that is free now.
    """
    try:
        with locked():
            # The program comes first, so that nobody downloads 17 GB for a llama.cpp that cannot load it.
            await _get_program(runtime, report)
            await _get_files(runtime, report)
            if refit:
                notes.forget_fit(runtime)
    except OSError as error:
        raise RuntimeFailedError(f"Set-up could not write to {home()}: {error.strerror}. Start it again.") from error
    report(DownloadProgress(f"Starting {runtime.name}"))
    return await connect_and_save(runtime, connect)


@contextmanager
def locked() -> Iterator[None]:
    """Keep other windows and commands from downloading or deleting models meanwhile."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(home() / "setup.lock", blocking=False):
            yield
    except Timeout:
        raise RuntimeFailedError("Another window or command is setting up the runtime. Wait for it to end.") from None


async def _get_program(runtime: SavedRuntime, report: Report) -> None:
    architecture = architecture_of(runtime)
    found = program_path(runtime)
    if found and await _loads(found, architecture):
        return
    if not (found and runtime.program):
        needed = _GLIMMER_BUILD if is_muse(architecture) else 0
        found = await program.install(program_folder(runtime), backend_for(runtime), report, needed)
        if await _loads(found, architecture):
            return
    whose = runtime.program or "conda-forge's newest llama.cpp"
    raise cannot_load(architecture, await asyncio.to_thread(examine, found), whose)


async def _loads(server: Path, architecture: str) -> bool:
    examined = await asyncio.to_thread(examine, server)
    # If the file's first keys do not name its architecture, starting it will tell.
    return not architecture or await asyncio.to_thread(examined.can_load, architecture)


async def _get_files(runtime: SavedRuntime, report: Report) -> None:
    if not (sources := await asyncio.to_thread(_missing, runtime)):
        return
    offer = OFFERS.get(runtime.model) if sources[0] not in _EXTRAS else None
    downloads: list[Download] = []
    for source in sources:
        try:
            downloads.append(download_of(await _confirmed(source)))
        except RuntimeFailedError:
            if source is not PROJECTOR or not downloads or runtime.vision:
                raise
            # A mirror may hold the model alone, and the model is of use without it.
            report(DownloadProgress("The hub has no vision projector, so images will go unread"))
    await download.fetch(downloads, f"Downloading {offer.title if offer else _EXTRAS[sources[0]]}", report)
    if offer is STARTER:
        report(DownloadProgress(f"Converting {STARTER.title}"))
        download.require_space(home(), STARTER.size * 6 // 10)
        await asyncio.to_thread(_convert_starter, downloads[0].path.parent, model_path(runtime))
    elif offer and (checked := downloads[0].sha256):
        notes.keep_digest(model_path(runtime), checked)


def _convert_starter(source: Path, target: Path) -> None:
    from .granite import convert

    convert(source, target, STARTER.title)
    shutil.rmtree(source, ignore_errors=True)


async def _confirmed(source: HubFile) -> HubFile:
    """The exact size and checksum of a file that the catalogue does not pin."""
    if source.sha256:
        return source
    response = await download.head(source.url)
    # The hub states both before it redirects to its storage.
    stated = {name: value for reply in (response, *response.history) for name, value in reply.headers.items()}
    digest = stated.get("x-linked-etag", "").strip('"')
    size = stated.get("x-linked-size") or response.headers.get("content-length") or source.size
    return source._replace(size=int(size), sha256=digest if len(digest) == 64 else None)


def _missing(runtime: SavedRuntime) -> list[HubFile]:
    offer = OFFERS.get(runtime.model)
    sources = list(offer.sources) if offer and not model_path(runtime).exists() else []
    # Unless it is asked for, an extra comes only with a download of the model, or ends one that was begun.
    fetching = bool(sources) or download_of(DRAFTER).partial.exists()
    worth_it = runtime.dflash is None and offer and fetching and has_room_for_dflash(offer, this_machine())
    if (runtime.dflash or worth_it) and not drafter_path():
        sources.append(DRAFTER)
    comes_along = runtime.vision is None and offer and (fetching or download_of(PROJECTOR).partial.exists())
    if (runtime.vision or comes_along) and not projector_path(runtime) and is_muse(architecture_of(runtime)):
        sources.append(PROJECTOR)
    return sources
