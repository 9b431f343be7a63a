"""What a row in the table of the window is made of, and the steps that many rows share."""

import asyncio
import gc
import os
import random
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from glimmer_desktop.ledger import events
from glimmer_desktop.ledger.facts import Usage
from glimmer_desktop.protocol.turn import Piece
from glimmer_desktop.storage.preferences import SavedRuntime
from tests.rig.tickets import tickets

from .desk import Home
from .stalls import Watch

RATE = 250
# The longest stall that meets the target, in seconds: while streaming, reading or running a job, and anywhere else.
READING, ANYWHERE = 0.016, 0.050
ENDED = events.TurnEnded("stop", (), Usage(), None, 0)
_WORDS = [word for ticket in tickets(200) for word in ticket["body"].split() if word.isalpha() and len(word) <= 8]
# The `User` of tests/rig/window.py, which has no types.
User = Any


class Timed(NamedTuple):
    """What was measured of one feature at one size, with a remark to print beside it."""

    watch: Watch
    note: str = ""


def prose(tokens: int, *, line_breaks: bool = True) -> str:
    words = random.choices(_WORDS, k=tokens)
    return "".join("\n" if line_breaks and n % 20 == 19 else f" {word}" for n, word in enumerate(words))


def exchanges(messages: int) -> list[events.Event]:
    """The events of this many messages, the user's and the model's in turn."""

    def exchange() -> list[events.Event]:
        answer = events.TextReceived((Piece("answer", f"**Found:** {prose(60)}"),))
        return [events.UserSpoke(prose(15)), events.RequestSent("", 0, "{}"), answer, ENDED]

    return [event for _ in range(messages // 2) for event in exchange()]


def scratch(name: str) -> Path:
    return Path(os.environ["GLIMMER_DESKTOP_HOME"]).with_name(name)


@contextmanager
def serving(user: User, text: str, *options: object) -> Iterator[None]:
    (file := scratch("reply")).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "benchmarks.instant", str(file), *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip() if server.stdout else ""
            user.state.switch_to(SavedRuntime(name="instant", url=url, dialect="atem"))
            yield
        finally:
            server.kill()


async def finished(user: User, meanwhile: Callable[[], object] = str) -> None:
    while user.state.activity:
        meanwhile()
        await asyncio.sleep(0.1)
    await user.settle()


async def rest_of_stream(user: User) -> Timed:
    """Watch a stream to its end, and say whether it costs more as it grows."""
    used: list[float] = []
    with Watch() as watch:
        await finished(user, lambda: used.append(time.process_time()))
    fifth = len(used) // 5
    ratio = (used[-1] - used[-1 - fifth]) / (used[fifth] - used[0])
    return Timed(watch, f"{watch.cpu / watch.wall:.0%} of a core; the last fifth costs {ratio:.2f} of the first")


async def ready(user: User) -> None:
    await user.settle()
    gc.collect()  # What the setting-up left is not the feature's.


class Feature(NamedTuple):
    """Something that the window does, the sizes to time it at, and the function that times it."""

    name: str
    sizes: tuple[int, ...]
    unit: str
    time: Callable[[User, int], Awaitable[Timed]]
    # The data folder that the window opens on, if not an empty one.
    home: Home | None = None
    most: float = ANYWHERE
