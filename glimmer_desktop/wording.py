"""Small pieces of English that many messages need."""


def plural(number: int, noun: str) -> str:
    """A number with its noun, such as `1 run` or `1,200 runs`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def outcome_text(outcome: str) -> str:
    """An outcome as a person reads it, such as `cut off`."""
    return outcome.replace("_", " ")
