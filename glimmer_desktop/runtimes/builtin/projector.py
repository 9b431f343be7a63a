"""Find the vision projector that lets a built-in model see, and reckon its memory."""

import re
from pathlib import Path

from ...storage.preferences import SavedRuntime
from ..catalogue import GLIMMER_ARCHITECTURE, PROJECTOR, is_muse, quant_in
from .elsewhere import held_elsewhere
from .files import download_of, model_name, model_path, offer_of
from .gguf_file import Header, header_if_any, size_on_disk

# An estimate of its working buffers, for the largest image.
_MOST_BUFFERS = 2**30
# Words of a projector's file name that do not say whose it is.
_GENERAL_WORDS = re.compile(r"mmproj|model|kquant|vision|[\W_]")


def projector_path(runtime: SavedRuntime) -> Path | None:
    """The projector of the runtime's model, if one is on this machine and vision is not switched off."""
    if runtime.vision is False:
        return None
    model, header = model_path(runtime), header_if_any(model_path(runtime))
    if is_muse(header.architecture if header else model_name(runtime)):
        return _glimmers_projector(model)
    if offer_of(runtime):
        return None
    if model.suffix != ".gguf":  # Ollama's files have no names. Its manifest says which belong together.
        return next((held.path for held in held_elsewhere() if held.title == f"mmproj-{model_name(runtime)}"), None)
    return _beside(model)


def projector_memory(size: int) -> int:
    """About the bytes that a projector takes once it is loaded, from the size of its file."""
    return size + min(size, _MOST_BUFFERS)


def _glimmers_projector(model: Path) -> Path | None:
    """Glimmer's projector, which serves every quant of it, wherever it lies. Meta's own file is preferred."""
    if (ours := download_of(PROJECTOR).path).exists():
        return ours
    files = [*_files_beside(model).items(), *((held.path, held.header) for held in held_elsewhere())]
    found = [path for path, header in files if header.projector == GLIMMER_ARCHITECTURE]
    return min(found, key=lambda path: (path.name != PROJECTOR.name, size_on_disk(path)), default=None)


def _beside(model: Path) -> Path | None:
    """The projector in a model's folder that is named after it, or that has no other model there to belong to.

    Another model's projector may well load, and would show this one nonsense.
    """
    files = _files_beside(model)
    is_alone = len({header for header in files.values() if header.can_chat}) == 1
    owners = {path: _owner_in(path) for path, header in files.items() if header.architecture == "clip"}
    named = [path for path, owner in owners.items() if owner and _owner_in(model).startswith(owner)]
    nameless = [path for path, owner in owners.items() if not owner and is_alone]
    return min(named or nameless, key=lambda path: (-len(owners[path]), size_on_disk(path)), default=None)


def _files_beside(model: Path) -> dict[Path, Header]:
    try:
        paths = sorted(model.parent.glob("*.gguf"))
    except OSError:
        return {}
    return {path: header for path in paths if (header := header_if_any(path))}


def _owner_in(path: Path) -> str:
    """The letters and digits of a file's name that say which model it is of."""
    return _GENERAL_WORDS.sub("", path.stem.lower().replace((quant_in(path.stem) or "").lower(), ""))
