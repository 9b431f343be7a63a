"""The images that a whole run takes with it in a ledger file, and the checks on them when it is imported."""

from collections.abc import Mapping

from ..errors import BadInputError
from ..images.fitting import open_image
from ..ledger.content import ImagePart, Picture
from ..ledger.events import images_named_by
from ..ledger.ledger import Ledger

# Far above any image that has been fitted for a model.
MAX_BYTES = 16_000_000
MAX_PIXELS = 16_000_000


def images_of(ledger: Ledger) -> dict[str, bytes]:
    """The bytes of each image that a run names, by its hash."""
    hashes = dict.fromkeys(image.sha256 for image in images_named_by(ledger.events))
    return {sha256: data for sha256 in hashes if (data := ledger.blobs.find(sha256))}


def hand_over(images: Mapping[str, bytes], ledger: Ledger, place: str) -> None:
    """Give an imported run its images. Raises `BadInputError` unless each is what the run's events say it is."""
    for image in dict.fromkeys(images_named_by(ledger.events)):
        name = f"{place}: the image {image.sha256[:12]}"
        if (data := images.get(image.sha256)) is None:
            raise BadInputError(f"{name} is missing. Export the run again.")
        if len(data) > MAX_BYTES or image.width * image.height > MAX_PIXELS:
            raise BadInputError(
                f"{name} is too large. The limits are {MAX_BYTES // 10**6} MB and {MAX_PIXELS // 10**6} megapixels."
            )
        _require_match(image, data, name)
        ledger.blobs.hold([Picture(image, data)])


def _require_match(image: ImagePart, data: bytes, name: str) -> None:
    if Picture.of(data, image.media_type, (image.width, image.height), image.source).part != image:
        raise BadInputError(f"{name} does not match its hash. Export the run again.")
    opened = open_image(data, name)
    if (f"image/{opened.format}".lower(), opened.size) != (image.media_type, (image.width, image.height)):
        raise BadInputError(f"{name} is not of the kind and size that the run states. Export the run again.")
