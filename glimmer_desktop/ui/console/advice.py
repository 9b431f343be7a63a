"""What the console says after a turn that went wrong, or is about to."""

from typing import NamedTuple

from ...console.session import ConsoleSession
from ...runtimes.failures import ContextFullError
from ..page import Page
from ..widgets.controls import OnClick


class WaysOn(NamedTuple):
    """What the user can be offered."""

    make_room: OnClick
    start_afresh: OnClick
    retry: OnClick


def advise(page: Page, conversation: ConsoleSession, error: Exception | None, ways: WaysOn) -> None:
    longer = ("Longer context", lambda: page.state.go("Runtime"))
    choices = [("Drop old results", ways.make_room), ("New conversation", ways.start_afresh), longer]
    if conversation.context_is_full:
        page.banner.tell("The context is full. Nothing has been cut; choose how to go on.", "warn", choices)
    elif isinstance(error, ContextFullError):
        page.banner.tell(str(error), "bad", [longer])
    elif error:
        page.banner.tell(f"{error} Your message is kept.", "bad", [("Retry", ways.retry)])
    elif conversation.context_is_nearly_full:
        page.banner.tell("The context is nearly full.", "warn", choices)
