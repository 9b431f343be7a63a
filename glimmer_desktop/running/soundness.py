"""Find the scenarios of a sweep whose own solutions fail, before any model is asked."""

import asyncio
from collections.abc import Mapping

from ..errors import BadInputError
from ..tracks.library import Chosen, Track

_MOST_NAMED = 5


async def unsound_among(chosen: Mapping[str, Chosen], seed: int) -> dict[str, str]:
    """The scenarios whose own solution fails at this seed, each with how. Raises if that leaves nothing to run."""
    unsound = {}
    for name, (track, scenario) in chosen.items():
        if not isinstance(track, Track) or track.ours:
            continue
        if reason := await track.scenario(scenario, seed).failing_solution():
            unsound[name] = reason
        await asyncio.sleep(0)  # A window stays alive through a long track.
    if unsound and len(unsound) == len(chosen):
        raise BadInputError(unsound_note(unsound))
    return unsound


def unsound_note(unsound: Mapping[str, str]) -> str:
    """Lines on the scenarios that are not run, and why. Empty text if there is none."""
    if not unsound:
        return ""
    lines = [f"{name} is not run. {reason}" for name, reason in list(unsound.items())[:_MOST_NAMED]]
    if more := len(unsound) - len(lines):
        lines.append(f"The same goes for {more:,} more.")
    return "\n".join([*lines, "A failure there would say nothing of the model. Mend the solution or the check."])
