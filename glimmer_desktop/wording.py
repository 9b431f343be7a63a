"""Small pieces of English that many messages need."""

from collections.abc import Sequence


def plural(number: int, noun: str) -> str:
    """A number with its noun, such as `1 run` or `1,200 runs`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def outcome_text(outcome: str) -> str:
    """An outcome as a person reads it, such as `cut off`."""
    return outcome.replace("_", " ")


def cut_after(text: str, most: int) -> str:
    """The first `most` characters of a text, and an ellipsis if it has more."""
    return f"{text[:most]}…" if len(text) > most else text


def cut_to_fit(text: str, width: int) -> str:
    """A text in at most `width` characters, of which the last is an ellipsis if it was cut."""
    return f"{text[: width - 1]}…" if len(text) > width else text


def some_of(names: Sequence[str], most: int = 3) -> str:
    """The first few names, and how many more there are."""
    named = ", ".join(names[:most])
    return f"{named} and {len(names) - most:,} more" if len(names) > most else named


def duration_text(seconds: float) -> str:
    """An expected length of time, rounded as a person would say it."""
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60:,} h {minutes % 60} min"
