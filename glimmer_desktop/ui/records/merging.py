"""Offer to merge files that have been read, and take the user through that."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from ...console.importing import RecordImport
from ...console.marks import MarkChanges
from ...console.merging import RecordMerge, offers_for
from ...errors import BadInputError
from ...workspace.importing.choices import NO_CHOICES
from ...workspace.merging.columns import Export
from ...workspace.merging.keys import KeyNeededError
from ...workspace.merging.plan import Merged, MergePlan
from ..page import Page
from ..widgets.banner import for_window
from ..widgets.controls import check, choice, label
from ..widgets.dialogs import Sheet
from ..widgets.layout import column, form, scrolled
from .merge_preview import MergePreview

# Does a part of an import in its thread, with progress. It takes a verb, the work, and whether that is `optional`.
InBackground = Callable[..., Awaitable[Any]]


class Merger:
    """Merges the files of one import: into the collection `into`, or without one, wherever the user agrees to."""

    def __init__(
        self, page: Page, name: str, paths: Sequence[Path], into: str | None, on_merged: Callable[[str, Merged], None]
    ) -> None:
        self._page, self._name, self._paths, self._into, self._on_merged = page, name, paths, into, on_merged

    async def instead_of(self, importing: RecordImport, run: InBackground) -> bool:
        """Whether the files have been dealt with, so that they are not to be imported."""
        exports = await run("Reading", lambda told: importing.exports())
        targets = {self._into: exports} if self._into else await self._offer(exports)
        for into, tables in (targets or {}).items():
            with closing(await asyncio.to_thread(RecordMerge, self._name, into)) as merging:
                if tables:
                    merging.take(tables, importing)
                else:
                    await run("Reading", partial(merging.read, self._paths, NO_CHOICES))
                await self._merge(merging, run)
        return targets is not None

    async def _offer(self, exports: list[Export]) -> dict[str, list[Export]] | None:
        """The tables to merge into each collection, which is empty after Cancel. None to import them as new."""
        if not (offers := await asyncio.to_thread(offers_for, self._name, exports)):
            return None
        boxes = [choice("Merge into", ((name, name) for name in names)) for names in offers]
        files = [Path(export.collection.source).name[:40] for export in exports]
        fields = scrolled(column(form(*((f"{file} into", box) for file, box in zip(files, boxes, strict=True))), None))
        fields.setFixedHeight(min(len(boxes), 6) * 38)
        text = (
            "It has the columns of a collection that is here already. A merge brings that up to date, and keeps your "
            "edits, added fields and marks. Nothing changes until you have seen the preview."
        )
        actions = ["Import as new", "Preview the merge"]
        sheet = Sheet(self._page, "Is this a fresh export?", label(text, wrap=True), fields, actions=actions, width=520)
        sheet.give_enter_to_last()
        if (answer := await sheet.answer()) == 1:
            return None
        targets: dict[str, list[Export]] = {}
        if answer:
            for export, box in zip(exports, boxes, strict=True):
                targets.setdefault(box.currentData(), []).append(export)
        return targets

    async def _merge(self, merging: RecordMerge, run: InBackground) -> None:
        into = merging.collection.name
        if not (plan := await self._plan(merging, run)) or not (
            answer := await MergePreview(self._page, plan).answer()
        ):
            return
        decisions, marks = answer
        named = MarkChanges(*([f"{into}.{field}" for field in fields] for fields in marks))
        self._on_merged(into, await run("Merging", partial(merging.apply, plan, decisions, named)))
        await run("Indexing", merging.index, optional=True)

    async def _plan(self, merging: RecordMerge, run: InBackground) -> MergePlan | None:
        """The plan, by a key that the user names if there is none. None if the user names none."""
        key: list[str] = []
        while True:
            try:
                plan: MergePlan = await run("Comparing", partial(merging.plan, key))
            except KeyNeededError as error:
                if not (key := await self._ask_for_key(error, key)):
                    return None
            else:
                return plan

    async def _ask_for_key(self, error: KeyNeededError, tried: Sequence[str]) -> list[str]:
        fields = dict.fromkeys([*error.candidates, *error.fields])
        boxes = {field: check(field[:60], on=field in tried) for field in fields}
        area = scrolled(column(*boxes.values(), None, spacing=6))
        area.setFixedHeight(min(len(boxes) * 25 + 4, 260))
        key: list[str] = []

        async def take() -> None:
            key.extend(field for field, box in boxes.items() if box.isChecked())
            if not key:
                raise BadInputError("Tick at least one field.")

        about = label(for_window(str(error)), wrap=True)
        await Sheet(self._page, "What tells the records apart?", about, area, actions=["Compare"], width=520).submit(
            take
        )
        return key
