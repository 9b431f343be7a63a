import csv
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QTextTable
from PySide6.QtWidgets import QApplication

from glimmer_desktop.console.importing import import_files
from glimmer_desktop.ledger.events import CallDecided, RequestSent, TextReceived, TurnEnded, UserSpoke
from glimmer_desktop.ledger.facts import Usage
from glimmer_desktop.ledger.ledger import Ledger
from glimmer_desktop.protocol.turn import Piece
from glimmer_desktop.ui.console.results import PlotView
from glimmer_desktop.ui.widgets.markdown import markdown_spans
from glimmer_desktop.ui.widgets.rich_copy import html_of
from tests.rig.scripts import answering, calling
from tests.rig.tickets import tickets, write_tickets

ROWS = list(tickets(300))
DONE = answering("Done.")
RETAG = calling("records.update_where", {"collection": "tickets", "where": "1", "changes": {"queue": "finance"}})
ENDED = TurnEnded("stop", (), Usage(), None, 0)
HOSTILE = (
    "**Bold** <img src='/etc/passwd'> [bank](http://evil.example) ![cat](/etc/passwd)\n\n"
    "| name | sum |\n|---|---|\n| <b>Ann</b> | =1+1 | extra |\n\n```\nif a:\n\n    b\n```\n\n1. one\n2. two\n\nEnd."
)


def query(sql):
    return calling("records.query", {"sql": sql})


async def begun(user, server, text="Go"):
    await user.connect(server)
    console = await user.go("Console")
    await user.enter("Message", text)
    return console


async def stream(user, console, text, step):
    """Add an answer to the open conversation, a few characters at a time, and give its widget."""
    console.ledger.add(UserSpoke("More"), RequestSent("", 0, ""))
    for start in range(0, len(text), step):
        console.ledger.add(TextReceived((Piece("answer", text[start : start + step]),)))
        await user.settle()
    console.ledger.add(ENDED)
    await user.settle()
    return console.transcript.built[len(console.transcript.entries) - 1].prose


def test_a_result_is_sorted_saved_and_kept_whole_and_a_later_change_is_told_of(window, faulty, tmp_path):
    import_files("Mine", [write_tickets(tmp_path / "tickets.csv", 300)])
    server = faulty(query("SELECT id FROM tickets"), query("SELECT id, amount, queue FROM tickets"), DONE, RETAG, DONE)

    async def story(user):
        console = await begun(user, server)
        await user.reads("The first 100 of 300 rows")
        await user.settle()
        (table,) = user.in_sight("Result of the query")
        await user.cell(table, 0, 1)
        for pick in (min, max):
            await user.key(table, Qt.Key.Key_Space)
            await user.settle()
            assert float(table.texts(0)[1]) == pick(float(row["amount"]) for row in ROWS)
        await user.click("Keep as collection")
        await user.enter("Name", "Largest first")
        await user.reads("Kept 300 records as largest_first")
        await user.enter("Message", "Re-tag")
        await user.click("Allow once")
        await user.settle()
        await user.key(console.transcript, Qt.Key.Key_Home)
        await user.menu("Save the result", "CSV…")
        await user.pick_file(tmp_path / "result.csv")
        await user.reads("The records have changed since this query ran")

    window(story)
    saved = list(csv.DictReader((tmp_path / "result.csv").open(encoding="utf-8-sig")))
    assert [float(row["amount"]) for row in saved] == sorted((float(row["amount"]) for row in ROWS), reverse=True)
    assert {row["queue"] for row in saved} == {"finance"}


def test_a_chart_is_drawn_from_all_its_rows_and_saved(window, faulty, tmp_path):
    import_files("Mine", [write_tickets(tmp_path / "tickets.csv", 300)])
    server = faulty(calling("records.chart", {"sql": "SELECT id, amount FROM tickets", "kind": "line"}), DONE)

    async def story(user):
        await begun(user, server)
        await user.reads("Drawn from the query's 300 rows")
        assert user.window.findChild(PlotView).plot.series[0].values == [float(row["amount"]) for row in ROWS]
        for entry, name in (("Picture (.png)…", "chart.png"), ("Drawing (.svg)…", "chart.svg")):
            await user.menu("Save the chart", entry)
            await user.pick_file(tmp_path / name)
            await user.reads(f"Wrote the chart to {tmp_path / name}")

    window(story)
    assert QImage(str(tmp_path / "chart.png")).width() == 1600
    assert ElementTree.parse(tmp_path / "chart.svg").getroot().get("aria-label").startswith("amount by id")


def test_a_long_table_has_each_row_once_under_a_repeated_heading(window, faulty):
    keys = [f"T-{number}" for number in range(150)]
    answer = "| id | subject |\n|---|---|\n" + "".join(f"| {key} | The printer prints blank slips |\n" for key in keys)

    async def story(user):
        await begun(user, faulty(answering(answer)))
        await user.settle()
        tables = (await user.find("The model said")).document().rootFrame().childFrames()
        firsts = [
            [table.cellAt(row, 0).firstCursorPosition().block().text() for row in range(table.rows())]
            for table in tables
        ]
        assert [column[0] for column in firsts] == ["id"] * 3
        assert [key for column in firsts for key in column[1:]] == keys

    window(story)


def test_an_answer_has_a_real_table_and_stays_text_in_the_view_and_on_the_clipboard(window, faulty):
    async def story(user):
        console = await begun(user, faulty(answering(HOSTILE)))
        await user.settle()
        prose = await user.find("The model said")
        (table,) = (frame for frame in prose.document().rootFrame().childFrames() if isinstance(frame, QTextTable))
        assert (table.rows(), table.columns()) == (2, 2)
        shown = prose.toPlainText()
        for kept in ("<img src='/etc/passwd'>", "bank (http://evil.example)", "<b>Ann</b>", "=1+1 | extra"):
            assert kept in shown
        await user.click("Copy the answer")
        copies = [QApplication.clipboard().mimeData().html()]
        assert "<b>Bold</b>" in copies[0]
        assert ">'=1+1" in copies[0]
        await user.act(lambda: (prose.selectAll(), prose.copy()))
        copies.append(QApplication.clipboard().mimeData().html())
        for html in copies:
            assert "<table" in html
            assert [tag for tag in ("<img", "<a ", "<b>Ann", "color:") if tag in html] == []
        console.transcript.follow()
        assert (await stream(user, console, HOSTILE, 17)).toPlainText() == shown

    window(story)


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("3. a\n4. b\n   - c\n\nd", '<ol start="3"><li>a</li><li>b<ul><li>c</li></ul></li></ol><p>d</p>'),
        ("<http://a.example> `<i>`", "<p>http://a.example <code>&lt;i&gt;</code></p>"),
        ("a\u202eb", "<p>a⟨202E⟩b</p>"),
    ],
)
def test_rich_text_has_real_lists_and_only_our_own_tags(markdown, html):
    assert html_of(markdown) == f'<meta charset="utf-8">{html}'


def test_a_long_table_is_still_one_table_and_a_bare_number_is_not_lost():
    html = html_of("Here:\n| id | words |\n|---|---|\n" + "".join(f"| {n} | {'word ' * 9}|\n" for n in range(400)))
    assert (html.count("<table"), html.count("<th "), html.count("<tr>")) == (1, 2, 401)
    assert "".join(text for _, text in markdown_spans("- a\n\n42.")).split() == ["•", "a", "42."]


def test_a_call_unfolds_by_keyboard_with_all_that_the_model_was_given(window, faulty):
    async def story(user):
        console = await begun(
            user, faulty(calling("records.search", {"collection": "tickets", "query": "refund"}), DONE)
        )
        await user.settle()
        assert not user.in_sight("Details of the call")
        console.transcript.setFocus()
        await user.key(console.transcript, Qt.Key.Key_Tab)
        assert QApplication.focusWidget().accessibleName() == "Searched tickets for “refund”"
        await user.key(QApplication.focusWidget(), Qt.Key.Key_Return)
        assert console.ledger.actions[0].result in (await user.find("Details of the call")).text

    window(story)


def test_a_long_conversation_builds_what_is_in_sight_and_never_scrolls_from_its_reader(window, faulty):
    async def story(user):
        console = await begun(user, faulty(DONE))
        await user.settle()
        feed = console.transcript
        for number in range(300):
            said = TextReceived((Piece("answer", f"Answer {number}."),))
            console.ledger.add(UserSpoke(f"Question {number}"), RequestSent("", 0, ""), said, ENDED)
        await user.settle()
        assert "Answer 299." in user.prose
        assert len(feed.built) < 30
        await user.key(feed, Qt.Key.Key_PageUp)
        await user.settle()
        places = {place: widget.y() for place, widget in feed.built.items() if widget.isVisible()}
        console.ledger.add(RequestSent("", 0, ""), TextReceived((Piece("answer", "More.\n\n" * 40),)))
        await user.settle()
        assert {place: widget.y() for place, widget in feed.built.items() if widget.isVisible()} == places
        await user.click("Go to the end")
        await user.until(lambda: "More." in user.prose)

    window(story)


def test_a_conversation_is_renamed_keeps_its_name_through_a_retry_and_is_found(window, faulty):
    async def story(user):
        console = await begun(user, faulty(answering("Zebras."), answering("Giraffes."), answering("Okapis.")), "One")
        await user.settle()
        listed = console.list.table
        await user.key(listed, Qt.Key.Key_F2)
        await user.enter("Name", "Animals")
        await user.click("Retry")
        await user.settle()
        await user.click("New conversation")
        await user.enter("Message", "Two")
        await user.settle()
        assert [listed.texts(row) for row in range(len(listed.rows))] == [["Two"], ["Animals"]]
        await user.type("Search conversations", "giraffe")
        await user.until(lambda: len(listed.rows) == 1)
        await user.cell(listed, 0)
        await user.until(lambda: "Giraffes." in user.prose)

    window(story)


def test_another_conversation_is_read_during_a_turn_and_the_approval_waits_under_its_own(window, faulty):
    async def story(user):
        console = await begun(user, faulty(answering("Earlier."), RETAG, DONE))
        await user.settle()
        await user.click("New conversation")
        await user.enter("Message", "Re-tag")
        await user.find("Allow once")
        await user.cell(console.list.table, 1)
        await user.reads("waiting for your approval in another conversation")
        await user.until(lambda: "Earlier." in user.prose)
        assert not user.in_sight("Allow once")
        await user.click("Go back to it")
        await user.click("Allow once")
        await user.settle()
        assert [action.status for action in console.ledger.actions] == ["done"]
        assert "another conversation" not in user.words

    window(story)


def test_a_call_that_a_kill_overtook_is_not_shown_as_waiting(window, faulty):
    async def story(user):
        console = await begun(user, faulty(RETAG, DONE))
        await user.click("Deny")
        await user.settle()
        events = console.ledger.events
        decided = next(place for place, event in enumerate(events) if isinstance(event, CallDecided))
        console.transcript.show_ledger(Ledger(events[:decided]))
        assert (await user.find("Change queue in tickets where 1")).accessibleDescription() == "stopped"

    window(story)


def test_long_work_asks_whether_to_go_on_each_time_it_has_had_its_steps(window, faulty):
    async def story(user):
        await user.connect(faulty(*(query(f"SELECT {number}") for number in range(9))))
        console = await user.go("Console")
        console.options = console.options._replace(max_steps=2)
        await user.enter("Message", "Count")
        await user.reads("has taken 2 steps")
        await user.click("Go on")
        await user.reads("has taken 4 steps")
        await user.click("Stop here")
        await user.settle()
        assert (len(console.ledger.actions), console.ledger.ended.cause) == (4, "steps")
        assert "You stopped the work after 4 steps." in user.prose

    window(story)
