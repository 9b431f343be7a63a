"""Check scenarios with no model, for `tracks check` and the window's Check alike."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import BadInputError
from ..tracks.audit import audit, audit_seeds
from ..tracks.library import FIRST_SEED, Track
from ..wording import plural


class Checked(NamedTuple):
    """What checking one scenario found. `seed` is the first at which it has problems."""

    name: str
    path: Path
    seed: int = FIRST_SEED
    problems: Sequence[str] = ()
    warnings: Sequence[str] = ()
    unreadable: str = ""

    @property
    def is_sound(self) -> bool:
        return not self.problems and not self.unreadable


async def checked(track: Track, scenario: str, seeds: int) -> Checked:
    """Audit a scenario at its first seeds. It computes and never waits, so a window runs it in a thread."""
    name, path = f"{track.id}/{scenario}", track.paths[scenario]
    try:
        seed, found = await audit_seeds(track, scenario, seeds)
    except BadInputError as error:
        return Checked(name, path, unreadable=str(error))
    return Checked(name, path, seed, found.problems, found.warnings)


def first_problem(track: Track) -> str | None:
    """The first thing that is wrong with a track that has just been made. It needs a thread with no event loop."""
    try:
        found = (asyncio.run(audit(track.scenario(name, thorough=True), bend=False)) for name in track.paths)
        return next((problem for findings in found for problem in findings.problems), None)
    except BadInputError as error:
        return str(error)


def summary_of(results: Sequence[Checked], seeds: int) -> str:
    sound, warned = sum(result.is_sound for result in results), sum(bool(result.warnings) for result in results)
    summary = f"{sound} of {len(results)} scenarios are sound over {plural(seeds, 'seed')}."
    return f"{summary} {plural(warned, 'scenario')} had warnings." if warned else summary
