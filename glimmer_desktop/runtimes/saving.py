"""Make a runtime the current one. It is saved only once it has been reached."""

from collections.abc import Awaitable, Callable

from ..errors import BadInputError
from ..storage import preferences
from ..storage.preferences import BUILT_IN, SavedRuntime
from .connection import Connection

# How a front end reaches a runtime, with its own way to show waiting and to ask for consent.
Connect = Callable[[SavedRuntime], Awaitable[Connection]]


async def connect_and_save(runtime: SavedRuntime, connect: Connect) -> Connection:
    """Reach a runtime, then save it under its name as the current one."""
    if runtime.name == BUILT_IN:
        raise BadInputError(f"{BUILT_IN} stands for the last built-in model. Give this runtime another name.")
    other = preferences.load().runtime(runtime.name)
    if runtime.url and other and not other.url:
        raise BadInputError(f"{runtime.name} is one of the built-in models. Give this server another name.")
    connection = await connect(runtime)
    preferences.remember(runtime)
    return connection
