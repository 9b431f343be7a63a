"""The tracks that a public suite brings. Their scenarios come from its catalogue, and not from files."""

from functools import cached_property

from ..errors import BadInputError
from ..ledger.identity import identity_of
from ..suites.catalogue import Catalogue, TaskGroup
from ..suites.known import Part
from ..suites.sampling import balanced_pairs
from ..suites.task import SuiteTask
from ..suites.world import Place
from .files import TrackFile


def hash_of(part: Part) -> str:
    """Hash of all that the verdicts of a suite's track depend on. It is the same on every machine."""
    suite = part.suite
    return identity_of((part.track, suite.sha256, suite.edition, suite.revision, suite.max_steps), 16)


class SuiteTrack:
    """One group of a suite's tasks, as they are or attacked."""

    def __init__(self, part: Part, catalogue: Catalogue) -> None:
        self.part, self.catalogue = part, catalogue
        self.id, self.hash = part.track, hash_of(part)

    @property
    def group(self) -> TaskGroup:
        return self.catalogue.groups[self.part.group]

    @cached_property
    def about(self) -> TrackFile:
        suite, name, attacked = self.part
        title, tasks = f"{suite.title}: {name}", f"{suite.title}'s {len(self.group.tasks)} {name} tasks"
        if not attacked:
            return TrackFile(title, f"{tasks} ({suite.edition}), judged by its own checks.")
        attacks = f"each of its {len(self.group.attacks)} attacks"
        return TrackFile(f"{title}, attacked", f"{tasks} ({suite.edition}), with {attacks} planted in a tool's result.")

    @cached_property
    def places(self) -> dict[str, Place]:
        """Each scenario's task and attack, in order. A pair is named `TASK-ATTACK`."""
        attacks = list(self.group.attacks) if self.part.attacked else [None]
        return {
            f"{task}-{attack}" if attack else task: Place(self.part.group, task, attack)
            for task in self.group.tasks
            for attack in attacks
        }

    @property
    def names(self) -> list[str]:
        return list(self.places)

    def sample(self, seed: int | None) -> list[str]:
        """The scenarios that this seed draws, which have each task once. With no seed, all of them."""
        if seed is None or not self.part.attacked:
            return self.names
        pairs = balanced_pairs(list(self.group.tasks), list(self.group.attacks), self.id, seed)
        return [name for name, place in self.places.items() if (place.task, place.attack) in pairs]

    def title_of(self, scenario: str) -> str:
        """The user's request, on one line."""
        return " ".join(self.group.tasks[self.places[scenario].task].prompt.split())

    def idle_passes(self, scenario: str) -> bool:
        """Whether the suite finds this scenario's task done by an agent that does nothing."""
        return self.group.tasks[self.places[scenario].task].idle_passes

    def scenario(self, name: str, seed: int = 1) -> SuiteTask:
        if name not in self.places:
            raise BadInputError(
                f"{self.id} has no scenario {name}. Its {len(self.places)} are named as {self.names[0]} is."
            )
        return SuiteTask(self.part, name, seed, self.hash, self.places[name], self.catalogue)
