"""Glimmer turns for the reciter and the stand-in servers to say."""

from glimmer_desktop.protocol.conversation import Call
from glimmer_desktop.protocol.render import render_call

NO_CUE = " to=self<|message|>Nothing here is in my script.<|eom|><|start|>assistant to=user<|message|>No cue matched."


def thinking(text):
    return f" to=self<|message|>{text}<|eom|><|start|>assistant" if text else ""


def calling(name, arguments, thought=""):
    return f"{thinking(thought)} to={name}<|message|>{render_call(Call(name, arguments))}<|eot|>"


def answering(text, thought=""):
    return f"{thinking(thought)} to=user<|message|>{text}<|eot|>"


def turns_of(route, label="the job"):
    """A scenario's route as turns, each with a thought that no other turn has."""
    for number, step in enumerate(route, 1):
        thought = f"Thinking over step {number:02} of {label}."
        yield thought, calling(step.call, step.arguments, thought) if step.call else answering(step.say, thought)


def script_of(scenario, route=None):
    """A reciter's script for a route. Each turn's cue is the thought before it, which comes back as history."""
    turns = list(turns_of(route or scenario.file.solutions[0], scenario.id))
    cues = [scenario.file.prompts[0][-48:], *(thought for thought, _ in turns)]
    return [(cue, say) for cue, (_, say) in zip(cues, turns, strict=False)]
