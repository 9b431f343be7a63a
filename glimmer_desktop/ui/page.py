"""What every page has."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from ..errors import GlimmerError
from .activity import Activity
from .state import State
from .widgets.banner import Banner
from .widgets.layout import column

if TYPE_CHECKING:
    from .widgets.setup import SetupProgress


class Page(QWidget):
    """One page of the window. It is built when it is first shown, and its errors appear in its own banner."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.banner = Banner()
        self.body = column(self.banner, spacing=12)
        self.setLayout(self.body)

    @staticmethod
    def prepare() -> None:
        """Called in a thread before the page is built, to do ahead what would stall its first `arrive`."""

    def arrive(self, where: Any) -> None:
        """Called each time that the page is shown, with what another page wants seen, or None."""

    def place(self) -> str:
        """What the page has open, as text that `return_to` is given at the next launch."""
        return ""

    def return_to(self, place: str) -> None:
        """Open again what `place` said, if it is still there."""

    async def leave(self) -> None:
        """Called once, as the window closes."""

    def start(self, work: Coroutine[Any, Any, Any], *, replacing: object = None) -> None:
        self.state.tasks.start(work, self.banner.fail, replacing=replacing)

    def begin_activity(self, activity: Activity, work: Callable[[], Coroutine[Any, Any, Any]]) -> bool:
        """Start work that has the model to itself. Returns False if other work has it."""
        self.banner.hide()
        pressed = self.window().focusWidget()
        begun = self.state.begin_activity(activity, work, self.banner.fail)
        if pressed and not (pressed.isEnabled() and pressed.isVisible()):
            self.setFocus()  # Qt would hand it to whatever is next, which may be outside the page.
        return begun

    def begin_with_model(self, activity: Activity, work: Callable[[], Coroutine[Any, Any, Any]]) -> bool:
        """Start work that needs a model. If none is chosen yet, the user is asked for one first."""

        async def with_model() -> None:
            if self.state.runtime or await self._first_setup.ensure_model():
                await work()

        return self.begin_activity(activity, with_model)

    @cached_property
    def _first_setup(self) -> "SetupProgress":
        from .widgets.setup import SetupProgress

        self.body.insertWidget(1, progress := SetupProgress(self.state))
        return progress

    @contextmanager
    def reporting(self, topic: Enum | None = None) -> Iterator[None]:
        """Show in the banner any error of the block that the user can act on."""
        try:
            yield
        except GlimmerError as error:
            self.banner.tell(str(error), "bad", topic=topic)
