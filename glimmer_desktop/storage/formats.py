"""How a stored file grows from one release to the next: a first format, and a migration to each later one."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from ..errors import StorageError

_Stored = TypeVar("_Stored")


class Format(NamedTuple, Generic[_Stored]):
    """The migrations of one kind of file. The first changes format 1 into format 2, in place, and so on.

    Add a migration at the end, and never edit one that has been released.
    """

    migrations: Sequence[Callable[[_Stored], None]] = ()

    @property
    def number(self) -> int:
        """The format that this release writes."""
        return 1 + len(self.migrations)

    def require_known(self, found: int, path: Path) -> None:
        if found > self.number:
            raise StorageError(f"{path} was written by a newer release and was left untouched. Update Glimmer Desktop.")

    def migrate(self, stored: _Stored, found: int, path: Path) -> None:
        """Bring what was stored in the format `found` up to this release's."""
        self.require_known(found, path)
        for migration in self.migrations[max(found, 1) - 1 :]:
            migration(stored)
