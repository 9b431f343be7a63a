"""Read the operations of an OpenAPI 3 or Swagger 2 description."""

import re
from typing import Any

from ...errors import BadInputError
from ...protocol.conversation import Json, ToolSpec
from .operations import Api, Operation, api_of, require_few
from .schemas import SchemaReader, fields_of, is_true, listed, mapping, text_of

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace", "query")
_ARGUMENT_DEPTH, _RESULT_DEPTH = 5, 2
_MOST_DESCRIPTION = 1024


def read_openapi(document: Json, source: str) -> Api:
    version = str(document.get("openapi", document.get("swagger")))
    if not re.match(r"[23](\.|$)", version):
        raise BadInputError(f"{source}: version {version[:20]} is not read. Give OpenAPI 3 or Swagger 2.")
    reader, notes = SchemaReader(document), []
    found: list[tuple[str, str, Json]] = []
    for path, written in mapping(document.get("paths")).items():
        if path.startswith("x-"):
            continue
        reader.notes = []
        item = reader.followed(written)
        methods = [method for method in item if method.casefold() in _METHODS]
        found += [(path, method, item) for method in methods]
        if not methods:
            notes.append(" ".join([f"{path} has no operation that could be read.", *reader.notes]))
    require_few(len(found), source)
    if mapping(document.get("webhooks")):
        notes.append("Webhooks are left out, since a model does not call them.")
    operations = []
    for path, method, item in found:
        if isinstance(item[method], dict):
            operations.append(_operation(reader, path, method.upper(), mapping(item[method]), item))
        else:
            notes.append(f"{method.upper()} {path} is left out: it is not a mapping.")
    return api_of(text_of(mapping(document.get("info")).get("title"))[:100] or source, operations, notes)


def _operation(reader: SchemaReader, path: str, method: str, written: Json, item: Json) -> Operation:
    reader.notes = []
    returns, example = _response(reader, written)
    # Only samples are made from a response, so all that matters there is what could not be found.
    reader.notes = [note for note in reader.notes if "the file" in note]
    if "$ref" in written:
        written = reader.followed(written)
    given = map(reader.followed, [*listed(item.get("parameters")), *listed(written.get("parameters"))])
    parameters = {(text_of(found.get("in")), text_of(found.get("name"))): found for found in given if found}
    arguments, required = _arguments(reader, path, parameters)
    body, needed = _body(reader, written, parameters)
    if shared := [name for name in body if name in arguments]:
        reader.notes.append(f"One argument stands for both the parameter and the body's field {', '.join(shared)}.")
    own = {name: schema for name, schema in body.items() if name not in arguments}
    schema: Json = {"type": "object", "properties": arguments | own}
    if required or needed:
        schema["required"] = list(dict.fromkeys(required + needed))
    words = re.findall(r"[^\W_]+", PLACEHOLDER.sub(r"by_\1", path))
    name = text_of(written.get("operationId")) or "_".join([method.lower(), *words])
    texts = dict.fromkeys(text_of(written.get(part)) for part in ("summary", "description"))
    description = "\n".join(filter(None, texts)) or f"{method} {path}"
    if len(description) > _MOST_DESCRIPTION:
        description = description[:_MOST_DESCRIPTION] + "…"
        reader.notes.append(f"Its description is cut at {_MOST_DESCRIPTION:,} characters.")
    if is_true(written.get("deprecated")):
        reader.notes.append("It is deprecated.")
    return Operation(
        spec=ToolSpec(name.replace("/", "."), description, schema),
        plain=schema,
        own_name=name,
        method=method,
        path=path,
        group=next(map(text_of, listed(written.get("tags"))), ""),
        body=tuple(own),
        returns=returns,
        example=example,
        notes=tuple(reader.notes),
    )


def _arguments(reader: SchemaReader, path: str, parameters: dict[tuple[str, str], Json]) -> tuple[Json, list[str]]:
    """The schemas of the path's and the query's parameters, and the names of those that are required."""
    required = PLACEHOLDER.findall(path)
    arguments: Json = {name: {"type": "string"} for name in required}
    for (place, name), parameter in parameters.items():
        if place in ("header", "cookie"):
            if is_true(parameter.get("required")):
                reader.notes.append(f"The {place} {name} is left out, as something that your own code would send.")
        elif place in ("path", "query") and name:
            if place == "query" and ("path", name) in parameters:
                reader.notes.append(f"The query's {name} is left out, since the path has a parameter of that name.")
                continue
            arguments[name] = _parameter_schema(reader, parameter)
            if is_true(parameter.get("required")):
                required.append(name)
        elif place not in ("body", "formData"):
            reader.notes.append(f"The parameter {name or 'with no name'} is left out: its place is not understood.")
    return arguments, required


def _parameter_schema(reader: SchemaReader, parameter: Json) -> Json:
    # In Swagger, a parameter is its own schema.
    written = parameter.get("schema") or _medium(parameter).get("schema") or parameter
    schema = reader.plain(written, _ARGUMENT_DEPTH, sent=True)
    remarks = {"description": parameter.get("description"), "example": _example(reader, parameter)}
    return schema | reader.plain(remarks, 0, sent=True)


def _body(reader: SchemaReader, written: Json, parameters: dict[tuple[str, str], Json]) -> tuple[Json, list[str]]:
    """The fields of the request's body as arguments, and those that are required. Any other body is one argument."""
    if form := {name: found for (place, name), found in parameters.items() if place == "formData"}:
        needed = [name for name, found in form.items() if is_true(found.get("required"))]
        return {name: _parameter_schema(reader, found) for name, found in form.items()}, needed
    swagger = next((found for (place, _), found in parameters.items() if place == "body"), {})
    request = swagger or reader.followed(written.get("requestBody"))
    if not request:
        return ({"body": {}}, []) if "requestBody" in written else ({}, [])
    schema = reader.plain((swagger or _medium(request)).get("schema"), _ARGUMENT_DEPTH, sent=True)
    fields, needed = fields_of(schema)
    if not fields and schema.get("additionalProperties") is False:  # A body that must be empty.
        return {}, []
    if not fields:
        return {"body": schema}, ["body"] if is_true(request.get("required")) else []
    if "anyOf" in schema:
        reader.notes.append("Its body has several forms. The tool takes the fields of them all, in any combination.")
    return fields, needed


def _response(reader: SchemaReader, written: Json) -> tuple[Json, Any]:
    """The schema and an example of what a call that works returns."""
    responses = mapping(written.get("responses"))
    code = min((code for code in responses if code.startswith("2")), default="default")
    response = reader.followed(responses.get(code))
    if "content" in response:
        response = _medium(response)
        example = _example(reader, response)
    else:
        example = next(iter(mapping(response.get("examples")).values()), None)
    if example is None:
        example = reader.followed(response.get("schema")).get("example")
    return reader.plain(response.get("schema"), _RESULT_DEPTH, sent=False), example


def _medium(holder: Json) -> Json:
    """Of the media types under `content`, the one that is JSON, or else the first."""
    content = mapping(holder.get("content"))
    return mapping(content.get(min(content, key=lambda kind: "json" not in kind, default="")))


def _example(reader: SchemaReader, holder: Json) -> Any:
    named = mapping(holder.get("examples"))
    return holder.get("example", reader.followed(next(iter(named.values()), None)).get("value"))
