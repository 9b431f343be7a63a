"""The bytes of the images that runs name. Each stands once, under its hash, for as long as a run uses it."""

from collections.abc import Collection, Iterable
from contextlib import closing

import msgspec

from ..ledger.content import Blobs, ImagePart
from ..storage.database import open_database, reported
from .database import HistoryDatabase
from .formats import FIRST_SCHEMA, FORMAT


class Images:
    """The stored images, and which runs use each. Call what writes inside the transaction that writes the run."""

    def __init__(self, database: HistoryDatabase) -> None:
        self._path, self._query = database.path, database.query

    def blobs(self) -> Blobs:
        """A loaded ledger's images. Each is fetched when asked for, from any thread, even once the store is closed."""
        return Blobs(self._fetch)

    def keep(self, run_id: str, images: Iterable[ImagePart], blobs: Blobs) -> None:
        for sha256 in {image.sha256 for image in images}:
            self._query("INSERT OR IGNORE INTO image_uses VALUES (?, ?)", (run_id, sha256))
            if not self._query("SELECT 1 FROM images WHERE sha256 = ?", (sha256,)) and (data := blobs.find(sha256)):
                self._query("INSERT INTO images VALUES (?, ?)", (sha256, data))

    def release(self, run_ids: Collection[str]) -> None:
        """Note that these runs are gone. A trigger then removes each image that no other run uses."""
        gone = msgspec.json.encode(list(run_ids)).decode()
        self._query("DELETE FROM image_uses WHERE run IN (SELECT value FROM json_each(?))", (gone,))

    def _fetch(self, sha256: str) -> bytes | None:
        with closing(open_database(self._path, FIRST_SCHEMA, FORMAT)) as database, reported(self._path):
            found = database.execute("SELECT body FROM images WHERE sha256 = ?", (sha256,)).fetchone()
        return bytes(found[0]) if found else None
