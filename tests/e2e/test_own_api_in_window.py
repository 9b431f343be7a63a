import json

import yaml
from PySide6.QtCore import Qt

from tests.authoring.test_own_api import TEXT, TRACKER, tool
from tests.rig.scripts import answering


async def open_api(user, path):
    await user.click("New track")
    await user.type("Name", "Mine")
    await user.select("Start from", "My API")
    await user.click("Next")
    await user.pick_file(path)


def test_the_chosen_tools_of_a_file_become_a_track(window):
    async def story(user):
        await open_api(user, TRACKER)
        await user.reads("7 tools, about")
        await user.click("Take none")
        await user.type("Filter", "issues")
        await user.click("Take all shown")
        await user.cell(table := await user.find("Tools"), 0)
        await user.reads("4 tools, about")
        await user.key(table, Qt.Key.Key_Space)
        await user.reads("5 tools, about")
        await user.click("Create")
        await user.reads("The track mine has")
        tree = user.page("Tracks").tree
        await user.until(lambda: tree.viewport().rect().contains(tree.visualItemRect(tree.currentItem()).center()), 5)
        assert "flush" not in user.page("Tracks").scenario.tools
        assert "issues.list" in user.page("Tracks").scenario.tools
        await user.click("What to check")
        notes = await user.find("What to check", type(user.page("Tracks").details))
        await user.until(lambda: "other.yaml#/Milestone is outside the file" in notes.toPlainText())

    window(story)


def test_a_missing_name_takes_the_focus_and_the_new_track_comes_into_sight_whole(window):
    async def story(user):
        await user.click("New track")
        await user.select("Start from", "My API")
        await user.click("Next")
        await user.reads("Give the track a name.")
        assert user.dialog.focusWidget() is await user.find("Name")
        await user.type("Name", "Mine")
        await user.click("Next")
        await user.pick_file(TRACKER)
        await user.click("Create")
        await user.reads("The track mine has")
        await user.settle()
        tree = user.page("Tracks").tree
        assert tree.viewport().rect().contains(tree.visualItemRect(tree.currentItem().parent().child(3)).center())

    window(story)


def test_a_wrong_file_and_too_many_tools_lose_nothing_that_was_typed(window, tmp_path, home):
    (wrong := tmp_path / "wrong.json").write_text("{}")
    (many := tmp_path / "many.json").write_text(json.dumps([tool(f"get_thing{n}", id=TEXT) for n in range(200)]))

    async def story(user):
        await open_api(user, wrong)
        await user.reads("neither an OpenAPI")
        await user.click("Next")
        await user.pick_file(many)
        await user.reads("Choose at least one tool")
        await user.click("Take all shown")
        await user.click("Create")
        await user.until(lambda: user.dialog and "That is 200 tools" in user.dialog.banner.message.text())
        assert not (home / "tracks" / "mine").exists()

    window(story)


def test_a_scenario_whose_own_solution_fails_is_not_ready_and_check_says_why(window, home):
    async def story(user):
        await user.click("New track")
        await user.type("Name", "Mine")
        await user.click("Create")
        await user.reads("Cancel an order")
        await user.reads("READY")
        await user.click("Check")
        await user.reads("1 of 1 scenarios are sound over 3 seeds.")
        await user.click("Close")
        text = (path := home / "tracks" / "mine" / "cancel-order.yaml").read_text()
        path.write_text(text.replace("set: {status: cancelled}", "set: {status: void}"))
        await user.reads("NOT SOUND")
        await user.reads("Its own solution 1 fails the check 'The waiting order is cancelled'")
        await user.click("Check")
        await user.reads("0 of 1 scenarios are sound")
        found = await user.find("What was found")
        await user.until(lambda: "Problem at seed 1: Solution 1 fails" in found.toPlainText())
        assert str(path) in found.toPlainText()

    window(story)


def test_check_shows_a_warning_apart_from_a_file_that_cannot_be_read(window, command, home):
    command("tracks", "new", "mine")
    file = yaml.safe_load((path := home / "tracks" / "mine" / "cancel-order.yaml").read_text())
    del file["report"], file["solutions"][0][2]
    path.write_text(json.dumps(file))
    path.with_name("typo.yaml").write_text(json.dumps(file | {"checs": []}))

    async def story(user):
        await user.choose_scenario("mine/typo")
        await user.reads("UNREADABLE")
        await user.click("Check")
        await user.reads("1 of 2 scenarios are sound over 3 seeds. 1 scenario had warnings.")
        found = await user.find("What was found")
        await user.until(lambda: "Warning: Solution 1 still passes" in found.toPlainText())
        return found.toPlainText()

    broken, warned = window(story).split("mine/cancel-order  sound, with warnings")
    assert "checs" in broken
    assert "Problem" not in warned


def test_an_edit_that_breaks_a_scenario_is_told_of_above_its_earlier_run(window, command, faulty, home):
    command("tracks", "new", "mine")
    text = (path := home / "tracks" / "mine" / "cancel-order.yaml").read_text()

    async def story(user):
        await user.connect(faulty(answering("No.")))
        await user.choose_scenario("mine/cancel-order")
        await user.click("Run")
        await user.reads("FAILED")
        path.write_text(text.replace("set: {status: cancelled}", "set: {status: void}"))
        await user.reads("It is not run until that is mended.")
        path.write_text(text)
        await user.until(lambda: "until that is mended" not in user.words)

    window(story)
