import json

from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts


def test_two_texts_are_two_configurations_whose_labels_differ_and_hold_no_text():
    plain, careful, terse = (
        Configuration.of(RuntimeFacts(), RunSettings().adding(text)) for text in ("", "Be careful.", "Be terse.")
    )
    assert len({plain.id, careful.id, terse.id}) == 3
    assert len({str(plain), str(careful), str(terse)}) == 3
    assert "careful" not in json.dumps([str(careful), repr(careful)])
    assert plain.adding("Be careful.") == careful
    assert careful.adding("") == plain
