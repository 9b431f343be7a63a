"""Say of each citation and quotation in an answer what the pages bear out. Only words that were found count as such."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import Literal, NamedTuple

from ...errors import BadInputError
from ...ledger.events import Event, RequestSent, RunStarted
from ...ledger.ledger import Ledger
from ...tools.documents import READ_PAGES
from ...wording import cut_after
from ...workspace.documents.pages import pages_text
from ...workspace.excerpts import best_excerpts, telling_phrases
from ...workspace.saved import SavedWorkspace
from ...workspace.store import Workspace
from ...workspace.words import spaced
from .matching import Quoted, is_negated, solid
from .shown import Shown
from .sources import Citable, Located, Place, Sources, Words
from .written import Citation, Quotation, Span, citations_in, claim_of, names_a_page, quotations_in

# Of a quotation: found, shortened, elsewhere, distorted or absent. Of a citation: read, unread or missing.
# Of either: unchecked.
State = Literal["found", "shortened", "elsewhere", "distorted", "absent", "read", "unread", "missing", "unchecked"]
FLAGGED: tuple[State, ...] = ("elsewhere", "distorted", "absent", "unread", "missing")
# Fewer words in quotation marks, with no citation in their sentence, are taken for a term and not a quotation.
_FEWEST_WORDS = 4
_LONGEST_NAME, _LONGEST_OMISSION = 80, 120


class Finding(NamedTuple):
    """What came of one quotation, or of a citation. `verdict` is our own sentence, and `words` are the model's."""

    state: State
    verdict: str
    words: str
    # Where the words are in the answer, and where the citations are that lead to `place`.
    span: Span
    citations: tuple[Span, ...]
    place: Place | None = None
    is_quotation: bool = False

    @property
    def is_flagged(self) -> bool:
        return self.state in FLAGGED


def may_cite(ledger: Ledger, answer: str) -> bool:
    """Whether an answer is worth checking: it is of a conversation, which has documents or in which it names a page."""
    has_documents = any(tool.name == READ_PAGES.name for tool in ledger.started.tools)
    has_parts = any(message.parts for message in ledger.spoken)
    return bool(ledger.started.workspace) and (has_documents or has_parts or names_a_page(answer))


def check_stored(events: Sequence[Event], step: int, answer: str) -> list[Finding]:
    """`check`, with a connection of its own to the run's workspace if that is still there. Call it from a thread."""
    started = events[0]
    assert isinstance(started, RunStarted), "A run begins with this event."
    try:
        workspace = SavedWorkspace(started.workspace or "")
    except BadInputError:
        return check(events, step, answer, None)
    with closing(workspace), workspace.reporting():
        return check(events, step, answer, workspace if workspace.id == started.workspace_id else None)


def check(events: Iterable[Event], step: int, answer: str, workspace: Workspace | None) -> list[Finding]:
    """The findings on an answer that was written in turn `step`, in the order of its words."""
    return _Checker(Shown(_before(events, step)), workspace, answer).findings()


def _before(events: Iterable[Event], step: int) -> Iterator[Event]:
    for event in events:
        if isinstance(event, RequestSent) and not (step := step - 1):
            return
        yield event


class _Checker:
    def __init__(self, shown: Shown, workspace: Workspace | None, answer: str) -> None:
        self._shown, self._sources, self._answer = shown, Sources(shown, workspace), answer
        self._user, self._calls = Words(shown.by_user), Words(shown.in_calls)
        self._citations = citations_in(answer, self._sources.names)

    def findings(self) -> list[Finding]:
        quotations = list(filter(None, map(self._of_quotation, quotations_in(self._answer, self._citations))))
        covered = {span for finding in quotations for span in finding.citations}
        citations = filter(None, (self._of_citation(cited) for cited in self._citations if not cited.is_mention))
        kept = [finding for finding in citations if finding.is_flagged or finding.span not in covered]
        return sorted([*quotations, *kept], key=lambda finding: finding.span)

    def _documents(self, citation: Citation) -> list[Citable]:
        """What a citation may mean, the likeliest first. A page alone is of the document that was last named."""
        earlier = [other.name for other in self._citations if other.name and other.span <= citation.span]
        documents = self._sources.named(earlier[-1]) if earlier else self._sources.read
        return sorted(documents, key=lambda document: not all(map(document.was_read, citation.pages)))

    def _of_citation(self, citation: Citation) -> Finding | None:
        def finding(state: State, verdict: str, place: Place | None = None) -> Finding:
            return Finding(state, verdict, claim, citation.span, (citation.span,), place)

        claim, documents = claim_of(self._answer, citation, self._citations), self._documents(citation)
        if not citation.name and len({document.name for document in documents}) != 1:
            return finding("unchecked", "Cannot be checked: it names no one document") if documents else None
        if not documents:
            name = citation.name[:_LONGEST_NAME]
            if self._sources.results.have(solid(citation.name)):
                return finding("unchecked", f"Cannot be checked: {name} is named in a result, but is no document here")
            return finding("missing", f"There is no document called {name}")
        document = documents[0]
        count = document.page_count
        if beyond := [page for page in citation.pages if page < 1 or (count and page > count)]:
            last = f". Its last is {count:,}" if count else ""
            return finding("missing", f"{document.name} has no page {beyond[0]}{last}")
        read = list(filter(document.was_read, citation.pages or document.numbers))
        if (unread := [page for page in citation.pages if page not in read]) or not read:
            first = (unread or [1])[0]
            place = document.place(first, {}) if document.is_stored else None
            if not unread and self._sources.results.have(solid(document.name)):
                return finding("unchecked", f"The model saw the record of {document.name}, and no page of it", place)
            return finding("unread", f"The model did not read {_label(document, unread)}", place)
        label, place = _label(document, citation.pages), _nearest(document, read, claim)
        if all(document.page(page).state != "text" for page in read):
            return finding("unchecked", f"Cannot be checked: {_why_not(document, read[0], label)}", place)
        return finding("read", f"The model read {label}, and quotes nothing to check", place)

    def _of_quotation(self, quotation: Quotation) -> Finding | None:
        quoted = Quoted(quotation.words)
        if not quoted.pieces:
            return None
        cited = [
            (citation, document, citation.pages or document.numbers)
            for citation in quotation.citations
            for document in self._documents(citation)
        ]
        is_short = len(spaced(quotation.words).split()) < _FEWEST_WORDS
        is_loose = quotation.nearness in ("paragraph", "none")
        if is_short and is_loose:
            return None
        best = ((_best(document.locate(quoted, pages)), citation) for citation, document, pages in cited)
        if hits := [(found, citation) for found, citation in best if found]:
            found, citation = min(hits, key=lambda hit: _doubt(hit[0]))
            return self._of_located(quotation, found, (citation.span,), is_where_cited=True)
        whose = self._repeats(quoted, with_calls=is_loose or is_short)
        if whose and (is_short or quotation.nearness != "beside"):
            return None
        spans = () if is_loose else tuple(citation.span for citation in quotation.citations)
        searched = [(document, document.numbers) for document in dict.fromkeys(each for _, each, _ in cited)]
        others = [(document, document.shown_numbers) for document in self._sources.read]
        located = (found for document, pages in (*searched, *others) for found in document.locate(quoted, pages))
        elsewhere = _best(located)
        # What may well be on a cited scan is not said to be missing from it.
        scan = _scan_among([(document, pages) for _, document, pages in cited])
        if elsewhere and (is_loose or not scan):
            return self._of_located(quotation, elsewhere, spans, is_where_cited=is_loose)
        if is_loose and not (cited or self._sources.read):
            return None
        state, verdict, place = self._not_found(quotation, cited, scan or (_scan_among(others) if is_loose else None))
        if whose and state == "absent":
            verdict += f". These are {whose}"
        return Finding(state, verdict, quotation.words, quotation.span, spans, place, is_quotation=True)

    def _not_found(
        self,
        quotation: Quotation,
        cited: Sequence[tuple[Citation, Citable, Sequence[int]]],
        scan: tuple[Citable, int] | None,
    ) -> tuple[State, str, Place | None]:
        if scan:
            document, page = scan
            why = _why_not(document, page, _label(document, [page]))
            return "unchecked", f"Cannot be checked: {why}", document.place(page, {})
        if not cited or quotation.nearness == "paragraph":
            if self._shown.saw_other_images:
                return "unchecked", "Cannot be checked: it may be from an image that a tool returned", None
            return "absent", "Not in anything that the model read", None
        _, document, pages = cited[0]
        known = [page for page in pages if page in document.numbers]
        place = _nearest(document, known, quotation.words) if known else None
        if known and all(document.page(page).state == "transcribed" for page in known):
            return "absent", f"Not in the transcription of {_label(document, known)}", place
        is_whole = not document.has_changed and all(document.page(page).state == "text" for page in known)
        return "absent", f"Not in {document.name if is_whole else f'what the model read of {document.name}'}", place

    def _of_located(
        self, quotation: Quotation, found: Located, citations: tuple[Span, ...], *, is_where_cited: bool
    ) -> Finding:
        document, pages, match = found.document, list(found.passages), found.match
        label, start = _label(document, pages), quotation.span[0]
        is_kept = not match.omitted and is_negated(self._answer, start)
        state: State
        if match.dropped and not is_kept:
            state, verdict = "distorted", f"Leaves out “{match.dropped}” from {label}"
        elif not is_where_cited:
            where = f"the transcription of {label}" if found.is_transcribed else label
            state, verdict = "elsewhere", f"Not where it is cited, but in {where}"
        elif found.is_transcribed:
            state, verdict = "unchecked", f"Cannot be checked: it matches only a model's transcription of {label}"
        else:
            state, verdict = "found", f"Found in {label}"
            if match.omitted:  # No list of words can tell whether these change what it says.
                omitted = " and ".join(f"“{cut_after(words, _LONGEST_OMISSION)}”" for words in match.omitted)
                state, verdict = "shortened", f"Shortened from {label}, without {omitted}"
            if document.has_changed:
                verdict += ", as it was when the model read it"
        place = document.place(pages[0], found.passages)
        return Finding(state, verdict, quotation.words, quotation.span, citations, place, is_quotation=True)

    def _repeats(self, quoted: Quoted, *, with_calls: bool) -> str:
        """Whose words these are, if they are from the conversation and not from a document."""
        if self._user.repeat(quoted):
            return "your own words"
        if self._sources.results.repeat(quoted):
            return "the words of a record or a result"
        return "the model's own words" if with_calls and self._calls.repeat(quoted) else ""


def _doubt(found: Located) -> tuple[bool, bool, int]:
    return bool(found.match.dropped), found.is_transcribed, found.match.end - found.match.start


def _best(places: Iterable[Located]) -> Located | None:
    """The place with the least doubt. The search ends at one with none."""
    doubtful = []
    for found in places:
        if not (found.match.dropped or found.match.omitted or found.is_transcribed):
            return found
        doubtful.append(found)
    return min(doubtful, key=_doubt, default=None)


def _scan_among(places: Iterable[tuple[Citable, Sequence[int]]]) -> tuple[Citable, int] | None:
    return next(((each, page) for each, pages in places for page in pages if each.was_only_seen(page)), None)


def _why_not(document: Citable, page: int, label: str) -> str:
    if document.was_only_seen(page):
        return f"the model saw {label} only as an image"
    if document.page(page).state == "transcribed":
        return f"the text of {label} is a model's transcription"
    return f"most of {label} is not text"


def _label(document: Citable, pages: Sequence[int]) -> str:
    if not pages or (document.page_count == 1 and list(pages) == [1]):
        return document.name
    return f"{document.name}, {pages_text(sorted(pages))}"


def _nearest(document: Citable, pages: Sequence[int], words: str) -> Place:
    """The page among these, and the passage on it, that has the most of some words."""
    texts = [document.page(page).text for page in pages]
    excerpts = best_excerpts(texts, {phrase: len(phrase) for phrase in telling_phrases(words)})
    page, text, excerpt = max(zip(pages, texts, excerpts, strict=True), key=lambda each: each[2].score)
    return document.place(page, {page: text[excerpt.start : excerpt.end].strip()} if excerpt.score else {})
