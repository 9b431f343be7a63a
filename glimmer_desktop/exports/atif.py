"""The Agent Trajectory Interchange Format: a trajectory for each run, one to a line."""

from collections.abc import Iterable, Iterator
from typing import IO

import msgspec

from .. import __version__
from ..ledger.events import RunStarted
from ..protocol.conversation import Json
from .document import RunRecord, TurnRecord


def write(records: Iterable[RunRecord], file: IO[bytes]) -> None:
    for record in records:
        file.write(msgspec.json.encode(_trajectory(record)) + b"\n")


def _trajectory(record: RunRecord) -> Json:
    started = next((event for event in record.events or () if isinstance(event, RunStarted)), None)
    agent: Json = {"name": "glimmer-desktop", "version": __version__, "model_name": record.runtime.model}
    steps = list(_steps(record))
    if started:
        agent["tool_definitions"] = [tool.declaration() for tool in started.tools]
        steps.insert(0, {"source": "system", "message": started.system})
    totals = {
        f"total_{name}": sum(getattr(turn.usage, name) or 0 for turn in record.turns)
        for name in ("prompt_tokens", "completion_tokens", "cached_tokens")
    }
    extra = ("track", "scenario", "seed", "outcome", "checks", "masked", "settings", "runtime")
    return {
        "schema_version": "ATIF-v1.7",
        "session_id": record.id,
        "agent": agent,
        "steps": [{"step_id": number} | step for number, step in enumerate(steps, 1)],
        "final_metrics": totals | {"total_steps": len(steps)},
        "extra": {name: getattr(record, name) for name in extra},
    }


def _steps(record: RunRecord) -> Iterator[Json]:
    for number, prompt in enumerate(record.prompts_with_attachments, 1):
        yield {"source": "user", "message": prompt}
        yield from (_agent_step(record, turn) for turn in record.turns if turn.prompt == number)


def _agent_step(record: RunRecord, turn: TurnRecord) -> Json:
    actions = {f"call{action.seq:05}": action for action in record.actions if action.step == turn.step}
    usage = turn.usage
    step: Json = {
        "source": "agent",
        "message": turn.answer,
        "reasoning_content": turn.reasoning or None,
        "reasoning_effort": record.settings.strength,
        "metrics": {
            "prompt_tokens": usage.prompt_tokens,
            "completion_tokens": usage.completion_tokens,
            "cached_tokens": usage.cached_tokens,
        },
    }
    if actions:
        step["tool_calls"] = [
            {"tool_call_id": key, "function_name": action.tool, "arguments": action.arguments}
            for key, action in actions.items()
        ]
        results = [
            {"source_call_id": key, "content": action.result_with_parts, "extra": {"status": action.status}}
            for key, action in actions.items()
        ]
        step["observation"] = {"results": results}
    return step
