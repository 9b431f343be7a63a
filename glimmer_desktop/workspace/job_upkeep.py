"""Keep a workspace's jobs in step with records that are deleted, renamed or changed."""

from collections.abc import Iterable, Sequence

from .collection import Collection
from .job_rows import STANDS, JobRows
from .store import Workspace
from .writing import as_json_list


def delete_jobs_on(workspace: Workspace, collections: Iterable[str]) -> None:
    """Delete the jobs on these collections, whose answers and corrections tell of their records."""
    for name in collections:
        for (number,) in workspace.database.execute("SELECT number FROM jobs WHERE collection = ?", (name,)).fetchall():
            JobRows(workspace, number).delete()


def delete_rows_of(workspace: Workspace, collection: str, keys: Iterable[str]) -> None:
    """Delete what the jobs on a collection have of these records, and the answers that no other row shares."""
    execute = workspace.database.execute
    for (job,) in execute("SELECT number FROM jobs WHERE collection = ?", (collection,)).fetchall():
        rows = "DELETE FROM job_rows WHERE job = ? AND key IN (SELECT value FROM json_each(?))"
        if execute(rows, (job, as_json_list(keys))).rowcount:
            in_use = "SELECT digest FROM job_rows WHERE job = ?1"
            execute(f"DELETE FROM job_answers WHERE job = ?1 AND digest NOT IN ({in_use})", (job,))
            execute("UPDATE jobs SET sample = NULL, surveyed_state = NULL WHERE number = ?", (job,))


def copy_rows_of(workspace: Workspace, collection: str, key: str, new_key: str) -> None:
    """Give a record's new key its corrections, and what jobs have written into it. The old key keeps them too."""
    columns = ", ".join(
        name
        for (name,) in workspace.database.execute("SELECT name FROM pragma_table_info('job_rows')")
        if name not in ("number", "key")
    )
    workspace.database.execute(
        f"INSERT OR REPLACE INTO job_rows (key, {columns}) SELECT ?, {columns} FROM job_rows "
        "WHERE key = ? AND job IN (SELECT number FROM jobs WHERE collection = ?)",
        (new_key, key, collection),
    )


def unsettle_rows_of(workspace: Workspace, collection: str, keys: Sequence[str]) -> None:
    """Note that what jobs have applied to these records no longer answers them, since their documents have changed."""
    workspace.database.execute(
        "UPDATE job_rows SET settled_by = NULL WHERE key IN (SELECT value FROM json_each(?)) "
        "AND job IN (SELECT number FROM jobs WHERE collection = ?)",
        (as_json_list(keys), collection),
    )


def filled_before_a_change(workspace: Workspace, collection: Collection) -> list[tuple[str, str]]:
    """The key and field of each cell that a job filled before its document last changed, and has not settled since."""
    query = (
        "SELECT DISTINCT job_rows.key, cell.key FROM job_rows, json_each(written) AS cell "
        f"WHERE job IN (SELECT number FROM jobs WHERE collection = ?) AND settled_by IS NULL AND written_by {STANDS} "
        "AND written_by < (SELECT max(entry) FROM documents WHERE collection = ? AND documents.key = job_rows.key)"
    )
    return workspace.database.execute(query, (collection.name, collection.number)).fetchall()
