"""Read a list of tools, in the shapes that OpenAI, Anthropic, Gemini, Bedrock and MCP give them."""

from typing import Any

from ...protocol.conversation import Json, ToolSpec
from ...tools.schemas import schema_fault
from .operations import Api, Operation, api_of, require_few
from .patterns import TOO_SLOW
from .schemas import SchemaReader, fields_of, mapping, text_of

_SCHEMA_NAMES = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema")
_LIST_NAMES = ("tools", "functions", "functionDeclarations", "function_declarations")
_DEPTH = 5


def tools_in(document: Any) -> list[Any] | None:
    """The list of tools in a document, which may be a request, an MCP reply, the list itself or one tool."""
    if isinstance(document, list):
        return [tool for entry in document for tool in _list_in(mapping(entry)) or [entry]]
    whole = mapping(document)
    holder = mapping(whole.get("result")) or mapping(whole.get("toolConfig") if "tools" not in whole else {}) or whole
    if (entries := _list_in(holder)) is not None:
        return tools_in(entries)
    return [holder] if "function" in holder or any(name in holder for name in _SCHEMA_NAMES) else None


def _list_in(holder: Json) -> list[Any] | None:
    return next((list(holder[name]) for name in _LIST_NAMES if isinstance(holder.get(name), list)), None)


def _unwrapped(entry: Json) -> Json:
    """A tool without what OpenAI or Bedrock puts around it."""
    if bedrock := mapping(entry.get("toolSpec")):
        return bedrock | {"inputSchema": mapping(bedrock.get("inputSchema")).get("json")}
    return mapping(entry.get("function")) or entry


def read_tools(entries: list[Any], source: str, namespace: str = "") -> Api:
    """`namespace` goes before each name, as the console has it for an MCP server."""
    require_few(len(entries), source)
    operations, notes = [], []
    reader = SchemaReader(None)
    for number, entry in enumerate(entries, 1):
        tool = _unwrapped(mapping(entry))
        is_builtin = tool.get("type") not in (None, "function", "custom")
        if not text_of(tool.get("name")):
            notes.append(f"Entry {number} is left out: it has no name.")
        elif is_builtin and not any(name in tool for name in _SCHEMA_NAMES):
            notes.append(f"{tool['name']} is left out: it is a provider's own tool, and has no schema.")
        else:
            operations.append(_operation(reader, tool, namespace))
    return api_of(source, operations, notes)


def _operation(reader: SchemaReader, tool: Json, namespace: str) -> Operation:
    name, hints = text_of(tool["name"]), mapping(tool.get("annotations"))
    reader.root = tool.get("outputSchema")
    returns = reader.plain(reader.root, 2, sent=False)
    written: Any = next((tool[word] for word in _SCHEMA_NAMES if tool.get(word) is not None), {})
    reader.root, reader.notes = written, []
    fields, required = fields_of(reader.plain(written, _DEPTH, sent=True))
    plain = {"type": "object", "properties": fields} | ({"required": required} if required else {})
    # The model is given the user's own schema, word for word, unless it could not be used as it stands.
    notes = []
    if fault := schema_fault(written) if isinstance(written, dict) else "it is not a mapping":
        notes = [f"Its schema is not valid, and was rewritten: {fault[:200]}.", *reader.notes]
    elif written.get("type", "object") != "object" or fields.keys() - mapping(written.get("properties")).keys():
        notes = ["Its schema was rewritten as one list of arguments.", *reader.notes]
    elif any(TOO_SLOW in note for note in reader.notes):
        notes = ["Its schema was rewritten.", *reader.notes]
    if unread := [word for word, value in tool.items() if not written and word != "annotations" and mapping(value)]:
        notes.append(f"It is taken to have no arguments. `{unread[0]}` was not read.")
    schema = written if written and not notes else plain
    only_reads = hints.get("readOnlyHint")
    return Operation(
        spec=ToolSpec(f"{namespace}.{name}" if namespace else name, text_of(tool.get("description")), schema),
        plain=plain,
        own_name=name,
        body=tuple(fields),
        returns=returns,
        only_reads=only_reads if isinstance(only_reads, bool) else None,
        destructive=hints.get("destructiveHint") is True and only_reads is not True,
        notes=tuple(notes),
    )
