"""Read an API's tools from a file, or from one of the user's MCP servers."""

import asyncio
from pathlib import Path
from typing import Any

from ...errors import BadInputError
from ...storage.folder import read_json, read_text
from ...tools.mcp import tools_of
from ...tracks.document import MAX_BYTES, Document
from .openapi import read_openapi
from .operations import Api
from .schemas import mapping, text_of
from .tool_lists import read_tools, tools_in


def api_in_file(path: Path) -> Api:
    """The tools of an OpenAPI or Swagger description, or of a list of tools, in JSON or YAML."""
    if path.parts[:1] in (("http:",), ("https:",)):
        raise BadInputError("Nothing is fetched from an address. Save the description as a file, and give that.")
    text = read_text(path, MAX_BYTES)
    if text.lstrip().startswith("<"):
        raise BadInputError(
            f"{path.name} is a web page or XML. Give the API's description, which is often at /openapi.json."
        )
    is_json = path.suffix.casefold() not in (".yaml", ".yml") and text.lstrip().startswith(("{", "["))
    document = read_json(text, str(path)) if is_json else Document(path, text, "`openapi: 3.1.0` or `tools:`").value
    return api_in(document, path.name)


def api_in(document: Any, source: str) -> Api:
    if isinstance(document, dict) and ("openapi" in document or "swagger" in document):
        return read_openapi(document, source)
    if (tools := tools_in(document)) is not None:
        return read_tools(tools, source)
    if "getpostman.com" in text_of(mapping(mapping(document).get("info")).get("schema")):
        raise BadInputError(f"{source} is a Postman collection. Convert it to OpenAPI first.")
    raise BadInputError(
        f"{source} is neither an OpenAPI or Swagger description, which has `openapi` or `swagger` at its top, "
        "nor a list of tools."
    )


async def api_of_server(name: str) -> Api:
    """An MCP server's tools as the console has them: by the same names, with the user's switches. None is called."""
    listed = await tools_of(name)
    entries = [
        {
            "name": tool.name,
            "description": tool.spec.description,
            "inputSchema": tool.spec.parameters,
            "annotations": {"readOnlyHint": traits.only_reads or None, "destructiveHint": traits.irreversible},
        }
        for tool, traits in listed
    ]
    namespace = next((tool.spec.namespace for tool, _ in listed), "")
    return await asyncio.to_thread(read_tools, entries, name, namespace)
