"""The rows of the table of the window that work on documents and images."""

import asyncio
import random
import time
from pathlib import Path

from PIL import Image

from glimmer_desktop.console.records import on_workspace
from glimmer_desktop.jobs.fields import Field
from glimmer_desktop.jobs.job import Job
from glimmer_desktop.jobs.saved import save_job
from tests.documents.making import pdf

from .documents import write_folder
from .features import READING, Feature, Timed, User, finished, prose, ready, scratch, serving
from .stalls import Watch
from .window_on_jobs import job_answer
from .window_on_records import PATIENCE

_PAGES_TURNED = _ROWS_REVIEWED = 10


async def _import(user: User, path: Path, count: int) -> None:
    page = user.page("Records")
    page.bring_in([path])
    await user.until(lambda: len(page.browser.table.rows) == count and not page.importer.busy, PATIENCE)


async def _open_first_passage(user: User, words: str) -> None:
    browser = user.page("Records").browser
    browser.filter.setText(words)
    await user.until((passages := browser.passages.list).count)
    await user.press(passages.viewport(), passages.visualItemRect(passages.item(0)).center())
    await user.until(lambda: user.dialog and user.dialog.drawn.drawing.image.width())


async def importing(user: User, size: int) -> Timed:
    write_folder(folder := scratch("leases"), size)
    await user.go("Records")
    await ready(user)
    with Watch() as watch:
        await _import(user, folder, size)
        began = time.perf_counter()
        await _open_first_passage(user, "ninety days")
        drawn = time.perf_counter()
    await user.click("Close")
    return Timed(watch, f"from a search to its page in {drawn - began:.2f} s")


def _write_lease(pages: int) -> tuple[Path, list[str]]:
    texts = [f"Clause {number} holds for tenant{number}.\n{prose(400)}." for number in range(1, pages + 1)]
    (folder := scratch("papers")).mkdir()
    (path := folder / "lease.pdf").write_bytes(pdf(*texts))
    return path, texts


async def _turn_the_page(user: User) -> None:
    drawn = user.dialog.drawn
    before = drawn.drawing.image.cacheKey()
    await user.click("Next page")
    await user.until(lambda: drawn.drawing.image.cacheKey() != before)


async def viewing(user: User, size: int) -> Timed:
    await user.go("Records")
    await _import(user, _write_lease(size)[0].parent, 1)
    await ready(user)
    with Watch() as watch:
        await _open_first_passage(user, "tenant2")
        for _ in range(_PAGES_TURNED):
            await _turn_the_page(user)
    await user.click("Close")
    return Timed(watch)


async def _attach(user: User, path: Path) -> None:
    tray = user.page("Console").composer.tray
    tray.add([path])
    await user.until(lambda: tray.attachments, PATIENCE)
    await user.settle()


async def _attach_and_send(user: User, path: Path) -> Timed:
    with serving(user, prose(20), "--sees"):
        await user.go("Console")
        await ready(user)
        with Watch() as watch:
            await _attach(user, path)
            await user.enter("Message", "What is this?")
            await finished(user)
    assert user.page("Console").ledger.spoken[0].parts
    return Timed(watch)


async def attaching_photo(user: User, size: int) -> Timed:
    side = int((size * 1e6 / 12) ** 0.5)
    grain = Image.frombytes("RGB", (side, side), random.Random(1).randbytes(3 * side * side))
    grain.resize((4 * side, 3 * side)).save(path := scratch("photo.jpg"))
    return await _attach_and_send(user, path)


async def attaching_pdf(user: User, size: int) -> Timed:
    return await _attach_and_send(user, _write_lease(size)[0])


async def citing(user: User, size: int) -> Timed:
    path, texts = _write_lease(size)
    lines = (f'- "{text.splitlines()[0]}" [lease.pdf, page {number}]' for number, text in enumerate(texts, 1))
    with serving(user, "\n".join(lines)):
        await user.go("Console")
        await _attach(user, path)
        await user.type("Message", "What holds?")
        await ready(user)
        with Watch() as watch:
            await user.click("Send")
            await user.reads("quotations found", PATIENCE)
            await user.settle()
    return Timed(watch)


async def job_and_review(user: User, size: int) -> Timed:
    write_folder(folder := scratch("leases"), size)
    await user.go("Records")
    await _import(user, folder, size)
    job = Job("Terms", "leases", "Who is bound?", (Field.of("party", "text"),), ())
    await on_workspace(user.state.workspace, lambda workspace: save_job(workspace, job).job)
    with serving(user, job_answer(party="the tenant"), "--channel", "reasoning", "--slots", 4):
        page = await user.go("Jobs")
        await ready(user)
        await user.cell(page.list.table, 0)
        await ready(user)
        with Watch() as watch:
            await user.click("Answer every row")
            await finished(user)
            for place in range(_ROWS_REVIEWED):
                await user.cell(page.job.grid.table, place, 2)
                await user.settle()
                await asyncio.sleep(0.05)
    assert page.job.grid.panel.beside.isVisible()
    return Timed(watch)


DOCUMENT_FEATURES = (
    Feature("import, search and view PDFs", (100, 1000), "ten-page files", importing),
    Feature("turn the pages of a PDF", (20, 200), "pages", viewing),
    Feature("attach a photo and send it", (12, 48), "megapixels", attaching_photo),
    Feature("attach a PDF and send it", (20, 200), "pages", attaching_pdf),
    Feature("check an answer's citations", (10, 100), "quotations", citing),
    Feature("a job over documents, and its review", (20, 200), "ten-page files", job_and_review, most=READING),
)
