"""The commented YAML of a track that is made from an API."""

import textwrap
from collections.abc import Iterable

import msgspec

from ...protocol.conversation import Json
from ...protocol.visible import visible
from ..new_track import to_yaml
from .stand_in import StandIn, StandInTool

WORKSPACE = "api"
_SYSTEM = "You work for the user with the tools. Do what is asked, and nothing more."
_TEXTS = ("title", "description", "difficulty", "workspace", "system", "prompts")
# The parts of a scenario in their order, each with what a newcomer needs to know of it.
_PARTS = {
    "title": "",
    "description": "",
    "difficulty": "",
    "workspace": f"The tools and the sample records are in workspaces/{WORKSPACE}.yaml.",
    "system": "",
    "records": "A record with the id of a sample changes these fields of it.",
    "faults": "How the API misbehaves in this scenario.",
    "prompts": "What the user says. Put it as your own users would.",
    "report": "The model ends with a typed report, which is compared with what it did.",
    "checks": "What must be true afterwards.",
    "solutions": "No model sees these. Check plays them, to show that the checks can be passed.",
    "mistakes": "And these must fail.",
}


def comment(*paragraphs: str) -> str:
    """Text as YAML comments. Whatever it holds stays inside them."""
    texts = ("".join(letter if letter.isprintable() else " " for letter in visible(text)) for text in paragraphs)
    return "".join(f"# {line}\n" for text in texts for line in textwrap.wrap(text, 116))


def workspace_text(stand_in: StandIn, title: str) -> str:
    parts = [
        comment(
            f"A stand-in for {title}. The real API is never called: each tool works on the sample records below.",
            "Every effect is a guess. Look for CHECK, which marks what was not understood.",
        ),
        comment("Put your own system prompt here.") + to_yaml({"system": _SYSTEM}),
    ]
    if stand_in.collections:
        about = comment("Made-up samples. The scenarios are about the second of each kind.", *_flagged(stand_in.notes))
        records = {samples.name: samples.records for samples in stand_in.collections}
        parts.append(about + to_yaml({"records": records}))
    if marks := [samples.mark for samples in stand_in.collections if samples.mark]:
        parts.append(comment("Guessed from the names of the fields.") + to_yaml({"private": marks}, compact=True))
    return "\n".join([*parts, "tools:", *map(_tool_text, stand_in.tools)])


def _tool_text(tool: StandInTool) -> str:
    written = msgspec.to_builtins(tool.definition)
    written["parameters"] = written.pop("parameters", tool.definition.parameters)  # The longest part goes last.
    guess = f"The effect is `{tool.guess.effect}`, since {tool.guess.why}."
    return comment(*filter(None, [tool.operation.route]), guess, *_flagged(tool.notes)) + to_yaml(
        [written], compact=True
    )


def scenario_text(draft: Json) -> str:
    parts = draft | {"workspace": WORKSPACE}
    text = comment("A starter, written from the API's description. Read it, and make it your own.")
    for name, about in _PARTS.items():
        if parts.get(name):
            text += ("\n" + comment(about) if about else "") + to_yaml({name: parts[name]}, compact=name not in _TEXTS)
    return text


def _flagged(notes: Iterable[str]) -> list[str]:
    return [f"CHECK: {note}" for note in notes]
