"""A draft as an `.eml` file, a `mailto:` link or plain text. Whatever it holds stays text."""

from email.header import Header
from email.message import EmailMessage
from email.policy import SMTPUTF8
from typing import NamedTuple
from urllib.parse import quote

from ..regexes import lazy
from ..workspace.outbox import Draft

# Windows and several mail programs cut a link short at about 2,000 characters, and say nothing.
LONGEST_LINK = 1800
_ATOM = r"""[^\s()<>\[\]:;@\\,".]+"""
_ADDRESS = rf"{_ATOM}(?:\.{_ATOM})*@[\w-]+(?:\.[\w-]+)*"
_MAILBOX = lazy(
    rf"""(?:(?:"(?P<quoted>[^"\\]*)"\s*|(?P<name>[^"<>@,;:]*))<(?P<inner>{_ADDRESS})>|(?P<bare>{_ADDRESS}))"""
)
_BETWEEN = lazy(r"\s*(?:[,;]\s*|\Z)")
_PLAIN = lazy(r"[ -~]*")
_CONTROL = lazy(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_LINE_BREAK = lazy(r"\r\n?|\n")
# RFC 5322 allows a line 998 characters, and RFC 5321 an address 254.
_LONGEST_LINE, _LONGEST_ADDRESS = 900, 254
# Headers are written as we give them. The library's own setter would obey an encoded word in the text.
_POLICY = SMTPUTF8.clone(refold_source="none")


class Mailbox(NamedTuple):
    """One recipient."""

    name: str
    address: str


def mailboxes_in(to: str) -> list[Mailbox]:
    """The recipients, or none at all unless the whole text is a list of e-mail addresses."""
    mailboxes, position = [], 0
    while position < len(to):
        found = _MAILBOX.match(to, position)
        if not found or not (gap := _BETWEEN.match(to, found.end())):
            return []
        address = found["inner"] or found["bare"]
        if "=?" in address or len(address) > _LONGEST_ADDRESS or not address.isprintable():
            return []
        mailboxes.append(Mailbox((found["quoted"] or found["name"] or "").strip(), address))
        position = gap.end()
    return mailboxes


def eml_of(draft: Draft) -> bytes:
    """A message of one plain-text part, with the headers by which mail programs know an unsent draft."""
    message = EmailMessage(_POLICY)
    if draft.to:
        message.set_raw("To", ",\n ".join(map(_written, mailboxes_in(draft.to))) or _phrase(draft.to))
    message.set_raw("Subject", draft.subject if _is_plain(draft.subject) else _encoded(draft.subject, 76))
    message["X-Unsent"] = "1"
    message["X-Uniform-Type-Identifier"] = "com.apple.mail-draft"
    message.set_content(draft.body, cte="quoted-printable")
    return message.as_bytes()


def mailto_of(draft: Draft) -> str | None:
    """A link, by RFC 6068, that starts this message. None if a link could not be trusted to carry all of it."""
    mailboxes = mailboxes_in(draft.to)
    # A mail program may decode an encoded word in a link's subject.
    if (draft.to and not mailboxes) or "=?" in draft.subject or _CONTROL.search(draft.body):
        return None
    to = ",".join(quote(mailbox.address, safe="@") for mailbox in mailboxes)
    body = _LINE_BREAK.sub("\r\n", draft.body)
    link = f"mailto:{to}?subject={quote(draft.subject, safe='')}&body={quote(body, safe='')}"
    return link if len(link) <= LONGEST_LINK else None


def text_of(draft: Draft) -> str:
    """The whole draft, to paste."""
    return f"To: {draft.to}\nSubject: {draft.subject}\n\n{draft.body}"


def _written(mailbox: Mailbox) -> str:
    return f"{_phrase(mailbox.name)}\n <{mailbox.address}>" if mailbox.name else mailbox.address


def _phrase(text: str) -> str:
    """Text as one name, in which no mail program finds an address or a group."""
    if _is_plain(text) and '"' not in text and "\\" not in text:
        return f'"{text}"'
    return _encoded(text, _LONGEST_LINE)  # In one piece if it fits, since some readers put a space between two.


def _is_plain(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text)) and "=?" not in text and len(text) < _LONGEST_LINE


def _encoded(text: str, line_length: int) -> str:
    return Header(text, "utf-8", line_length, header_name="Subject").encode()
