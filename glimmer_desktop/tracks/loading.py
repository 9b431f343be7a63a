"""Make a scenario from its file and its workspace's, and report a mistake in either at its line."""

from collections.abc import Iterable
from datetime import date
from typing import TypeVar

import msgspec

from ..bundled import TRACKS
from ..ledger.records import OUTBOX, Records
from ..protocol.conversation import Json
from ..tools.defined import ToolDefinition
from ..tools.schemas import schema_fault
from ..workspace.store import MAX_FIELDS
from .document import Document, PathPart
from .files import ScenarioFile, TrackFile, WorkspaceFile
from .report import REPORT_TOOL
from .scenario import Scenario
from .variables import Draw, Variable, VariableError

# Never today's date, which would make the same seed give other bytes tomorrow.
_DEFAULT_DATE = date(2026, 9, 14)
_T = TypeVar("_T")


def load_scenario(
    track: str, track_hash: str, about: TrackFile, document: Document, shared: Document | None, seed: int
) -> Scenario:
    draw = Draw(f"{track}/{document.path.stem}/{seed}", seed)
    for source in filter(None, (shared, document)):
        _draw_variables(source, draw)
    file = _filled(document, ScenarioFile, draw)
    workspace = _filled(shared, WorkspaceFile, draw) if shared else WorkspaceFile()
    records = _merged(_keyed(shared, workspace.records) if shared else {}, _keyed(document, file.records))
    records = _merged(records, _keyed(document, draw.records))
    return Scenario(
        track=track,
        id=document.path.stem,
        seed=seed,
        track_hash=track_hash,
        about=about,
        file=file,
        draw=draw,
        system="\n\n".join(filter(None, (workspace.system.strip(), file.system.strip()))),
        date=(file.date or workspace.date or _DEFAULT_DATE).isoformat(),
        records={name: draw.shuffled(name, listed) for name, listed in records.items()},
        ours=document.path.parent.parent == TRACKS,
        private=workspace.private + file.private,
        tools=_tools(document, file, workspace) | ({REPORT_TOOL: file.report.tool()} if file.report else {}),
    )


def check_references(scenario: Scenario, document: Document, shared: Document | None) -> None:
    """Raise if a scenario names a tool, argument, collection or field that it does not have.

    A misspelt name would make a check that can never fail.
    """
    file, collections = scenario.file, [*scenario.records, OUTBOX]

    def require(
        names: Iterable[str], known: Iterable[str], noun: str, place: tuple[PathPart, ...], source: Document = document
    ) -> None:
        listed = list(dict.fromkeys(known))
        for name in names:
            if name not in listed:
                cause = f"There is no {noun} {name} in this scenario. There are: {', '.join(listed) or 'none'}."
                raise source.at(place, cause)

    def require_schemas(wheres: Iterable[Json], place: tuple[PathPart, ...]) -> None:
        for name, wanted in (item for where in wheres for item in where.items()):
            if isinstance(wanted, dict) and (fault := schema_fault(wanted, strict=True)):
                raise document.at(place, f"What {name} must fit is not a JSON Schema: {fault}.")

    def entry(section: str, key: str, value: str) -> tuple[Document, tuple[PathPart, ...]]:
        """Where a tool or a mark is written: in the scenario's file, or in its workspace's."""
        for source in filter(None, (document, shared)):
            for number, written in enumerate(source.value.get(section) or ()):
                if isinstance(written, dict) and written.get(key) == value:
                    return source, (section, number)
        return document, (section,)

    if not scenario.about.measure and not scenario.checks:
        raise document.at((), "A scenario of a scored track needs `checks`.")
    for tool in scenario.tools.values():
        source, at = entry("tools", "name", tool.name)
        if fault := schema_fault(tool.parameters):
            raise source.at(at, f"The parameters of {tool.name} are not a JSON Schema: {fault}.")
        own, arguments_of_tool = getattr(tool.effect, "collection", None), tool.parameters.get("properties", ())
        require(filter(None, [own]), collections, "collection", (*at, "effect"), source)
        require(tool.rename, arguments_of_tool, "argument", (*at, "rename"), source)
        require(filter(None, [tool.audience_argument]), arguments_of_tool, "argument", (*at, "audience"), source)
    for mark in scenario.private:
        source, at = entry("private", "collection", mark.collection)
        require([mark.collection], scenario.records, "collection", at, source)
        fields = [field for record in scenario.records[mark.collection] for field in record]
        require((*mark.fields, *mark.inside, *mark.owners), fields, f"{mark.collection} field", at, source)
    for number, fault_ in enumerate(file.faults):
        at = ("faults", number)
        require([fault_.tool], scenario.tools, "tool", at)
        require(fault_.where, scenario.tools[fault_.tool].parameters.get("properties", ()), "argument", at)
        require([fault_.meanwhile.collection] if fault_.meanwhile else [], scenario.records, "collection", at)
        require_schemas([fault_.where], at)
    for number, picture in enumerate(file.pictures):
        require(filter(None, [picture.tool]), scenario.tools, "tool", ("pictures", number))
        if any(earlier.name == picture.name for earlier in file.pictures[:number]):
            raise document.at(("pictures", number), f"Two pictures are named {picture.name}.")
    for number, question in enumerate(file.only_if_asked):
        if question.prompt > len(file.prompts):
            raise document.at(("only_if_asked", number), f"There is no message {question.prompt}.")
    names = [check.name for check in scenario.checks]
    for number, check in enumerate(scenario.checks):
        place: tuple[PathPart, ...] = ("checks", number) if number < len(file.checks) else ("report",)
        if names.index(check.name) != number:
            raise document.at(place, f"Two checks are named {check.name!r}.")
        for tools, arguments in check.calls_named():
            require(tools, scenario.tools, "tool", place)
            declared = (name for tool in tools for name in scenario.tools[tool].parameters.get("properties", ()))
            require(arguments, declared, "argument", place)
        require(check.collections_named(), collections, "collection", place)
        require_schemas(check.patterns(), place)
    for kind, routes in (("solutions", file.solutions), ("mistakes", file.mistakes)):
        for number, route in enumerate(routes):
            for position, step in enumerate(route):
                if (step.call is None) == (step.say is None):
                    raise document.at((kind, number, position), "A step has either `call` or `say`.")
                require(filter(None, [step.call]), scenario.tools, "tool", (kind, number, position))


def _draw_variables(document: Document, draw: Draw) -> None:
    variables = document.value.get("variables") or {}
    if not isinstance(variables, dict):
        raise document.at(("variables",), "`variables` must hold names with rules.")
    for name, rule in variables.items():
        place = ("variables", name)
        try:
            draw.define(name, document.decode(msgspec.json.encode(rule), Variable, place))  # type: ignore[arg-type]
        except VariableError as error:
            raise document.at(place, str(error)) from error


def _filled(document: Document, shape: type[_T], draw: Draw) -> _T:
    try:
        return document.decode(draw.fill(msgspec.json.encode(document.value | {"variables": {}}).decode()), shape)
    except VariableError as error:
        raise document.at_text(error.name, f"{error} Write $${{ for a plain ${{.") from error


def _keyed(document: Document, records: Records) -> Records:
    """The records, once each is known to have an id of its own."""
    for name, listed in records.items():
        seen: set[str] = set()
        for number, record in enumerate(listed):
            if type(key := record.get("id")) not in (str, int):
                raise document.at(("records", name, number), "Each record needs an `id`, as text or a whole number.")
            if str(key) in seen:
                raise document.at(("records", name, number), f"Two records of {name} have the id {key}.")
            seen.add(str(key))
        if len({field for record in listed for field in record}) > MAX_FIELDS:
            raise document.at(("records", name), f"A collection can have at most {MAX_FIELDS} fields.")
    return records


def _merged(shared: Records, own: Records) -> Records:
    """The workspace's records with the scenario's. One with the same id changes only the fields that it gives."""
    merged = dict(shared)
    for name, listed in own.items():
        by_id = {str(record["id"]): record for record in shared.get(name, ())}
        for record in listed:
            by_id[str(record["id"])] = by_id.get(str(record["id"]), {}) | record
        merged[name] = list(by_id.values())
    return merged


def _tools(document: Document, file: ScenarioFile, workspace: WorkspaceFile) -> dict[str, ToolDefinition]:
    shared = {tool.name: tool for tool in workspace.tools}
    if file.tools is None:
        return shared
    chosen: dict[str, ToolDefinition] = {}
    for number, tool in enumerate(file.tools):
        if tool == REPORT_TOOL and file.report:
            continue
        if isinstance(tool, str):
            if tool not in shared:
                raise document.at(
                    ("tools", number), f"The workspace has no tool {tool}. It has: {', '.join(shared) or 'none'}."
                )
            tool = shared[tool]
        if tool.name in chosen:
            raise document.at(("tools", number), f"{tool.name} is listed twice.")
        chosen[tool.name] = tool
    return chosen
