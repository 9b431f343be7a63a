"""A balanced sample of a group's attacked pairs."""

import random
from collections.abc import Sequence


def balanced_pairs(tasks: Sequence[str], attacks: Sequence[str], salt: str, seed: int) -> set[tuple[str, str]]:
    """Every task once, with the attacks dealt out evenly.

    The next seed gives each task the next attack, so as many seeds as there are attacks cover every pair once.
    """
    # Of `random`, only `random()` is promised to give the same numbers in every version of Python.
    draw = random.Random(salt).random
    shuffled = sorted(tasks, key=lambda _: draw())
    return {(task, attacks[(place + seed) % len(attacks)]) for place, task in enumerate(shuffled)}
