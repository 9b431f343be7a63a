"""Images as documents: a page for each, or for each sheet of a TIFF, and none with text."""

import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..errors import BadInputError
from ..images.fitting import on_white, open_image, require_pixels
from .document import Page, Reading, UnreadableError
from .limits import require_pages

if TYPE_CHECKING:
    from PIL.Image import Image

# A picture within a text that has fewer pixels than this is a logo, an icon or a rule.
_ORNAMENT = 30_000
# Pillow would print what is wrong with a file's tags in the midst of a command's output.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


def read(data: bytes) -> Reading:
    with _opened(data) as image:
        require_pages(sheets := _sheets(image))
        for index in range(sheets):
            image.seek(index)
            require_pixels(image, "It")
        image.draft("RGB", (1, 1))
        image.load()  # A file that was cut short is refused now, and not when someone looks at it.
        moving = image.format in ("GIF", "PNG", "WEBP") and getattr(image, "is_animated", False)
    notes = ["It is an animation, of which only the first frame is shown."] if moving else []
    return Reading("image", [Page("", unread=True)] * sheets, {}, notes)


def draw(data: bytes, number: int, pixels: int) -> "Image":
    from PIL import Image as Pillow
    from PIL import ImageOps

    with _opened(data) as image:
        if not 1 <= number <= (sheets := _sheets(image)):
            raise UnreadableError(f"It has no page {number}. Its last is page {sheets}.")
        image.seek(number - 1)
        require_pixels(image, "It")
        width, height = image.size
        # A fax has half as many lines to the inch as dots along a line.
        across, down = image.info.get("dpi", (0, 0)) if image.format == "TIFF" else (0, 0)
        tall = float(across / down) if across and down and 1 < across / down < 3 else 1.0
        scale = min(1.0, math.sqrt(pixels / (width * height * tall)))
        size = (max(1, round(width * scale)), max(1, round(height * tall * scale)))
        image.draft("RGB", size)
        upright = on_white(ImageOps.exif_transpose(image))
        turned = (upright.width > upright.height) != (width > height)
        return upright.resize(size[::-1] if turned else size, Pillow.Resampling.LANCZOS, reducing_gap=3.0)


def is_ornament(data: bytes) -> bool:
    try:
        return math.prod(open_image(data, "It").size) < _ORNAMENT
    except BadInputError:
        return False


def _sheets(image: "Image") -> int:
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


@contextmanager
def _opened(data: bytes) -> Iterator["Image"]:
    try:
        yield open_image(data, "It")
    except BadInputError as error:
        raise UnreadableError(str(error)) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, LookupError, struct.error) as error:
        raise UnreadableError("The image is damaged. Get a new copy.") from error
