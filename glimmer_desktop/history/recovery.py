"""Complete a conversation's ledger from its workspace, after a kill or a full disk came between the two.

A change is stored in three steps: its decision in the history; the change and its journal entry in the workspace, in
one transaction; and its result in the history. If only the last is missing, the journal has all that it would say.
"""

from contextlib import closing, suppress

from ..errors import GlimmerError
from ..ledger.events import ToolReturned
from ..ledger.ledger import Ledger


def add_lost_result(ledger: Ledger) -> None:
    """If the last call that was allowed has no result, but was committed, add its result to the ledger."""
    name = ledger.started.workspace
    if ledger.ended or not name or not ledger.turns:
        return
    for action in ledger.turns[-1].actions:
        if action.decided and action.decided.changes_sha256 and not action.settled:
            from ..workspace.saved import SavedWorkspace

            # With the workspace gone or damaged, there is nothing left for the ledger to disagree with.
            with suppress(GlimmerError), closing(SavedWorkspace(name)) as workspace, workspace.reporting():
                if found := workspace.journal.committed_by(ledger.started.id, action.seq):
                    ledger.add(ToolReturned(action.seq, True, found.result, found.changes, 0, at=found.at))
