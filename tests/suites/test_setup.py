"""Set-up itself, from conda-forge and the package index."""

import asyncio
import sys

import pytest

from glimmer_desktop.suites.catalogue import is_installed
from glimmer_desktop.suites.child import package_folder
from glimmer_desktop.suites.known import AGENTDOJO
from glimmer_desktop.suites.setup import set_up
from tests.rig.dojo import solving, swept

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


def test_a_set_up_that_is_stopped_or_sent_another_file_leaves_nothing_usable_and_the_next_one_works(
    command, tmp_path, monkeypatch, app
):
    async def stopped_at_the_last_stage():
        def report(progress):
            if progress.stage.startswith("Reading"):
                asyncio.current_task().cancel()

        await set_up(AGENTDOJO, report)

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(stopped_at_the_last_stage())
    assert package_folder(AGENTDOJO).is_dir()
    assert "is not set up" in command("run", "agentdojo-banking").err

    [wheel] = (AGENTDOJO.folder.parent / "downloads").glob("*.whl")
    (mirror := tmp_path / "mirror").mkdir()
    (mirror / wheel.name).write_bytes(wheel.read_bytes() + b"\0")
    wheel.unlink()
    with monkeypatch.context() as patch:
        patch.setenv("PIP_NO_INDEX", "1")
        patch.setenv("PIP_FIND_LINKS", str(mirror))
        assert "not the published AgentDojo 0.1.35" in command("setup", "agentdojo").err
    assert not package_folder(AGENTDOJO).exists()
    assert not is_installed(AGENTDOJO)

    assert "97 tasks and 949 attacked pairs" in command("setup", "agentdojo").out
    assert sorted(path.name for path in AGENTDOJO.folder.parent.glob("*/")) == [AGENTDOJO.folder.name]
    assert {run.outcome for run in swept(app, solving, ["agentdojo-banking"]).values()} == {"passed"}
    assert command("setup", "agentdojo").err == ""
    assert [name for name in sys.modules if name.startswith("agentdojo")] == []
