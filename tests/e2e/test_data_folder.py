"""A data folder that is damaged, or that two windows share."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.rig.scripts import script_of
from tests.rig.tickets import write_tickets
from tests.rig.window import opened_window


@pytest.mark.parametrize(
    ("name", "page"), [("history.sqlite", "Results"), ("settings.json", "Results"), ("workspaces/A.sqlite", "Records")]
)
def test_a_damaged_file_is_named_where_it_is_needed_and_the_rest_still_works(window, home, name, page):
    (path := home / name).parent.mkdir(parents=True)
    path.write_bytes(b"Not what was stored.")

    async def story(user):
        await user.act(lambda: user.window.show_page(page))
        await user.reads(path.name)
        await user.go("Inspector")
        await user.tab("Conformance")
        await user.reads(" PASS")

    window(story)
    assert path.read_bytes() == b"Not what was stored."


def test_two_windows_run_at_once_and_each_sees_both_runs(window, llama, scenario):
    drawn_scenarios = scenario(), scenario("multi-step/duplicate-charge")

    servers = {drawn.name: llama(script_of(drawn)) for drawn in drawn_scenarios}

    async def run(user, drawn):
        await user.connect(servers[drawn.name])
        await user.choose_scenario(drawn.name)
        await user.click("Run")
        await user.settle()

    async def story(first):
        async with opened_window() as second:
            await asyncio.gather(run(first, drawn_scenarios[0]), run(second, drawn_scenarios[1]))
            for user in (first, second):
                table = (await user.go("Results")).runs.table
                await user.tab("Runs")
                await user.settle()
                assert [listed.outcome for listed in table.rows] == ["passed", "passed"]

    window(story)


@pytest.mark.parametrize("table", ["records_1", "journal"])
def test_a_damaged_page_of_a_workspace_is_named_too(window, command, home, tmp_path, table):
    command("records", "import", "A", write_tickets(tmp_path / "tickets.csv", 50))
    with closing(sqlite3.connect(path := home / "workspaces" / "A.sqlite")) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)

    async def story(user):
        await user.go("Records")
        await user.reads("Restore it from a backup")

    window(story)
    words = ("undo", "A") if table == "journal" else ("export", "A", "tickets", "--out", tmp_path / "out.csv")
    assert "Restore it from a backup" in command("records", *words).err


def test_a_collection_that_a_command_deletes_is_said_to_be_gone(window, command, tmp_path):
    command("records", "import", "A", write_tickets(tmp_path / "tickets.csv", 50))

    async def story(user):
        await user.go("Records")
        await user.settle()
        command("records", "delete", "A", "tickets")
        await user.type("Filter records", "x")
        await user.reads("deleted in another window or command")
        await user.click("Start a job")
        await user.settle()
        assert "Jobs" not in user.window.pages

    window(story)
