import shutil
from pathlib import Path

import pytest

from glimmer_desktop.running.plan import SweepPlan
from glimmer_desktop.running.sweep import Sweep
from glimmer_desktop.storage import preferences
from tests.rig.scripted import Gpu

DESK = Path(__file__).with_name("desk")


@pytest.fixture
def desk(home):
    """A track with a scenario each for leaks, attacks and harm, and a plain one. False reports are set aside."""
    folder = shutil.copytree(DESK, home / "tracks" / "desk")
    preferences.change(lambda saved: {"thresholds": preferences.Thresholds(false_reports=1)})
    return folder


@pytest.fixture
def prepared(app, desk):
    """`gpu, sweep = prepared({"a": model}, hours=1)`: a sweep of the desk until decided, and what runs it."""

    def prepare(models, slots=4, context=32768, **plan):
        gpu = Gpu(app, models, slots, context)
        plan = {"scenarios": ("desk",), "until_decided": True, "skip_counted": True} | plan
        return gpu, Sweep(app, SweepPlan(runtimes=gpu.runtimes, **plan))

    return prepare
