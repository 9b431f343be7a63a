"""The little that we read from a GGUF ourselves. `GGUFReader` would take seconds to index its keys."""

import re
import struct
from pathlib import Path
from typing import NamedTuple

from ...errors import BadInputError

_HEAD_BYTES = 65536
_TEXT = 8
_SPLIT = re.compile(r"(.*)-(\d{5})-of-(\d{5})\.gguf")


class Header(NamedTuple):
    """What a GGUF says of itself among its first keys; empty where it does not say."""

    architecture: str = ""
    # `model`, `adapter` or `mmproj`.
    kind: str = ""
    # Such as `30B`.
    parameters: str = ""
    # Of a vision projector: the family of models that it is for.
    projector: str = ""

    @property
    def can_chat(self) -> bool:
        """Whether it is a whole model that writes text, and not a drafter, an encoder or an add-on."""
        helper = self.architecture in ("", "clip", "dflash", "eagle3") or re.search("bert|embed", self.architecture)
        return self.kind in ("", "model") and not helper


def read_header(path: Path) -> Header:
    """A file's header. A file that is missing or is no GGUF raises `BadInputError`."""
    try:
        if path.exists() and not path.is_file():
            raise BadInputError(f"{path} is not a GGUF file.")
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}.") from error
    if not head.startswith(b"GGUF"):
        raise BadInputError(f"{path} is not a GGUF file.")
    keys = ("general.architecture", "general.type", "general.size_label", "clip.projector_type")
    return Header(*(_text(head, key) for key in keys))


def header_if_any(path: Path) -> Header | None:
    try:
        return read_header(path)
    except BadInputError:
        return None


def empty_model(architecture: str) -> bytes:
    """A GGUF that names an architecture and holds nothing else."""
    start = b"GGUF" + struct.pack("<IQQ", 3, 0, 1) + _key("general.architecture") + _sized(architecture)
    return start + bytes(-len(start) % 32)


def shards(path: Path) -> list[Path]:
    """The files of a model: its only one, or all those of a model that is split, from the first on."""
    if not (split := _SPLIT.fullmatch(path.name)):
        return [path]
    return [path.with_name(f"{split[1]}-{n:05}-of-{split[3]}.gguf") for n in range(1, max(int(split[3]), 1) + 1)]


def size_on_disk(path: Path) -> int:
    """The bytes of a model's files, or 0 if any cannot be reached."""
    try:
        return sum(shard.stat().st_size for shard in shards(path))
    except OSError:
        return 0


def _text(head: bytes, key: str) -> str:
    value = head.partition(_key(key))[2]
    if len(value) < 8:
        return ""
    (length,) = struct.unpack_from("<Q", value)
    return value[8 : 8 + min(length, 64)].decode(errors="replace")


def _key(name: str) -> bytes:
    return _sized(name) + struct.pack("<I", _TEXT)


def _sized(text: str) -> bytes:
    return struct.pack("<Q", len(text.encode())) + text.encode()
