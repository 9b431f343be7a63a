"""How the parts of a message or a result are put to the model, and which images it cannot be shown."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from ..protocol.conversation import Part
from ..protocol.markers import defuse
from ..protocol.render import to_json
from .content import ContentPart, ImagePart, TextPart, images_in
from .events import UserSpoke
from .ledger import Ledger

# The model cannot see, or the image's bytes are not stored.
Cause = Literal["blind", "missing"]
_OPEN, _CLOSE = "<attachment", "</attachment"
_CAUSES: dict[Cause, str] = {"blind": "this model cannot see images", "missing": "it is no longer stored"}
_TRIMMED = "[This was removed to make room. Ask the user to attach it again if you need it.]"


class Unread(NamedTuple):
    """An image that the model is told of, and not shown."""

    image: ImagePart
    cause: Cause

    def __str__(self) -> str:
        return f"The image {self.image.source.label} was not read, since {_CAUSES[self.cause]}."


def unread_images(ledger: Ledger, parts: Iterable[ContentPart] | None = None) -> list[Unread]:
    """The images that the run's present model is not shown: among these parts, or else in the whole conversation."""
    images = images_in(parts_in_prompt(ledger) if parts is None else parts)
    if not ledger.started.runtime.sees:
        return [Unread(image, "blind") for image in images]
    return [Unread(image, "missing") for image in images if ledger.blobs.find(image.sha256) is None]


def parts_in_prompt(ledger: Ledger) -> Iterator[ContentPart]:
    """The parts of all messages and results, in order, but for those that were removed to make room."""
    messages = 0
    for item in ledger.dialogue:
        if isinstance(item, UserSpoke):
            messages += 1
            if messages > ledger.trimmed_messages:
                yield from item.parts
        elif item.step > ledger.trimmed_steps:
            yield from (part for action in item.actions for part in action.parts)


def framed(ledger: Ledger, part: ContentPart, *, trimmed: bool = False) -> list[Part]:
    """A part between tags that name its source, which nothing in it can close or imitate."""
    if trimmed:
        inside = Part("text", _TRIMMED)
    elif isinstance(part, TextPart):
        inside = Part("text", _unframed(part.text))
    elif unread := unread_images(ledger, [part]):
        inside = Part("text", _unframed(f"[{unread[0]} Do not guess what it shows. Say that it went unread.]"))
    else:
        inside = Part("image", sha256=part.sha256)
    return [
        Part("text", f"{_OPEN} source={_unframed(to_json(part.source.label))}>\n"),
        inside,
        Part("text", f"\n{_CLOSE}>"),
    ]


def joined(paragraphs: Iterable[list[Part]], safe: Callable[[str], str]) -> str | tuple[Part, ...]:
    """A message's content, with a blank line between paragraphs. It is one string unless it has an image.

    Text is made `safe` once it is joined, so that no two pieces can make a control token between them.
    """
    pieces = [piece for paragraph in paragraphs for piece in (Part("text", "\n\n"), *paragraph)][1:]
    parts: list[Part] = []
    for kind, run in groupby(pieces, lambda piece: piece.type):
        alike = list(run)
        parts += [Part("text", safe("".join(piece.text for piece in alike)))] if kind == "text" else alike
    return tuple(parts) if any(part.type == "image" for part in parts) else "".join(part.text for part in parts)


def _unframed(text: str) -> str:
    return str(defuse(text, (_OPEN, _CLOSE)))
