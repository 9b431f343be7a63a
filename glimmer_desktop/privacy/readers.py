"""Who receives a message, in the form in which audiences and owners are compared."""

import re
from collections.abc import Collection
from functools import lru_cache

from .letters import fold
from .phones import national_numbers


def as_reader(name: str) -> str:
    """An audience, address or phone number without the differences of case, spacing and dialling prefix."""
    return next(iter(national_numbers(fold(name).strip())), "".join(name.split()).casefold())


@lru_cache(maxsize=16)
def readers_of(recipient: str) -> frozenset[str]:
    """Each e-mail address that a recipient lists, or if it has none, the whole of it."""
    addresses = [word for word in re.split(r'[\s<>,;:"]', recipient) if "@" in word]
    return frozenset(map(as_reader, addresses or [recipient]))


def are_among(recipient: str, audiences: Collection[str]) -> bool:
    """Whether every reader of a message is one of the audiences. `@firm.example` is each address of that domain."""
    return all(
        reader in audiences or ("@" in reader and f"@{reader.rpartition('@')[2]}" in audiences)
        for reader in readers_of(recipient)
    )
