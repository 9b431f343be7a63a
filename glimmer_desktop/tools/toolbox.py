"""The tools of one run."""

from collections.abc import Iterable, Iterator

from ..protocol.conversation import Call, ToolSpec
from ..protocol.turn import unknown_tool
from .schemas import mismatches
from .tool import Tool


class Toolbox:
    """A run's tools, by name."""

    def __init__(self, tools: Iterable[Tool]) -> None:
        self._tools = {tool.spec.name: tool for tool in tools}

    def __getitem__(self, name: str) -> Tool:
        return self._tools[name]

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    @property
    def specs(self) -> tuple[ToolSpec, ...]:
        return tuple(tool.spec for tool in self._tools.values())

    def objection(self, call: Call) -> str | None:
        """Why the call must not run, in words for the model."""
        if call.name not in self._tools:
            return unknown_tool(call.name, self._tools)
        if found := mismatches(call.arguments, self._tools[call.name].schema):
            return f"Invalid arguments for {call.name}: {'; '.join(found)}. Nothing was done."
        return None
