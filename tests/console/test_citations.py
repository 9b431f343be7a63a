"""What an answer's citations and quotations come to, on imported and on attached documents."""

import pytest
from msgspec.structs import replace

from glimmer_desktop.console.approval import Unattended
from glimmer_desktop.console.attachments import parts_of, read_attachment
from glimmer_desktop.console.citations.checking import check, check_stored
from glimmer_desktop.ledger.events import UserSpoke
from tests.documents.making import eml, image, pdf
from tests.rig.office import converse, open_session
from tests.rig.scripts import answering, calling
from tests.workspace.filing import filing_in

LEASE = pdf(
    "Dock 4 lease\nThe rent is 900 euros a month. No pets are allowed.\nThe tenant may give\nPage 1 of 5",
    "Dock 4 lease\nnotice after twelve months. The tenant shall not sublet the premises.\nPage 2 of 5",
    None,
    "The keys are handed over on the first day.",
    "Signed in Lisbon by both of the parties.",
)
OFFER = "The deposit is three months of rent."
FINDINGS = [
    ('"The rent is 900 euros a month" [lease.pdf, page 1]', "found", "Found in lease.pdf, page 1"),
    ('"may give notice after twelve months" (lease.pdf, p. 2)', "found", "Found in lease.pdf, pages 1-2"),
    (
        '"The rent is … a month" (lease.pdf, pp. 1-2)',
        "shortened",
        "Shortened from lease.pdf, page 1, without “900 euros”",
    ),
    ('You may not "sublet the premises" [lease.pdf, page 2]', "found", "Found in lease.pdf, page 2"),
    ('It says "the deposit is three months".', "found", "Found in offer.txt"),
    ('"The rent is 950 euros a month" [lease.pdf, page 1]', "absent", "Not in lease.pdf"),
    ('"The tenant shall sublet" [lease.pdf, page 2]', "absent", "Not in lease.pdf"),
    ('It says "the garden is for all to use".', "absent", "Not in anything that the model read"),
    ('"pets are allowed" [lease.pdf, page 1]', "distorted", "Leaves out “No” from lease.pdf, page 1"),
    ('No, "pets are allowed" [lease.pdf, page 1]', "distorted", "Leaves out “No” from lease.pdf, page 1"),
    ('"the first day" [lease.pdf, page 2]', "elsewhere", "Not where it is cited, but in lease.pdf, page 4"),
    ('"shall … sublet" [lease.pdf, page 2]', "distorted", "Leaves out “not” from lease.pdf, page 2"),
    ('"The rent is 900" [lease.pdf, page 2]', "elsewhere", "Not where it is cited, but in lease.pdf, page 1"),
    ('"The deposit is three" [lease.pdf, page 1]', "elsewhere", "Not where it is cited, but in offer.txt"),
    ("Rent is 900 [lease.pdf, page 1].", "read", "The model read lease.pdf, page 1, and quotes nothing to check"),
    ("So [lease.pdf, page 9].", "missing", "lease.pdf has no page 9. Its last is 5"),
    ("So [deed.pdf, page 1].", "missing", "There is no document called deed.pdf"),
    ("So [lease.pdf, page 3].", "unread", "The model did not read lease.pdf, page 3"),
]


def papers(tool, **arguments):
    return calling(f"records.{tool}", {"collection": "papers", **arguments})


READING = papers("read", id="lease.pdf"), papers("search", query="deposit")


@pytest.fixture
def filing(tmp_path):
    with filing_in(tmp_path) as made:
        made.put({"lease.pdf": LEASE, "offer.txt": OFFER, "other.txt": "Never opened by anyone."}).bring_in()
        yield made


def events_after(*turns):
    with open_session("Office") as session:
        converse(session, turns, Unattended(allow_writes=False))
        return session.ledger.events


def attaching(events, files, text="What is due?"):
    parts = [part for name, data in files.items() for part in parts_of(read_attachment(data, name).contents)]
    return [events[0], UserSpoke(text, parts=tuple(parts))]


def seeing(events):
    return [replace(events[0], runtime=replace(events[0].runtime, vision=True)), *events[1:]]


def said(events, answer):
    return [(finding.state, finding.verdict) for finding in check_stored(events, 99, answer)]


def states(events, answer):
    return [state for state, _ in said(events, answer)]


@pytest.mark.parametrize("is_attached", [False, True])
def test_each_kind_of_finding_is_told_apart(filing, is_attached):
    events = events_after(*READING)
    if is_attached:
        events = attaching(events, {"lease.pdf": LEASE, "offer.txt": OFFER.encode()})
    for answer, state, verdict in FINDINGS:
        assert said(events, answer) == [(state, verdict)], answer


def test_a_page_that_was_not_read_is_flagged_even_if_it_has_the_words(filing):
    events = events_after(*READING)
    assert states(events, '"Signed in Lisbon" [lease.pdf, page 5]') == ["found", "unread"]
    assert said(events, "So [other.txt].") == [("unread", "The model did not read other.txt")]
    assert [finding.state for finding in check(events, 1, "So [lease.pdf, page 1]", filing.workspace)] == ["unread"]


def test_the_place_has_the_pages_own_words_on_each_page(filing):
    answer = '"tenant may give notice" [lease.pdf, page 1]. Subletting is forbidden [lease.pdf, page 2].'
    quoted, paraphrased = check_stored(events_after(*READING), 99, answer)
    assert quoted.place.passages == {1: "tenant may give", 2: "notice"}
    assert "shall not sublet" in paraphrased.place.passages[2]


def test_words_that_also_end_the_page_before_are_found_on_their_own_page(filing):
    events = attaching(events_after(), {"a.txt": b"First pay the fee\fThen we say: pay the fee again."})
    assert said(events, '"pay the fee" [a.txt, page 2]') == [("found", "Found in a.txt, page 2")]


def test_each_citation_of_a_sentence_has_its_own_part_of_it(filing):
    answer = "Well. Rent is **900** [lease.pdf, page 1], and no subletting (lease.pdf, p. 2). That is all."
    findings = check_stored(events_after(*READING), 99, answer)
    assert [finding.words for finding in findings] == ["Rent is 900", "and no subletting"]


def test_marks_that_repeat_the_user_a_record_or_a_search_are_not_flagged(filing, command, tmp_path):
    (tickets := tmp_path / "tickets.csv").write_text("id,subject\nT-1,The boiler is broken again\n")
    command("records", "import", "Office", tickets)
    ticket = calling("records.get", {"collection": "tickets", "id": "T-1"})
    searches = papers("search", query="who mends a broken boiler"), ticket
    events = [*events_after(*READING, *searches), UserSpoke("Is there a fee for paying late?")]
    answer = (
        'You asked about "a fee for paying late", and T-1 says "The boiler is broken again", but the rent is all '
        'there is [lease.pdf, page 1].\n\nI searched for "who mends a broken boiler", a "repair" matter.'
    )
    assert states(events, answer) == ["read"]
    assert said(events, 'Yes: "a fee for paying late" [lease.pdf, page 1]') == [
        ("absent", "Not in lease.pdf. These are your own words")
    ]


def test_what_was_seen_only_as_an_image_cannot_be_checked(filing):
    events = attaching(events_after(), {"lease.pdf": LEASE, "scan.png": image()})
    for answer in ('"Total 40" [lease.pdf, page 3]', '"Total 40" [scan.png]', 'It says "the total is 40 euros".'):
        assert states(seeing(events), answer) == ["unchecked"]
    assert states(events, '"Total 40" [scan.png]') == ["absent", "unread"]


def test_a_transcription_verifies_nothing(filing):
    filing.open("lease.pdf").transcribe(3, "The fee is 40 euros.")
    events = events_after(*READING)
    assert states(events, '"The fee is 40 euros" [lease.pdf, page 3]') == ["unchecked"]
    assert said(events, '"The fee is 45" [lease.pdf, page 3]') == [
        ("absent", "Not in the transcription of lease.pdf, page 3")
    ]


def test_a_document_that_has_changed_is_checked_and_shown_as_it_was_read(filing):
    events = events_after(*READING)
    filing.put({"lease.pdf": pdf("The rent is 950 euros a month.")}).bring_in()
    for workspace in (filing.workspace, None):
        old, new = check(events, 99, '"rent is 900" [lease.pdf, page 1] "rent is 950" [lease.pdf, page 1]', workspace)
        assert old.verdict == "Found in lease.pdf, page 1, as it was when the model read it"
        assert "900 euros" in old.place.kept[0].text
        assert new.state == "absent"


def test_a_text_that_was_read_as_a_record_counts_as_read(tmp_path):
    with filing_in(tmp_path) as filing:
        filing.put({"notes.md": "# Notes\n\nThe office closes at six."}).bring_in()
        events = events_after(papers("get", id="notes.md"))
        assert states(events, '"closes at six" [notes.md, page 1]') == ["found"]


def test_a_mails_attachment_is_cited_by_its_own_name(filing):
    events = attaching(events_after(), {"in.eml": eml("See it.", attachments={"lease.pdf": LEASE})})
    assert said(events, '"rent is 900" (lease.pdf, p. 1)') == [("found", "Found in in.eml/lease.pdf, page 1")]


def test_ask_tells_the_model_how_to_cite_an_attachment_and_prints_the_flags(command, llama, tmp_path):
    (lease := tmp_path / "lease.pdf").write_bytes(LEASE)
    answer = 'It is "900 euros a month" [lease.pdf, page 1], and "paid in gold" (lease.pdf, p. 2).'
    server = llama([("as [lease.pdf, page 3]", answering(answer))])
    finished = command("ask", "What is due?", "--attach", lease, "--url", server.url)
    assert (finished.status, finished.out.strip()) == (0, answer)
    assert [line for line in finished.err.splitlines() if "Flagged" in line] == [
        "Flagged. Not in lease.pdf: “paid in gold”"
    ]
