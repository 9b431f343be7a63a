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
from .tool_lists import read_tools, tools_in


def api_in_file(path: Path) -> Api:
    """The tools of an OpenAPI or Swagger description, or of a list of tools, in JSON or YAML."""
    text = read_text(path, MAX_BYTES)
    is_json = path.suffix.casefold() not in (".yaml", ".yml") and text.lstrip().startswith(("{", "["))
    return api_in(read_json(text, str(path)) if is_json else Document(path).value, path.name)


def api_in(document: Any, source: str) -> Api:
    if isinstance(document, dict) and ("openapi" in document or "swagger" in document):
        return read_openapi(document, source)
    if (tools := tools_in(document)) is not None:
        return read_tools(tools, source)
    raise BadInputError(
        f"{source} is neither an OpenAPI or Swagger description, which has `openapi` or `swagger` at its top, "
        "nor a list of tools."
    )


async def api_of_server(name: str) -> Api:
    """The tools that an MCP server lists, under the names that they have in the console. None is called."""
    listed = await tools_of(name)
    entries = [
        {
            "name": tool.name,
            "description": tool.spec.description,
            "inputSchema": tool.spec.parameters,
            "annotations": {"readOnlyHint": tool.read_only_hint or None, "destructiveHint": tool.destructive_hint},
        }
        for tool in listed
    ]
    return await asyncio.to_thread(read_tools, entries, name, listed[0].spec.namespace if listed else "")
