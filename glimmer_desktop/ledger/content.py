"""The parts that go with a message or a result: texts and images, each knowing where it came from."""

import hashlib
from collections.abc import Callable, Iterable
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from ..errors import BadInputError

MediaType = Literal["image/png", "image/jpeg"]


class Source(Struct, frozen=True, omit_defaults=True):
    """Where a part came from: the name of a file or a tool, and for an imported document its record too."""

    name: str
    # Counted from 1.
    page: int | None = None
    collection: str | None = None
    id: str | None = None

    @property
    def label(self) -> str:
        return f"{self.name}, page {self.page}" if self.page else self.name


class TextPart(Struct, frozen=True, tag="text", tag_field="type"):
    """Text that the user did not write, such as a page of an attached document."""

    text: str
    source: Source


class ImagePart(Struct, frozen=True, tag="image", tag_field="type"):
    """An image as the model is shown it. Its bytes are kept apart from the events, under their hash."""

    sha256: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
    media_type: MediaType
    width: Annotated[int, Meta(ge=1)]
    height: Annotated[int, Meta(ge=1)]
    source: Source


ContentPart = TextPart | ImagePart


class Picture(NamedTuple):
    """An image's part together with its bytes, as it is handed to a run."""

    part: ImagePart
    data: bytes

    @classmethod
    def of(cls, data: bytes, media_type: MediaType, size: tuple[int, int], source: Source) -> "Picture":
        return cls(ImagePart(hashlib.sha256(data).hexdigest(), media_type, *size, source), data)


# What a user or a tool gives a run, besides plain text.
Content = TextPart | Picture


class MissingImageError(BadInputError):
    """A run names an image whose bytes are not to be had, as when it was imported from an export without text."""


class Blobs:
    """The bytes of one run's images, by hash: those that it was handed, and those that `stored` can fetch."""

    def __init__(self, stored: Callable[[str], bytes | None] = lambda sha256: None) -> None:
        self.stored = stored
        self._held: dict[str, bytes] = {}

    def hold(self, contents: Iterable[Content]) -> tuple[ContentPart, ...]:
        """Keep the bytes of the pictures, and return the parts to put in an event."""
        parts: list[ContentPart] = []
        for content in contents:
            if isinstance(content, Picture):
                self._held[content.part.sha256] = content.data
                parts.append(content.part)
            else:
                parts.append(content)
        return tuple(parts)

    def find(self, sha256: str) -> bytes | None:
        return self._held.get(sha256) or self.stored(sha256)

    def read(self, image: ImagePart) -> bytes:
        if (data := self.find(image.sha256)) is None:
            raise MissingImageError(f"The image {image.source.label} is not stored with this run, so it cannot go on.")
        return data


def images_in(parts: Iterable[ContentPart]) -> list[ImagePart]:
    return [part for part in parts if isinstance(part, ImagePart)]
