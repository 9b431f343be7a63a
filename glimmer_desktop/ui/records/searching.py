"""Search the pages of a collection of documents, and open what is found."""

from ...console.records import on_workspace
from ...console.viewing import limits_of
from ...ledger.content import Source
from ...wording import plural
from ...workspace.collection import Collection
from ...workspace.documents.passages import Passage, Passages, search_pages
from ...workspace.documents.shelf import Shelf
from ...workspace.saved import SavedWorkspace
from ..page import Page
from ..widgets.controls import Line
from ..widgets.layout import card, column
from ..widgets.page_viewer import open_page
from .passages import PassageList

_AT_ONCE = 40


class PassageSearch:
    """The passages that match some words, and a line on what the search could not do. `card` holds them."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._asked: tuple[str, Collection, str] | None = None
        self._total = 0
        self.list, self._line = PassageList(), Line("muted")
        self.card = card(column(self._line, margin=8), (self.list, 1), margin=4, spacing=0)
        self.list.opened.connect(self._open)
        self.list.more_wanted.connect(lambda: page.start(self._add_more(), replacing=self))

    def close(self) -> None:
        self._asked = None
        self.card.hide()
        self.list.show_passages((), "")

    async def search(self, workspace: str, collection: Collection, words: str) -> None:
        def work(opened: SavedWorkspace) -> tuple[Passages, str]:
            found = search_pages(Shelf(opened, collection), words, _AT_ONCE)
            return found, limits_of(opened, collection, found)

        found, limits = await on_workspace(workspace, work)
        self._asked, self._total = (workspace, collection, words), found.total
        self.list.show_passages(found.passages, words)
        self._line.say(f"Found on {plural(found.total, 'page') if found.total else 'no page'}. {limits}")
        self.card.show()

    async def _add_more(self) -> None:
        if (asked := self._asked) and (offset := self.list.count()) < self._total:
            workspace, collection, words = asked
            more = await on_workspace(
                workspace, lambda opened: search_pages(Shelf(opened, collection), words, _AT_ONCE, offset)
            )
            if asked is self._asked:
                self.list.show_passages(more.passages, words, after_the_others=True)

    def _open(self, passage: Passage) -> None:
        if self._asked:
            workspace, collection, _ = self._asked
            source = Source(passage.key, passage.page, collection.name, passage.key)
            self._page.start(open_page(self._page, workspace, source, passage.text), replacing=open_page)
