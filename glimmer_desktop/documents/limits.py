"""The most that is read. The limit on pixels is in `images/fitting.py`."""

from .document import UnreadableError

MEGABYTE = 1_000_000
# Of one file, or of one message in a mailbox, which itself may be of any size.
MAX_BYTES = 250 * MEGABYTE
# Of all that a file unpacks to, with its attachments.
MAX_UNPACKED = 500 * MEGABYTE
# Of the XML or HTML of one document, which takes many times its size to parse.
MAX_MARKUP = 50 * MEGABYTE
MAX_PAGES = 10_000
# Attachments within attachments.
MAX_DEPTH = 10
# Attachments and pictures of one file or message, at every depth.
MAX_ENCLOSURES = 2_000
# The time and memory that PDFium gets for one page.
PAGE_SECONDS = 20
PDFIUM_BYTES = 4_000 * MEGABYTE


def require_size(size: int, limit: int, subject: str = "It is") -> None:
    if size > limit:
        raise UnreadableError(
            f"{subject} larger than the limit of {limit // MEGABYTE:,} MB. Split it into smaller files."
        )


def require_pages(pages: int) -> None:
    if pages > MAX_PAGES:
        raise UnreadableError(f"It has more than the limit of {MAX_PAGES:,} pages. Split it into smaller files.")
