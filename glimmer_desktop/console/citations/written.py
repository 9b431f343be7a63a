"""Find the citations and the quotations in an answer, in the forms that models write them."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from ...regexes import lazy

Span = tuple[int, int]
# How near a quotation its citations stand.
Nearness = Literal["beside", "sentence", "paragraph", "none"]

_RANGE = r"\d{1,7}(?!\d)(?: ?(?:[-‐‑–—]|to|through) ?\d{1,7}(?!\d))?"
_WORD = r"(?:pages?|pp?\.?|pgs?\.?|seiten?|s\.|p[áa]g(?:inas?|s?\.))[ \xa0\u202f=:]{0,2}"
# A further number is a page only if no word follows, as one does in `page 3, 30 days`.
_FURTHER = rf"(?:,? (?:and|&) |, ?)(?:{_WORD}{_RANGE}|{_RANGE}(?![.,]\d|%| (?!and\b|of\b|&)\w))"
_PAGES = lazy(rf"(?i)(?<![^\W_])(?<!\w\.){_WORD}{_RANGE}(?:{_FURTHER}){{0,20}}")
_SECTION = r"(?:§+|section|clause|article|paragraph|para\.|table|figure|schedule) ?[\w.()]{1,12}"
_MARKS = "*_`\"'“”‘’"
_NAME_THEN_PAGES = lazy(rf"(?i)[{_MARKS}]{{0,3}}(?:,? {_SECTION})?[\s,:#†–—-]{{0,3}}(?:on |at )?[(\[]?[*_]{{0,2}}")
_PAGES_THEN_NAME = lazy(rf"(?i)[*_]{{0,2}}(?: of| in| from|,) (?:the )?[{_MARKS}]{{0,3}}")
_SUFFIXES = "pdf|docx?|eml|mbox|msg|html?|txt|md|markdown|rtf|odt|png|jpe?g|tiff?|webp|gif|bmp"
_FILE = lazy(rf"(?i)(?<![\w./@:-])[^\W_][\w./+&-]{{0,200}}\.(?:{_SUFFIXES})(?![^\W_]|/)")
_CLOSING = "])】）;"
_LEAD_IN = lazy(rf"(?i)(?:[\s{_MARKS}]|(?:see|also|cf|from|in|per|sources?|id|file|document|and)\b[.:]?(?= ))*")
_IN_BRACKETS = lazy(rf"[\[(【;]([^\[\]()【】;\n]{{0,120}}?)[\s,:{_MARKS}]*\Z")
_ONLY_SECTION = lazy(rf"(?i)(?:{_SECTION})?")

_CODE = lazy(r"(?ms)^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)")
_INLINE_CODE = lazy(r"`[^`\n]+`")
_INSIDE = r"(?:(?!\n\s*\n){}){{1,3000}}?"
_QUOTATION = lazy(
    "|".join(
        [
            rf"(?<![A-Za-z0-9])[\"“](?!\s)({_INSIDE.format('(?:“[^“”]{1,200}”|[^“”])')})(?<![\s(])[\"”](?![A-Za-z0-9])",
            rf"„({_INSIDE.format('[^„]')})[“”\"]",
            rf"«({_INSIDE.format('[^«]')})»",
            rf"「({_INSIDE.format('[^「]')})」",
            r"(?<![\w'’])['‘](?=[^\W\d])((?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,1000}?)(?<!\s)['’](?!\w)",
        ]
    )
)
_BLOCKQUOTE = lazy(r"(?m)(?:^[ \t]*>.*(?:\n|\Z))+")
_QUOTE_LEAD = lazy(r"(?m)^[ \t]*(?:>[ \t]?)+")
_PARAGRAPH_END = lazy(r"\n\s*\n|\n(?=[ \t]*(?:[-*+•|#]|\d+[.)] ))")
_SENTENCE_END = lazy(r"[.!?][*_\"”’]*\s+(?=[^\sa-z\d(\[])|[。\n]")
_NO_WORDS = lazy(r"(?i)(?:[\W_]|\b(?:see|also|and|sources?|from|in|on|at|cf)\b)*")
_MOST_PAGES = 100


class Citation(NamedTuple):
    """A document's name as it is written, with some of its pages. Either may be missing."""

    span: Span
    name: str
    pages: tuple[int, ...]
    # True for a name in running text with no page, which may only be talk of the file.
    is_mention: bool = False


class Quotation(NamedTuple):
    """Words in quotation marks or in a block quotation, and the citations that they may belong to."""

    span: Span
    words: str
    citations: tuple[Citation, ...]
    nearness: Nearness


def names_a_page(answer: str) -> bool:
    return bool(_PAGES.search(answer))


def citations_in(answer: str, names: Collection[str]) -> list[Citation]:
    """An answer's citations in order. `names` are those of the documents that were read, which may have any form."""
    text = _blanked(answer, [code.span() for code in _CODE.finditer(answer)])
    named = _names_in(text, names)
    locators = [found for found in _PAGES.finditer(text) if not _overlaps(found.span(), named)]
    citations, used = [], set()
    for locator in locators:
        (start, end), pages = locator.span(), _numbers(locator[0])
        before = next((span for span in reversed(named) if span[1] <= start), None)
        after = next((span for span in named if span[0] >= end), None)
        if before and _NAME_THEN_PAGES.fullmatch(text, before[1], start):
            citations.append(Citation((before[0], end), text[slice(*before)], pages))
            used.add(before)
        elif after and _PAGES_THEN_NAME.fullmatch(text, end, after[0]):
            citations.append(Citation((start, after[1]), text[slice(*after)], pages))
            used.add(after)
        elif citation := _without_file(text, locator, names):
            citations.append(citation)
    taken = [citation.span for citation in citations]
    for start, end in named:
        if (start, end) not in used and not _overlaps((start, end), taken):
            opening = _IN_BRACKETS.search(text, max(start - 16, 0), start)
            is_cited = opening and _LEAD_IN.fullmatch(f"{opening[1]} ") and _closes(text, end)
            citations.append(Citation((start, end), text[start:end], (), not is_cited))
    return sorted(citations)


def _names_in(text: str, names: Collection[str]) -> list[Span]:
    """Where documents are named. Of two names that overlap, the longer counts."""
    spans = [found.span() for found in _FILE.finditer(text)]
    lowered = text.lower()
    for name in names:
        if ("." in name or "/" in name) and name.lower() in lowered:
            pattern = rf"(?i)(?<![^\W_])(?<![./-]){re.escape(name)}(?![^\W_]|[./]\w)"
            spans += [found.span() for found in re.finditer(pattern, text)]
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: span[0] - span[1]):
        if not _overlaps(span, kept):
            kept.append(span)
    return [_whole_name(text, span, kept) for span in sorted(kept)]


def _whole_name(text: str, span: Span, names: Sequence[Span]) -> Span:
    """A name's span, widened to its square bracket, so that `[old lease.pdf, page 3]` is not taken for lease.pdf."""
    opening = _IN_BRACKETS.search(text, max(span[0] - 120, 0), span[0])
    if not opening or text[opening.start()] != "[" or re.search(r"[,:\"“]", opening[0]):
        return span
    start = min(_end_of(_LEAD_IN, text, opening.start(1)), span[0])
    return span if _overlaps((start, span[0]), names) else (start, span[1])


def _without_file(text: str, locator: re.Match[str], names: Collection[str]) -> Citation | None:
    """A citation such as `(p. 4)` or `[Lease, page 4]`. With an unknown name in round brackets, it is of a book."""
    opening = _IN_BRACKETS.search(text, max(locator.start() - 130, 0), locator.start())
    pages = _numbers(locator[0])
    if not opening or not _closes(text, locator.end()):
        return None
    start = min(_end_of(_LEAD_IN, text, opening.start(1)), opening.end(1))
    name = text[start : opening.end(1)]
    if _ONLY_SECTION.fullmatch(name) or name.lower() in ("on", "at"):
        return Citation(locator.span(), "", pages)
    if text[opening.start()] == "[" or name.casefold() in map(str.casefold, names):
        return Citation((start, locator.end()), name, pages)
    return None


def _closes(text: str, place: int) -> bool:
    return text[place : place + 4].lstrip(f"{_MARKS}. ")[:1] in tuple(_CLOSING)


def _numbers(locator: str) -> tuple[int, ...]:
    """The pages that are meant. Of a range too long to be meant, its first pages and its last."""
    pages: list[int] = []
    for written in re.findall(_RANGE, locator, re.IGNORECASE):
        first, last = (re.findall(r"\d+", written) * 2)[:2]
        last = first[: max(len(first) - len(last), 0)] + last  # As in 112-14.
        pages += [int(first), *range(int(first), int(last))[:_MOST_PAGES], int(last)]
    return tuple(dict.fromkeys(pages))


def quotations_in(answer: str, citations: Sequence[Citation]) -> list[Quotation]:
    """An answer's quotations in order. Code is not quotation, and nor is a document's name."""
    text = _blanked(answer, [code.span() for code in _CODE.finditer(answer)])
    text = _blanked(text, [code.span() for code in _INLINE_CODE.finditer(text)])
    marked = {found.span(): found.span(found.lastindex or 0) for found in _QUOTATION.finditer(text)}
    blocks: list[Span] = []
    for block in _BLOCKQUOTE.finditer(text):
        # Quotation marks inside a block are the source's own, unless they open it or come after a citation.
        for span in _pieces_of_block(text, block, citations):
            if not any(span[0] <= start <= span[0] + 2 or start < span[0] < end for start, end in marked):
                blocks.append(span)
    marked = {outer: inner for outer, inner in marked.items() if not _overlaps(outer, blocks)}
    marked |= {span: span for span in blocks}
    # Without the insides of quotations and citations, whose full stops end no sentence of the answer.
    bare = _blanked(answer, [(start, end - 1) for start, end in marked.values()], "X")
    bare = _blanked(bare, [citation.span for citation in citations], "~")
    quotations = []
    for outer, inner in sorted(marked.items()):
        words = _QUOTE_LEAD.sub("", answer[slice(*inner)]).strip()
        is_name = any(start <= inner[0] and inner[1] <= end + 1 for (start, end), *_ in citations)
        if re.search(r"[^\W_]", words) and not is_name:
            outside = [citation for citation in citations if not _overlaps(citation.span, [inner])]
            quotations.append(Quotation(inner, words, *_cited_for(bare, outer, outside)))
    return quotations


def _pieces_of_block(text: str, block: re.Match[str], citations: Sequence[Citation]) -> Iterator[Span]:
    """A block quotation's stretches of words between its citations."""
    start = block.start()
    cuts = [cited.span for cited in citations if not cited.is_mention and _overlaps(cited.span, [block.span()])]
    for end, following in (*cuts, (block.end(), 0)):
        words = re.sub(r"(?i)(?:[\[(—–]|--|source:)[\s*_]*(?:see |source: )?\Z", "", text[start:end])
        words = words.rstrip(" \t\n>*_")
        lead = len(words) - len(words.lstrip(" \t\n>*_]).,;:"))
        if not _NO_WORDS.fullmatch(words):
            yield start + lead, start + len(words)
        start = following


def _cited_for(bare: str, span: Span, citations: Sequence[Citation]) -> tuple[tuple[Citation, ...], Nearness]:
    start, end = _around(_PARAGRAPH_END, bare, span)
    near = [citation for citation in citations if start <= citation.span[0] < end]
    later = [citation for citation in near if citation.span[0] >= span[1]]
    if beside := _run_from(bare, span[1], [citation for citation in later if not citation.is_mention]):
        return beside, "beside"
    first, last = _around(_SENTENCE_END, bare, span)
    if within := [citation for citation in near if first <= citation.span[0] < last]:
        return tuple(within), "sentence"
    if near:
        return tuple(near), "paragraph"
    if _NO_WORDS.fullmatch(bare, start, span[0]) and _NO_WORDS.fullmatch(bare, span[1], end):
        # It stands alone, so its citation is on a line of its own below, or in the words that lead up to it.
        below = _run_from(bare, span[1], [citation for citation in citations if citation.span[0] >= end])
        if below and _NO_WORDS.fullmatch(bare[below[-1].span[1] :].partition("\n")[0]):
            return below, "beside"
        lead_end = len(bare[:start].rstrip())
        lead_start, _ = _around(_PARAGRAPH_END, bare, (lead_end, lead_end))
        if above := [citation for citation in citations if lead_start <= citation.span[0] < lead_end]:
            return tuple(above), "sentence"
    return (), "none"


def _run_from(bare: str, place: int, citations: Sequence[Citation]) -> tuple[Citation, ...]:
    """The citations that follow a place, and each other, with no words between."""
    run = []
    for citation in citations:
        between = bare[place : citation.span[0]]
        # After a full stop or an `and`, one that is not in brackets begins something new.
        is_new = re.search(r"(?:[.!?][\"”]?|\band) +[*_`]*\Z", bare[max(place - 2, 0) : citation.span[0]])
        if not _NO_WORDS.fullmatch(between) or is_new:
            break
        run.append(citation)
        place = citation.span[1]
    return tuple(run)


def claim_of(answer: str, citation: Citation, citations: Sequence[Citation]) -> str:
    """The words that a citation is given for: its sentence, or its own part of one that has other citations."""
    spans = [other.span for other in citations if not other.is_mention]
    bare = _blanked(answer, spans, "\0")
    start, end = _around(_SENTENCE_END, bare, citation.span)
    parts = bare[start : citation.span[0]].split("\0"), bare[citation.span[1] : end].split("\0")
    before = next((part for part in reversed(parts[0]) if not _NO_WORDS.fullmatch(part)), "")
    after = parts[1][0] if len(parts[1]) == 1 or not before else ""
    words = f"{before.rstrip('[(【 ')}{after.lstrip('])】')}".replace("*", "").replace("`", "")
    return " ".join(words.split()).strip("-•>|,;[(])【】 ")


def _around(ends: re.Pattern[str], text: str, span: Span) -> Span:
    """The sentence or the paragraph that a span is in."""
    before = [found.end() for found in ends.finditer(text, max(span[0] - 3000, 0), span[0] + 1)]
    after = ends.search(text, max(span[1] - 2, span[0]))
    start = max((place for place in before if place <= span[0]), default=max(span[0] - 3000, 0))
    return start, max(after.start(), span[1]) if after else len(text)


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := pattern.match(text, start)) else start


def _overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def _blanked(text: str, spans: Sequence[Span], filler: str = " ") -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = filler * (end - start)
    return "".join(characters)
