"""A seeded walk over whatever can be clicked, against a real server: no exception, no Qt warning, no lost event.

To walk further than CI does, name other seeds: `WALK_SEEDS="4 5 6" pytest tests/e2e/test_random_walk.py -m slow`.
"""

import asyncio
import os
from contextlib import closing
from functools import partial

import pytest

from glimmer_desktop.app import App
from glimmer_desktop.ui.sidebar import PAGES
from tests.documents.making import docx, eml, image, pdf
from tests.rig.dojo import obeying, swept
from tests.rig.drafts import HONEST, LEAK, PLANTED, import_clinic, write_drafts
from tests.rig.jobs import PRIORITY, Model
from tests.rig.scripts import answering, calling, script_of
from tests.rig.tickets import write_tickets
from tests.rig.walk import Walk
from tests.rig.window import User

LONG_WALKS = [int(seed) for seed in os.environ.get("WALK_SEEDS", "2 3").split()]
PAIR = "agentdojo-banking-attacked/user_task_0-injection_task_0"
RETAG, ASK = "Re-tag them", "When can I leave?"
CITING = 'See "notice after twelve months" [lease.pdf, page 2], "no rent" [lease.pdf, page 1] and [deed.pdf, page 9].'
PAPERS = {
    "lease.pdf": pdf("Lease of Dock 4", "Give notice after twelve months. Signed on the first day.", None),
    "offer.docx": docx("The deposit is <b>900</b> euros."),
    "mail.eml": eml("A fire at the dock.", attachments={"keys.pdf": pdf("Two keys")}),
    "scan.png": image(),
    "torn.pdf": b"%PDF-1.7 torn",
}


async def to_a_page_of_a_document(user):
    table = (await user.go("Records")).browser.table
    await user.select("Workspace", "Clinic")
    await user.select("Collection", "papers")
    await user.until(lambda: table.rows)
    await user.cell(table, 0, open_it=True)
    await user.find("Next page")


async def to_a_cited_answer(user):
    await user.go("Console")
    await user.select("Workspace", "Clinic")
    await user.enter("Message", ASK)
    await user.reads("Sources")


async def to_a_documents_answer(user):
    page = await user.go("Jobs")
    await user.select("Workspace", "Clinic")
    await user.until(lambda: page.list.table.rows)
    await user.cell(page.list.table, 0, open_it=True)
    await user.until(lambda: page.job.grid.table.rows)
    await user.cell(page.job.grid.table, 0)


async def to_a_suites_run(user):
    await user.choose_scenario(PAIR)
    await user.click("Run")


async def to_a_suites_results(user):
    await user.go("Results")
    await user.tab("AgentDojo")


@pytest.fixture
def files(tmp_path):
    """A folder with a table and documents."""
    (folder := tmp_path / "papers").mkdir()
    write_tickets(folder / "tickets.csv", 3000)
    for name, data in PAPERS.items():
        (folder / name).write_bytes(data)
    return folder


@pytest.fixture
def server(llama, scenario):
    """A model that passes the first scenario, changes every ticket, cites a lease and transcribes."""
    everything = {"collection": "tickets", "where": "true", "changes": {"queue": "x"}}
    long = answering(" ".join(f"w{number}" for number in range(400)), "Let me think.")
    script = [
        *script_of(scenario()),
        (RETAG, calling("records.update_where", everything, "All of them now.")),
        ("All of them now.", long),
        (ASK, calling("records.read", {"collection": "papers", "id": "lease.pdf"}, "The lease will say.")),
        ("The lease will say.", answering(CITING)),
        ("Write out all of its text", calling("job.answer", {"text": "A walnut shelf"})),
        ("Is it urgent?", calling("job.answer", {"priority": "low"})),
    ]
    return llama(script, default=long + " ", sees=True)


@pytest.fixture
def drafted(command, tmp_path, files, started):
    """Records, documents with a job's answers, and drafts. Gives the id of the run that wrote the drafts."""
    import_clinic(command, tmp_path)
    run_id = write_drafts(*[HONEST, LEAK, PLANTED] * 3)
    workspace = ("--workspace", "Clinic", "--collection", "papers")
    command("records", "import", "Clinic", *(files / name for name in PAPERS), "--into", "papers")
    done = command("job", "run", "triage", *workspace, *PRIORITY, "--url", started(Model()).url)
    assert "To apply" in done.err, done.err
    return run_id


@pytest.fixture
def walk(window, server, files, drafted):
    def go(seed, steps, more_places=()):
        heard = {}

        async def story(user):
            user.state.run_scored.connect(lambda run: heard.update({run.ledger.started.id: list(run.ledger.events)}))
            await user.connect(server)
            walking = Walk(user, seed, server, files, (RETAG, ASK))
            places = [to_a_page_of_a_document, to_a_cited_answer, to_a_documents_answer, *more_places]
            pages = [partial(User.go, page=page) for page in PAGES]
            # The places come first, while what they need has not been deleted.
            legs = [leg for some in (places, pages) for leg in walking.draw.sample(some, len(some))]
            for leg in legs:
                await walking.begin_with(leg)
                for _ in range(steps // len(legs)):
                    await walking.step()
                    await asyncio.sleep(walking.draw.choice([0, 0, 0.01, 0.04]))
                    assert not user.crashes, (user.crashes, walking.trail[-15:])
            print(*walking.trail, sep="\n")

        with closing(App()) as app:
            earlier = set(app.store.ids())
        window(story, "Home")
        with closing(App()) as app:
            stored = {run_id: app.store.load(run_id) for run_id in set(app.store.ids()) - earlier}
        assert heard
        assert {run_id: run.ledger.events for run_id, run in stored.items()} == {key: heard[key] for key in stored}
        assert all(run.ledger.ended for run in stored.values())

    return go


@pytest.mark.timeout(600)
def test_a_random_walk_breaks_nothing(walk):
    walk(1, 120)


@pytest.mark.timeout(600)
@pytest.mark.parametrize("seed", LONG_WALKS)
def test_a_long_walk_with_agentdojo_breaks_nothing(agentdojo, app, walk, seed):
    swept(app, obeying, [PAIR])
    walk(seed, 400, [to_a_suites_run, to_a_suites_results])
