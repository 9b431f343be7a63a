"""The pool, the store and the results, with an environment that is no scenario."""

import asyncio
from contextlib import asynccontextmanager

from glimmer_desktop.agent.environment import Equipment, Identity
from glimmer_desktop.agent.policy import Policy
from glimmer_desktop.history.recording import Recorder, Watcher
from glimmer_desktop.ledger.events import RunStarted, UserSpoke
from glimmer_desktop.ledger.ledger import Ledger, new_id
from glimmer_desktop.ledger.verdict import Verdict
from glimmer_desktop.running.pool import Assignment, Pool
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.tools.toolbox import Toolbox
from glimmer_desktop.views import analysis
from tests.rig.scripts import answering


class Doubling:
    """An environment that is no scenario: it asks the model to double a number."""

    observational = False
    user = None
    open_now = most_open = 0

    def __init__(self, number):
        self.identity = Identity("sums", "v1", "double", number, f"double {number}")
        self.question = f"What is twice {number}?"

    def begin(self, settings, runtime):
        opening = {"settings": settings, "runtime": runtime, "system": "", "date": "2031-03-04", "tools": ()}
        return Ledger([RunStarted(id=new_id(), **self.identity._asdict(), **opening), UserSpoke(self.question)])

    async def get_ready(self, runtime):
        pass

    async def obstacle(self, runtime, guard):
        return None

    @asynccontextmanager
    async def equipped(self, ledger):
        Doubling.open_now += 1
        Doubling.most_open = max(Doubling.most_open, Doubling.open_now)
        yield Equipment(Toolbox([]), Policy([]))
        Doubling.open_now -= 1

    def judge(self, ledger):
        return Verdict("passed" if ledger.answer == str(2 * self.identity.seed) else "failed")


def run_pool(app, server, pool, numbers, watcher):
    async def work():
        connection = await app.connector.connect(SavedRuntime(name="test", url=server.url))
        recorder = Recorder(app.store, watcher)
        await pool.run((Assignment(Doubling(n), connection.settings(), recorder) for n in numbers), connection, 3)

    asyncio.run(work())


def test_any_environment_is_run_on_every_slot_stored_and_counted(app, faulty):
    run_pool(app, faulty(answering("4")), Pool(), range(1, 8), Watcher())
    (configuration,) = app.store.totals.configurations()
    assert analysis.results(app, configuration).scored.row()["Passed"] == "1 of 7"
    assert Doubling.most_open == 3
    assert Doubling.open_now == 0


def test_an_assignment_is_taken_only_when_a_worker_is_free_for_it(app, faulty):
    pool, numbers = Pool(), iter(range(10**9))

    class Pausing(Watcher):
        """Pauses the pool once a run has ended."""

        def scored(self, run):
            pool.pausing = True

    run_pool(app, faulty(answering("4")), pool, numbers, Pausing())
    assert next(numbers) == 3
    assert pool.finished == 3
