"""Where a built-in runtime's files are, or will be."""

from pathlib import Path

from ...storage.folder import home
from ...storage.preferences import SavedRuntime
from ..catalogue import DRAFTER, GLIMMER_ARCHITECTURE, OFFERS, STARTER, HubFile, Offer, is_muse
from . import program
from .download import Download
from .elsewhere import held_elsewhere
from .gguf_file import read_header
from .machine import Backend, this_machine


def model_path(runtime: SavedRuntime) -> Path:
    """The runtime's GGUF. `runtime.model` is the id of an offer that we download, or the path of any other file."""
    offer = OFFERS.get(runtime.model)
    return home() / "models" / offer.gguf if offer else Path(runtime.model)


def model_name(runtime: SavedRuntime) -> str:
    """What the runtime's runs call its model."""
    return runtime.alias or model_path(runtime).stem


def offer_of(runtime: SavedRuntime) -> Offer | None:
    """The offer that a runtime's model is, wherever its file lies."""
    name = f"{model_name(runtime)}.gguf".lower()
    return next((offer for offer in OFFERS.values() if offer.gguf.lower() == name), None)


def architecture_of(runtime: SavedRuntime) -> str:
    """The architecture of a runtime's model. A file that is missing or is no GGUF raises `BadInputError`."""
    if offer := OFFERS.get(runtime.model):
        return "granite" if offer is STARTER else GLIMMER_ARCHITECTURE
    return read_header(Path(runtime.model)).architecture


def download_of(source: HubFile) -> Download:
    folder = home() / "models" / ("" if source.name.endswith(".gguf") else "safetensors")
    return Download(source.url, folder / source.name, source.size, source.sha256)


def drafter_path() -> Path | None:
    """Glimmer's DFlash drafter, if we or another program hold one. Meta's own file is preferred."""
    if (ours := download_of(DRAFTER).path).exists():
        return ours
    drafters = [held.path for held in held_elsewhere() if held.header.architecture == "dflash" and is_muse(held.title)]
    return min(drafters, key=lambda path: path.name != DRAFTER.name, default=None)


def backend_for(runtime: SavedRuntime) -> Backend:
    backend = this_machine().backend
    # The starter is quick on a CPU, and CUDA's libraries are several times its size.
    return "cpu" if offer_of(runtime) is STARTER and backend != "mps" else backend


def program_folder(runtime: SavedRuntime) -> Path:
    return home() / "llama.cpp" / backend_for(runtime)


def program_path(runtime: SavedRuntime) -> Path | None:
    return Path(runtime.program) if runtime.program else program.installed(program_folder(runtime))
