"""Small images for tests."""

import io
import random

from PIL import Image

from glimmer_desktop.images.fitting import fit, open_image
from glimmer_desktop.ledger.content import Source


def image_file(seed=0, size=(84, 56), kind="PNG"):
    """The bytes of an image of noise, which are found nowhere else."""
    image = Image.frombytes("RGB", size, random.Random(seed).randbytes(3 * size[0] * size[1]))
    image.save(file := io.BytesIO(), kind)
    return file.getvalue()


def picture(name="scan.png", seed=0, page=None):
    return fit(open_image(image_file(seed), name), Source(name, page))
