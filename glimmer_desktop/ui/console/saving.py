"""Save a result's rows or its chart to a file, or keep the rows as a collection."""

import asyncio
import re
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from ...console.queries import Order, QueryResult, Whole, keep_result, save_result
from ...console.records import on_workspace
from ...errors import BadInputError
from ...exports.chart_file import chart_svg, export_chart
from ...storage.folder import replacing
from ...wording import plural
from ...workspace.plotting import Plot
from ...workspace.saved import check_not_a_source
from ..page import Page
from ..widgets.controls import field, label
from ..widgets.dialogs import Sheet, pick_target
from ..widgets.layout import form

_KEEPING = (
    "Every row is copied into this workspace, where you and the model can work on it. The copy does not follow later "
    "changes, and what comes from a private field stays private."
)


async def save_rows(page: Page, workspace: str, result: QueryResult, order: Order | None, suffix: str) -> None:
    if path := await pick_target(page, "Save the result", f"result.{suffix}"):
        page.banner.tell(f"Writing {path}…")
        count, change = await on_workspace(workspace, lambda opened: save_result(opened, result, order, path))
        page.banner.tell(f"Wrote {plural(count, 'row')} to {path}. {change}".strip(), "warn" if change else "good")


async def keep(page: Page, workspace: str, result: QueryResult, order: Order | None) -> None:
    name = field("Name", "Such as: open_by_queue")

    async def store() -> None:
        wanted = name.text()
        kept, count, change = await on_workspace(workspace, lambda opened: keep_result(opened, result, order, wanted))
        page.state.records_changed.emit()
        private = f"Marked private: {', '.join(kept.private)}." if kept.private else ""
        words = " ".join(filter(None, (f"Kept {plural(count, 'record')} as {kept.name}.", private, change)))
        page.banner.tell(words, "warn" if change else "good", [("Go to Records", lambda: page.state.go("Records"))])

    about = label(_KEEPING, "muted", wrap=True)
    await Sheet(page, "Keep as a collection", about, form(("Name", name)), actions=["Keep"]).submit(store)


async def save_chart(page: Page, plot: Plot, whole: Whole, suffix: str) -> None:
    change = whole.change
    stem = re.sub(r"\W+", "-", plot.title.lower()).strip("-")[:60] or "chart"
    if not (path := await pick_target(page, "Save the chart", f"{stem}.{suffix}")):
        return
    if path.suffix.lower() not in (".xlsx", ".png", ".svg"):
        raise BadInputError(f"{path}: end the name in .xlsx, .png or .svg.")
    if path.suffix.lower() == ".png":
        await asyncio.to_thread(_write, path, _png_of(chart_svg(plot, "Inter")))
    else:
        await asyncio.to_thread(export_chart, path, plot, [*whole.table.notes, change] if change else whole.table.notes)
    page.banner.tell(f"Wrote the chart to {path}. {change}".strip(), "warn" if change else "good")


def picture_of(svg: bytes, scale: float) -> QPixmap:
    """One of our drawings, with `scale` pixels to each of its own."""
    renderer = QSvgRenderer(QByteArray(svg))
    picture = QPixmap(renderer.defaultSize() * scale)
    picture.setDevicePixelRatio(scale)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        renderer.render(painter, QRectF(0, 0, renderer.defaultSize().width(), renderer.defaultSize().height()))
    return picture


def _png_of(svg: bytes) -> bytes:
    picture_of(svg, 2).save(buffer := QBuffer(), "PNG")
    return bytes(buffer.data().data())


def _write(path: Path, content: bytes) -> None:
    check_not_a_source(path)
    with replacing(path) as file:
        file.write(content)
