"""The result of a change to many records is stored in a thread, once and whole."""

import asyncio
import threading
import time
from contextlib import closing, suppress

import pytest

from glimmer_desktop.agent.policy import UserAnswer
from glimmer_desktop.console.importing import import_files
from glimmer_desktop.console.session import ConsoleSession, Options, UserMessage
from glimmer_desktop.errors import StorageError
from glimmer_desktop.history import store
from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.tools.mcp import McpServers
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.rig.jobs import tickets, write_rows
from tests.rig.scripts import answering, calling

ROWS = 1201
CHANGE = calling("records.update_where", {"collection": "tickets", "where": "id != ''", "changes": {"text": "new"}})


@pytest.mark.parametrize("meanwhile", ["nothing", "stop", "failure"])
def test_a_large_change_is_in_the_history_and_can_be_undone(app, faulty, tmp_path, monkeypatch, meanwhile):
    import_files("W", [write_rows(tmp_path / "tickets.csv", tickets(ROWS))])
    runtime, threads = SavedRuntime(name="test", url=faulty(CHANGE, answering("Done.")).url), []
    encode = store.encoded_in_parts

    async def allow(approvals):
        return [UserAnswer(True)]

    async def converse(session):
        task = asyncio.current_task()

        def encoding(changes):
            threads.append(threading.current_thread())
            if meanwhile == "failure":
                raise StorageError("The disk is full.")
            if meanwhile == "stop":
                task.get_loop().call_soon_threadsafe(task.cancel)
                time.sleep(0.05)
            return encode(changes)

        monkeypatch.setattr(store, "encoded_in_parts", encoding)
        with suppress(asyncio.CancelledError):
            await session.send(UserMessage("Go."), Options(), runtime, allow, Watcher())

    with closing(SavedWorkspace("W")) as workspace:
        asyncio.run(converse(session := ConsoleSession(app, workspace, McpServers())))
        stored = app.store.load(session.ledger.started.id).ledger
        assert threads
        assert threading.main_thread() not in threads
        assert stored.events == session.ledger.events
        assert len(stored.changes) == ROWS
        assert stored.answer == ("" if meanwhile == "stop" else "Done.")
        workspace.journal.undo([1])
        assert workspace.get(workspace.collection("tickets"), "T-0")["text"] == "fire in room 0"
