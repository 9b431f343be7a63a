"""Records for a job, and a stand-in model that answers each by a rule."""

import csv
import json
import re
from contextlib import closing

from glimmer_desktop.workspace.editing import edit_cell
from glimmer_desktop.workspace.saved import SavedWorkspace

from .scripts import answering, calling
from .standin import StandIn, llama_routes, llama_stream, sse

PRIORITY = ("--instruction", "Is it urgent?", "--field", "priority=high,low")
TOTALS = ("--instruction", "Find the total.", "--field", "total=number")


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def tickets(count, **more):
    """Every third is about a fire."""
    topics = ("fire", "paper", "toner")
    return [{"id": f"T-{n}", "text": f"{topics[n % 3]} in room {n}"} | more for n in range(count)]


def edit(key, field, text):
    """Change a cell of the tickets in the workspace W, as a person does on the Records page."""
    with closing(SavedWorkspace("W")) as workspace:
        collection = workspace.collection("tickets")
        edit_cell(workspace, collection, workspace.get(collection, key), field, text)


def by_topic(row, is_again):
    return {"priority": "high" if "fire" in row else "low"}


def by_total(row, is_again):
    found = re.search(r"Total: ([\d.]+)", row)
    return {"total": json.loads(found[1]) if found else None}


class Model(StandIn):
    """A llama-server whose model calls `job.answer` with `rule(row, is_again)`, in either dialect.

    A rule may also give prose, or a `Reply`. For a call that is begun, `quick(row)` gives the text and its logprob.
    """

    def __init__(self, rule=by_topic, quick=None, **options):
        self.rule, self.quick = rule, quick
        # The row of each request, in order.
        self.rows = []
        super().__init__(llama_routes(self._complete, **options) | {"/v1/chat/completions": self._chat})

    def _complete(self, request):
        prompt = request.body["prompt"]
        row = re.search(r"<\|start\|>user<\|message\|>(.*?)<\|eot\|>", prompt, re.DOTALL)[1]
        self.rows.append(row)
        if self.quick and "grammar" in request.body:
            text, logprob = self.quick(row)
            told = [] if logprob is None else [{"token": text, "logprob": logprob}]
            timings = {"prompt_n": 20, "cache_n": 80, "predicted_n": 1}
            return sse({"content": text, "completion_probabilities": told}, {"stop": True, "timings": timings})
        said = self.rule(row, prompt.count("<|start|>assistant") > 1 or request.body["seed"] > 1)
        if isinstance(said, dict):
            return llama_stream(calling("job.answer", said, "Let me see."), size=500)
        return llama_stream(answering(said)) if isinstance(said, str) else said

    def _chat(self, request):
        messages = request.body["messages"]
        self.rows.append(messages[1]["content"])
        said = self.rule(messages[1]["content"], len(messages) > 2)
        call = {"index": 0, "function": {"name": "job.answer", "arguments": json.dumps(said)}}
        delta = {"tool_calls": [call]} if isinstance(said, dict) else {"content": said}
        return sse({"choices": [{"delta": delta, "finish_reason": "stop"}]})
