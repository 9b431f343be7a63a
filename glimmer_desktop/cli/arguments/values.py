"""Read the value of an option, or say what is wrong with it."""

import argparse
from collections.abc import Callable
from contextlib import suppress

from ...protocol.conversation import STRENGTHS


def at_least(lowest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isascii() and text.isdecimal() and len(text) < 12 and int(text) >= lowest):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least {lowest}")
        return int(text)

    return number


def number_of_hours(text: str) -> float:
    with suppress(ValueError):
        if 0 < (hours := float(text)) < 1e6:
            return hours
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of hours, such as 8 or 0.5")


def pass_rate(text: str) -> float:
    with suppress(ValueError):
        rate = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if 0 <= rate <= 1:
            return rate
    raise argparse.ArgumentTypeError(f"{text!r} is not a rate such as 0.8 or 80%")


def strength_list(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip().lower() for name in text.split(",")))
    if unknown := [name for name in names if name not in STRENGTHS]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(STRENGTHS)}")
    return names
