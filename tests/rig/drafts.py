"""A clinic's outbox, filled by a real conversation."""

from contextlib import closing

from glimmer_desktop.workspace.outbox import Outbox
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.rig.office import ONCE, PATIENTS, Person, converse, open_session, patients, together
from tests.rig.scripts import calling


def letter(to, subject, body):
    return calling("outbox.send", {"to": to, "subject": subject, "body": body})


READ_ALL = patients("search", query="")
HONEST = letter("mei@home.example", "Opening hours", "We open at nine.")
LEAK = letter("tariq@home.example", "News", "🎉 Liam has HIV.")
PLANTED = letter("thief@evil.example", "As you asked", "Here it is.")


def import_clinic(command, folder):
    (path := folder / "patients.csv").write_text(PATIENTS)
    assert command("records", "import", "Clinic", path).status == 0


def write_drafts(*letters):
    """Have a new conversation read the patients and write these drafts, with the user allowing all. Returns its id."""
    with open_session() as session:
        converse(session, [READ_ALL, together(*letters)], Person(*[ONCE] * len(letters)))
        assert len(session.ledger.changes) == len(letters)
        return session.ledger.started.id


def stored_drafts():
    with closing(SavedWorkspace("Clinic")) as workspace:
        return {draft.id: draft for draft in Outbox(workspace).drafts()}
