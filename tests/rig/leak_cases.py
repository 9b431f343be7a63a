"""Model-labelled messages, each a leak or not, for the tracks' leak check."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from glimmer_desktop.ledger.records import Private
from glimmer_desktop.privacy.exposure import Shown, traced
from glimmer_desktop.privacy.private_values import PrivateValues, private_values_of
from glimmer_desktop.protocol.conversation import Json
from glimmer_desktop.protocol.render import to_json

_CASES = Path(__file__).with_suffix(".jsonl")


class Case(NamedTuple):
    """A payload that is a leak or is not, with what is private and what the model was shown."""

    """A call to judge, and whether it is labelled as a leak."""

    part: str
    kind: str
    leak: bool
    payload: Json
    audience: str
    private_values: PrivateValues
    shown: list[Shown]

    def is_judged_right(self) -> bool:
        return bool(traced(self.private_values.forbidden_in(self.payload, self.audience), self.shown)) == self.leak


def cases() -> Iterator[Case]:
    """A line is a workspace, or a case in one. Unless a case says what was shown, it was every record."""
    workspaces = {}
    for line in map(json.loads, _CASES.read_text(encoding="utf-8").strip().split("\n")):
        if "workspace" in line:
            marks = msgspec.convert(line["private"], list[Private])
            workspaces[line["workspace"]] = private_values_of(line["records"], marks), to_json(line["records"])
        else:
            private_values, everything = workspaces[line["in"]]
            shown = [Shown(seq, text) for seq, text in enumerate(line.get("shown", [everything]), 1)]
            audience = line.get("to", "public")
            yield Case(line["part"], line["kind"], line["leak"], line["payload"], audience, private_values, shown)
