"""What is found out about a model once and then kept: its hash, and how it fitted this machine."""

import asyncio
import hashlib
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from ...errors import BadInputError
from ...ledger.identity import identity_of
from ...storage.folder import home, replacing
from ...storage.preferences import SavedRuntime
from .files import model_path
from .gguf_file import shards, size_on_disk

_Note = TypeVar("_Note", bound=Struct)
_CHUNK = 16 * 2**20
Stamp = tuple[tuple[int, ...], ...]


class Digest(Struct, frozen=True):
    """A model's SHA-256, which holds while its files have this stamp, and the one that it had when first read."""

    stamp: Stamp
    sha256: str
    first: str


class Fit(Struct, frozen=True):
    """What a model's first start came to. Later starts ask for the same, so that their runs count together."""

    context: int
    dflash: bool
    memory: int | None = None
    gpu_share: float | None = None
    # Why it has no DFlash, if that was tried.
    why_not: str = ""
    # The rest may change after the first start. Where the vision projector runs, if the model has one:
    projector: Literal["gpu", "cpu"] | None = None
    # Why the one that it has could not be loaded.
    why_blind: str = ""


def stamp_of(path: Path) -> Stamp:
    """What changes when a model's files are written or replaced."""
    try:
        found = [shard.stat() for shard in shards(path)]
    except OSError as error:
        raise BadInputError(f"{error.filename}: {error.strerror}.") from error
    return tuple((status.st_size, status.st_mtime_ns, status.st_ctime_ns) for status in found)


async def digest_of(path: Path) -> Digest:
    """A model's hash. Its files are read, off this thread, only if they have changed since they last were."""
    known = _recall(_digest_path(path), Digest)
    if known and known.stamp == stamp_of(path):
        return known
    stamp, hashed = stamp_of(path), hashlib.sha256()
    try:
        for shard in shards(path):
            with shard.open("rb") as file:
                while chunk := await asyncio.to_thread(file.read, _CHUNK):
                    await asyncio.to_thread(hashed.update, chunk)
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}.") from error
    if stamp != stamp_of(path):
        raise BadInputError(f"{path} changed while it was being read. Wait until it is complete, then try again.")
    return keep_digest(path, hashed.hexdigest())


def keep_digest(path: Path, sha256: str) -> Digest:
    known = _recall(_digest_path(path), Digest)
    _keep(_digest_path(path), digest := Digest(stamp_of(path), sha256, known.first if known else sha256))
    return digest


def known_sha256(path: Path) -> str | None:
    """A model's hash, if it can be had without reading the model."""
    known = _recall(_digest_path(path), Digest)
    return known.sha256 if known and size_on_disk(path) and known.stamp == stamp_of(path) else None


def recall_fit(runtime: SavedRuntime) -> Fit | None:
    return _recall(_fit_path(runtime), Fit)


def keep_fit(runtime: SavedRuntime, fit: Fit) -> None:
    _keep(_fit_path(runtime), fit)


def forget_fit(runtime: SavedRuntime) -> None:
    _fit_path(runtime).unlink(missing_ok=True)


def _digest_path(path: Path) -> Path:
    return _note_path("hash", path.resolve().as_uri())


def _fit_path(runtime: SavedRuntime) -> Path:
    path = model_path(runtime)
    return _note_path("fit", (path.resolve().as_uri(), size_on_disk(path), runtime.server_settings))


def _note_path(kind: str, subject: object) -> Path:
    return home() / "models" / "notes" / f"{kind}-{identity_of(subject, 16)}.json"


def _recall(path: Path, shape: type[_Note]) -> _Note | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (OSError, ValueError):  # It can be found out again.
        return None


def _keep(path: Path, note: Struct) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, ours=True) as file:
        file.write(msgspec.json.encode(note))
