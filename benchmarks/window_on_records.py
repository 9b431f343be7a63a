"""The rows of the table of the window that work on a workspace."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from glimmer_desktop.protocol.conversation import Call
from glimmer_desktop.storage.preferences import SavedRuntime
from tests.rig.tickets import tickets, write_tickets

from . import desk
from .features import Feature, Timed, User, prose, ready, scratch, serving
from .instant import Instant, Reply, Script
from .stalls import Watch

ROWS = (20_000, 200_000)
PATIENCE = 300


async def importing(user: User, size: int) -> Timed:
    path = write_tickets(scratch("tickets.csv"), size)
    page = await user.go("Records")
    await user.click("Import files")
    await ready(user)
    with Watch() as watch:
        await user.pick_file(path)
        await user.click("Import")
        await user.reads("can now be used")
    with Watch() as indexing:
        await user.until(lambda: not page.importer.busy, PATIENCE)
    return Timed(watch, f"then the search index, in the background: {indexing.wall:.2f} s")


async def _open_records(user: User) -> None:
    user.state.workspace = desk.NAME
    page = await user.go("Records")
    await user.until(lambda: page.browser.table.rows)
    await ready(user)


async def merging(user: User, size: int) -> Timed:
    path = desk.write_fresh_export(scratch("fresh.csv"), size)
    await _open_records(user)
    await user.menu("Edit", "Merge a fresh export…")
    with Watch() as watch:
        began = time.perf_counter()
        await user.pick_file(path)
        await user.reads(f"{size // 10:,} changed", PATIENCE)
        previewed = time.perf_counter() - began
        await user.click("Merge")
        await user.reads("Merged an export", PATIENCE)
        await user.until(lambda: not user.page("Records").importer.busy, PATIENCE)
    return Timed(watch, f"the preview after {previewed:.2f} s")


async def browsing(user: User, size: int) -> Timed:
    await _open_records(user)
    browser = user.page("Records").browser
    with Watch() as watch:
        browser.sort_by(2)
        await user.settle()
        browser.filter.setText("invoice VAT")
        await user.settle()
    return Timed(watch)


async def _open_console(user: User) -> None:
    user.state.go("Console", desk.NAME)
    await ready(user)


@asynccontextmanager
async def console_with(user: User, script: Script) -> AsyncIterator[Instant]:
    with Instant(script) as server:
        user.state.switch_to(SavedRuntime(name="instant", url=server.url, dialect="atem"))
        await _open_console(user)
        yield server


async def turn_ended(user: User) -> None:
    await user.until(lambda: not user.state.activity, PATIENCE)
    await user.settle()


async def asking(user: User, size: int) -> Timed:
    with serving(user, prose(200)):
        await _open_console(user)
        with Watch() as watch:
            await user.enter("Message", "Hello")
            await turn_ended(user)
    return Timed(watch)


async def querying(user: User, size: int) -> Timed:
    query = Reply(calls=(Call("records.query", {"sql": desk.NOTED_QUERY}),))
    first, again = Watch(), Watch()
    async with console_with(
        user, lambda asked: query if len(asked.results) < len(asked.prompts) else Reply(answer="There it is.")
    ):
        for watch in (first, again):
            with watch:
                await user.enter("Message", "Sum them up")
                await turn_ended(user)
    results = [action.result for action in user.page("Console").ledger.actions]
    assert [desk.NOTE in result for result in results] == [True, True], results
    return Timed(first, f"{again.wall:.2f} s the second time")


async def approving(user: User, size: int) -> Timed:
    async with console_with(user, desk.bulk_change()):
        with Watch() as watch:
            began = time.perf_counter()
            await user.enter("Message", "Go on")
            await user.reads("records will be updated", PATIENCE)
            asked = time.perf_counter() - began
            await user.click("Allow once")
            await turn_ended(user)
    assert user.page("Console").ledger.actions[-1].status == "done"
    return Timed(watch, f"asked after {asked:.2f} s")


async def holding(user: User, size: int) -> Timed:
    async with console_with(user, desk.planted_draft(size)):
        with Watch() as watch:
            await user.enter("Message", "Go on")
            await user.reads("uses an address that you did not give", PATIENCE)
        await user.click("Deny")
        await turn_ended(user)
    return Timed(watch)


async def reviewing(user: User, size: int) -> Timed:
    with Watch() as watch:
        began = time.perf_counter()
        await user.act(lambda: user.state.go("Outbox", desk.NAME))
        drafts = user.page("Outbox").list
        await user.until(lambda: len(drafts.rows) == size)
        listed = time.perf_counter() - began
        await user.until(lambda: drafts.rows[0].check and drafts.current, PATIENCE)
        await user.find("Edit the draft")
    assert all(entry.check.run for entry in drafts.rows)
    return Timed(watch, f"until all are checked; listed after {listed:.2f} s")


async def exporting(user: User, size: int) -> Timed:
    await user.go("Results")
    await user.tab("Runs")
    await ready(user)
    with Watch() as watch:
        await user.export(scratch("all.json"), "Export the selected runs, or all that match")
    await user.reads(f"Wrote {size:,} runs")
    return Timed(watch)


async def saving(user: User, size: int) -> Timed:
    async with console_with(user, desk.in_turns(list(map(desk.reading, tickets(size))))):
        await user.enter("Message", "Read them")
        await turn_ended(user)
    await user.menu("More for this conversation", "Save as scenario…")
    await user.until(lambda: user.dialog, PATIENCE)
    await user.type("Name", "Saved")
    await ready(user)
    with Watch() as watch:
        await user.click("Save")
        await user.reads("Saved as the track")
    return Timed(watch)


RECORD_FEATURES = (
    Feature("preview and import", ROWS, "rows", importing),
    Feature("merge by key, a tenth changed", ROWS, "rows", merging, desk.with_tickets),
    Feature("sort, then filter", ROWS, "rows", browsing, desk.with_tickets),
    Feature("a console turn", ROWS, "rows", asking, desk.with_tickets),
    Feature("a first query, with a note", ROWS, "rows", querying, desk.with_tickets),
    Feature("approve a change to a third", ROWS, "rows", approving, desk.with_tickets),
    Feature("hold a draft to a planted address", ROWS, "rows", holding, desk.with_tickets),
    Feature("open the outbox", (100, 1000), "drafts", reviewing, desk.with_drafts),
    Feature("export conversations, with no text", (100, 1000), "conversations", exporting, desk.with_conversations),
    Feature("save as scenario", (20, 200), "records", saving, lambda size: desk.with_tickets(ROWS[0])),
)
