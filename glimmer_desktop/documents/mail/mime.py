"""A message as it travels, which is what an .eml file and a mailbox hold."""

import binascii
import codecs
import email
import email.policy
import mimetypes
from email.message import Message
from email.utils import parsedate_to_datetime

from ...regexes import lazy
from ..decoding import decoded, meant_by
from ..document import MAIL_FIELDS, Enclosure, Reading, UnreadableError
from ..web import WebText
from .message import ENCRYPTED, attached_name, message_of

_SEALED = ("application/pkcs7-mime", "application/x-pkcs7-mime", "multipart/encrypted")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_BODIES = ("text/plain", "text/html")
_MESSAGES = ("message/rfc822", "message/global")
# Of a bounce or a read receipt, these parts are nothing but headers.
_REPORTS = ("delivery-status", "disposition-notification")
# Decoding a header takes time that grows faster than its length. This is room for a thousand recipients.
_LONGEST_HEADER = 100_000
# So does splitting a part's type or disposition into its parameters. This is room for any file name.
_LONGEST_PARAMETERS = 5_000
_WORDS_CHARSET = lazy(r"(?<==\?)[\w:.-]+(?=(?:\*[\w-]*)?\?[bBqQ]\?)")
_DAMAGE = ("StartBoundaryNotFoundDefect", "CloseBoundaryNotFoundDefect", "NoBoundaryInMultipartDefect")


class _Lenient(email.policy.Compat32):
    """Gives headers as plain text. The newer policy parses them, which is slow and raises on malformed addresses."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = value.strip()  # With a space after it, `base64` would not be decoded.
        if name.lower().startswith("content-"):
            value = value[:_LONGEST_PARAMETERS]
        return value if value.isascii() else decoded(value.encode("ascii", "surrogateescape"), "utf-8") or ""


def read(data: bytes) -> Reading:
    return _message(parsed(data))


def parsed(data: bytes) -> Message:
    try:
        message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=_Lenient())
    except (RecursionError, ValueError, TypeError) as error:
        raise UnreadableError("The message is damaged, or its parts are nested too deeply to read.") from error
    if not message.keys():
        raise UnreadableError("It is damaged, or is not mail: it has no headers. Get a new copy.")
    return message


def _message(message: Message) -> Reading:
    headers = {name: ", ".join(map(_words, message.get_all(name, []))) for name in MAIL_FIELDS}
    body = Body(message)
    return message_of(headers | {"date": _date(headers["date"])}, body.text, body.notes, body.attachments)


class Body:
    """A part of a message, sorted into what a mail program shows as its text and what it shows as attachments."""

    def __init__(self, part: Message) -> None:
        self.notes: list[str] = []
        self.attachments: list[Enclosure] = []
        if part.get_content_type() in _SEALED:
            signed = "signed-data" in part.get("content-type", "")
            raise UnreadableError(ENCRYPTED.replace("encrypted", "sealed") if signed else ENCRYPTED)
        self.text = self._text(part)

    def _text(self, part: Message) -> str:
        kind, name = part.get_content_type(), _file_name(part)
        inner = part.get_payload() if part.is_multipart() else []
        parts = [each for each in inner if isinstance(each, Message)]
        if any(type(defect).__name__ in _DAMAGE for defect in part.defects):
            self.notes.append("The message is cut short or damaged, so some of it may be missing.")
        if kind in _MESSAGES and parts:
            self._attach_message(parts[0], name, part.get("content-transfer-encoding", "").lower())
        elif kind.endswith(_REPORTS) and parts:
            return "\n".join(f"{key}: {value}" for block in parts for key, value in block.items())
        elif parts:
            texts = [text for text in map(self._text, parts) if text.strip()]
            texts = _worth_reading(texts) if kind == "multipart/alternative" else texts
            # A mailing list may add its footer after the last part.
            after = decoded((part.epilogue or "").strip().encode("utf-8", "surrogateescape"), "utf-8")
            return "\n\n".join([*texts, after] if after else texts)
        elif kind in _SIGNATURES:
            self.notes.append("It has a digital signature, which was not checked.")
        elif (kind in _BODIES or kind.startswith("multipart/")) and not name and not _is_attachment(part):
            return self._shown(part)
        else:
            name = name or f"attachment{mimetypes.guess_extension(kind) or ''}"
            self.attachments.append(Enclosure(name, _content(part), inline=_is_inline(part)))
        return ""

    def _shown(self, part: Message) -> str:
        if (text := decoded(_content(part), _charset(part))) is None:
            self.notes.append("A part of the message is damaged, and was not read.")
            return ""
        if part.get_content_type() != "text/html":
            return text
        page = WebText(text)
        self.notes += page.notes
        self.attachments += page.pictures
        return page.text

    def _attach_message(self, message: Message, name: str, encoding: str) -> None:
        content: Reading | UnreadableError
        try:
            content = _message(_unpacked(message) if encoding == "base64" and not message.keys() else message)
        except UnreadableError as error:
            content = error
        self.attachments.append(Enclosure(name or attached_name(content), content))


def _worth_reading(alternatives: list[str]) -> list[str]:
    """The last, which a mail program shows, and any that says far more, as it does if the last is mostly pictures."""
    words = [len(text.split()) for text in alternatives]
    return alternatives[-1:] + [
        text for text, count in zip(alternatives, words, strict=True) if count > 3 * words[-1] + 30
    ]


def _unpacked(message: Message) -> Message:
    """An attached message in base64. The standard forbids that, so Python takes it for a body with no headers."""
    try:
        return parsed(binascii.a2b_base64(_content(message) + b"=="))
    except binascii.Error as error:
        raise UnreadableError("It is damaged. Get a new copy.") from error


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _is_attachment(part: Message) -> bool:
    return part.get_content_disposition() == "attachment"


def _is_inline(part: Message) -> bool:
    return part.get_content_maintype() == "image" and not _is_attachment(part)


def _charset(part: Message) -> str:
    try:
        return part.get_content_charset("utf-8")
    except (ValueError, TypeError):  # As for a file name.
        return "utf-8"


def _file_name(part: Message) -> str:
    try:
        return _words(part.get_filename(""))
    except (ValueError, TypeError):  # Its pieces are misnumbered, or name no encoding.
        return "attachment"


def _words(header: str) -> str:
    """A header with its encoded words, such as `=?utf-8?q?Caf=C3=A9?=`, as text."""
    header = " ".join(header.split())
    if "=?" not in header or len(header) > _LONGEST_HEADER:
        return header
    try:
        known = _WORDS_CHARSET.sub(lambda label: meant_by(label[0]), header)
        return str(email.policy.default.header_factory("subject", known))
    except ValueError:
        return header


def _date(header: str) -> str:
    """A date in ISO 8601, or as it was written if it cannot be understood."""
    try:
        return parsedate_to_datetime(header).isoformat()
    except (ValueError, OverflowError):
        return header
