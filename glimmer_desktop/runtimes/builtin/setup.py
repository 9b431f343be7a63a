"""What the built-in runtime still lacks, and getting it."""

import asyncio
import os
import shutil
import struct
from pathlib import Path
from typing import NamedTuple

from ...errors import BadInputError, RuntimeFailedError
from ...storage.folder import home
from ...storage.preferences import BUILT_IN, SavedRuntime
from .. import catalogue
from ..catalogue import OFFERS, STARTER, HubFile
from ..connection import Connection
from ..llamacpp import LlamaCpp
from ..saving import Connect, connect_and_save
from . import download, program
from .download import Download, DownloadProgress, Report
from .machine import Backend, Machine, this_machine

_GLIMMER_BUILD = int(str(LlamaCpp.glimmer_since).removeprefix("b"))


class Parts(NamedTuple):
    """The files that the built-in runtime runs, and the program's build number if it tells one."""

    program: Path
    build: int | None
    model: Path
    draft: Path | None


def runtime_for(
    model: str, own_program: str = "", *, context: int | None = None, slots: int = 1, dflash: bool = False
) -> SavedRuntime:
    """The built-in runtime as a user asks for it. `model` is an offer's id, or the path of a GGUF."""
    return SavedRuntime(
        name=BUILT_IN,
        model=model.lower() if model.lower() in OFFERS else _absolute(model),
        program=_absolute(own_program),
        context=context,
        slots=slots,
        dflash=dflash,
    )


def suggested_runtime(machine: Machine) -> SavedRuntime:
    """The built-in runtime with the first offer that fits on this machine's GPU, or else with the starter."""
    fitting = (offer for offer in OFFERS.values() if machine.fit(offer.memory) == "gpu")
    return runtime_for(next(fitting, STARTER).id)


def model_path(runtime: SavedRuntime) -> Path:
    """Where the runtime's GGUF is, or will be. `runtime.model` is an offer's id, or the path of the user's own."""
    offer = OFFERS.get(runtime.model)
    return home() / "models" / offer.gguf if offer else Path(runtime.model)


def check_choice(runtime: SavedRuntime) -> None:
    """Refuse a model, a program or a switch that cannot work."""
    if not runtime.model:
        raise BadInputError("Choose a GGUF file first.")
    needed = _needed_build(runtime)  # It refuses a file that is no GGUF.
    if runtime.dflash and not needed:
        raise BadInputError("DFlash has a draft model for Muse Glimmer only. Switch it off for this model.")
    if runtime.program and not Path(runtime.program).is_file():
        raise BadInputError(f"{runtime.program}: there is no such program.")


def missing_bytes(runtime: SavedRuntime) -> int:
    """About how much set-up would download; 0 once it has nothing to do."""
    files = sum(max(source.size - _download(source).fetched(), 1) for source in _missing(runtime))
    return files + (0 if _program(runtime) else program.ROUGH_SIZE[_backend(runtime)])


async def set_up(runtime: SavedRuntime, report: Report, connect: Connect) -> Connection:
    """Download what the built-in runtime lacks, start it, and save it as the current runtime.

    It is safe to interrupt: started again, it goes on from where it stopped.
    """
    from filelock import FileLock, Timeout

    check_choice(runtime)
    try:
        with FileLock(home() / "setup.lock", blocking=False):
            await _get_missing(runtime, report)
    except Timeout:
        raise RuntimeFailedError("Another window or command is setting up the runtime. Wait for it to end.") from None
    except OSError as error:
        raise RuntimeFailedError(f"Set-up could not write to {home()}: {error.strerror}. Start it again.") from error
    report(DownloadProgress("Starting the runtime"))
    return await connect_and_save(runtime, connect)


def parts(runtime: SavedRuntime) -> Parts:
    """The files of a runtime that has been set up. If it has not, the error says how to."""
    found = _program(runtime)
    if not found or _missing(runtime):
        raise RuntimeFailedError(
            f"The built-in runtime is not set up. Use the Runtime page, or: glimmer-desktop setup {runtime.model}"
        )
    build, needed = program.build_number(found), _needed_build(runtime)
    if build and build < needed:
        raise program.too_old(build, needed, str(found))
    draft = _draft(runtime)
    return Parts(found, build, model_path(runtime), _download(draft).path if draft else None)


def _absolute(path: str) -> str:
    # Unlike `Path.expanduser`, this leaves a `~name` that is no user's as it is.
    return str(Path(os.path.expanduser(path)).absolute()) if path else ""  # noqa: PTH111


async def _get_missing(runtime: SavedRuntime, report: Report) -> None:
    # The program comes first, so that nobody downloads 17 GB for a llama.cpp that cannot load it.
    needed, found = _needed_build(runtime), _program(runtime)
    build = await asyncio.to_thread(program.build_number, found) if found else None
    if runtime.program and build and build < needed:
        raise program.too_old(build, needed, runtime.program)
    if not found or (build and build < needed):
        await program.install(_program_folder(runtime), _backend(runtime), report, needed)
    if not (sources := _missing(runtime)):
        return
    offer = OFFERS.get(runtime.model)
    downloads = [_download(await _confirmed(source)) for source in sources]
    await download.fetch(downloads, f"Downloading {offer.title if offer else 'the draft model'}", report)
    if offer is STARTER:
        report(DownloadProgress(f"Converting {STARTER.title}"))
        download.require_space(home(), STARTER.size * 6 // 10)
        await asyncio.to_thread(_convert_starter, downloads[0].path.parent, model_path(runtime))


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
    offer, draft = OFFERS.get(runtime.model), _draft(runtime)
    sources = list(offer.sources) if offer and not model_path(runtime).exists() else []
    if draft and not _download(draft).path.exists():
        sources.append(draft)
    return sources


def _draft(runtime: SavedRuntime) -> HubFile | None:
    if runtime.dflash and _needed_build(runtime):
        return next(offer.draft for offer in OFFERS.values() if offer.draft)
    return None


def _download(source: HubFile) -> Download:
    folder = home() / "models" / ("" if source.name.endswith(".gguf") else "safetensors")
    return Download(source.url, folder / source.name, source.size, source.sha256)


def _backend(runtime: SavedRuntime) -> Backend:
    backend = this_machine().backend
    # The starter is quick on a CPU, and CUDA's libraries are several times its size.
    return "cpu" if runtime.model == STARTER.id and backend != "mps" else backend


def _program_folder(runtime: SavedRuntime) -> Path:
    return home() / "llama.cpp" / _backend(runtime)


def _program(runtime: SavedRuntime) -> Path | None:
    return Path(runtime.program) if runtime.program else program.installed(_program_folder(runtime))


def _needed_build(runtime: SavedRuntime) -> int:
    """The oldest llama.cpp build that loads the runtime's model, or 0 if any will do."""
    offer = OFFERS.get(runtime.model)
    muse = catalogue.is_muse(offer.title if offer else _architecture(Path(runtime.model)))
    return _GLIMMER_BUILD if muse else 0


def _architecture(path: Path) -> str:
    """The architecture that a GGUF names among its first keys. `GGUFReader` would take seconds to index them all."""
    try:
        with path.open("rb") as file:
            head = file.read(65536)
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}. Choose a GGUF file, or one of: {', '.join(OFFERS)}.") from error
    if not head.startswith(b"GGUF"):
        raise BadInputError(f"{path} is not a GGUF file.")
    # After the key come its type in 4 bytes, the length of its text in 8, and the text.
    value = head.partition(b"general.architecture")[2]
    if len(value) <= 12:
        return ""
    (length,) = struct.unpack_from("<Q", value, 4)
    return value[12 : 12 + length].decode(errors="replace")
