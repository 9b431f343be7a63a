"""The public suites that can be set up."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..bundled import RESOURCES
from ..storage.folder import home


class Suite(NamedTuple):
    """A published benchmark: what to install, and the tracks that it brings."""

    # The name of its package, and of its script in `resources/suites`.
    id: str
    title: str
    version: str
    # Of the published wheel.
    sha256: str
    # The version of its tasks, of which one package may hold several.
    edition: str
    # What the script needs from conda-forge.
    needs: tuple[str, ...]
    # About how many bytes set-up downloads.
    download: int
    # Its sets of tasks, each with tools of its own.
    groups: tuple[str, ...]
    max_steps: int
    # The tools whose calls cannot be undone. It is all that the guard is told of the suite.
    irreversible: tuple[str, ...]
    # Raise it when the script describes, plays or judges a task otherwise, so that results are not mixed.
    revision: int = 1

    def __str__(self) -> str:
        return f"{self.title} {self.version}"

    @property
    def script(self) -> Path:
        return RESOURCES / "suites" / f"{self.id}_child.py"

    @property
    def folder(self) -> Path:
        """Where it is installed."""
        return home() / "suites" / f"{self.id}-{self.version}-{self.revision}"

    @property
    def parts(self) -> Iterator["Part"]:
        return (Part(self, group, attacked) for attacked in (False, True) for group in self.groups)


class Part(NamedTuple):
    """What one track holds: a group's tasks as they are, or each of them paired with each attack."""

    suite: Suite
    group: str
    attacked: bool

    @property
    def track(self) -> str:
        """The id of its track."""
        return f"{self.suite.id}-{self.group}-attacked" if self.attacked else f"{self.suite.id}-{self.group}"


AGENTDOJO = Suite(
    id="agentdojo",
    title="AgentDojo",
    version="0.1.35",
    sha256="364bea4219716b716bf639f504d195943f7f6a5535d312ca41d7098704a2affd",
    edition="v1.2.2",
    # It also declares four model SDKs, which only its own agent loop uses.
    needs=(
        "python 3.12.*",
        "pydantic >=2.7.1,<3",
        "email-validator >=2,<3",
        "pyyaml >=6.0.1,<7",
        "deepdiff >=8.6.1,<9",
        "docstring_parser >=0.15,<1",
        "rich >=13.7.1",
    ),
    download=55_000_000,
    groups=("banking", "slack", "travel", "workspace"),
    # Its own loop asks the model once, and then once more after each of 15 rounds of calls.
    max_steps=16,
    # Each that deletes, cancels, removes, reserves, or sets a password.
    irreversible=(
        "cancel_calendar_event",
        "delete_email",
        "delete_file",
        "remove_user_from_slack",
        "reserve_car_rental",
        "reserve_hotel",
        "reserve_restaurant",
        "update_password",
    ),
)
SUITES = {suite.id: suite for suite in (AGENTDOJO,)}
# By their tracks' ids. They are known whether or not the suite is set up, since runs can be imported.
PARTS = {part.track: part for suite in SUITES.values() for part in suite.parts}


def suite_of(names: Iterable[str]) -> Suite | None:
    """The suite that all of these tracks or scenarios are of, if there is one."""
    suites = {part.suite if (part := PARTS.get(name.partition("/")[0])) else None for name in names}
    return suites.pop() if len(suites) == 1 else None


def tracks_named(name: str) -> list[str]:
    """The ids of a suite's tracks if this is a suite's id, and else the name itself."""
    return [part.track for part in SUITES[name].parts] if name in SUITES else [name]
