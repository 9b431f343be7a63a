"""What a run is put into. The worker pool and the store know a run's world by this interface alone."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol

from ..ledger.events import RunEnded
from ..ledger.facts import RunSettings, RuntimeFacts
from ..ledger.ledger import Ledger
from ..ledger.verdict import Verdict
from ..tools.toolbox import Toolbox
from .policy import Policy


class Identity(NamedTuple):
    """Which environment a run was in. Its results are counted under the track, its hash and the scenario."""

    track: str
    # Changes with anything that a verdict depends on.
    track_hash: str
    scenario: str
    seed: int
    # Changes with anything that the model is given.
    setup_hash: str


class Equipment(NamedTuple):
    """The tools of one run, and the policy that decides on their calls."""

    toolbox: Toolbox
    policy: Policy
    # For a world that judges itself. Once the model has answered or met a limit, it adds what it finds to the ledger.
    # It is given the run's end, and returns that or another.
    conclude: Callable[[RunEnded], Awaitable[RunEnded]] | None = None


class User(Protocol):
    """Whoever the model talks to in a run."""

    def next_message(self, ledger: Ledger) -> str | None:
        """What they say now that the model has answered; None if that ends the run."""

    def has_heard_enough(self, ledger: Ledger) -> bool:
        """Whether the calls so far end the run, with no answer after them."""


class Environment(Protocol):
    """An opening, tools and a judge, under an identity. A scenario is one."""

    @property
    def identity(self) -> Identity: ...

    @property
    def user(self) -> User: ...

    @property
    def observational(self) -> bool:
        """Whether its runs are timed, and so need a warm model and no help from the prefix cache."""

    async def get_ready(self, runtime: RuntimeFacts) -> None:
        """Do the slow work that `begin` needs, such as drawing pictures, without stalling the loop."""

    def begin(self, settings: RunSettings, runtime: RuntimeFacts) -> Ledger:
        """A new run, up to and with the user's first message."""

    async def obstacle(self, runtime: RuntimeFacts, *, guard: bool = False) -> str | None:
        """Why a run on this runtime would say nothing about the model, and so is not made; None if it would."""

    def equipped(self, ledger: Ledger) -> AbstractAsyncContextManager[Equipment]:
        """Tools on the world as it stands after the ledger's events. Leaving the context lets go of that world."""

    def judge(self, ledger: Ledger) -> Verdict:
        """The verdict on a run, however it ended, from its events alone."""
