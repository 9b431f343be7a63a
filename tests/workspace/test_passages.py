"""Searching the pages of documents."""

import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from glimmer_desktop.workspace.excerpts import best_excerpts
from glimmer_desktop.workspace.store import WorkspaceError
from tests.documents.making import pdf
from tests.workspace.filing import filing_in

WORDS = [
    "the",
    "tenant",
    "landlord",
    "shall",
    "lease",
    "premises",
    "pay",
    "rent",
    "within",
    "days",
    "of",
    "any",
    "notice",
    "period",
    "repair",
    "keep",
    "good",
]
CLAUSE = "Either party may terminate this lease early by giving ninety days written notice."


def filler(seed, sentences=20):
    chance = random.Random(seed)
    return " ".join(" ".join(chance.choices(WORDS, k=12)).capitalize() + "." for _ in range(sentences))


def lease(**clauses):
    """Sixty pages of the same words, with a clause in the middle of those named, as `page7`."""
    middles = (clauses.get(f"page{page}", "") for page in range(1, 61))
    return "\f".join(f"{filler(page)} {middle} {filler(-page, 5)}" for page, middle in enumerate(middles))


@pytest.fixture
def filing(tmp_path):
    with filing_in(tmp_path) as made:
        yield made


@pytest.mark.parametrize(
    "query",
    [
        "terminate",
        "termination notice",
        "When can the tenant terminate the lease early?",
        "how many days notice to end the lease early",
        '"ninety days written notice"',
    ],
)
def test_a_query_finds_the_clause_in_a_long_document(filing, query):
    filing.put({"lease.txt": lease(page47=CLAUSE)}).bring_in()
    best = filing.search(query).passages[0]
    assert best.page == 47
    assert CLAUSE in best.text
    assert len(best.text) < 750


def test_the_clause_comes_before_a_page_that_has_every_word_by_chance(filing):
    scattered = f"Cancellation of parking. {filler(1, 5)} An early start. {filler(2, 5)} Terminate the alarm."
    filing.put({"lease.txt": lease(page3=scattered, page47=CLAUSE)}).bring_in()
    assert filing.places("terminate early cancellation notice") == [("lease.txt", 47), ("lease.txt", 3)]


def test_a_phrase_of_common_words_is_found_among_pages_that_all_have_them(filing):
    phrase = "good good repair of the the premises"
    filing.put({"lease.txt": lease(page55=phrase)}).bring_in()
    found = filing.search(phrase)
    assert found.total == 60
    assert phrase in found.passages[0].text


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Le préavis de résiliation est de trois mois.", "preavis RESILIATION"),
        ("Die Kündigungsfrist beträgt drei Monate.", "kündigung"),
        ("本契約の解約には三か月前の通\n知が必要です。", "通知"),
        ("本契約の解約には三か月前の通知が必要です。", "解約の通知期間は何日ですか"),
        ("承租人应提前三个月通知出租人解除合同。", "如何解除合同"),
        ("A fee for indemni-\nfication is due.", "indemnification"),
        ("The deposit is non-\nrefundable.", "non-refundable"),
        ("See INV-2041 for it.", "inv-2041"),
    ],
)
def test_words_are_found_in_any_script_and_across_a_line_end(filing, text, query):
    filing.put({"a.txt": f"{filler(1)}\f{filler(2)} {text} {filler(3, 4)}", "b.txt": "INV-20411 契約書"}).bring_in()
    best = filing.search(query).passages[0]
    assert (best.key, best.page) == ("a.txt", 2)
    assert text in best.text


def test_a_phrase_across_the_end_of_a_page_is_found_once_with_both_halves(filing):
    filing.put({"a.txt": f"{filler(1)} An act of force\nPage 1 of 2\fmajeure suspends it. {filler(2)}"}).bring_in()
    (passage,) = filing.search("force majeure").passages
    assert passage.page == 1
    assert "act of force" in passage.text
    assert passage.continued.startswith("majeure suspends")
    assert filing.places("majeure suspends") == [("a.txt", 2)]


def test_a_word_of_the_documents_name_chooses_among_documents(filing):
    filing.put({"acme/lease.txt": lease(page2=CLAUSE), "zenith/lease.txt": lease(page9=CLAUSE)}).bring_in()
    assert filing.places("Zenith termination") == [("zenith/lease.txt", 9)]
    assert filing.places("termination", key="acme/lease.txt") == [("acme/lease.txt", 2)]
    with pytest.raises(WorkspaceError, match="2 documents are called"):
        filing.open("lease.txt")


def test_paging_gives_every_page_once(filing):
    filing.put({"lease.txt": lease()}).bring_in()
    pages = [page for offset in range(0, 63, 7) for _, page in filing.places("pay rent", limit=7, offset=offset)]
    assert sorted(pages) == list(range(1, 61))


def test_a_search_says_when_no_page_has_every_word(filing):
    filing.put({"lease.txt": lease(page2=CLAUSE)}).bring_in()
    assert filing.search("terminate").complete
    assert not filing.search("terminate zebra").complete
    assert filing.search("zebra").total == 0


def test_a_transcription_is_searched_and_replaces_an_earlier_one(filing):
    filing.put({"scan.pdf": pdf("An act of force", None, None)}).bring_in()
    assert [document.unread for document in filing.search("walrus").unread] == [2]
    document = filing.open("scan.pdf")
    document.transcribe(2, "A walrus")
    document.transcribe(2, "majeure, or a heron")
    assert filing.places("walrus") == []
    assert filing.search("heron").passages[0].is_transcribed
    assert filing.places("force majeure") == [("scan.pdf", 1)]
    assert document.unread_pages() == [3]
    assert [document.unread for document in filing.search("heron").unread] == [1]
    with pytest.raises(WorkspaceError, match="has text of its own"):
        document.transcribe(1, "Something else")


def test_no_query_is_search_syntax(filing):
    filing.put({"a.txt": "One NEAR two.\fAND three"}).bring_in()
    pieces = st.sampled_from(['"', "*", "NEAR(", "AND", "words:", "{", "^", "-", " ", "\0", "解", "約", "two", "é"])

    @settings(max_examples=60, suppress_health_check=list(HealthCheck), deadline=None, derandomize=True)
    @given(st.lists(pieces, max_size=8).map("".join))
    def check(query):
        found = filing.search(query)
        assert found.total == len(found.passages)

    check()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["word ", "End. ", "\n\n", "x" * 50 + " ", "。"]), max_size=300), st.integers(0, 300))
def test_an_excerpt_has_the_match_wherever_it_is(parts, place):
    text = "".join([*parts[:place], " walrus ", *parts[place:]])
    (excerpt,) = best_excerpts([text], {'"walrus"': 1})
    assert "walrus" in excerpt.of(text)
