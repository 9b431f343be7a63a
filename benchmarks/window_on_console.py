"""The rows of the table of the window that read a conversation in the console."""

import asyncio
import time
from functools import partial

from PySide6.QtWidgets import QTableView

from glimmer_desktop.console.records import SAMPLE
from glimmer_desktop.ledger import events
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.ledger.ledger import Ledger, new_id
from glimmer_desktop.ledger.verdict import unscored
from glimmer_desktop.protocol.conversation import Call

from . import desk
from .features import RATE, READING, Feature, Timed, User, exchanges, prose, ready, rest_of_stream, scratch, serving
from .stalls import Watch
from .window_on_records import PATIENCE, ROWS, console_with, turn_ended


async def _store_conversation(user: User, messages: int) -> None:
    page = await user.go("Console")
    started = events.RunStarted(
        id=new_id(),
        seed=1,
        settings=RunSettings(),
        runtime=RuntimeFacts(),
        system="",
        date="2026-01-01",
        tools=(),
        workspace=SAMPLE,
        workspace_id=page.conversation.workspace.id,
    )
    ledger = Ledger([started, *exchanges(messages), events.RunEnded("completed")])
    user.state.app.store.add(ledger, unscored(ledger))
    page.arrive(None)
    await ready(user)


async def _open_conversation(user: User) -> None:
    await user.cell(await user.find("Conversations", QTableView), 0)
    await user.settle()


async def opening(user: User, size: int) -> Timed:
    await _store_conversation(user, size)
    with Watch() as watch:
        await _open_conversation(user)
    return Timed(watch)


async def _streaming(user: User, text: str, messages: int = 2) -> Timed:
    await _store_conversation(user, messages)
    await _open_conversation(user)
    with serving(user, text, "--rate", RATE):
        await user.enter("Message", "Go on")
        await user.until(lambda: any(live.ledger.turns[-1].ended is None for live in user.state.live.values()))
        await asyncio.sleep(0.5)
        return await rest_of_stream(user)


async def answering(user: User, tokens: int, *, messages: int = 2, line_breaks: bool = True) -> Timed:
    return await _streaming(user, prose(tokens, line_breaks=line_breaks).replace("\n", "\n\n"), messages)


async def answering_with_table(user: User, size: int) -> Timed:
    rows = "".join(f"| T-{number} |{prose(6)} |{prose(1)} | {number * 7} |\n" for number in range(size))
    return await _streaming(user, f"| id | subject | queue | amount |\n|---|---|---|---|\n{rows}")


async def answering_after(user: User, size: int) -> Timed:
    return await answering(user, 1600, messages=size)


async def taking_a_result(user: User, size: int) -> Timed:
    async with console_with(user, desk.in_turns([Call("records.query", {"sql": "SELECT * FROM tickets"})])):
        await user.enter("Message", "List them")
        await turn_ended(user)
    user.page("Console").transcript.reveal(0)
    table = await user.find("Result of the query")
    await ready(user)
    with Watch() as watch:
        began = time.perf_counter()
        table.horizontalHeader().sectionClicked.emit(2)
        await user.until(lambda: len(table.rows) == size, PATIENCE)
        in_order = time.perf_counter() - began
        await user.menu("Save the result", "CSV…")
        await user.pick_file(scratch("result.csv"))
        await user.reads("Wrote", PATIENCE)
        await user.click("New conversation")
        await user.settle()
    return Timed(watch, f"sorted after {in_order:.2f} s")


CONSOLE_FEATURES = (
    Feature("console: stream paragraphs", (1600, 16_000), "tokens", answering, most=READING),
    Feature("console: stream one line", (1600, 16_000), "tokens", partial(answering, line_breaks=False), most=READING),
    Feature("console: stream a table", (40, 400), "rows", answering_with_table, most=READING),
    Feature("console: stream 1,600 tokens after", (200, 2000), "messages", answering_after, most=READING),
    Feature("console: open", (200, 2000), "messages", opening),
    Feature("console: sort a result, save it, leave", ROWS, "rows", taking_a_result, desk.with_tickets),
)
