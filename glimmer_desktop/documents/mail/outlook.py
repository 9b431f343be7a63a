"""Outlook's .msg files, as [MS-OXMSG] describes them. Old and encrypted Office files come in the same container."""

import io
import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import olefile

from ..decoding import decoded
from ..document import Enclosure, Reading, UnreadableError
from ..formats import unknown
from ..limits import MAX_UNPACKED, require_size
from ..web import WebText
from . import mime
from .message import ENCRYPTED, attached_name, message_of

# The ids of properties.
_CLASS, _SUBJECT, _SENT, _RECEIVED = 0x001A, 0x0037, 0x0039, 0x0E06
_TEXT, _RICH_TEXT, _HTML = 0x1000, 0x1009, 0x1013
_CODE_PAGE, _HTML_CODE_PAGE = 0x3FFD, 0x3FDE
_SENDER_NAME, _SENDER_ADDRESS = (0x0042, 0x0C1A), (0x5D02, 0x5D01, 0x0065, 0x0C1F)
_NAME, _ADDRESS, _ROLE = (0x3001,), (0x39FE, 0x3003), 0x0C15
_DATA, _FILE_NAME, _CONTENT_ID = 0x3701, (0x3707, 0x3704, 0x3001), 0x3712
_ROLES = {1: "to", 2: "cc", 3: "bcc"}
_LISTED = {"to": 0x0E04, "cc": 0x0E03, "bcc": 0x0E02}
# The bytes that come before the numbers of the file's message, an attached message, and a recipient or attachment.
_TOP, _ATTACHED, _ITEM = 32, 24, 8
_NUMBERS = "__properties_version1.0"
# Outlook saves these as .msg too, with their times, places and numbers in properties that are not read.
_NOT_MAIL = ("ipm.appointment", "ipm.schedule", "ipm.contact", "ipm.distlist", "ipm.task")
_FIELDS_UNREAD = "It is an appointment, a contact or a task. Only its subject and text are read, not its other fields."
_DAMAGED = "It is damaged. Get a new copy."
_FAULTS = (OSError, ValueError, IndexError, OverflowError, AttributeError, MemoryError, struct.error)


def read(data: bytes, name: str) -> Reading:
    try:
        container = olefile.OleFileIO(io.BytesIO(data))
        if container.exists("EncryptedPackage") or container.exists("\x06DataSpaces"):
            raise UnreadableError("It is encrypted. Open it in Office, and save a copy that has no password.")
        if not container.exists(_NUMBERS):
            raise unknown("a.doc" if container.exists("WordDocument") else name)
        require_size(sum(entry.size for entry in container.direntries if entry), MAX_UNPACKED, "Unpacked, it is")
        return _message(_Properties(container, container.root, [], _TOP))
    except _FAULTS as error:
        raise UnreadableError(_DAMAGED) from error


class _Properties:
    """The properties of a message, a recipient or an attachment."""

    def __init__(self, container: Any, entry: Any, path: list[str], header: int, code_page: int = 0) -> None:
        self._container, self._path = container, path
        self._children = {child.name.lower(): child for child in entry.kids}
        table = self._stream(_NUMBERS)[header:]
        rows = struct.iter_unpack("<HHIQ", table[: len(table) // 16 * 16])
        # Type 3 is a number of four bytes, and what follows it is padding.
        self.numbers: dict[int, int] = {key: value & 0xFFFFFFFF if kind == 3 else value for kind, key, _, value in rows}
        self._code_page = self.numbers.get(_CODE_PAGE, code_page)

    def text(self, *keys: int) -> str:
        """The first of these properties that has a value."""
        for key in keys:
            wide, narrow = (self._stream(f"__substg1.0_{key:04x}{kind}") for kind in ("001f", "001e"))
            text = wide.decode("utf-16-le", "replace")
            if narrow:
                text = decoded(narrow.rstrip(b"\0"), _encoding(self._code_page)) or ""
            if text := text.rstrip("\0"):
                return text
        return ""

    def binary(self, key: int) -> bytes:
        return self._stream(f"__substg1.0_{key:04x}0102")

    def inner(self, prefix: str, header: int = _ITEM) -> Iterator["_Properties"]:
        for name, child in sorted(self._children.items()):
            if name.startswith(prefix):
                yield _Properties(self._container, child, [*self._path, name], header, self._code_page)

    def _stream(self, name: str) -> bytes:
        if name not in self._children:
            return b""
        data: bytes = self._container.openstream([*self._path, name]).read()
        if len(data) < self._children[name].size:
            raise UnreadableError(_DAMAGED)
        return data


def _message(message: _Properties) -> Reading:
    kind, headers = message.text(_CLASS).lower(), _headers(message)
    attachments = list(map(_attachment, message.inner("__attach_version1.0")))
    if kind.endswith(".multipartsigned") and attachments and isinstance(attachments[0].content, bytes):
        signed = mime.Body(mime.parsed(attachments[0].content))
        return message_of(headers, signed.text, signed.notes, signed.attachments)
    if kind.endswith(".smime") or any(attachment.name.endswith(".rpmsg") for attachment in attachments):
        raise UnreadableError(ENCRYPTED)
    notes = [_FIELDS_UNREAD] if kind.startswith(_NOT_MAIL) else []
    html = message.binary(_HTML)
    markup = decoded(html, _encoding(message.numbers.get(_HTML_CODE_PAGE, 0))) if html else message.text(_HTML)
    if markup is None:
        notes.append("Its HTML is damaged, and was not read.")
    page = WebText(markup or "")
    text = page.text or message.text(_TEXT)
    if not text and message.binary(_RICH_TEXT):
        rich = UnreadableError("The message's text is in rich text alone, which is not read. Print it to a PDF.")
        attachments.append(Enclosure("text.rtf", rich, inline=True))
    return message_of(headers, text, notes + page.notes, attachments + page.pictures)


def _headers(message: _Properties) -> dict[str, str]:
    people: dict[str, list[str]] = {role: [] for role in _LISTED}
    for recipient in message.inner("__recip_version1.0"):
        people[_ROLES.get(recipient.numbers.get(_ROLE, 1) & 3, "to")].append(_person(recipient, _NAME, _ADDRESS))
    headers = {role: ", ".join(names) or message.text(_LISTED[role]) for role, names in people.items()}
    if ticks := message.numbers.get(_SENT) or message.numbers.get(_RECEIVED):
        headers["date"] = (datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7)).isoformat()
    return headers | {"from": _person(message, _SENDER_NAME, _SENDER_ADDRESS), "subject": message.text(_SUBJECT)}


def _person(properties: _Properties, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
    name = properties.text(*names)
    # Within one Exchange server, an address may be a path in its directory.
    address = next((address for address in map(properties.text, addresses) if "@" in address), "")
    return f"{name} <{address}>" if name and address and name != address else name or address


def _attachment(attachment: _Properties) -> Enclosure:
    name = attachment.text(*_FILE_NAME)
    content: Reading | UnreadableError
    for message in attachment.inner(f"__substg1.0_{_DATA:04x}000d", _ATTACHED):
        try:
            if not message.numbers and not message.text(_CLASS):
                raise UnreadableError("It is an object, which is not read. Print the message to a PDF.")
            content = _message(message)
        except UnreadableError as error:
            content = error
        return Enclosure(name or attached_name(content), content)
    return Enclosure(name, attachment.binary(_DATA), inline=bool(attachment.text(_CONTENT_ID)))


def _encoding(code_page: int) -> str | None:
    """Python's name for one of Windows' code pages."""
    if 28591 <= code_page <= 28605:
        return f"iso8859-{code_page - 28590}"
    return f"cp{code_page}" if code_page else None
