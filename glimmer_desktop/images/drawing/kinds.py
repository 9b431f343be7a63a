"""Draw each kind of picture. Its tilt, its grain and its colours follow from its words, and so from the seed."""

import math
from random import Random

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from ...ledger.content import Picture, Source
from ..fitting import PATCH, fit
from .description import Description
from .sheet import BOLD, MONO, REGULAR, Sheet, Style, font

_DESKS = ("#7a5c42", "#4b5258", "#9a8468", "#5d6b5f")
_BRANDS = ("#2457c5", "#0f766e", "#6d3fc0", "#b45309")


def draw(description: Description, source: Source) -> Picture:
    """The picture as a model is shown it, within the budget of tokens."""
    painter = {"receipt": _receipt, "scan": _scan, "screenshot": _screenshot}[description.kind]
    return fit(painter(description, Random(description.words)), source)


def _receipt(description: Description, chance: Random) -> Image.Image:
    """A till's slip, photographed on a desk."""
    till, small = font(MONO, 21), font(MONO, 18)
    sheet = Sheet(420, Style(till, font(MONO, 26), font(MONO, 24), small, till, "#26262b", "#38383e", "#26262b"))
    sheet.text(description.title.upper(), font(BOLD, 29), sheet.style.ink, "centre")
    sheet.text(description.address, small, sheet.style.faint, "centre")
    sheet.gap(18)
    sheet.add(description.body)
    slip = Image.new("RGBA", (sheet.width + 56, sheet.height + 140), "#f7f5ee")
    slip.alpha_composite(sheet.image(), (28, 40))
    pen, left = ImageDraw.Draw(slip), 90
    while left < slip.width - 90:  # A bar code.
        bar = chance.choice((1, 2, 4))
        pen.rectangle((left, slip.height - 88, left + bar, slip.height - 38), sheet.style.ink)
        left += bar + chance.choice((3, 4, 6))
    for left in range(0, slip.width, 12):  # The teeth that tore it off.
        for edge, inwards in ((0, 6), (slip.height, -7)):
            pen.polygon((left, edge, left + 6, edge + inwards, left + 12, edge), (0, 0, 0, 0))
    slip = slip.rotate(chance.uniform(-2.5, 2.5), Image.Resampling.BICUBIC, expand=True)
    photo = Image.new("RGB", (_whole(slip.width + 70), _whole(slip.height + 40)), chance.choice(_DESKS))
    left, top = (photo.width - slip.width) // 2, (photo.height - slip.height) // 2
    shadow = Image.new("L", photo.size)
    shadow.paste(120, (left + 6, top + 7), slip)
    photo.paste("black", mask=shadow.filter(ImageFilter.BoxBlur(7)))
    photo.paste(slip, (left, top), slip)
    return _aged(photo, chance, 26)


def _scan(description: Description, chance: Random) -> Image.Image:
    """An A4 page with a letterhead, a little askew on the scanner's glass."""
    plain, bold, small = font(REGULAR, 19), font(BOLD, 19), font(REGULAR, 17)
    style = Style(
        plain, bold, font(BOLD, 25), small, font(MONO, 20), "#1d1d20", "#46464b", "#1b2f7a", "#97979b", "#e2e2e2"
    )
    sheet = Sheet(712, style)
    sheet.text(description.title, font(BOLD, 33), style.ink)
    sheet.text(description.address, small, style.faint)
    sheet.gap(12)
    sheet.rule(3)
    sheet.gap(22)
    sheet.add(description.body)
    page = Image.new("RGB", (840, _whole(max(sheet.height + 110, 1176))), "#fcfcfa")
    page.paste(ink := sheet.image(), (72, 60), ink)
    pen = ImageDraw.Draw(page)
    for middle in (page.height // 2 - 160, page.height // 2 + 160):  # The holes of a ring binder.
        pen.ellipse((22, middle - 11, 44, middle + 11), "#5b5b5e")
    for _ in range(30):  # Dust, in the margins, where it cannot pass for a decimal point.
        x, y = chance.choice((0, 790)) + chance.randrange(50), chance.randrange(page.height)
        pen.ellipse((x, y, x + chance.randrange(1, 3), y + chance.randrange(1, 3)), "#8a8a8a")
    return _aged(page.rotate(chance.uniform(-0.9, 0.9), Image.Resampling.BICUBIC, fillcolor="#b9b9b9"), chance, 10)


def _screenshot(description: Description, chance: Random) -> Image.Image:
    """A web application in a browser's window."""
    plain, bold, small, brand = font(REGULAR, 19), font(BOLD, 19), font(REGULAR, 17), chance.choice(_BRANDS)
    style = Style(plain, bold, font(BOLD, 26), small, plain, "#1b1f27", "#555d6b", brand, "#dde1e7", "#f1f3f6", True)
    width, side = 1148, 210 if description.menu else 0
    sheet = Sheet(width - side - 104, style)
    sheet.add(description.body)
    screen = Image.new("RGB", (width, _whole(max(sheet.height + 200, 644))), "#f3f4f7")
    pen = ImageDraw.Draw(screen)
    pen.rectangle((0, 0, width, 52), "#dfe2e7")
    for number, colour in enumerate(("#ee6a5f", "#f5bd4f", "#61c454")):
        pen.ellipse((18 + 22 * number, 19, 32 + 22 * number, 33), colour)
    pen.rounded_rectangle((104, 9, width - 24, 43), 17, "white")
    pen.text((124, 26), description.address, style.faint, small, "lm")
    pen.rectangle((0, 52, width, 108), brand)
    pen.text((24, 80), description.title, "white", font(BOLD, 22), "lm")
    pen.ellipse((width - 58, 63, width - 24, 97), "white")
    pen.ellipse((width - 47, 69, width - 35, 81), brand)
    pen.pieslice((width - 52, 83, width - 30, 101), 180, 360, brand)
    if side:
        pen.rectangle((0, 109, side, screen.height), "white")
        pen.rounded_rectangle((12, 126, side - 12, 168), 7, "#e9ecf2")
    for number, item in enumerate(description.menu):
        pen.text((26, 147 + 46 * number), item, style.faint if number else brand, plain if number else bold, "lm")
    pen.rounded_rectangle((side + 24, 132, width - 24, screen.height - 24), 10, "white", style.rule)
    screen.paste(ink := sheet.image(), (side + 52, 156), ink)
    return screen


def _aged(image: Image.Image, chance: Random, unevenness: int) -> Image.Image:
    """The image under uneven light, and with a sensor's grain."""

    def noise(size: tuple[int, int], depth: int) -> Image.Image:
        specks = Image.frombytes("L", size, chance.randbytes(size[0] * size[1]))
        return specks.point(lambda value: value * depth // 255).resize(image.size, Image.Resampling.BICUBIC)

    return ImageChops.subtract(image, ImageChops.add(noise((3, 4), unevenness), noise(image.size, 9)).convert("RGB"))


def _whole(pixels: int) -> int:
    """A length in whole patches, so that fitting need not stretch the picture."""
    return math.ceil(pixels / PATCH) * PATCH
