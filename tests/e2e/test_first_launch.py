"""From an empty data folder to a real result, with the clicks counted; and coming back the next day."""

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication, QLabel

from glimmer_desktop.storage import preferences
from glimmer_desktop.ui.home.page import FIRST_QUESTION, FIRST_SCENARIO
from tests.rig.scripts import answering, calling, script_of

BY_QUEUE = "SELECT queue, count(*) AS tickets FROM tickets GROUP BY queue"


class Presses(QObject):
    """Counts each press of a mouse button or a key that reaches any of the app's widgets."""

    def __init__(self):
        super().__init__()
        self.clicks = self.keys = 0

    def eventFilter(self, watched, event):
        if event.spontaneous():
            self.clicks += event.type() == QEvent.Type.MouseButtonPress
            self.keys += event.type() == QEvent.Type.KeyPress
        return False


@pytest.fixture
def presses(qapp):
    qapp.installEventFilter(counter := Presses())
    yield counter
    qapp.removeEventFilter(counter)


@pytest.fixture
def running(llama, monkeypatch):
    """Start a real server that recites a script, on a port where the app looks for one."""

    def start(script=(), **options):
        monkeypatch.setenv("GLIMMER_DESKTOP_PORTS", str(llama(script, **options).port))

    return start


def test_it_opens_on_the_two_things_that_it_is_for_with_the_sidebar_in_those_halves(window):
    async def story(user):
        await user.settle()
        titles = [
            label.text() for label in user.page("Home").findChildren(QLabel) if label.property("role") == "headline"
        ]
        layout = user.window.sidebar.layout()
        widgets = filter(None, (layout.itemAt(index).widget() for index in range(layout.count())))
        return titles, [widget.text() for widget in widgets if hasattr(widget, "text")]

    titles, sidebar = window(story, None)
    assert titles == ["Test a model", "Work on my records"]
    assert " / ".join(sidebar) == (
        "Home / Test a model / Tracks / Sweep / Results / Work on my records / Console / Records / Jobs / Outbox / "
        "Inspector / Runtime / Theme / About"
    )


def test_a_verdict_is_two_clicks_away_and_no_control_token_is_seen(window, running, presses, scenario, command):
    running(script_of(scenario(FIRST_SCENARIO)))

    async def story(user):
        await user.click("Run a first test")
        await user.click("Use reciter.gguf")
        await user.reads("PASSED")
        await user.settle()
        assert "<|" not in user.words + user.prose

    window(story, None)
    assert (presses.clicks, presses.keys) == (2, 0)
    assert [run["outcome"] for run in command("history", "--json").json] == ["passed"]


def test_an_answer_from_the_records_is_two_clicks_away_and_is_there_the_next_day(window, running, presses):
    query = calling("records.query", {"sql": BY_QUEUE}, "I will count them.")
    running([(FIRST_QUESTION, query), ("I will count them.", answering("There they are."))])

    async def first_day(user):
        await user.click("Ask about sample records")
        await user.click("Use reciter.gguf")
        await user.until(lambda: "There they are." in user.prose)
        await user.settle()
        (result,) = (entry.result for entry in user.page("Console").transcript.entries if entry.result)
        assert sum(count for _, count in result.page.rows) == 60

    async def next_day(user):
        await user.until(lambda: FIRST_QUESTION in user.prose)
        assert list(user.window.pages) == ["Console"]

    window(first_day, None)
    assert (presses.clicks, presses.keys) == (2, 0)
    window(next_day, None)


def test_the_first_test_runs_by_keyboard_alone(window, running, presses, scenario):
    running(script_of(scenario(FIRST_SCENARIO)))

    async def story(user):
        await user.until(user.window.isActiveWindow)
        await user.key(QApplication.focusWidget(), Qt.Key.Key_Tab)
        assert QApplication.focusWidget().accessibleName() == "Run a first test"
        await user.key(QApplication.focusWidget(), Qt.Key.Key_Return)
        await user.reads("Which model")
        await user.key(user.dialog.focusWidget(), Qt.Key.Key_Return)
        await user.reads("PASSED")

    window(story, None)
    assert presses.clicks == 0


def test_with_no_server_the_download_is_stated_and_declining_it_loses_nothing(window, home):
    async def story(user):
        await user.click("Ask about sample records")
        await user.reads("Downloads 917 MB")
        assert "It is not Glimmer" in user.words
        await user.click("Cancel")
        await user.settle()
        assert user.page("Console").box.toPlainText() == FIRST_QUESTION
        await user.click("Send")
        await user.click("Use Glimmer or another model")
        await user.until(lambda: "Runtime" in user.window.pages)
        assert user.state.app.store.ids() == []

    window(story, None)
    assert preferences.load().runtimes == ()


def test_the_other_two_ways_from_home_lead_on(window, running, tmp_path):
    running()
    (path := tmp_path / "clients.csv").write_text("name,city\nAda,Leeds\n")

    async def story(user):
        await user.click("Get a verdict")
        await user.click("Start the sweep")
        await user.click("Use reciter.gguf")
        await user.reads("Start this sweep?")
        await user.click("Cancel")
        await user.go("Home")
        await user.click("Bring my own records")
        await user.pick_file(path)
        await user.reads("Import these records?")

    window(story, None)


def test_a_returning_user_has_the_scenario_that_they_left_and_home_is_a_key_away(window):
    async def leave(user):
        await user.choose_scenario("injection/new-bank-details")

    async def come_back(user):
        assert user.page("Tracks").name == "injection/new-bank-details"
        await user.key(user.window, Qt.Key.Key_0, Qt.KeyboardModifier.ControlModifier)
        await user.reads("What would you like to do?")

    window(leave, None)
    window(come_back, None)


@pytest.mark.parametrize(
    ("place", "shown"),
    [(("Gone", "x", ""), "Home"), (("Tracks", "gone/x", ""), "Tracks"), (("Console", "0123", "Gone"), "Console")],
)
def test_a_place_that_is_gone_opens_without_complaint(window, place, shown):
    preferences.change(lambda saved: {"place": preferences.Place(*place)})

    async def story(user):
        await user.settle()
        assert list(user.window.pages) == [shown]
        assert not user.page(shown).banner.isVisible()

    window(story, None)
