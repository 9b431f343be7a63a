import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from glimmer_desktop.errors import BadInputError
from glimmer_desktop.images.fitting import PATCH, TOKEN_BUDGET, fit, fitted_size, image_tokens, open_image
from glimmer_desktop.ledger.content import Source


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def shown(data):
    return Image.open(io.BytesIO(fit(open_image(data, "a file"), Source("a file")).data))


@pytest.mark.parametrize(("size", "tokens"), [((300, 200), 77), ((640, 480), 391)])
def test_a_small_image_costs_what_glimmers_processor_gives_it(size, tokens):
    assert image_tokens(*fitted_size(*size)) == tokens


@given(st.integers(1, 100_000), st.integers(1, 100_000))
def test_any_shape_fits_the_budget_in_whole_patches(width, height):
    size = fitted_size(width, height)
    assert 1 <= image_tokens(*size) <= TOKEN_BUDGET
    assert [side % PATCH for side in size] == [0, 0]


def test_a_photograph_taken_sideways_is_turned_upright_and_loses_its_tags():
    exif = Image.Exif()
    exif[0x0112] = 6
    image = shown(saved(Image.new("RGB", (560, 280)), "JPEG", exif=exif))
    assert image.size == (280, 560)
    assert not image.getexif()


def test_what_is_transparent_is_white():
    assert shown(saved(Image.new("RGBA", (56, 56)))).getpixel((5, 5)) == (255, 255, 255)


def test_a_scan_of_sixteen_bits_keeps_its_greys():
    assert shown(saved(Image.new("I;16", (56, 56), 0x4000), "TIFF")).getpixel((5, 5)) == (64, 64, 64)


def test_a_file_that_is_cut_short_is_refused_by_name():
    with pytest.raises(BadInputError, match="a file is damaged"):
        shown(saved(Image.effect_noise((200, 200), 50))[:2000])
