import json
from pathlib import Path

import pytest

from glimmer_desktop.tracks.document import Document
from glimmer_desktop.tracks.library import Track


@pytest.fixture
def own(home):
    """Write a scenario into a track of the user's own."""

    def write(text):
        (folder := home / "tracks" / "mine").mkdir(parents=True, exist_ok=True)
        (folder / "track.yaml").write_text("title: Mine")
        (folder / "one.yaml").write_text(text, encoding="utf-8")
        return folder

    return write


@pytest.fixture
def refund(own):
    """The scenario in `refund.yaml`, as the user's `mine/one`. A function that is given may first edit its file."""

    def load(edit=lambda file: None, seed=1):
        file = json.loads(json.dumps(Document(Path(__file__).with_name("refund.yaml")).value))
        edit(file)
        return Track(own(json.dumps(file))).scenario("one", seed)

    return load
