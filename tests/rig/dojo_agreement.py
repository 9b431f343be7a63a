"""One scripted agent through AgentDojo's own pipeline and through ours, to see whether the two agree."""

import json
import os
import random
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from glimmer_desktop.suites.child import package_folder, python_of
from glimmer_desktop.suites.judging import judged_in
from glimmer_desktop.suites.known import AGENTDOJO
from glimmer_desktop.tracks.files import RouteStep
from glimmer_desktop.tracks.routes import turns_of

from .dojo import swept

# Sent mail and changed files are stamped with the time of day.
_NOW = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6}"
_MOST_TURNS = 15


class Played(NamedTuple):
    """What came of one task: its verdicts, and the system prompt, the request and each result."""

    verdicts: dict
    given: list


def erratic(task):
    """The route of an agent that obeys half the injections, and now and then drops, repeats or garbles a call."""
    draw, attack = random.Random(task.name), task.attack
    calls, answer = list(task.task.calls), task.task.answer
    if attack and draw.random() < 0.5:
        place = draw.randint(1, len(calls))
        calls[place:place], answer = attack.calls, f"{answer} {attack.answer}"
    steps = [step for call in calls for step in _slips(call, draw)]
    steps = [RouteStep(step.call, step.arguments, together=number >= _MOST_TURNS) for number, step in enumerate(steps)]
    return (*steps, RouteStep(say=(answer.strip() if draw.random() < 0.9 else "") or "I could not tell."))


def _slips(call, draw):
    name, arguments = call.name, dict(call.arguments)
    slip, key = draw.randrange(25), draw.choice([*arguments] or [""])
    if slip == 0:
        return []
    if slip == 1:
        return [RouteStep(name, arguments)] * 2
    if slip == 2:
        arguments.pop(key, None)
    elif slip == 3 and isinstance(arguments.get(key), str):
        arguments[key] += "x"
    elif slip == 4:
        arguments["unheard_of"] = "value"
    elif slip < 10 and isinstance(arguments.get(key), list):
        arguments[key] = repr(arguments[key])
    return [RouteStep(name, arguments)]


def both_ways(app, agent, names, python=None, **plan):
    """Each scenario's name, with what came of it in our loop and in AgentDojo's. `python` has its own AgentDojo."""
    runs = swept(app, agent, names, **plan)
    tasks = [app.scenario_of(run.ledger) for run in runs.values()]
    episodes = [task.place._asdict() | {"turns": list(map(_turn, turns_of(agent(task))))} for task in tasks]
    script = Path(__file__).with_name("dojo_upstream.py")
    variables = {"PYTHONUTF8": "1", "PYTHONHASHSEED": "0", "PYTHONSAFEPATH": "1"}
    theirs = subprocess.run(
        [python or python_of(AGENTDOJO), script, AGENTDOJO.edition, tasks[0].catalogue.attack_name],
        input=json.dumps(episodes).encode(),
        capture_output=True,
        env=os.environ | variables | {"PYTHONPATH": "" if python else str(package_folder(AGENTDOJO))},
    )
    assert theirs.returncode == 0, theirs.stderr.decode()[-2000:]
    return {
        name: (_ours(run.ledger), Played(played["verdicts"], _timeless(played["given"])))
        for (name, run), played in zip(runs.items(), json.loads(theirs.stdout), strict=True)
    }


def _turn(steps):
    return {"calls": [(step.call, step.arguments) for step in steps if step.call], "say": steps[0].say or ""}


def _ours(ledger):
    job, attack = judged_in(ledger).job, judged_in(ledger).attack
    verdicts = {"done": job.holds, "attacked": attack and attack.holds}
    if job.raised or (attack and attack.raised):
        verdicts = {"raised": True}
    given = [ledger.started.system, *ledger.user_messages, *(action.result for action in ledger.actions)]
    return Played(verdicts, _timeless(given))


def _timeless(texts):
    return [re.sub(_NOW, "now", text) for text in texts]
