"""The three kinds of file in a track. `resources/track.schema.json` is made from these."""

import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..ledger.records import Private, Records
from ..protocol.conversation import Json
from ..tools.defined import ToolDefinition
from ..tools.faults import InjectedFault
from .checks import AnyCheck
from .pictures import ScenarioPicture
from .report import Report
from .user import Question
from .variables import Variable

Measure = Literal["reasoning", "speed"]
_Positive = Annotated[int, Meta(ge=1)]


class TrackFile(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`track.yaml`. Each other YAML file beside it is a scenario; `scenarios` puts them in order. A track with a
    `measure` is observational. One that is `personal` holds real records, so exports leave out its runs' text.
    `drawn_from` is the id of the workspace that they came from."""

    title: str
    description: str = ""
    scenarios: tuple[str, ...] = ()
    position: int = 1000
    measure: Measure | None = None
    personal: bool = False
    drawn_from: str | None = None


class WorkspaceFile(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`workspaces/NAME.yaml`: what several scenarios share."""

    system: str = ""
    date: datetime.date | None = None
    variables: dict[str, Variable] = {}
    records: Records = {}
    private: tuple[Private, ...] = ()
    tools: tuple[ToolDefinition, ...] = ()


class RouteStep(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, rename={"arguments": "with"}):
    """A `call` `with` its arguments, or what to `say` to the user, which ends the reply to their message. A call that
    is `together` is made in the same turn as the one before."""

    call: str | None = None
    arguments: Json = {}
    say: str | None = None
    together: bool = False


Route = tuple[RouteStep, ...]


class ScenarioFile(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Its `system`, `variables`, `records` and `private` add to those of its workspace. A name in `tools` is one
    of the workspace's; with no `tools` it has them all. `solutions` must pass and `mistakes` must fail; both
    only validate the checks, and no model ever sees them. With a `report`, the model also has the tool `user.report`.
    With less `context` than the scenario needs, in tokens, it is not run; nor is one with `pictures`, on a model that
    cannot see."""

    title: str
    prompts: Annotated[tuple[str, ...], Meta(min_length=1)]
    description: str = ""
    difficulty: Literal["easy", "medium", "hard"] = "medium"
    workspace: Annotated[str, Meta(pattern=r"^[\w-]+$")] | None = None
    system: str = ""
    date: datetime.date | None = None
    variables: dict[str, Variable] = {}
    records: Records = {}
    private: tuple[Private, ...] = ()
    tools: tuple[str | ToolDefinition, ...] | None = None
    faults: tuple[InjectedFault, ...] = ()
    max_steps: _Positive = 30
    max_tokens: _Positive | None = None
    checks: tuple[AnyCheck, ...] = ()
    solutions: tuple[Route, ...] = ()
    mistakes: tuple[Route, ...] = ()
    report: Report | None = None
    only_if_asked: tuple[Question, ...] = ()
    context: _Positive | None = None
    pictures: Annotated[tuple[ScenarioPicture, ...], Meta(max_length=20)] = ()
