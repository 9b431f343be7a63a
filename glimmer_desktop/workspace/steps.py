"""Cut work on a whole table into steps, so that no other writer waits long for the write lock."""

import sqlite3
import time
from contextlib import closing
from typing import NamedTuple

STEP_ROWS = 10_000
_STEP_BYTES = 2_000_000
_PAUSE = 0.01


class Step(NamedTuple):
    """The rows whose numbers are above `after` and at most `last`."""

    after: int
    last: int
    # The highest number in the table.
    end: int

    @property
    def share_done(self) -> float:
        return self.last / max(self.end, 1)

    @property
    def is_final(self) -> bool:
        return self.last >= self.end


def next_step(database: sqlite3.Connection, table: str, text_sql: str, after: int) -> Step:
    """The next rows, as many as take about a tenth of a second to write. `text_sql` gives all that a row holds.

    Call it between transactions. SQLite keeps no queue of writers: one that waits only tries again now and then, so
    after the first step this leaves the lock free for a moment.
    """
    if after:
        time.sleep(_PAUSE)
    last, size = after, 0
    query = f"SELECT rowid, length(CAST({text_sql} AS BLOB)) FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT ?"
    with closing(database.execute(query, (after, STEP_ROWS))) as rows:
        for number, length in rows:
            last, size = number, size + length
            if size >= _STEP_BYTES:
                break
    (end,) = database.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchone()
    return Step(after, last, end)
