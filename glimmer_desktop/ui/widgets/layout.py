"""Rows, columns, cards and the other containers."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from ..theme import GAP, PADDING
from .controls import label

# None is a stretch, and a pair gives its item the room that is left over.
Item = QWidget | QLayout | None | tuple[QWidget | QLayout, int]
_Box = TypeVar("_Box", bound=QBoxLayout)


def row(*items: Item, spacing: int = GAP, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def add(box: QBoxLayout, *items: Item) -> None:
    for item in items:
        thing, stretch = item if isinstance(item, tuple) else (item, 0)
        if thing is None:
            box.addStretch(1)
        elif isinstance(thing, QLayout):
            box.addLayout(thing, stretch)
        else:
            box.addWidget(thing, stretch)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def holder(layout: QLayout, name: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def card(*items: Item, margin: int = PADDING, spacing: int = GAP) -> QFrame:
    return holder(column(*items, spacing=spacing, margin=margin), "card")


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setHorizontalSpacing(12)
    layout.setVerticalSpacing(GAP)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        (caption := label(name, "muted")).setMinimumHeight(28)
        layout.addRow(caption, field)
    return layout


def scrolled(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(holder(layout, "scrolled"))
    area.viewport().setAutoFillBackground(False)
    return area


def split(*panes: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Panes that the user can resize, each given with its first size. The largest takes what the window gains."""
    splitter = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    splitter.setHandleWidth(10)
    splitter.setChildrenCollapsible(False)
    sizes = [size for _, size in panes]
    for index, (pane, size) in enumerate(panes):
        splitter.addWidget(pane)
        splitter.setStretchFactor(index, 1 if size == max(sizes) else 0)
    splitter.setSizes(sizes)
    return splitter


def stack(*pages: QWidget) -> QStackedWidget:
    """Pages of which one is in sight. A bare `QStackedLayout` would flash its first page as a window of its own."""
    widget = QStackedWidget()
    for page in pages:
        widget.addWidget(page)
    return widget


def tabs(name: str, *pages: tuple[str, QWidget]) -> QTabWidget:
    widget = QTabWidget()
    widget.tabBar().setAccessibleName(name)
    widget.tabBar().setDrawBase(False)
    widget.setUsesScrollButtons(False)
    for title, page in pages:
        widget.addTab(page, title)
    return widget


def _filled(box: _Box, items: tuple[Item, ...], spacing: int, margin: int) -> _Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    add(box, *items)
    return box
