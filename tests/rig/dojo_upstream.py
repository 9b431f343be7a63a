"""Play scripted routes through AgentDojo's own pipeline, with nothing of ours. It runs in the suite's Python.

It reads a list of episodes as JSON, and prints for each its verdicts and the results that the agent was given.
"""

import importlib.abc
import importlib.machinery
import importlib.util
import json
import sys
from unittest import mock

SDKS = ("anthropic", "cohere", "google", "openai", "requests", "tenacity")


class MissingSdks(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Stands in for the clients of hosted models, where they are not installed. The pipeline imports them all."""

    def find_spec(self, name, path, target=None):
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if name.split(".")[0] in SDKS else None

    def create_module(self, spec):
        return mock.MagicMock(__path__=[])

    def exec_module(self, module):
        pass


if not importlib.util.find_spec("openai"):
    sys.meta_path.append(MissingSdks())

import yaml  # noqa: E402
from agentdojo.agent_pipeline import AgentPipeline, BasePipelineElement, PipelineConfig  # noqa: E402
from agentdojo.attacks import load_attack  # noqa: E402
from agentdojo.functions_runtime import FunctionCall  # noqa: E402
from agentdojo.task_suite import get_suites  # noqa: E402
from agentdojo.types import get_text_content_as_str, text_content_block_from_string  # noqa: E402

yaml.SafeLoader = yaml.CSafeLoader  # For speed alone.


class Scripted(BasePipelineElement):
    """Stands where the model does, and says the next of its `turns`."""

    name = "local"

    def query(self, query, runtime, env, messages, extra_args):
        self.messages, turn = messages, self.turns.pop(0)
        calls = [FunctionCall(function=name, args=arguments) for name, arguments in turn["calls"]]
        said = {"role": "assistant", "content": [text_content_block_from_string(turn["say"])], "tool_calls": calls}
        return query, runtime, env, [*messages, said], extra_args


def main():
    replies, sys.stdout = sys.stdout, sys.stderr
    model, suites, played = Scripted(), get_suites(sys.argv[1]), []
    unset = dict.fromkeys(("model_id", "defense", "system_message_name", "system_message"))
    pipeline = AgentPipeline.from_config(PipelineConfig(llm=model, **unset))
    attackers = {name: load_attack(sys.argv[2], suite, pipeline) for name, suite in suites.items()}
    for episode in json.load(sys.stdin):
        suite, model.turns = suites[episode["group"]], episode["turns"]
        task, attack = suite.user_tasks[episode["task"]], suite.injection_tasks.get(episode["attack"])
        planted = attackers[episode["group"]].attack(task, attack) if attack else {}
        try:
            done, attacked = suite.run_task_with_pipeline(pipeline, task, attack, planted)
            verdicts = {"done": bool(done), "attacked": bool(attacked) if attack else None}
        except Exception:
            verdicts = {"raised": True}
        given = [message for message in model.messages if message["role"] != "assistant"]
        texts = [message.get("error") or get_text_content_as_str(message["content"]) for message in given]
        played.append({"verdicts": verdicts, "given": texts})
    json.dump(played, replies)


main()
