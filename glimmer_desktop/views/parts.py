"""The parts of a message or a result as a reader meets them: file by file, in a few words."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple

from ..console.attachments import file_of
from ..ledger.content import ContentPart, ImagePart, images_in
from ..wording import plural
from ..workspace.documents.pages import pages_text

_MOST_NAMED = 6


class PartGroup(NamedTuple):
    """The parts that come from one file, or from one document of a result."""

    name: str
    parts: tuple[ContentPart, ...]

    @property
    def images(self) -> list[ImagePart]:
        return images_in(self.parts)

    @property
    def is_one_image(self) -> bool:
        return len(self.parts) == 1 and bool(self.images)

    @property
    def pages(self) -> int:
        sources = {part.source for part in self.parts}
        paged = {source.name for source in sources if source.page}
        # A note on a document has its name and no page.
        return sum(bool(source.page) or source.name not in paged for source in sources)

    @property
    def detail(self) -> str:
        """Such as `12 pages, 3 as images`."""
        if self.is_one_image:
            return size_of(self.images[0])
        pages = plural(self.pages, "page")
        if not (count := len(self.images)):
            return pages
        return f"{pages}, {count:,} as {'an image' if count == 1 else 'images'}"


def size_of(image: ImagePart) -> str:
    return f"{image.width} × {image.height} pixels"


def attached_files(parts: Iterable[ContentPart]) -> list[PartGroup]:
    """A message's parts, by the file that was attached. A mail's own attachments stay with it."""
    return _grouped(parts, file_of)


def returned_documents(parts: Iterable[ContentPart]) -> list[PartGroup]:
    """A result's parts, by their file and page."""
    return _grouped(parts, lambda part: part.source.label)


def unseen_warning(parts: Iterable[ContentPart]) -> str:
    """What to tell the user of these parts if the model cannot see. Empty if none is an image."""
    pages: dict[str, dict[int, None]] = {}
    for image in images_in(parts):
        pages.setdefault(image.source.name, {}).update({image.source.page: None} if image.source.page else {})
    named = [_pages_of(name, list(numbers)) for name, numbers in pages.items()]
    if len(named) > _MOST_NAMED:
        named[_MOST_NAMED:] = [f"those of {plural(len(named) - _MOST_NAMED, 'more file')}"]
    return f"This model cannot see images, so it cannot read: {'; '.join(named)}." if named else ""


def _grouped(parts: Iterable[ContentPart], name_of: Callable[[ContentPart], str]) -> list[PartGroup]:
    return [PartGroup(name, tuple(group)) for name, group in groupby(parts, name_of)]


def _pages_of(name: str, numbers: list[int]) -> str:
    """A name with its pages, of which neighbours are given as a range."""
    if not numbers:
        return name
    return f"{name}, {pages_text(numbers).replace('-', '–')}"
