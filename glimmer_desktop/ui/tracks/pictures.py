"""A scenario's pictures, as the model is shown them."""

import asyncio

from PySide6.QtWidgets import QWidget

from ...images.fitting import image_tokens
from ...ledger.content import Blobs
from ...tracks.pictures import ScenarioPicture
from ...views.briefing import caption_of
from ...views.parts import PartGroup
from ..state import State
from ..widgets.controls import label
from ..widgets.layout import add, column
from ..widgets.tiles import Tile

# Small enough to take in at a glance, and large enough to read.
_LARGEST = 400, 400


class PicturesView(QWidget):
    """Each picture under its caption. It is empty until `fill` has drawn them."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._column = state, column(spacing=6)
        self.setLayout(self._column)

    async def fill(self, pictures: tuple[ScenarioPicture, ...]) -> None:
        for picture in pictures:
            drawn, blobs = await asyncio.to_thread(picture.drawn), Blobs()
            tile = Tile(self._state, PartGroup(picture.name, blobs.hold([drawn])), blobs, bare=_LARGEST)
            tile.setAccessibleDescription(picture.words)
            caption = caption_of(picture, image_tokens(drawn.part.width, drawn.part.height))
            add(self._column, label(caption, "muted", wrap=True), tile)
