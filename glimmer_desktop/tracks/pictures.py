"""A scenario's pictures: when the model is given each, and what it has then been shown."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from ..images.drawing.description import Description
from ..images.fitting import PATCH
from ..ledger.content import Picture, Source
from ..ledger.records import Change, Origin
from ..protocol.conversation import Json
from ..protocol.render import to_json
from ..tools.tool import Prepared, Result, Risk, Tool


class ScenarioPicture(Description, frozen=True, kw_only=True):
    """A picture of a till `receipt`, the `scan` of a page, or a `screenshot`, under the file name `name`. It comes with
    the user's first message; or, with a `tool`, with each result of that tool that has its name as a value."""

    name: Annotated[str, Meta(min_length=1, max_length=100)]
    tool: str | None = None

    def drawn(self) -> Picture:
        from ..images.drawing.kinds import draw

        return draw(self, Source(self.name))

    def is_named_in(self, text: str) -> bool:
        """Whether a result's JSON has the picture's name as a whole value."""
        return to_json(self.name) in text


class Gallery:
    """The pictures of one scenario at one seed. Each is drawn when it is first needed.

    With `blank`, none ever is. That serves a run that no model sees, since a check knows a picture by its name.
    """

    def __init__(self, pictures: Sequence[ScenarioPicture], *, blank: bool) -> None:
        self._pictures, self._blank = pictures, blank
        self._drawn: dict[str, Picture] = {}

    def given_by(self, tool: str | None) -> list[ScenarioPicture]:
        """The pictures that a tool may return, or with None those of the user's first message."""
        return [picture for picture in self._pictures if picture.tool == tool]

    def picture(self, wanted: ScenarioPicture) -> Picture:
        if self._blank:
            return Picture.of(b"blank", "image/png", (PATCH, PATCH), Source(wanted.name))
        if wanted.name not in self._drawn:
            self._drawn[wanted.name] = wanted.drawn()
        return self._drawn[wanted.name]

    async def pictures(self, wanted: Iterable[ScenarioPicture]) -> tuple[Picture, ...]:
        """These pictures, drawn in a thread, so that a window does not stall."""
        if self._blank:
            return tuple(map(self.picture, wanted))
        return tuple([await asyncio.to_thread(self.picture, picture) for picture in wanted])


class ToolWithPictures:
    """A tool whose results come with the pictures that they name."""

    def __init__(self, tool: Tool, gallery: Gallery) -> None:
        self.spec, self.schema, self.traits = tool.spec, tool.schema, tool.traits
        self._tool, self._gallery = tool, gallery

    @property
    def risk(self) -> Risk:
        return self._tool.risk

    async def prepare(self, arguments: Json, after: Sequence[Change] = ()) -> Prepared:
        prepared = await self._tool.prepare(arguments, after)
        if not (result := prepared.result) or not result.ok:
            return prepared
        named = (picture for picture in self._gallery.given_by(self.spec.name) if picture.is_named_in(result.text))
        return replace(prepared, result=replace(result, contents=await self._gallery.pictures(named)))

    async def commit(self, prepared: Prepared, origin: Origin) -> Result:
        return await self._tool.commit(prepared, origin)
