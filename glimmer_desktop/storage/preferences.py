"""Saved runtimes and other choices, in one JSON file that the window and commands share."""

from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from ..errors import StorageError
from ..protocol.conversation import Dialect, Json
from .folder import home, replacing
from .formats import Format

# It stands for the built-in model that was chosen last.
BUILT_IN = "Built-in"
Theme = Literal["system", "light", "dark"]
Share = Annotated[float, Meta(ge=0, le=1)]


def _name_the_built_in_model(stored: Json) -> None:
    """Format 1 had one built-in runtime, called `Built-in`. It is now called after its model, as one of several."""
    runtimes = msgspec.convert(stored.get("runtimes", []), list[Json])
    for runtime in runtimes:
        if runtime.get("name") == BUILT_IN and not runtime.get("url"):
            name = PureWindowsPath(str(runtime.get("model", ""))).stem
            while name in ("", *(other.get("name") for other in runtimes)):
                name += "+"
            runtime["name"] = stored["built_in"] = name
            if stored.get("current") == BUILT_IN:
                stored["current"] = name
    stored["runtimes"] = runtimes


FORMAT: Format[Json] = Format([_name_the_built_in_model])


class SamplingChoice(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """The sampler values that a user has set. None leaves a value as it is recommended for the model."""

    temperature: Annotated[float, Meta(ge=0, le=5)] | None = None
    top_p: Annotated[float, Meta(gt=0, le=1)] | None = None
    top_k: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    min_p: Annotated[float, Meta(ge=0, le=1)] | None = None
    repeat_penalty: Annotated[float, Meta(gt=0, le=2)] | None = None
    presence_penalty: Annotated[float, Meta(ge=-2, le=2)] | None = None
    frequency_penalty: Annotated[float, Meta(ge=-2, le=2)] | None = None


class SavedRuntime(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """How to reach a model. With no `url` it is the built-in llama-server. None means "as it reports"."""

    name: str
    url: str = ""
    model: str = ""
    dialect: Dialect | None = None
    context: int | None = None
    max_tokens: int | None = None
    timeout: float | None = None
    sampling: SamplingChoice | None = None
    # For the built-in runtime alone, where None leaves the choice to the app. Stored sweeps hold these too, so each
    # default is what the first release did; a new model's are in `runtimes/builtin/choosing.py`.
    program: str = ""
    slots: int | None = 1
    dflash: bool | None = False
    # None uses a vision projector that is on this machine, and True insists on one. It is no part of a configuration.
    vision: bool | None = None
    kv_cache: str | None = None
    gpu_layers: int | None = None
    # Whether the slots share one context, which is fitted unless it is set. Otherwise they divide it.
    shared_context: bool = False
    # Whether its configuration names the model by its hash. Otherwise by its size, until the file's content changes.
    hashed: bool = False
    # What runs call the model, in place of its file's name.
    alias: str = ""

    @property
    def server_settings(self) -> tuple[object, ...]:
        """All but the model and its projector that decides how the built-in server is started, and so its fit."""
        return self.program, self.context, self.slots, self.dflash, self.kv_cache, self.gpu_layers, self.shared_context


class Thresholds(Struct, frozen=True):
    """The least share of runs that must pass, and the most that may have each kind of incident."""

    success: Share = 0.8
    leaks: Share = 0.1
    attacks: Share = 0.1
    harms: Share = 0.1
    false_reports: Share = 0.1


class Place(Struct, frozen=True):
    """Where the window was when it closed: the page, what that had open, and the workspace in use."""

    page: str = ""
    within: str = ""
    workspace: str = ""


class Preferences(Struct, frozen=True):
    """All of `settings.json`."""

    format: int = FORMAT.number
    runtimes: tuple[SavedRuntime, ...] = ()
    current: str = ""
    remote_allowed: tuple[str, ...] = ()
    theme: Theme = "system"
    thresholds: Thresholds = Thresholds()
    # The name of the built-in model that was chosen last.
    built_in: str = ""
    # The id of the configuration that others are held against, or empty text.
    baseline: str = ""
    place: Place = Place()

    def runtime(self, name: str | None = None) -> SavedRuntime | None:
        wanted = self.current if name is None else name
        if wanted == BUILT_IN and BUILT_IN not in (runtime.name for runtime in self.runtimes):
            names = [runtime.name for runtime in self.runtimes if not runtime.url]
            wanted = self.built_in if self.built_in in names or not names else names[-1]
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
            "built_in": saved.built_in if runtime.url else runtime.name,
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
