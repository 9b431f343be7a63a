"""The rows of the table of commands that work on documents."""

from pathlib import Path

from glimmer_desktop.jobs.prompt import ANSWER_TOOL
from glimmer_desktop.protocol.conversation import Call
from tests.documents.making import pdf

from .cases import Case, Job
from .documents import CLAUSE, write_folder
from .instant import Instant, Reply
from .timing import OURS, measure

_IMPORT = ("records", "import", "W", "leases")


def _import(folder: Path, size: int, server: Instant) -> Job:
    write_folder(folder / "leases", size)
    return Job(_IMPORT, f"{size:,} document")


def _job(folder: Path, size: int, server: Instant) -> Job:
    write_folder(folder / "leases", size)
    measure((*OURS, *_IMPORT), folder)
    defined = ("--instruction", "Who is bound?", "--field", "party=text")
    words = ("job", "run", "terms", "--workspace", "W", *defined, "--url", server.url, "--dialect", "chat")
    return Job(words, f"{size:,} to review", lambda asked: Reply(calls=(Call(ANSWER_TOOL, {"party": "tenant"}),)))


def _cited(folder: Path, size: int, server: Instant) -> Job:
    clauses = [f"Clause {number} holds for tenant{number}." for number in range(1, size + 1)]
    (folder / "lease.pdf").write_bytes(pdf(*("\n".join([clause, *[CLAUSE] * 30]) for clause in clauses)))
    answer = "\n".join(f'- "{clause}" [lease.pdf, page {number}]' for number, clause in enumerate(clauses, 1))
    words = ("ask", "What holds?", "--attach", "lease.pdf", "--url", server.url)
    return Job(words, clauses[-1], lambda asked: Reply(answer=answer))


DOCUMENT_CASES = (
    Case("`records import` of PDFs", 20, "ten-page files", _import),
    Case("`job run` over PDFs", 10, "ten-page files", _job),
    Case("`ask --attach` a PDF, citing each page", 20, "pages", _cited),
)
