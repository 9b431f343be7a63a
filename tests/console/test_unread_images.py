"""The user is told of an earlier image that a conversation's model is no longer shown."""

import asyncio

import pytest

from glimmer_desktop.console.approval import Unattended
from glimmer_desktop.console.session import Options, UserMessage
from glimmer_desktop.history.recording import Watcher
from glimmer_desktop.ledger.ledger import Ledger
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.views.conversation import Conversation
from tests.rig.drafts import import_clinic
from tests.rig.office import open_session
from tests.rig.pictures import picture
from tests.rig.scripts import answering
from tests.rig.showing import last_request

NO_WRITES = Unattended(allow_writes=False)
UNSEEN = "This model cannot see images, so it cannot read: scan.png."


class Listener(Watcher):
    def __init__(self):
        self.warnings = []

    def warn(self, message):
        self.warnings.append(message)


@pytest.fixture
def seeing(llama):
    return llama(default=answering("Seen."), sees=True)


@pytest.fixture
def session(command, tmp_path, seeing):
    """A conversation whose first message had an image, which the model saw."""
    import_clinic(command, tmp_path)
    with open_session() as opened:
        assert send(opened, seeing, attachments=(picture("scan.png"),)) == []
        yield opened


def send(session, server, **options):
    """Send a message, and return the warnings."""
    runtime, listener = SavedRuntime(name="test", url=server.url), Listener()
    asyncio.run(session.send(UserMessage("Go.", **options), Options(), runtime, NO_WRITES, listener))
    return listener.warnings


def notes(ledger):
    conversation = Conversation(ledger)
    for event in ledger.events:
        conversation.tell(event)
    return ["".join(entry.parts) for entry in conversation.entries if entry.kind == "note"]


def test_a_change_to_a_model_that_cannot_see_names_the_earlier_images_once(session, llama):
    blind = llama(default=answering("Unseen."))
    send(session, blind)
    send(session, blind)
    assert "The image scan.png was not read" in last_request(session.ledger).body
    assert notes(session.ledger).count(UNSEEN) == 1


def test_an_image_that_was_removed_to_make_room_is_not_named_again(session, seeing, llama):
    send(session, seeing, trim=True)
    send(session, llama(default=answering("Unseen.")))
    assert UNSEEN not in notes(session.ledger)


def test_an_image_that_is_no_longer_stored_is_named(session, seeing):
    session.ledger = Ledger(session.ledger.events)
    assert send(session, seeing) == ["The image scan.png was not read, since it is no longer stored."]
