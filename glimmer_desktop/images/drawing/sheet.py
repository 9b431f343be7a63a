"""Set a description's blocks one below the other, as ink on a clear sheet. No text is ever cut off."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from ...bundled import RESOURCES
from .description import Block, Cell, Formatted

Font = ImageFont.FreeTypeFont
Face = Literal["Inter-Regular.otf", "Inter-SemiBold.otf", "JetBrainsMono-Regular.ttf"]
Align = Literal["left", "centre", "right"]
REGULAR: Face = "Inter-Regular.otf"
BOLD: Face = "Inter-SemiBold.otf"
MONO: Face = "JetBrainsMono-Regular.ttf"
_PAD = 10
_RED = "#b3261e"


def font(face: Face, size: int) -> Font:
    """A bundled font. The basic layout is on every system, and makes no ligatures of a receipt's signs."""
    return ImageFont.truetype(RESOURCES / "fonts" / face, size, layout_engine=ImageFont.Layout.BASIC)


class Style(NamedTuple):
    """The type and the colours of one kind of picture. `filled_in` is the font of a form's answers."""

    plain: Font
    bold: Font
    heading: Font
    small: Font
    filled_in: Font
    ink: str
    faint: str
    accent: str
    # The colour of a table's lines, and of its first row. A till prints neither.
    rule: str | None = None
    shade: str | None = None
    on_screen: bool = False


class Run(NamedTuple):
    """A text in one cell of a row."""

    text: str
    font: Font
    colour: str
    width: float
    align: Align = "left"


class Sheet:
    """A column of a fixed width, which grows as things are added to its foot."""

    def __init__(self, width: int, style: Style) -> None:
        self.width, self.style = width, style
        self._strips: list[tuple[int, Image.Image]] = []
        self.height = 0

    def image(self) -> Image.Image:
        image = Image.new("RGBA", (self.width, max(self.height, 1)))
        for top, strip in self._strips:
            image.alpha_composite(strip, (0, top))
        return image

    def gap(self, height: int) -> None:
        self.height += height

    def text(self, text: str, font: Font, colour: str, align: Align = "left") -> None:
        self._row([Run(text.strip(), font, colour, self.width, align)])

    def rule(self, thickness: int = 1) -> None:
        """A line across the sheet; from a till, a dashed one."""
        _, pen = self._strip(thickness if self.style.rule else 14)
        if self.style.rule:
            pen.rectangle((0, 0, self.width, thickness), self.style.rule if thickness == 1 else self.style.ink)
        else:
            for left in range(0, self.width, 13):
                pen.line((left, 7, left + 7, 7), self.style.ink, 2)

    def add(self, items: Iterable[str | Block]) -> None:
        for item in items:
            before = self.height
            if isinstance(item, Block):
                self._block(item)
            elif item.strip():
                self.text(item, self.style.plain, self.style.ink, "left" if self.style.rule else "centre")
            if self.height > before:
                self.gap(16 if self.style.rule else 8)

    def _block(self, block: Block) -> None:
        style = self.style
        align: Align = "left" if style.rule else "centre"
        if block.heading.strip():
            self.text(block.heading, style.heading, style.ink, align)
        elif block.small.strip():
            self.text(block.small, style.small, style.faint, align)
        elif block.alert.strip():
            self._row([Run(block.alert.strip(), style.plain, "#8c1d18", self.width)], 14, "#fce8e6", "#e4a19b")
        elif block.note.strip():
            self._stuck_on(Run(block.note.strip(), style.filled_in, "#1b2f7a", min(self.width - 30, 560)), 1.5)
        elif block.stamp.strip():
            large = font(BOLD, 30)
            width = min(self.width - 40, max(map(large.getlength, block.stamp.strip().splitlines())) + 40)
            self._stuck_on(Run(block.stamp.strip(), large, _RED, width, "centre"), 5, is_stamp=True)
        elif block.table:
            self._table(block.table)
        elif block.buttons:
            self._buttons(block.buttons)
        self._fields(block.fields)
        for label, value in block.total.items():
            label_align: Align = "right" if style.rule else "left"
            name = Run(label, style.bold, style.ink, self.width * 0.7, label_align)
            self._row([name, Run(str(value), style.bold, style.ink, self.width * 0.3, "right")], self._padding)
        for label, ticked in block.ticks.items():
            self._tick_box(label, ticked=bool(ticked))

    @property
    def _padding(self) -> int:
        return _PAD if self.style.rule else 0

    def _fields(self, fields: dict[str, Cell]) -> None:
        style = self.style
        widest = max(map(style.plain.getlength, fields), default=0)
        left = min(widest + 2 * self._padding + 12, self.width * 0.65)
        align: Align = "left" if style.rule else "right"
        for label, value in fields.items():
            answer = Run(str(value), style.filled_in, style.ink, self.width - left, align)
            self._row([Run(label, style.plain, style.faint, left), answer], self._padding)
            if style.rule:
                self.rule()

    def _table(self, rows: Sequence[Sequence[Cell]]) -> None:
        style, columns = self.style, list(zip(*rows, strict=True))
        padding = 2 * self._padding + 8
        widths = _shared(
            [max(style.bold.getlength(str(cell)) for cell in cells) + padding for cells in columns], self.width
        )
        aligns: list[Align] = ["right" if any(map(_is_number, cells)) else "left" for cells in columns]
        if not style.rule:
            self.rule()
        for number, row in enumerate(rows):
            face = style.bold if number == 0 and style.rule else style.plain
            cells = zip(row, widths, aligns, strict=True)
            runs = [Run(str(cell), face, style.ink, width, align) for cell, width, align in cells]
            self._row(runs, self._padding, None if number else style.shade)
            if style.rule or number in (0, len(rows) - 1):
                self.rule()

    def _tick_box(self, label: str, *, ticked: bool) -> None:
        style = self.style
        box = Run("", style.plain, style.ink, 36)
        pen = self._row([box, Run(label, style.plain, style.ink, self.width - box.width)], 8)
        if ticked and style.on_screen:
            pen.rounded_rectangle((8, 6, 31, 29), 4, style.accent)
            pen.line((13, 17, 18, 23, 27, 11), "white", 3, "curve")
            return
        pen.rounded_rectangle((8, 6, 31, 29), 4 if style.on_screen else 0, outline=style.faint, width=2)
        if ticked:
            pen.line((12, 16, 19, 26, 35, 2), style.accent, 5, "curve")

    def _buttons(self, labels: Sequence[str]) -> None:
        style, left = self.style, 0.0
        _, pen = self._strip(44)
        for number, label in enumerate(labels):
            width = style.small.getlength(label) + 36
            pen.rounded_rectangle((left, 0, left + width, 42), 7, None if number else style.accent, style.accent)
            pen.text((left + width / 2, 21), label, style.accent if number else "white", style.small, "mm")
            left += width + 12

    def _stuck_on(self, run: Run, degrees: float, *, is_stamp: bool = False) -> None:
        """A note or a stamp, askew and towards the right. It takes room of its own, so that it hides nothing."""
        piece = Sheet(int(run.width), self.style)
        pen = piece._row([run], 16, None if is_stamp else "#fdf09a")
        if is_stamp:
            pen.rounded_rectangle((0, 0, piece.width - 1, piece.height - 1), 8, outline=_RED, width=4)
        askew = piece.image().rotate(degrees, Image.Resampling.BICUBIC, expand=True)
        strip, _ = self._strip(askew.height)
        strip.alpha_composite(askew, (max(self.width - askew.width, 0) * 3 // 4, 0))

    def _row(
        self, runs: Sequence[Run], padding: int = 0, fill: str | None = None, outline: str | None = None
    ) -> ImageDraw.ImageDraw:
        """Texts side by side, each wrapped to its width. Returns the pen of their strip."""
        wrapped = [list(_wrapped(run.text, run.font, run.width - 2 * padding)) for run in runs]
        leading = round(max(run.font.size for run in runs) * 1.36)
        above = round(padding * 0.6)
        strip, pen = self._strip(max(map(len, wrapped)) * leading + 2 * above)
        if fill:
            pen.rectangle((0, 0, self.width - 1, strip.height - 1), fill, outline)
        left = 0.0
        for run, lines in zip(runs, wrapped, strict=True):
            for number, line in enumerate(lines):
                spare = run.width - 2 * padding - run.font.getlength(line)
                x = left + padding + spare * {"left": 0, "centre": 0.5, "right": 1}[run.align]
                pen.text((round(x), above + (number + 0.75) * leading), line, run.colour, run.font, "ls")
            left += run.width
        return pen

    def _strip(self, height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
        strip = Image.new("RGBA", (self.width, height))
        self._strips.append((self.height, strip))
        self.height += height
        return strip, ImageDraw.Draw(strip)


def _is_number(cell: Cell) -> bool:
    return cell.money is not None if isinstance(cell, Formatted) else not isinstance(cell, str)


def _shared(wanted: Sequence[float], room: int) -> list[float]:
    """Widths that fill the room. The widest columns give way first, and all share what is left over."""
    widths, left = list(wanted), float(room)
    narrowest_first = sorted(range(len(wanted)), key=wanted.__getitem__)
    for done, column in enumerate(narrowest_first):
        widths[column] = min(wanted[column], left / (len(wanted) - done))
        left -= widths[column]
    return [width + left / len(widths) for width in widths]


def _wrapped(text: str, font: Font, width: float) -> Iterator[str]:
    """A text's lines within a width. A word that is wider than that is broken."""
    for paragraph in text.split("\n"):
        line = ""
        for word in paragraph.split():
            if line and font.getlength(f"{line} {word}") > width:
                yield line
                line = ""
            line = f"{line} {word}".lstrip()
            while len(line) > 1 and font.getlength(line) > width:
                fits = next((end for end in range(len(line) - 1, 1, -1) if font.getlength(line[:end]) <= width), 1)
                yield line[:fits]
                line = line[fits:]
        yield line
