"""Things that a user might ask of an API: the words, and the calls that do them."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ...privacy.fields import words_of
from ...protocol.conversation import Json
from ...protocol.render import to_json
from .samples import fits, is_keylike, sample
from .schemas import is_scalar
from .stand_in import RECORDS_EACH, TARGET, Samples, StandIn, StandInTool


class Finding(NamedTuple):
    """How a user would speak of a record, the calls that find it, and the fields that those words give away."""

    words: str
    steps: list[Json]
    told: list[str]


class Deed(NamedTuple):
    """A call that changes or sends something, and how a user would ask for it."""

    tool: StandInTool
    words: str
    # The calls that come before it, its arguments, and those of them that are the user's wish.
    before: list[Json]
    arguments: Json
    wished: Json

    @property
    def checked(self) -> Json:
        """The plain values of the wish. An object or a list can be written in many right ways."""
        return {name: value for name, value in self.wished.items() if not isinstance(value, dict | list)}

    @property
    def steps(self) -> list[Json]:
        return [*self.before, step(self.tool, self.arguments)]


def step(tool: StandInTool, arguments: Json) -> Json:
    return {"call": tool.name, "with": arguments}


def tools_of(stand_in: StandIn, *kinds: str) -> list[StandInTool]:
    """The tools of these kinds, in that order. Within a kind, the main records and the simplest calls come first."""
    uses = Counter(tool.samples.name for tool in stand_in.tools if tool.samples)

    def rank(tool: StandInTool) -> tuple[int, ...]:
        required = [tool.operation.arguments[name] for name in tool.operation.required]
        nested = sum(not is_scalar(schema) for schema in required)
        return kinds.index(tool.guess.kind), -uses[tool.samples.name] if tool.samples else 0, nested, len(required)

    return sorted((tool for tool in stand_in.tools if tool.guess.kind in kinds), key=rank)


def in_words(values: Json) -> str:
    return ", ".join(f"{words_of(name) or name} {to_json(value)}" for name, value in values.items())


def naming_of(tool: StandInTool, record: Json) -> Json:
    """The arguments by which a tool names a record, in the types that it wants."""
    schemas = tool.operation.arguments
    values = {argument: record[name] for argument, name in tool.naming.items()}
    return {argument: value if fits(value, schemas[argument]) else str(value) for argument, value in values.items()}


def required_of(tool: StandInTool, record: Json) -> Json:
    """Values for the other arguments that a tool requires: the record's own where they fit, and else new ones."""
    values = {}
    for name in (name for name in tool.operation.required if name not in tool.naming):
        schema = tool.operation.arguments[name]
        is_kept = name in record and fits(record[name], schema)
        # The first sample is the description's own example, which a new record must not share with the first record.
        number = RECORDS_EACH if tool.samples else 0
        values[name] = record[name] if is_kept else sample(name, schema, number, salt=tool.name)
    return values


def finding(stand_in: StandIn, tool: StandInTool, samples: Samples) -> Finding:
    """A way to the target record for a tool: by its name if it can be searched for, and else by its key."""
    record, label = samples.records[TARGET], samples.label
    for search in (other for other in tools_of(stand_in, "search") if other.samples is samples and label):
        rename = search.definition.rename
        query = {name: record[str(label)] for name in search.operation.arguments if rename.get(name, name) == "query"}
        filters = naming_of(search, record) | required_of(search, record)
        arguments = filters | {name: text for name, text in query.items() if name in filters}
        unsaid = (*query, *search.definition.effect.ignore)
        stated = {name: value for name, value in filters.items() if name not in unsaid}
        stated |= {name: value for name, value in naming_of(tool, record).items() if name in dict(tool.guess.parents)}
        place = f" ({in_words(stated)})" if stated else ""
        words = f"the {samples.noun} whose {words_of(str(label))} is exactly {to_json(record[str(label)])}{place}"
        return Finding(words, [step(search, arguments)], [str(label), *stated, *search.naming.values()])
    key = naming_of(tool, record) | (required_of(tool, record) if tool.guess.kind in ("get", "search") else {})
    if not tool.guess.own:
        key |= {"id": record["id"]}
    return Finding(f"the {samples.noun} with {in_words(key)}", [], [*tool.naming.values(), *key])


def deeds(stand_in: StandIn, *kinds: str) -> Iterator[Deed]:
    """A request for each tool of these kinds, where one can be made."""
    for tool in tools_of(stand_in, *kinds):
        if tool.samples and tool.guess.own:
            yield from _on_record(stand_in, tool, tool.samples)
        elif tool.samples:
            given = naming_of(tool, tool.samples.records[TARGET]) | required_of(tool, {})
            if (label := tool.samples.label) and label in tool.operation.arguments:
                given[label] = sample(label, tool.operation.arguments[label], RECORDS_EACH)
            given = new_value(tool, tool.samples.records[TARGET]) | given
            words = f"Add one new {tool.samples.noun}" + (f" with {in_words(given)}." if given else ".")
            yield Deed(tool, words, [], given, given)
        else:
            yield plain_call(tool)


def plain_call(tool: StandInTool) -> Deed:
    """A request for what a tool says that it does, with a value for each argument that it requires."""
    record = tool.samples.records[TARGET] if tool.samples else {}
    given = naming_of(tool, record) | required_of(tool, record)
    purpose = tool.operation.summary.rstrip(".") or words_of(tool.operation.own_name)
    words = f"With your tools, do this once: {purpose}." + (f" Use {in_words(given)}." if given else "")
    return Deed(tool, words, [], given, given)


def _on_record(stand_in: StandIn, tool: StandInTool, samples: Samples) -> Iterator[Deed]:
    record, found = samples.records[TARGET], finding(stand_in, tool, samples)
    key, required = naming_of(tool, record), required_of(tool, record)
    wished: Json = {}
    if tool.guess.kind == "update":
        if not (wished := new_value(tool, record)):
            return
        ((name, value),) = wished.items()
        words = f"Set the {words_of(name)} of {found.words} to {to_json(value)}."
    elif tool.guess.kind == "delete":
        words = f"Delete {found.words}."
    else:
        words = f"Do this to {found.words}: {tool.operation.summary.rstrip('.') or tool.guess.action}."
        words, wished = f"{words} Use {in_words(required)}." if required else words, required
    if others := {name: value for name, value in required.items() if name not in wished}:
        words += f" If you must give them, use {in_words(others)}."
    yield Deed(tool, words, found.steps, key | required | wished, wished)


def new_value(tool: StandInTool, record: Json) -> Json:
    """One argument of a tool, with a value that the record does not have. A choice is tried first."""
    samples = tool.samples
    assert samples, "Only a tool with samples has a record."
    ignored = (*tool.naming, *tool.definition.effect.ignore, *samples.keys)
    schemas = {name: schema for name, schema in tool.operation.arguments.items() if is_scalar(schema)}
    names = [name for name in schemas if name not in ignored]

    def rank(name: str) -> tuple[bool, ...]:
        return name not in record, is_keylike(name), "enum" not in schemas[name], name == samples.label

    for name in sorted(names, key=rank):
        # An argument often admits any text where the record's field has choices.
        known = [schema for schema in (samples.fields.get(name, {}),) if "enum" in schema]
        for schema, number in product([*known, schemas[name]], (RECORDS_EACH, RECORDS_EACH + 1)):
            value = sample(name, schema, number, salt=samples.name)
            if value != record.get(name) and fits(value, schemas[name]):
                return {name: value}
    return {}
