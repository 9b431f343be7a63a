import asyncio
import json

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)

from glimmer_desktop.bundled import RESOURCES, TRACKS
from glimmer_desktop.errors import BadInputError
from glimmer_desktop.ledger.events import RequestSent, TextReceived, UserSpoke
from glimmer_desktop.ledger.facts import Request
from glimmer_desktop.protocol.turn import Piece
from glimmer_desktop.runtimes.http import RuntimeHttp, Silence
from glimmer_desktop.storage import preferences
from glimmer_desktop.ui import theme
from glimmer_desktop.ui.crashes import Crashes
from glimmer_desktop.ui.sidebar import PAGES
from glimmer_desktop.ui.widgets.controls import editor
from glimmer_desktop.ui.widgets.dialogs import Sheet
from glimmer_desktop.ui.widgets.markdown import complete_length, markdown_spans
from glimmer_desktop.ui.widgets.text import LONGEST_BLOCK
from tests.rig.runs import store_run
from tests.rig.scripts import answering, turns_of
from tests.rig.standin import StandIn, sse

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QTabBar)


async def every_view(user):
    for name in PAGES:
        page = await user.go(name)
        for bar in [bar for bar in page.findChildren(QTabBar) if bar.isVisible()][:1] or [None]:
            for index in range(bar.count() if bar else 1):
                if bar:
                    bar.setCurrentIndex(index)
                await user.settle()
                yield page


async def streaming_transcript(user):
    page = user.page("Tracks")
    page._stack.setCurrentIndex(1)
    await user.tab("Transcript")
    await user.click("Full text")
    page.view.transcript.show_events([UserSpoke("Go."), RequestSent("", 0, "")])

    async def say(text):
        page.view.transcript.add(TextReceived((Piece("reasoning", text),)))
        await user.settle()

    return page.view.transcript, say


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("use List<int> here\n\n<!-- and --> <b>this</b> *too*", "use List<int> here\n\n<!-- and --> <b>this</b> too"),
        ("2*3*4 and __init__ and a_b_c", "2*3*4 and __init__ and a_b_c"),
        (
            "![cat](file:///etc/passwd) [bank](http://evil.example)",
            "![cat](file:///etc/passwd) bank (http://evil.example)",
        ),
        ("![cat](/etc/passwd)", "[image, not loaded: cat /etc/passwd]"),
        ("[note]: http://example.com", "[note]: http://example.com"),
        ("3. three\n4. four\n   - inner", "3.  three\n4.  four\n     •  inner"),
        ("| a | bb |\n|---|---|\n| ccc | d |", "a     bb\n───   ──\nccc   d"),
        ("```\n*raw* <x>\n```", "*raw* <x>"),
    ],
)
def test_markdown_loses_no_text_and_obeys_no_html(text, shown):
    assert "".join(part for _, part in markdown_spans(text)) == shown


@pytest.mark.parametrize(
    ("complete", "rest"),
    [("One.\n\n", "Two"), ("One.\n\n", " Two"), ("", "- One.\n\n  Two"), ("", "```\nOne.\n\n Two")],
)
def test_markdown_is_complete_up_to_a_paragraph_that_stands_alone(complete, rest):
    assert complete_length(complete + rest) == len(complete)


@pytest.mark.parametrize("paragraph", [" Some **bold** words.\n\n", "Some **bold** words.\n\n\n"])
def test_a_long_answer_is_formatted_whatever_space_stands_between_its_paragraphs(paragraph):
    shown = "".join(part for _, part in markdown_spans(paragraph * 1000))
    assert shown.split("\n\n") == ["Some bold words."] * 1000


def test_scrolling_up_or_selecting_during_a_stream_holds_its_place(window):
    async def story(user):
        view, say = await streaming_transcript(user)
        bar = view.verticalScrollBar()
        await say("A line.\n" * 200)
        assert bar.value() == bar.maximum() > 100
        bar.setValue(50)
        await say("More.\n" * 50)
        assert bar.value() == 50
        bar.setValue(bar.maximum())
        await say("More.\n" * 50)
        assert (held := bar.value()) == bar.maximum()
        cursor = view.cursorForPosition(view.viewport().rect().center())
        cursor.select(QTextCursor.SelectionType.BlockUnderCursor)
        view.setTextCursor(cursor)
        await say("More.\n" * 50)
        assert bar.value() == held
        assert view.textCursor().selectedText().strip() == "More."

    window(story)


def test_an_answer_that_ended_while_the_reader_was_away_is_formatted_on_their_return(window):
    async def story(user):
        view, say = await streaming_transcript(user)
        await say("A line.\n" * 200)
        view.verticalScrollBar().setValue(0)
        for event in (TextReceived((Piece("answer", "**Done**"),)), UserSpoke("Thanks")):
            view.add(event)
        await user.settle()
        assert "**Done**" in view.toPlainText()
        view.verticalScrollBar().setValue(view.verticalScrollBar().maximum())
        await user.settle()
        assert "\nDone\n" in view.toPlainText()

    window(story)


def test_a_turn_with_no_line_break_is_laid_out_in_short_blocks_and_kept_whole(window):
    async def story(user):
        view, say = await streaming_transcript(user)
        for part in ("x" * 5000, "word\u00a0 " * 2000, "\u202e\x1b"):
            await say(part)
        blocks = view.toPlainText().split("\n")
        assert max(map(len, blocks)) <= LONGEST_BLOCK + 20
        assert "⟨202E⟩⟨001B⟩" in "".join(blocks)
        assert view.texts("reasoning") == ["x" * 5000 + "word\u00a0 " * 2000 + "\u202e\x1b"]

    window(story)


def test_every_view_fits_the_window_names_its_controls_and_takes_no_text_for_markup(window, app, scenario):
    for model in "ab":
        store_run(app, scenario(), "failed", model=f"<b>{model * 200}</b>")

    async def story(user):
        user.window.resize(user.window.minimumSize())
        async for page in every_view(user):
            controls = [
                control
                for kind in CONTROLS
                for control in page.findChildren(kind)
                if control.isVisible() and control.focusPolicy() != Qt.FocusPolicy.NoFocus
            ]
            inner = [control for control in controls if isinstance(control.parent(), CONTROLS)]
            assert [
                type(control).__name__ for control in controls if not control.accessibleName() and control not in inner
            ] == []
            assert {label.textFormat() for label in page.findChildren(QLabel)} <= {Qt.TextFormat.PlainText}
            assert user.window.centralWidget().minimumSizeHint().width() <= user.window.minimumWidth(), type(page)
            assert user.window.centralWidget().minimumSizeHint().height() <= user.window.minimumHeight(), type(page)

    window(story)


def test_the_main_job_works_by_keyboard_alone(window, faulty, scenario):
    server = faulty(*(say for _, say in turns_of(scenario().file.solutions[0])))

    async def tab_to(user, name):
        for _ in range(60):
            if (focused := QApplication.focusWidget()) and focused.accessibleName() == name:
                return focused
            await user.key(focused or user.window, Qt.Key.Key_Tab)
        raise AssertionError(f"Tab never reaches {name}")

    async def story(user):
        await user.until(user.window.isActiveWindow)
        await user.key(user.window, Qt.Key.Key_8, Qt.KeyboardModifier.ControlModifier)
        await tab_to(user, "Address")
        await user.enter("Address", server.url)
        await user.key(await tab_to(user, "Run a scenario"), Qt.Key.Key_Space)
        await user.key(user.window, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
        await user.reads("PASSED")
        await user.key(ledger := await tab_to(user, "Ledger"), Qt.Key.Key_Down)
        await user.key(ledger, Qt.Key.Key_Return)
        await user.reads("Row 2: workspace.close_ticket")
        await user.key(user.dialog, Qt.Key.Key_Return)
        await user.reads("new since step 1")

    window(story)


def test_the_theme_is_switched_and_remembered(window):
    async def story(user):
        await user.click("Theme")
        await user.settle()
        return theme.look.name, user.window.grab().toImage().pixelColor(2, 2).name()

    name, rail = window(story)
    assert preferences.load().theme == name
    assert rail == theme.look.colours["rail"]


@pytest.mark.parametrize("name", ["light", "dark"])
def test_text_colours_have_enough_contrast(name):
    def luminance(colour):
        parts = [int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5)]
        return sum(
            w * (p / 12.92 if p <= 0.03928 else ((p + 0.055) / 1.055) ** 2.4)
            for w, p in zip((0.2126, 0.7152, 0.0722), parts, strict=True)
        )

    colours = json.loads((RESOURCES / "colours.json").read_bytes())[name]
    inks = colours.keys() - {"page", "surface", "rail", "hover", "border", "faint", "fill", "chosen"}
    pairs = {
        (ink, ground): sorted(luminance(colours[meaning]) + 0.05 for meaning in (ink, ground))
        for ink in inks
        for ground in ("page", "surface")
    }
    assert [pair for pair, (low, high) in pairs.items() if high / low < 4.5] == []


def test_an_unexpected_exception_shows_a_dialog_and_logs_no_record(window, home):
    async def story(user):
        crashes = Crashes()
        crashes.window = user.window
        try:
            {}["ana" + "@example.com"]
        except KeyError as error:
            crashes.report(error)
        await user.click("Copy details")
        await user.click("Close")
        return QApplication.clipboard().text()

    details = window(story)
    assert "builtins.KeyError" in details
    assert "in story" in details
    assert "example.com" not in details
    assert (home / "errors.log").read_text().strip() == details


def test_about_shows_the_version_the_data_folder_and_qts_licence(window, home):
    async def story(user):
        await user.click("About")
        await user.reads(str(home))
        await user.select("Licence", "LGPL")
        assert "GNU LESSER GENERAL PUBLIC LICENSE" in (await user.find("Licence text")).text

    window(story)
    assert (RESOURCES / "licences" / "Notice.txt").read_bytes() == (TRACKS.parent / "NOTICE").read_bytes()


@pytest.mark.parametrize("name", ["history.sqlite", "settings.json", "workspaces/Sample.sqlite", "the folder"])
def test_a_damaged_data_folder_gives_messages_and_no_crash(window, home, faulty, name):
    server = faulty(answering("No."))
    if name == "the folder":
        home.write_text("a file, in the folder's place")
    else:
        (home / "workspaces").mkdir(parents=True)
        (home / name).write_bytes(b"not what it should be" * 100)

    async def story(user):
        user.window.show_page("Runtime")
        await user.enter("Address", server.url)
        await user.settle()
        said = [user.words]
        user.window.show_page("Tracks")
        if user.in_sight("Run"):
            await user.click("Run")
        for page in PAGES:
            user.window.show_page(page)
            await user.settle()
            said.append(user.words)
        return "".join(said)

    assert ("cannot be used" if name == "the folder" else name) in window(story)


def test_leaving_a_stream_early_closes_its_connection_under_qts_loop(window, started):
    def endless(request):
        while not server.closing.wait(0.005):
            yield from sse({"content": "x"})

    server = started(StandIn({"/": endless}))

    async def story(user):
        with pytest.raises(ZeroDivisionError):
            await RuntimeHttp(server.url).stream(Request("/", "{}"), lambda line: 1 / 0, Silence(10))
        return await asyncio.to_thread(server.hung_up.wait, 5)

    assert window(story)


@pytest.mark.parametrize(("room", "fills_it"), [((1280, 720), True), ((1366, 728), True), ((1920, 1040), False)])
def test_the_window_fills_a_screen_that_has_no_room_for_its_frame(window, room, fills_it):
    async def story(user):
        user.window.setWindowState(Qt.WindowState.WindowNoState)
        user.window.fit_into(QSize(*room))
        return user.window.isMaximized()

    assert window(story) == fills_it


def test_a_dialog_grows_for_an_error_of_several_lines(window):
    async def refuse():
        raise BadInputError("This is wrong. " * 40)

    async def story(user):
        (box := editor("Text", "")).setMinimumHeight(240)
        sheet = Sheet(user.window, "Title", (box, 1), actions=["Save"])
        submitted = asyncio.create_task(sheet.submit(refuse))
        await user.click("Save")
        await user.reads("This is wrong.")
        await user.settle()
        assert box.geometry().bottom() < sheet.banner.y()
        assert sheet.banner.height() >= sheet.banner.heightForWidth(sheet.banner.width())
        await user.click("Cancel")
        await submitted

    window(story)


def test_tab_goes_through_a_banner_from_left_to_right(window):
    async def story(user):
        user.window.banner.tell("It is made.", actions=[("First", str), ("Second", str)])
        first, second, dismiss = [await user.find(name) for name in ("First", "Second", "Dismiss")]
        assert first.nextInFocusChain() is second
        assert second.nextInFocusChain() is dismiss

    window(story)


def test_the_focus_does_not_stay_on_the_button_of_another_page(window):
    async def story(user):
        user.window.sidebar.buttons["Home"].setFocus()
        user.window.show_page("Results")
        return user.window.focusWidget() is user.window.sidebar.buttons["Home"]

    assert not window(story)
