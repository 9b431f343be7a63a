"""Turn an image upright, and scale it to a budget of tokens."""

import io
import math
from typing import TYPE_CHECKING

from ..errors import BadInputError
from ..ledger.content import MediaType, Picture, Source

if TYPE_CHECKING:
    from PIL.Image import Image

# Glimmer spends one token on each square of this many pixels a side.
PATCH = 28
# Enough for an A4 page at about 115 dots an inch.
TOKEN_BUDGET = 1600
MAX_PIXELS = 120_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
# A picture that takes more than this many bytes a pixel as a PNG is a photograph, and is kept as a JPEG.
_PHOTOGRAPH = 0.5


def image_tokens(width: int, height: int) -> int:
    """The tokens that Glimmer spends on an image that has been fitted."""
    return _patches(width) * _patches(height)


def fitted_size(width: float, height: float, budget: int = TOKEN_BUDGET) -> tuple[int, int]:
    """The size in whole patches that is nearest to this one, within the budget."""
    scale = min(1.0, math.sqrt(budget * PATCH**2 / (width * height)))
    across, down = _patches(width * scale), _patches(height * scale)
    while across * down > budget:
        across, down = (across - 1, down) if across > down else (across, down - 1)
    return across * PATCH, down * PATCH


def open_image(data: bytes, name: str) -> "Image":
    """The image in these bytes, not yet decoded. Raises `BadInputError` if they hold none, or one that is too large."""
    from PIL import Image as Pillow

    Pillow.MAX_IMAGE_PIXELS = None  # Our own limit follows, with a message that names the file.
    try:
        image = Pillow.open(io.BytesIO(data), formats=_FORMATS)
    except (OSError, ValueError) as error:
        raise BadInputError(f"{name} is not a PNG, JPEG, GIF, BMP, WebP or TIFF image, or it is damaged.") from error
    require_pixels(image, name)
    return image


def require_pixels(image: "Image", name: str) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise BadInputError(
            f"{name} has {image.width:,} × {image.height:,} pixels. The limit is {MAX_PIXELS // 10**6} megapixels."
        )


def fit(image: "Image", source: Source, budget: int = TOKEN_BUDGET) -> Picture:
    """The image upright, on white, and within the budget. What its file said besides, such as a place, is left out."""
    from PIL import Image as Pillow
    from PIL import ImageOps

    try:
        image.draft("RGB", fitted_size(*image.size, budget))
        upright = on_white(ImageOps.exif_transpose(image))
    except (OSError, ValueError, SyntaxError, EOFError) as error:  # Pillow's decoders raise each of these.
        raise BadInputError(f"The image {source.label} is damaged.") from error
    scaled = upright.resize(fitted_size(*upright.size, budget), Pillow.Resampling.LANCZOS, reducing_gap=3.0)
    scaled.info.clear()
    return Picture.of(*_encoded(scaled), scaled.size, source)


def _patches(pixels: float) -> int:
    return max(1, round(pixels / PATCH))


def on_white(image: "Image") -> "Image":
    from PIL import Image as Pillow

    if image.mode.startswith("I;16"):  # Pillow would clip sixteen bits to white, not scale them.
        image = image.convert("I").point(lambda value: value / 256)
    if not image.has_transparency_data:
        return image.convert("RGB")
    return Pillow.alpha_composite(Pillow.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")


def _encoded(image: "Image") -> tuple[bytes, MediaType]:
    image.save(exact := io.BytesIO(), "PNG", compress_level=3)
    if exact.tell() <= _PHOTOGRAPH * image.width * image.height:
        return exact.getvalue(), "image/png"
    image.save(close := io.BytesIO(), "JPEG", quality=90)
    return close.getvalue(), "image/jpeg"
