"""The built-in runtime's models: those that are set up, those that lie on this machine, and those on offer."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from ...errors import BadInputError, StorageError
from ...storage import preferences
from ...storage.preferences import SavedRuntime
from ..catalogue import DRAFTER, OFFERS, PROJECTOR, WORKING_MEMORY, HubFile, Offer, is_muse, quant_in
from ..connector import Connector
from . import notes, setup
from .choosing import for_held, for_offer, is_copy, runtime_for
from .elsewhere import Held, held_elsewhere
from .files import download_of, model_name, model_path, offer_of
from .gguf_file import Header, header_if_any, read_header, size_on_disk
from .launch import DRAFTER_MEMORY
from .machine import this_machine
from .notes import Fit
from .projector import projector_memory, projector_path

Shelf = Literal["saved", "found", "offered"]
OURS, USERS = "Glimmer Desktop", "you"


class Model(NamedTuple):
    """One model of the library. Its `runtime` is saved, or is what setting it up would save."""

    shelf: Shelf
    runtime: SavedRuntime
    offer: Offer | None
    path: Path
    # Whose file it is: `OURS`, `USERS`, or another program's name.
    owner: str
    # None if there is no such GGUF.
    header: Header | None
    quant: str | None
    size: int
    # About how many bytes setting it up would download, llama.cpp included.
    download: int
    # As the server's log gave it if `fit` has it, and otherwise an estimate.
    memory: int
    fit: Fit | None
    sha256: str | None
    # Our own files that no other model needs, which go when it is deleted.
    files: tuple[Path, ...] = ()

    @property
    def name(self) -> str:
        return self.runtime.name

    @property
    def freed(self) -> int:
        """The bytes that deleting it would free."""
        return sum(path.lstat().st_size for path in self.files if os.path.lexists(path))

    @property
    def can_be_deleted(self) -> bool:
        return self.shelf == "saved" or bool(self.files)

    @property
    def is_glimmer(self) -> bool:
        return is_muse(self.header.architecture if self.header else model_name(self.runtime))


def models() -> list[Model]:
    """Every model, shelf by shelf. It reads other programs' folders, so the window calls it in a thread."""
    saved, held = preferences.load(), held_elsewhere()
    runtimes = [runtime for runtime in saved.runtimes if not runtime.url]
    offered = {offer: for_offer(offer, held, saved) for offer in OFFERS.values()}
    others = [found for found in held if found.header.can_chat and not any(is_copy(found, offer) for offer in offered)]
    runtimes += [*offered.values(), *(for_held(found, saved) for found in others)]
    listed = [_describe(runtime, runtime in saved.runtimes, held) for runtime in dict.fromkeys(runtimes)]
    listed.sort(key=lambda model: ("saved", "found", "offered").index(model.shelf))
    return [model._replace(files=_files_only_for(model, listed)) for model in listed]


def model_named(name: str) -> Model:
    saved, listed = preferences.load().runtime(name), models()
    for model in listed:
        if model.name == (saved.name if saved else name):
            return model
    raise BadInputError(f"No model is called {name}. There are: {', '.join(model.name for model in listed)}.")


def model_at(path: Path) -> Model:
    """The model in a user's file, which need not be in the library yet."""
    read_header(path)
    runtime = runtime_for(str(path))
    return _describe(runtime, runtime in preferences.load().runtimes, held_elsewhere())


def delete(name: str, connector: Connector) -> int:
    """Forget a model, and delete those of its files that we downloaded and no other needs. Returns the bytes freed."""
    with setup.locked():
        model = model_named(name)
        if not model.can_be_deleted:
            whose = f"It belongs to {model.owner}, so delete it there" if model.header else "It is not on this machine"
            raise BadInputError(f"There is nothing of {model.name} to delete. {whose}.")
        if connector.loaded and connector.loaded.runtime.name == model.name:
            connector.stop()
        freed = model.freed
        for path in model.files:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise StorageError(f"{path} could not be deleted: {error.strerror}. It may be in use.") from error
        if model.shelf == "saved":
            preferences.forget(model.name)
    return freed


def _describe(runtime: SavedRuntime, is_saved: bool, held: list[Held]) -> Model:
    path, offer = model_path(runtime), offer_of(runtime)
    header, size, fit = header_if_any(path), size_on_disk(path), notes.recall_fit(runtime)
    holder = next((found for found in held if _same(found.path, path)), None)
    downloadable = runtime.model in OFFERS
    if fit and fit.memory:
        memory = fit.memory
    else:
        memory = offer.memory if offer else size + min(size, WORKING_MEMORY)
        if runtime.dflash or (runtime.dflash is None and offer and setup.has_room_for_dflash(offer, this_machine())):
            memory += DRAFTER_MEMORY
        memory = _with_projector(memory, runtime, comes_with_it=bool(offer and is_muse(offer.title) and not header))
    elsewhere = holder.store if holder else USERS
    unsaved: Shelf = "found" if header else "offered"
    return Model(
        shelf="saved" if is_saved else unsaved,
        runtime=runtime,
        offer=offer,
        path=path,
        owner=OURS if _our_offer(path) else elsewhere,
        header=header,
        quant=holder.quant if holder else quant_in(path.name),
        size=size,
        download=setup.missing_bytes(runtime) if header or downloadable else 0,
        memory=memory,
        fit=fit,
        sha256=notes.known_sha256(path),
    )


def _with_projector(memory: int, runtime: SavedRuntime, *, comes_with_it: bool) -> int:
    """An estimate with the vision projector's share. It has none where it would go to the CPU to spare the GPU."""
    found, machine = projector_path(runtime), this_machine()
    size = size_on_disk(found) if found else PROJECTOR.size if comes_with_it and runtime.vision is not False else 0
    whole = memory + projector_memory(size)
    return memory if machine.fit(memory) == "gpu" and machine.fit(whole) != "gpu" else whole


def _files_only_for(model: Model, listed: list[Model]) -> tuple[Path, ...]:
    kept = [other for other in listed if other is not model and (other.shelf == "saved" or _is_our_download(other))]
    files: list[Path] = []
    if (offer := _our_offer(model.path)) and not any(_same(other.path, model.path) for other in kept):
        files += [model.path, *(path for source in offer.sources for path in _whole_and_part(source))]
    uses_extras = model.is_glimmer and (model.shelf == "saved" or model.owner == OURS)
    if uses_extras and not any(other.is_glimmer or other.runtime.dflash for other in kept):
        files += [*_whole_and_part(DRAFTER), *_whole_and_part(PROJECTOR)]
    return tuple(path for path in dict.fromkeys(files) if os.path.lexists(path))


def _is_our_download(model: Model) -> bool:
    return model.owner == OURS and model.header is not None


def _our_offer(path: Path) -> Offer | None:
    """The offer that we download to exactly this path. Any other file, even in our folder, is not ours to delete."""
    return next((offer for offer in OFFERS.values() if path == download_of(DRAFTER).path.with_name(offer.gguf)), None)


def _whole_and_part(source: HubFile) -> tuple[Path, Path]:
    download = download_of(source)
    return download.path, download.partial


def _same(first: Path, second: Path) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)
