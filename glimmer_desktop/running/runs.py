"""Make one run in an environment, then judge and store it."""

from functools import partial

from msgspec.structs import replace

from ..agent.environment import Environment
from ..agent.loop import Agent
from ..app import App
from ..errors import GlimmerError
from ..history.recording import Recorder, Watcher
from ..ledger.events import RunEnded
from ..ledger.facts import RunSettings
from ..ledger.ledger import Ledger
from ..protocol.conversation import Strength
from ..runtimes.connection import Connection
from ..runtimes.doctor.probes import warm_up
from ..storage.preferences import SavedRuntime


async def run_once(
    app: App, environment: Environment, runtime: SavedRuntime, watcher: Watcher, strength: Strength | None, guard: bool
) -> None:
    """Reach the runtime and make one run. Raises the error that ended it, if one did, once that is stored."""
    recorder = Recorder(app.store, watcher)
    connection = await app.connect_for_run(runtime, recorder, environment.begin, environment.judge)
    if error := await run_new(environment, connection.settings(strength).guarded(guard), connection, recorder):
        raise error


async def run_new(
    environment: Environment, settings: RunSettings, connection: Connection, recorder: Recorder
) -> GlimmerError | None:
    """Make a run from the environment's opening. An observational one comes after a warm-up, and reuses no cache."""
    if environment.observational:
        recorder.watcher.waiting("Warming up")
        await warm_up(connection)
        settings = replace(settings, reuse_cache=False)
    await environment.get_ready(connection.facts)
    return await run_on(environment, environment.begin(settings, connection.facts), connection, recorder)


async def run_on(
    environment: Environment, ledger: Ledger, connection: Connection, recorder: Recorder
) -> GlimmerError | None:
    """Take a ledger to its end. Returns the error that ended it, if one did; the watcher gets the verdict."""
    # Asked before anything is stored, or a Stop meanwhile would leave a run with no end.
    obstacle = await environment.obstacle(connection.facts, guard=ledger.started.settings.guard)
    async with environment.equipped(ledger) as equipment:
        with recorder.recording(ledger, environment.judge):
            if obstacle:
                ledger.add(RunEnded("not_run", obstacle))
                return None
            agent = Agent(ledger, connection, equipment, partial(recorder.watcher.prefill, ledger))
            return await agent.run(environment.user)
