"""The user's workspaces: import, browse, mark, export and undo."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QComboBox, QFileDialog

from ...authoring.deleting import Copies, copies_of, delete_documents, delete_records
from ...console.documents import told_of_erasing
from ...console.records import SAMPLE, ensure_one, on_workspace
from ...console.viewing import contents_of
from ...documents.formats import ENDINGS
from ...errors import BadInputError
from ...jobs.job import Job
from ...jobs.saved import jobs_of
from ...privacy.findings import findings_of
from ...protocol.visible import visible
from ...workspace.collection import Collection
from ...workspace.documents.sorting import Sorted, sort_files
from ...workspace.folder import workspace_names
from ...workspace.importing.files import OnProgress
from ...workspace.importing.sources import SUFFIXES
from ...workspace.importing.staging import clear_abandoned
from ...workspace.merging.plan import Merged
from ...workspace.saved import SavedWorkspace, create_workspace
from ..activity import Activity
from ..jobs.transcriber import Transcriber
from ..jobs.wanted import NewJob
from ..page import Page
from ..state import State
from ..wanted import Importing, RecordSearch
from ..widgets.banner import empty_state
from ..widgets.controls import Line, button, choice, field, label, menu_button, set_options
from ..widgets.dialogs import Sheet, pick_files
from ..widgets.layout import add, column, form, holder, row, stack, tabs
from .browser import Browser
from .deleting import ask_to_delete, ask_to_erase
from .documents import DocumentImport
from .editing import ask_for_field, ask_for_kind, tell_of_entry
from .exporting import export
from .importing import Importer
from .journal import JournalPanel
from .marks import MarksEditor
from .merging import Merger

OWN = "My records"
_ENDINGS = " ".join(f"*{suffix}" for suffix in dict.fromkeys((*SUFFIXES, *ENDINGS)))
_FILTERS = f"Records and documents ({_ENDINGS});;All files (*)"
_DROP = (
    "Tables (CSV, Excel, JSON), documents (PDF, Word, mail, web pages, text, images), or a folder of them. They are "
    "copied into the app's data folder and never written to."
)


class RecordsPage(Page):
    """The page of one workspace at a time, with its collections and its changes."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.setAcceptDrops(True)
        self.opened: SavedWorkspace | None = None
        self.workspace, self.collection = choice("Workspace"), choice("Collection")
        for box in (self.workspace, self.collection):
            box.setMinimumWidth(200)
        self.collection.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.collection.setMaximumWidth(280)
        self.browser, self.journal, self.importer = Browser(self), JournalPanel(self), Importer()
        self.documents, self._origin = DocumentImport(self, self.importer, self._show_documents), Line("small")
        self._again = button("Import this folder again", self._import_again, "refresh-cw", "quiet")
        adding = button("Add documents", lambda: self.start(self._pick_more("Add to")), "plus", "quiet")
        self.transcriber = Transcriber(self)
        erasing = button("Delete document…", lambda: self.start(self._erase()), "trash-2", "quiet")
        self._of_documents = holder(row((self._origin, 1), self.transcriber, adding, self._again, erasing))
        managing = [
            ("New workspace…", lambda: self.start(self._create())),
            ("Delete this collection…", lambda: self.start(self._drop())),
            ("Delete this workspace…", lambda: self.start(self._delete(f"Delete the workspace {self._name}?", ()))),
        ]
        head = row(
            label("Workspace", "muted"),
            self.workspace,
            menu_button("", managing, "ellipsis", name="Manage workspaces"),
            None,
            button("Ask about these", lambda: state.go("Console", self.workspace.currentData()), "messages-square"),
            button("Import a folder", lambda: self.start(self._pick(QFileDialog.FileMode.Directory)), "folder-open"),
            button(
                "Import files", lambda: self.start(self._pick(QFileDialog.FileMode.ExistingFiles)), "upload", "primary"
            ),
        )
        editing = [
            ("Edit the selected cell\tF2", self.browser.edit),
            ("Add a field…", lambda: self.start(self._add_field())),
            ("Set a field's kind…", lambda: self.start(self._set_kind())),
            ("Merge a fresh export…", lambda: self.start(self._pick_more("Merge into"))),
        ]
        tools = (
            menu_button("Edit", editing, "pencil"),
            button("Private fields", lambda: self.start(self._mark()), "lock"),
            button("Start a job", self._start_job, "list-checks"),
            button("Export", lambda: self.start(self._export()), "download", name="Export this collection"),
        )
        self._stack = stack(
            empty_state("upload", "Drop files here", _DROP),
            holder(
                column(
                    row(self.collection, (self.browser.filter, 1), self.browser.count, *tools),
                    (self.browser, 1),
                    self._of_documents,
                )
            ),
        )
        self.tabs = tabs("Records views", ("Collections", self._stack), ("Changes", self.journal))
        add(self.body, column(head, self.importer, self.documents.outcome, (self.tabs, 1), spacing=4))
        self.workspace.activated.connect(lambda: self._open(self.workspace.currentData()))
        self.collection.activated.connect(self._show_collection)
        state.records_changed.connect(self._refresh_if_shown)
        self.start(asyncio.to_thread(clear_abandoned))

    def arrive(self, where: RecordSearch | Importing | None) -> None:
        if isinstance(where, Importing):
            self.arrive(None)
            if where.paths:
                self.bring_in(list(where.paths))
            else:
                self.start(self._pick(QFileDialog.FileMode.ExistingFiles))
            return
        self._open(self.state.workspace, where.collection if where else None)
        if where:
            self.tabs.setCurrentIndex(0)
            self.browser.filter.setText(where.words)

    async def leave(self) -> None:
        self._close()

    def bring_in(self, paths: list[Path], into: str | None = None) -> None:
        """Import files, or merge them into the collection `into`."""
        if self.importer.busy:
            self.banner.warn("An import is under way. Wait for it to end.")
        elif paths:
            self.start(self._import(paths, into))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.bring_in([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    @property
    def _name(self) -> str:
        return str(self.workspace.currentData())

    @property
    def _collection(self) -> Collection:
        found = self.opened.collections().get(self.collection.currentData()) if self.opened else None
        if not found:
            raise BadInputError("That collection has been deleted.")
        return found

    def _close(self) -> None:
        self.browser.show_collection(None)
        if self.opened:
            self.opened.close()
            self.opened = None

    def _open(self, name: str, collection: str | None = None) -> None:
        with self.reporting():
            set_options(self.workspace, ((known, known) for known in ensure_one()), name)
            if not self.opened or self.opened.name != self._name:
                self._close()
                self.opened = SavedWorkspace(self._name)
            self.state.workspace = self._name
        self._refresh(collection)

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self._refresh()

    def _refresh(self, collection: str | None = None) -> None:
        with self.reporting():
            collections = self.opened.collections().values() if self.opened else ()
            names = [found.name for found in collections if not found.is_outbox]
            set_options(self.collection, ((name, name) for name in names), collection)
            self._stack.setCurrentIndex(1 if names else 0)
            if self.opened:
                self.journal.show_workspace(self.opened)
            if names:
                self._show_collection()

    def _show_collection(self) -> None:
        with self.reporting():
            self.browser.show_collection(self.opened, collection := self._collection)
            self._of_documents.setVisible(collection.has_documents)
            if collection.has_documents:
                self.start(self._describe(collection), replacing=self._origin)
                self.transcriber.offer(self._name, collection.name)

    async def _describe(self, collection: Collection) -> None:
        """Say what a collection of documents holds, and where it came from."""
        source = collection.source
        contents, is_folder = await on_workspace(
            self._name, lambda workspace: (contents_of(workspace, collection), not Path(source).is_file())
        )
        self._origin.say(f"{contents}, from {source}" if source else contents)
        self._again.setVisible(bool(source))
        self._again.setText(text := f"Import this {'folder' if is_folder else 'file'} again")
        self._again.setAccessibleName(text)

    def _import_again(self) -> None:
        with self.reporting():
            self.bring_in([Path(self._collection.source)])

    def _start_job(self) -> None:
        with self.reporting():
            self.state.go("Jobs", NewJob(self._name, Job("", self._collection.name, "", ())))

    async def _pick(self, mode: QFileDialog.FileMode) -> None:
        self.bring_in(await pick_files(self, "Import", _FILTERS, mode=mode))

    async def _pick_more(self, verb: str) -> None:
        into = self._collection.name
        files = await pick_files(self, f"{verb} {into}", _FILTERS, mode=QFileDialog.FileMode.ExistingFiles)
        self.bring_in(files, into)

    async def _import(self, paths: list[Path], into: str | None) -> None:
        self.banner.hide()
        # Real records are not mixed with invented ones.
        if self._name == SAMPLE and into:
            raise BadInputError("The sample's records are invented, so nothing is merged into them. Use Import files.")
        name = OWN if self._name == SAMPLE else self._name
        self.documents.outcome.hide()

        def sort(on_progress: OnProgress) -> Sorted:
            found = sort_files(name, paths, into=into)
            on_progress("the files", 0)  # Raises if the user has cancelled meanwhile.
            return found

        found = await self.importer.attend("Looking at", sort)
        if not found or (found.documents and not await self.documents.bring_in(name, found)):
            return
        if found.tables:
            merger = Merger(self, name, found.tables, into, partial(self._show_merged, name))
            await self.importer.bring_in(name, found.tables, partial(self._show_imported, name), merger)

    def _show_documents(self, name: str, collection: str | None) -> None:
        if name in workspace_names():
            self.browser.filter.clear()
            self.tabs.setCurrentIndex(0)
            self._open(name, collection)

    def _show_merged(self, name: str, collection: str, merged: Merged) -> None:
        self._open(name, collection)
        has_jobs = self.opened and any(saved.job.collection == collection for saved in jobs_of(self.opened))
        onward = [("Go to Jobs", lambda: self.state.go("Jobs", name))] if has_jobs else []
        tell_of_entry(self, name, f"{merged.summary}.", merged.entry, *onward)

    def _show_imported(self, name: str, collections: list[str]) -> None:
        self.browser.filter.clear()
        self._open(name, collections[0])
        self.banner.tell(
            f"{', '.join(collections)} can now be used in the workspace {name}.",
            "good",
            [("Ask about it", lambda: self.state.go("Console", name))],
        )

    async def _mark(self) -> None:
        name, collection = self._name, self._collection
        editor = MarksEditor(collection, await on_workspace(name, lambda workspace: findings_of(workspace, collection)))
        if await Sheet(self, f"What is private in {collection.name}", editor, actions=["Save"], width=820).answer():
            changes = editor.changes
            await on_workspace(name, lambda workspace: workspace.mark(collection, *changes))
            self._refresh()

    async def _add_field(self) -> None:
        await ask_for_field(self, self._name, self._collection)

    async def _set_kind(self) -> None:
        await ask_for_kind(self, self._name, self._collection, self.browser.current_field)

    async def _export(self) -> None:
        await export(self, self._name, self._collection, self.browser.view)

    async def _create(self) -> None:
        name = field("Workspace name")

        async def create() -> None:
            wanted = name.text().strip()
            if not await asyncio.to_thread(create_workspace, wanted):
                raise BadInputError(f"There is a workspace {wanted} already.")
            self._open(wanted)

        await Sheet(self, "New workspace", form(("Name", name)), actions=["Create"]).submit(create)

    async def _drop(self) -> None:
        collection = self.collection.currentData()
        if not collection:
            raise BadInputError("This workspace has no collection.")
        await self._delete(f"Delete the collection {collection}?", [collection])

    async def _delete(self, question: str, collections: Sequence[str]) -> None:
        """Ask, and then delete these collections, or with none the workspace."""
        name, copies = self._name, await self._copies(collections)
        ticked = await ask_to_delete(self, question, copies, whole_workspace=not collections)
        if ticked is None:
            return
        self._close()
        self.state.workspace_closing.emit(name)
        with self._deleting(name, ticked):
            await self.state.in_thread(lambda app: delete_records(app, name, collections, ticked))

    async def _erase(self) -> None:
        """Ask, and then delete the selected document for good."""
        name, collection, key = self._name, self._collection.name, self.browser.current_key
        if key is None:
            self.banner.tell("Select a document in the table first.")
            return
        if (ticked := await ask_to_erase(self, key, await self._copies([collection]))) is None:
            return
        with self._deleting(name, ticked):
            erased = await self.state.in_thread(lambda app: delete_documents(app, name, collection, [key], ticked))
        self.state.records_changed.emit()
        self.banner.tell(visible(" ".join(told_of_erasing(collection, erased))), "good")

    async def _copies(self, collections: Sequence[str]) -> Copies:
        """What may hold copies of what is about to be deleted. Refuses while the workspace may be in use."""
        name = self._name
        if self.state.activity in (Activity.CONSOLE, Activity.JOB) or self.importer.busy:
            raise BadInputError("The workspace may be in use. Stop the conversation, the job or the import first.")
        return await self.state.in_thread(lambda app: copies_of(app, name, collections))

    @contextmanager
    def _deleting(self, name: str, ticked: Copies) -> Iterator[None]:
        """Take no input while something is deleted with these copies, and then show what is left."""
        self.documents.outcome.hide()
        self.state.tasks.cancel(self._origin)
        self.transcriber.withdraw()
        self.setEnabled(False)
        try:
            yield
            self.state.runs_deleted.emit(set(ticked.runs))
            self.state.history_changed.emit()
        finally:
            self.setEnabled(True)
            if self.isVisible():  # Disabling the page has sent the focus to Home.
                self.browser.table.setFocus()
            if ticked.tracks:
                self.state.reload_tracks()
            self._open(name)
