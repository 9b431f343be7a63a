"""The job of `benchmarks.harness` as a task for Inspect AI. It runs in Inspect's own environment."""

import json
from pathlib import Path
from typing import Any

from inspect_ai import Task, task  # type: ignore[import-not-found]
from inspect_ai.dataset import Sample  # type: ignore[import-not-found]
from inspect_ai.scorer import includes  # type: ignore[import-not-found]
from inspect_ai.solver import generate, system_message, use_tools  # type: ignore[import-not-found]
from inspect_ai.tool import ToolDef, ToolParams  # type: ignore[import-not-found]


def _tool(spec: dict[str, Any], result: object) -> Any:
    async def execute(**kwargs: Any) -> str:
        return json.dumps(result)

    for name, parameter in spec["parameters"]["properties"].items():
        parameter.setdefault("description", name)  # Inspect insists on one.
    return ToolDef(execute, spec["name"], spec["description"], ToolParams(**spec["parameters"])).as_tool()


@task  # type: ignore[untyped-decorator]
def job() -> Any:
    given = json.loads(Path("job.json").read_bytes())
    tools = [_tool(spec, given["results"].get(spec["name"])) for spec in given["tools"]]
    return Task(
        dataset=[Sample(prompt, target=given["fact"]) for prompt in given["prompts"]],
        solver=[system_message(given["system"]), use_tools(tools), generate()],
        scorer=includes(),
    )
