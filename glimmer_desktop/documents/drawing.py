"""Draw a page of a PDF or an image, from `Document.data`, and say where a passage lies on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..errors import BadInputError
from ..images.fitting import PATCH, TOKEN_BUDGET, fit
from ..ledger.content import Picture, Source
from . import pictures
from .document import Box, UnreadableError
from .formats import is_pdf
from .pdf import calls

if TYPE_CHECKING:
    from PIL.Image import Image


def draw_page(data: bytes, source: Source, budget: int = TOKEN_BUDGET) -> Picture:
    """The page that `source` names, or else the first, as a model is shown it."""
    return fit(page_image(data, source, budget * PATCH**2), source, budget)


def page_image(data: bytes, source: Source, pixels: int) -> "Image":
    """A page, upright and in RGB, with about this many pixels. An image is never enlarged."""
    with _naming(source):
        return (calls.draw if is_pdf(data) else pictures.draw)(data, source.page or 1, pixels)


def locate(data: bytes, source: Source, passage: str) -> list[Box]:
    """The rectangles that a passage covers on a drawn page. There are none if it is not in a PDF's own text."""
    with _naming(source):
        return calls.locate(data, source.page or 1, passage) if is_pdf(data) else []


@contextmanager
def _naming(source: Source) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise BadInputError(f"{source.name}: {error}") from error
