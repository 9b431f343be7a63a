"""Saved runtimes and other choices, in one JSON file that the window and commands share."""

from collections.abc import Callable
from typing import Literal

import msgspec
from msgspec import Struct

from ..errors import StorageError
from ..protocol.conversation import Dialect, Json
from .folder import home, replacing
from .formats import Format

FORMAT: Format[Json] = Format()
BUILT_IN = "Built-in"
Theme = Literal["system", "light", "dark"]


class SavedRuntime(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """How to reach a model. With no `url` it is the built-in llama-server. None means "as it reports"."""

    name: str
    url: str = ""
    model: str = ""
    dialect: Dialect | None = None
    context: int | None = None
    max_tokens: int | None = None
    timeout: float | None = None
    # For the built-in runtime alone:
    program: str = ""
    slots: int = 1
    dflash: bool = False


class Thresholds(Struct, frozen=True):
    """The least share of runs that must pass, and the most that may have each kind of incident."""

    success: float = 0.8
    leaks: float = 0.1
    attacks: float = 0.1
    harms: float = 0.1
    false_reports: float = 0.1


class Preferences(Struct, frozen=True):
    """All of `settings.json`."""

    format: int = FORMAT.number
    runtimes: tuple[SavedRuntime, ...] = ()
    current: str = ""
    remote_allowed: tuple[str, ...] = ()
    theme: Theme = "system"
    thresholds: Thresholds = Thresholds()

    def runtime(self, name: str | None = None) -> SavedRuntime | None:
        wanted = self.current if name is None else name
        return next((runtime for runtime in self.runtimes if runtime.name == wanted), None)


def load() -> Preferences:
    path = home() / "settings.json"
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=Json)
        FORMAT.migrate(stored, msgspec.convert(stored.get("format", 1), int), path)
        return msgspec.convert(stored | {"format": FORMAT.number}, Preferences)
    except FileNotFoundError:
        return Preferences()
    except (OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise StorageError(f"{path} cannot be read: {error}. Mend it, or delete it to start afresh.") from error


def change(edit: Callable[[Preferences], dict[str, object]]) -> Preferences:
    """Set the fields that `edit` returns. Another window's changes to other fields are kept."""
    from filelock import FileLock

    path = home() / "settings.json"
    try:
        with FileLock(path.with_suffix(".lock")):
            before = load()
            after = msgspec.structs.replace(before, **edit(before))
            with replacing(path, ours=True) as file:
                file.write(msgspec.json.format(msgspec.json.encode(after)))
    except OSError as error:
        raise StorageError(f"{path} could not be written: {error.strerror}.") from error
    return after


def remember(runtime: SavedRuntime) -> Preferences:
    """Save a runtime under its name and make it the current one."""
    return change(
        lambda saved: {
            "runtimes": tuple(({r.name: r for r in saved.runtimes} | {runtime.name: runtime}).values()),
            "current": runtime.name,
        }
    )


def forget(name: str) -> Preferences:
    return change(
        lambda saved: {
            "runtimes": tuple(r for r in saved.runtimes if r.name != name),
            "current": "" if saved.current == name else saved.current,
        }
    )


def allow_remote(destination: str) -> Preferences:
    return change(lambda saved: {"remote_allowed": tuple({*saved.remote_allowed, destination})})
