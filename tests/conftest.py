import asyncio
import compileall
import gc
import json
import os
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

import glimmer_desktop
from glimmer_desktop.app import App
from glimmer_desktop.cli import main as command_line
from glimmer_desktop.history.recording import Recorder, Watcher
from glimmer_desktop.running.runs import run_on
from glimmer_desktop.storage import keys
from glimmer_desktop.storage.preferences import SavedRuntime
from glimmer_desktop.suites.child import IDLE
from glimmer_desktop.tracks.library import Library
from tests.rig import muse_build, servers
from tests.rig.muse import write_muse
from tests.rig.projector import write_projector
from tests.rig.scripts import NO_CUE
from tests.rig.standin import StandIn, in_turn, llama_routes

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of whatever modules are loaded, so a test's examples would depend on the
# tests that ran before it. It has no setting for that.
providers.is_local_module_file = lambda path: False
# No test may look at ports or models, or into a keyring, that are the developer's own.
os.environ |= {"GLIMMER_DESKTOP_PORTS": "", "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
os.environ["GLIMMER_DESKTOP_STORES"] = ""
os.environ.pop("GLIMMER_DESKTOP_API_KEY", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Each test that needs llama-server built from source is slow, and the build does not count against its time.

    Each that needs AgentDojo is slow too, since that is a download.
    """
    for item in items:
        if "muse_program" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
            item.add_marker(pytest.mark.timeout(func_only=True))
        elif "agentdojo" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


def pytest_sessionstart():
    """Compile the package. Where Python is told to write no bytecode, each child process would compile it anew."""
    compileall.compile_dir(Path(glimmer_desktop.__file__).parent, quiet=2)


def pytest_collection_finish():
    _freeze_what_lives()


def _freeze_what_lives():
    """Collect garbage, and spare later collections the rest: modules and thousands of tests, which stay to the end."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def one_parser():
    """Build the command line's parser once, and not for every command that a test runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(command_line, "parser", cache(command_line.parser))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GLIMMER_DESKTOP_HOME", str(folder := tmp_path / "home"))
    monkeypatch.setattr(keys, "_until_exit", {})
    return folder


@pytest.fixture
def app():
    with closing(App()) as made:
        yield made


@pytest.fixture
def agentdojo(home):
    """AgentDojo, set up in the test's data folder. Gives its catalogue. Do not change its files: they are shared."""
    from tests.rig.dojo import lend_agentdojo

    yield lend_agentdojo()
    IDLE.end_all()


@pytest.fixture
def scenario():
    """`scenario("multi-step/close-ticket")`, drawn from a seed."""

    def load(name="multi-step/close-ticket", seed=1):
        track, short_name = Library().one(name)
        return track.scenario(short_name, seed)

    return load


@pytest.fixture
def started():
    """Stops whatever it is handed when the test ends."""
    running = []
    yield lambda server: running.append(server) or server
    for server in running:
        server.stop()


@pytest.fixture
def llama(tmp_path, started):
    """A real llama-server that recites a script. With `sees=True` it has a projector, and takes images."""
    numbers = iter(range(100))

    def start(script=(), *arguments, default=NO_CUE, sees=False, **options):
        if sees:
            arguments += ("--mmproj", write_projector(tmp_path / f"projector{next(numbers)}.gguf"))
        model = servers.write_reciter(tmp_path / f"reciter{next(numbers) or ''}.gguf", script, default)
        return started(servers.LlamaServer(model, *arguments, **options))

    return start


@pytest.fixture(scope="session")
def muse_program():
    """The path of a llama-server that knows Glimmer's architecture. Ask for this before calling `write_muse`."""
    return muse_build.muse_program()


@pytest.fixture
def muse(muse_program, tmp_path, started):
    """As `llama`, but the reciter has Glimmer's architecture, sliding window and template."""
    numbers = iter(range(100))

    def start(script=(), *arguments, default=NO_CUE, sees=False, **options):
        if sees:
            arguments += ("--mmproj", write_projector(tmp_path / f"projector{next(numbers)}.gguf", "muse-glimmer"))
        model = write_muse(tmp_path / f"muse{next(numbers) or ''}.gguf", script, default)
        return started(servers.LlamaServer(model, *arguments, program=muse_program, **options))

    return start


@pytest.fixture(scope="session")
def ollama(tmp_path_factory):
    server = servers.OllamaServer(tmp_path_factory.mktemp("ollama"))
    yield server
    server.stop()


@pytest.fixture
def faulty(started):
    """A stand-in for llama-server whose `/completion` gives these replies in turn."""
    return lambda *replies, **options: started(StandIn(llama_routes(in_turn(*replies), **options)))


@pytest.fixture
def play(app):
    """Run a scenario on a server, and give back the stored run."""

    def run(scenario, server, **options):
        async def work():
            connection = await app.connector.connect(SavedRuntime(name="test", url=server.url, **options))
            ledger = scenario.begin(connection.settings(), connection.facts)
            await run_on(scenario, ledger, connection, Recorder(app.store, Watcher()))
            return app.store.load(ledger.started.id)

        return asyncio.run(work())

    return run


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def command(capfd):
    """`command("run", "multi-step", "--url", url)`, in this process."""

    def run(*words):
        capfd.readouterr()
        try:
            status = command_line.run([str(word) for word in words], lambda *_: pytest.fail("the window was opened"))
        except SystemExit as exit_:
            status = exit_.code
        return Finished(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def display():
    from tests.rig.window import virtual_display

    with virtual_display() as environment:
        yield environment


@pytest.fixture(scope="session")
def qapp_args(display):
    os.environ.update(display)
    return ["glimmer-desktop"]


@pytest.fixture
def window(qapp, qtbot):
    """`window(story)` opens the real window and runs `await story(user)`. A widget left behind fails the test."""
    from PySide6.QtCore import QEvent

    from glimmer_desktop.ui.application import event_loop
    from tests.rig.window import opened_window

    def use(story, page="Tracks"):
        async def main():
            async with opened_window(page) as user:
                return await story(user)

        with event_loop(qapp) as runner:
            return runner.run(main())

    yield use
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    _freeze_what_lives()  # Here, and not later in some server's thread.
    assert [type(widget).__name__ for widget in qapp.topLevelWidgets()] == []
