"""A folder of documents, imported into the workspace Office."""

from contextlib import closing

from glimmer_desktop.workspace.documents.importing import import_documents
from glimmer_desktop.workspace.documents.pages import OpenDocument
from glimmer_desktop.workspace.documents.passages import search_pages
from glimmer_desktop.workspace.documents.shelf import Shelf
from glimmer_desktop.workspace.documents.sorting import sort_files
from glimmer_desktop.workspace.saved import SavedWorkspace


class Filing:
    def __init__(self, folder):
        self.folder, self._workspace = folder, None

    def put(self, files):
        for name, content in files.items():
            (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def bring_in(self, *arguments, **options):
        (source,) = sort_files("Office", [self.folder]).documents
        return import_documents("Office", source, *arguments, **options)

    @property
    def workspace(self):
        self._workspace = self._workspace or SavedWorkspace("Office")
        return self._workspace

    @property
    def collection(self):
        return self.workspace.collection(self.folder.name)

    @property
    def records(self):
        return {record["id"]: record for record in self.workspace.records(self.collection)}

    def open(self, name):
        return OpenDocument(self.workspace, self.collection, name)

    def search(self, query, limit=10, offset=0, key=None):
        return search_pages(Shelf(self.workspace, self.collection), query, limit, offset, key)

    def places(self, query, **options):
        return [(passage.key, passage.page) for passage in self.search(query, **options).passages]

    def close(self):
        if self._workspace:
            self._workspace.close()


def filing_in(tmp_path):
    return closing(Filing(tmp_path / "papers"))
