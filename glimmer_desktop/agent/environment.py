"""What a run is put into. The worker pool and the store know a run's world by this interface alone."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol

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


class Environment(Protocol):
    """An opening, tools and a judge, under an identity. A scenario is one."""

    @property
    def identity(self) -> Identity: ...

    @property
    def user_messages(self) -> Sequence[str]:
        """What the user says, each once the model has answered the one before."""

    @property
    def observational(self) -> bool:
        """Whether its runs are timed, and so need a warm model and no help from the prefix cache."""

    def begin(self, settings: RunSettings, runtime: RuntimeFacts) -> Ledger:
        """A new run, up to and with the user's first message."""

    def equipped(self, ledger: Ledger) -> AbstractAsyncContextManager[Equipment]:
        """Tools on the world as it stands after the ledger's events. Leaving the context lets go of that world."""

    def judge(self, ledger: Ledger) -> Verdict:
        """The verdict on a run, however it ended, from its events alone."""
