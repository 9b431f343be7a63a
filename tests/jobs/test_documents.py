"""Jobs over documents: whole, in parts, with pages that go unread, and transcribed."""

import csv
import re
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glimmer_desktop.jobs.answers import Row
from glimmer_desktop.jobs.fields import Field
from glimmer_desktop.jobs.locating import place_of
from glimmer_desktop.jobs.portions import Room, portions_of
from glimmer_desktop.jobs.report import ModeResult, SampleReport
from glimmer_desktop.ledger.content import images_in
from glimmer_desktop.workspace.documents.pages import OpenDocument
from glimmer_desktop.workspace.documents.passages import search_pages
from glimmer_desktop.workspace.documents.shelf import Shelf, StoredPage
from glimmer_desktop.workspace.job_rows import Load
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.documents.making import eml, image, pdf
from tests.rig.jobs import TOTALS, by_total
from tests.rig.scripts import calling
from tests.rig.standin import Reply

FILLER = "\n".join(f"Item {number}: paper, toner and staples for the office" for number in range(30))


def shelve(desk, **files):
    (folder := desk.folder / "invoices").mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name.replace("_", ".")).write_bytes(data)
    done = desk.command("records", "import", "W", folder)
    assert done.status == 0, done.err
    return done


def totals(desk):
    rows = desk.command("records", "query", "W", "SELECT * FROM invoices").json["rows"]
    return {row["id"]: row.get("total") for row in rows}


def on(desk, server, *words):
    return desk.job("run", *TOTALS, "--url", server.url, *words)


def transcribe(desk, server, *words):
    return desk.command("job", "transcribe", "--workspace", "W", "--url", server.url, *words)


def test_a_folder_becomes_a_table_at_one_request_a_document(desk):
    shelve(desk, a_pdf=pdf("Invoice", "Total: 120.5"), b_txt=b"Total: 30", c_eml=eml("Total: 7"))
    done = on(desk, desk.serve(by_total), "--apply")
    assert done.status == 0, done.err
    assert "Not asked yet: 3 documents, 4 pages." in done.err
    assert len(desk.model.rows) == 3
    assert desk.command("records", "query", "W", "SELECT sum(total) AS t FROM invoices").json["rows"] == [{"t": 157.5}]
    desk.job("export", "--out", out := desk.folder / "totals.csv")
    exported = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
    assert {row["id"]: row["total"] for row in exported} == {"a.pdf": "120.5", "b.txt": "30", "c.eml": "7"}


def test_a_number_that_the_document_does_not_have_is_doubtful(desk):
    shelve(desk, a_txt=b"Total: EUR2.376,64", b_txt=b"Total: 2,367.64")
    on(desk, desk.serve(lambda row, is_again: {"total": 2376.64}))
    listed = desk.job("show", "--only", "doubtful").out
    assert "b.txt" in listed
    assert "a.txt" not in listed
    assert "Not written in the document" in listed


def test_a_row_whose_only_doubt_was_corrected_claims_no_probability(desk):
    shelve(desk, a_txt=b"Nothing is due.")
    server = desk.serve(lambda row, is_again: {"total": None, "paid": True})
    desk.job("run", *TOTALS, "paid=yes-no", "--url", server.url)
    desk.job("correct", "a.txt", "total=0")
    assert "Corrected." in desk.job("show").out


def test_a_text_file_is_read_once_though_its_record_has_the_text_too(desk):
    shelve(desk, a_txt=b"Total: 30")
    on(desk, desk.serve(by_total), "--read", "text")
    assert desk.model.rows[0].count("Total: 30") == 1


def test_only_a_changed_document_is_asked_again(desk):
    shelve(desk, a_pdf=pdf("Total: 1"), b_pdf=pdf("Total: 2"))
    on(desk, desk.serve(by_total))
    shelve(desk, a_pdf=pdf("Total: 1"), b_pdf=pdf("Total: 3"), c_eml=eml("Total: 4"))
    desk.job("apply")
    assert totals(desk) == {"a.pdf": 1, "b.pdf": None, "c.eml": None}
    on(desk, desk.model, "--apply")
    assert len(desk.model.rows) == 4
    assert totals(desk) == {"a.pdf": 1, "b.pdf": 3, "c.eml": 4}


def test_a_job_cannot_fill_what_ties_a_record_to_its_pages(desk):
    shelve(desk, a_pdf=pdf("Total: 1"))
    desk.serve(by_total)
    done = desk.run(definition=("--instruction", "Which?", "--field", "version=text"))
    assert "version describes the document's file" in done.err


def test_a_long_document_is_read_whole_in_parts_and_parts_that_disagree_are_held(desk):
    middle = [FILLER] * 5
    shelve(desk, one_pdf=pdf("Total: 5", *middle, "Total: 5.0"), two_pdf=pdf("Total: 5", *middle, "Total: 9"))
    done = on(desk, desk.serve(by_total, context=6000), "--apply")
    assert done.status == 1
    assert re.search(r"two.pdf is held: Its parts disagree on total: 5 \(pages 1-\d\); 9 \(pages \d-7\)", done.out)
    assert totals(desk) == {"one.pdf": 5, "two.pdf": None}
    assert "".join(desk.model.rows).count("paper, toner and staples") == 2 * 5 * 30
    assert desk.answers()["one.pdf"]["parts"] == len(desk.model.rows) / 2 > 1
    assert desk.answers()["one.pdf"]["doubtful"]
    assert "may be of one part only" in desk.answers()["one.pdf"]["note"]
    assert "no value to confirm" in desk.job("correct", "two.pdf", "--confirm").err
    desk.job("correct", "two.pdf", "total=9")
    assert desk.job("apply").status == 0
    assert totals(desk)["two.pdf"] == 9


def test_a_sample_in_every_mode_keeps_the_parts_of_several_documents_apart(desk):
    shelve(desk, scan_png=image(), **{f"n{n}_pdf": pdf(*[FILLER] * 4, f"Total: {n}") for n in range(4)})
    desk.serve(by_total, context=5000, slots=3)
    done = desk.run("--sample", "4", "--compare", definition=TOTALS)
    assert re.search(r"It had 4 documents, \d+ pages.*The rest has 1 document, ", done.out)
    desk.run("--apply", definition=TOTALS)
    assert totals(desk) == {"scan.png": None} | {f"n{n}.pdf": n for n in range(4)}


def test_correcting_the_disputed_field_releases_the_others(desk):
    shelve(desk, a_pdf=pdf("Total: 5", *[FILLER] * 5, "Total: 9"))
    desk.serve(lambda row, is_again: by_total(row, is_again) | {"paid": True}, context=6000)
    desk.run(definition=(*TOTALS, "paid=yes-no"))
    assert desk.job("correct", "a.pdf", "paid=no").status == 0
    assert desk.answers()["a.pdf"]["state"] == "held"
    desk.job("correct", "a.pdf", "total=9")
    assert desk.answers()["a.pdf"]["state"] == "waiting"


def test_a_part_that_the_runtime_finds_too_long_is_halved_and_one_that_fails_fails_the_document(desk):
    def rule(row, is_again):
        if len(row) > 2500:
            error = b'{"error": {"type": "exceed_context_size_error", "message": "exceeds the available context size"}}'
            return Reply(error, 400)
        return "No idea." if "Smudge" in row else by_total(row, is_again)

    shelve(desk, a_pdf=pdf(FILLER, FILLER, FILLER, "Total: 8"), b_pdf=pdf("Total: 2", FILLER, FILLER, "Smudge"))
    done = on(desk, desk.serve(rule), "--apply")
    assert totals(desk) == {"a.pdf": 8, "b.pdf": None}
    assert "b.pdf failed: On pages 3-4: The model did not fill in the fields." in done.out


def test_a_blind_models_answer_is_held_until_it_is_confirmed(desk):
    imported = shelve(desk, a_pdf=pdf("Total: 4", None, None), b_png=image())
    assert "job transcribe --workspace W --collection invoices" in imported.err
    done = on(desk, desk.serve(by_total), "--apply")
    assert "This model cannot see images, so it cannot read 3 pages" in done.err
    assert "a.pdf is held: The model could not read pages 2-3." in done.out
    assert "b.png failed: No text on page 1" in done.out
    assert totals(desk) == {"a.pdf": None, "b.png": None}
    on(desk, desk.model)
    assert len(desk.model.rows) == 1
    assert "cannot see images, so it cannot transcribe" in transcribe(desk, desk.model).err
    desk.job("correct", "a.pdf", "--confirm")
    desk.job("apply")
    assert totals(desk)["a.pdf"] == 4


def test_an_answer_that_rests_on_a_transcription_is_doubtful(desk):
    shelve(desk, a_pdf=pdf("Invoice", None), b_pdf=pdf("Total: 2"))
    with closing(SavedWorkspace("W")) as workspace:
        OpenDocument(workspace, workspace.collection("invoices"), "a.pdf").transcribe(2, "Total: 80")
    done = on(desk, desk.serve(by_total))
    assert "1 doubtful" in done.out + done.err
    assert "It rests on a model's transcription of page 2" in desk.job("show", "--only", "doubtful").out
    assert {key: row["transcribed"] for key, row in desk.answers().items()} == {"a.pdf": [2], "b.pdf": []}


def test_a_held_answer_makes_no_draft(desk):
    shelve(desk, a_pdf=pdf("Hello", None))
    desk.serve(lambda row, is_again: {"reply": "Thanks."})
    desk.run(definition=("--instruction", "Reply.", "--field", "reply=text"))
    assert "0 drafts went to the outbox. 1 are held" in desk.job("drafts", "--body", "reply", "--to", "id").err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "said"),
    [
        ("reasoning", calling("job.answer", {"total": 6})),
        ("quick", "6</atem:parameter>\n</atem:invoke>\n</atem:function_calls>"),
    ],
    ids=["reasoning", "quick"],
)
def test_a_model_that_sees_gets_scans_as_images_and_takes_over_from_a_blind_one(desk, llama, app, mode, said):
    shelve(desk, a_pdf=pdf("Total: 4", None), b_png=image())
    on(desk, desk.serve(by_total))
    done = on(desk, llama([("id: ", said)], sees=True), "--apply", "--mode", mode)
    assert done.status == 0, done.out
    assert totals(desk) == {"a.pdf": 6, "b.png": 6}
    ledger = app.store.load(desk.answers()["a.pdf"]["run"]).ledger
    (shown,) = images_in(ledger.spoken[0].parts)
    assert shown.source.label == "a.pdf, page 2"
    assert ledger.blobs.read(shown)
    assert len(ledger.turns) == 1


@pytest.mark.slow
def test_llama_server_takes_every_part_of_a_long_document(desk, llama):
    shelve(desk, a_pdf=pdf(*[FILLER] * 4, "Total: 12"))
    script = [("Total: 12", calling("job.answer", {"total": 12}))]
    done = on(desk, llama(script, default=calling("job.answer", {"total": None}), context=4096), "--apply")
    assert done.status == 0, done.out
    assert totals(desk) == {"a.pdf": 12}
    assert desk.answers()["a.pdf"]["parts"] > 2


@pytest.mark.slow
def test_transcribing_goes_on_where_it_stopped_and_then_a_search_and_a_blind_model_read_the_pages(desk, llama):
    shelve(desk, a_pdf=pdf("Invoice", None), b_png=image())
    on(desk, blind := desk.serve(by_total))
    script = [("id: b.png", calling("job.answer", {"text": None}))]
    done = transcribe(desk, llama(script, default=calling("job.answer", {"text": "Walnut desk. Total: 80"}), sees=True))
    assert done.status == 1
    assert "1 failed. The first is b.png, page 1: The model could not read it." in done.out
    seeing = llama(default=calling("job.answer", {"text": "Oak chair. Total: 20"}), sees=True)
    assert "Transcribed 1 page." in transcribe(desk, seeing).out
    assert "Every page has text already." in transcribe(desk, seeing).out
    with closing(SavedWorkspace("W")) as workspace:
        (found,) = search_pages(Shelf(workspace, workspace.collection("invoices")), "walnut", 5).passages
    assert (found.key, found.page, found.is_transcribed) == ("a.pdf", 2, True)
    assert on(desk, blind, "--apply").status == 0
    assert "[A model transcribed this page" in blind.rows[-1]
    assert totals(desk) == {"a.pdf": 80, "b.png": 20}
    assert "Transcribed 2 pages." in transcribe(desk, seeing, "--afresh").out


class Paper:
    """As much of a document as dividing it needs."""

    key = "a.txt"

    def __init__(self, texts):
        self.pages = lambda: [StoredPage(number, text, "text") for number, text in enumerate(texts, 1)]


@given(st.lists(st.tuples(st.text("a é\n字", max_size=12), st.integers(1, 300)), min_size=1, max_size=5))
def test_portions_hold_all_of_a_document_in_order_and_each_fits(repeats):
    texts, room = [f"x{text * times}" for text, times in repeats], Room(300, 3.0)
    portions = portions_of(None, Paper(texts), room, sees=False)
    assert "".join(piece.text for portion in portions for piece in portion.pieces) == "".join(texts)
    assert all(sum(room.taken_by(piece, "a.txt") for piece in portion.pieces) <= 300 for portion in portions)


def test_the_estimate_grows_with_pages_and_more_with_images():
    result = ModeResult("quick", 2, 0, 0, 2, {}, None, None, seconds=3.0, reading_seconds=2.0)
    report = SampleReport(0, "", "quick", (result,), 0, 2, Load(2, 2, 0))
    assert report.seconds_for(result, 2, Load(2, 2, 0)) == 6
    assert report.seconds_for(result, 2, Load(2, 20, 0)) == 42
    assert report.seconds_for(result, 2, Load(2, 20, 20)) > 100


@pytest.mark.parametrize(
    ("kind", "value", "spelt"),
    [
        ("number", 1204.5, "1,204.50"),
        ("number", 1204.5, "1.204,50"),
        ("number", 12, "12.00"),
        ("date", "2026-03-05", "5 March 2026"),
        ("text", "acme ltd", "Acme\nLtd"),
    ],
)
def test_a_value_is_found_as_its_page_spells_it(kind, value, spelt):
    pages = [StoredPage(1, "No. 112 of 2026-12-01, 12.75", "text"), StoredPage(2, f"It is {spelt}.", "text")]
    row = Row("a.pdf", "waiting", {}, {"it": value}, None, (), False)
    assert place_of(Field("it", kind), row, pages) == (2, (6, 6 + len(spelt)), f"It is {spelt}")
