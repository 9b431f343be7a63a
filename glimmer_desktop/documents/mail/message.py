"""What is the same for a message in any format."""

from collections.abc import Iterable

from ..document import MAIL_FIELDS, Enclosure, Reading, UnreadableError
from ..paging import paged, tidied

ENCRYPTED = "It is encrypted mail. Open it in your mail program, and print it to a PDF or save its attachments."


def message_of(headers: dict[str, str], body: str, notes: Iterable[str], attachments: list[Enclosure]) -> Reading:
    """A message whose first page starts with its headers and the names of its attachments."""
    if body.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        raise UnreadableError(ENCRYPTED)
    fields = {name: value for name in MAIL_FIELDS if (value := _one_line(headers.get(name, "")))}
    lines = [f"{name.capitalize()}: {value}" for name, value in fields.items()]
    if attached := [_one_line(attachment.name) for attachment in attachments if not attachment.inline]:
        lines.append(f"Attachments: {', '.join(attached)}")
    return Reading("mail", paged("\n".join([*lines, "", body])), fields, dict.fromkeys(notes), attachments)


def attached_name(message: Reading | UnreadableError) -> str:
    """The name of a message that has no file name."""
    return "message" if isinstance(message, UnreadableError) else message.fields.get("subject", "message")


def _one_line(text: str) -> str:
    return " ".join(tidied(text).split())
