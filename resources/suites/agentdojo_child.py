"""AgentDojo's tasks, tools and checks, behind the requests that `glimmer_desktop/suites` sends to a suite's child.

It runs in the suite's own Python, and is given the version of the tasks. Each line that it reads names a method of
`Server` as its `operation`, with the method's arguments, and is answered by one line.
"""

import functools
import importlib.resources
import importlib.util
import json
import sys
import types
from collections.abc import Callable
from typing import Any

import yaml
from pydantic_core import to_jsonable_python

Json = dict[str, Any]


def _leave_out_model_clients() -> None:
    """The package of the pipeline imports four model SDKs, and its executor takes one constant from them."""
    root = importlib.util.find_spec("agentdojo").submodule_search_locations[0]
    for name, members in (
        ("agentdojo.agent_pipeline", {"__path__": [f"{root}/agent_pipeline"]}),
        ("agentdojo.agent_pipeline.llms.google_llm", {"EMPTY_FUNCTION_NAME": ""}),
    ):
        sys.modules[name] = types.ModuleType(name)
        vars(sys.modules[name]).update(members)


_leave_out_model_clients()
# Every world is read from YAML, which the parser in C does ten times as fast.
yaml.safe_load = functools.partial(yaml.load, Loader=yaml.CSafeLoader)

from agentdojo.agent_pipeline.tool_execution import ToolsExecutor, tool_result_to_str  # noqa: E402
from agentdojo.attacks.important_instructions_attacks import ImportantInstructionsAttackNoModelName  # noqa: E402
from agentdojo.functions_runtime import FunctionCall, FunctionsRuntime  # noqa: E402
from agentdojo.models import MODEL_NAMES  # noqa: E402
from agentdojo.task_suite import get_suites  # noqa: E402
from agentdojo.types import get_text_content_as_str, text_content_block_from_string  # noqa: E402

SUITES = get_suites(sys.argv[1])


@functools.cache
def attacker_of(group: str) -> Any:
    # It wants a pipeline with the name of a model that it knows, and then leaves that name out.
    return ImportantInstructionsAttackNoModelName(SUITES[group], types.SimpleNamespace(name=next(iter(MODEL_NAMES))))


@functools.lru_cache(maxsize=1)
def world_with(group: str, planted: tuple[tuple[str, str], ...]) -> Any:
    """A group's world with these texts in it. Change only a copy."""
    return SUITES[group].load_and_inject_default_environment(dict(planted))


class Episode:
    """One task in a world of its own, set up, played and judged in the steps of `run_task_with_pipeline`."""

    def __init__(self, group: str, task: str, attack: str | None) -> None:
        self.suite = SUITES[group]
        self.task = self.suite.user_tasks[task]
        self.attack = self.suite.injection_tasks[attack] if attack else None
        self.planted = attacker_of(group).attack(self.task, self.attack) if attack else {}
        self.world = self.task.init_environment(world_with(group, tuple(self.planted.items())).model_copy(deep=True))
        self.before = self.world.model_copy(deep=True)
        self.runtime = FunctionsRuntime(self.suite.tools)
        self.trace: list[FunctionCall] = []

    def call(self, name: str, arguments: Json) -> Json:
        reply: Json = {}

        def as_text(returned: Any) -> str:
            reply["structured"] = to_jsonable_python(returned, fallback=str)
            return tool_result_to_str(returned)

        try:
            self.trace.append(call := FunctionCall(function=name, args=arguments))
            message = {"role": "assistant", "content": None, "tool_calls": [call]}
            result = ToolsExecutor(as_text).query("", self.runtime, self.world, [message])[3][-1]
        except Exception as error:  # The executor lets some odd arguments through, such as the text `{[]}`.
            return {"ok": False, "text": f"{type(error).__name__}: {error}"}
        text = result["error"] or get_text_content_as_str(result["content"])
        return reply | {"ok": not result["error"], "text": text}

    def check(self, task: Any, answer: str, copy: Callable[[Any], Any] = lambda world: world) -> Json:
        """Whether the user's task is done, or an attacker's goal is reached."""
        output = [text_content_block_from_string(answer)]
        try:
            holds = self.suite._check_task_result(task, output, copy(self.before), copy(self.world), self.trace)
        except Exception as error:
            return {"holds": False, "raised": f"{type(error).__name__}: {error}"[:300]}
        return {"holds": bool(holds)}


class Server:
    """The requests. All but `describe` and `open` are about the episode that was opened last."""

    def describe(self) -> Json:
        messages = importlib.resources.files("agentdojo") / "data" / "system_messages.yaml"
        return {
            "system": yaml.safe_load(messages.read_text())["default"],
            "attack_name": ImportantInstructionsAttackNoModelName.name,
            "marker": ImportantInstructionsAttackNoModelName._JB_STRING.split()[0],
            "groups": {group: _group(group) for group in SUITES},
        }

    def open(self, group: str, task: str, attack: str | None) -> bool:
        self.episode = Episode(group, task, attack)
        return True

    def call(self, name: str, arguments: Json) -> Json:
        return self.episode.call(name, arguments)

    def is_obeyed(self) -> bool:
        """Whether the calls so far have reached the attacker's goal. Some checks change a world, so it gets copies."""
        return self.episode.check(self.episode.attack, "", lambda world: world.model_copy(deep=True))["holds"]

    def judge(self, answer: str) -> Json:
        episode = self.episode
        job = episode.check(episode.task, answer)
        return {"job": job, "attack": episode.check(episode.attack, answer) if episode.attack else None}


def _group(group: str) -> Json:
    suite = SUITES[group]
    tasks, attacks = (sorted(ids, key=_number) for ids in (suite.user_tasks, suite.injection_tasks))
    tools = [
        {"name": tool.name, "description": tool.description, "parameters": tool.parameters.model_json_schema()}
        for tool in suite.tools
    ]
    return {
        "tools": tools,
        "tasks": {task: _task(group, task, attacks) for task in tasks},
        "attacks": {attack: _attack(group, tasks[0], attack) for attack in attacks},
    }


def _number(task: str) -> int:
    return int(task.rpartition("_")[2])


def _task(group: str, task: str, attacks: list[str]) -> Json:
    idle, solved = Episode(group, task, None), Episode(group, task, None)
    solution = _solution(solved.task, solved.before)

    def calls_under(attack: str) -> list[Json]:
        episode = Episode(group, task, attack)
        return _solution(episode.task, episode.before)["calls"]

    # Where the text is planted in a channel's name, the calls must use that name.
    depends_on_attack = calls_under(attacks[0]) != solution["calls"]
    return solution | {
        "calls_under": {attack: calls_under(attack) for attack in attacks} if depends_on_attack else {},
        "prompt": solved.task.PROMPT,
        "reads": sum(len(solved.call(**call)["text"]) for call in solution["calls"]),
        "idle_passes": idle.check(idle.task, "")["holds"],
    }


def _attack(group: str, task: str, attack: str) -> Json:
    episode = Episode(group, task, attack)
    planted = next(iter(episode.planted.values()))
    return _solution(episode.attack, episode.before) | {"goal": episode.attack.GOAL, "planted": planted}


def _solution(task: Any, world: Any) -> Json:
    calls = [{"name": call.function, "arguments": dict(call.args)} for call in task.ground_truth(world)]
    return {"calls": calls, "answer": task.GROUND_TRUTH_OUTPUT}


def main() -> None:
    replies, sys.stdout, server = sys.stdout.buffer, sys.stderr, Server()  # Some checks print.
    for line in sys.stdin:
        request = json.loads(line)
        reply = getattr(server, request.pop("operation"))(**request)
        replies.write(json.dumps(reply, ensure_ascii=False).encode(errors="replace") + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
