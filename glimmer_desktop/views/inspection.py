"""The prompt that a scenario would send, and what one step of a run put on the wire."""

import shlex
from typing import NamedTuple

import msgspec

from ..agent.environment import Environment
from ..ledger.conversation import conversation_of
from ..ledger.facts import Request, RunSettings, RuntimeFacts
from ..ledger.ledger import Ledger, Turn, shared_length
from ..protocol.conversation import Strength
from ..protocol.render import render
from ..runtimes.bodies import conversation_text
from ..runtimes.connection import Connection
from ..storage.keys import KEY_VARIABLE
from ..tracks.scenario import Scenario

_BUILT_IN_URL = "http://127.0.0.1:8080"


def first_prompt(scenario: Environment, strength: Strength, connection: Connection | None = None) -> str:
    """The prompt that a scenario's first turn would send, built as the agent loop builds it.

    With a connection, a template that its runtime serves is honoured.
    """
    facts = connection.facts if connection and connection.facts.muse else RuntimeFacts()
    if isinstance(scenario, Scenario):  # A picture has its mark in the prompt, drawn or not.
        scenario, facts = scenario.undrawn, msgspec.structs.replace(facts, vision=True)
    conversation = conversation_of(scenario.begin(RunSettings(strength=strength), facts))
    return connection.prompt(conversation) if connection else render(conversation)


class WireTurn(NamedTuple):
    """One step of a run, with its request and the step before it."""

    turn: Turn
    request: Request
    # The prompt, or in the chat dialect the messages, and how much of it the step before had sent too.
    sent: str
    repeated: int
    before: Turn | None

    @property
    def reuse(self) -> str:
        """What is new since the step before, against what the runtime says it reused."""
        new, size = len(self.sent[self.repeated :].encode()), len(self.sent.encode())
        ours = (
            f"{new:,} of {size:,} bytes are new since step {self.before.step}."
            if self.before
            else f"All {size:,} bytes are new."
        )
        usage = self.turn.ended.usage if self.turn.ended else None
        if not usage or usage.prompt_tokens is None:
            return ours
        if usage.cached_tokens is None:
            return f"{ours} The prompt has {usage.prompt_tokens:,} tokens; the runtime does not say how many it reused."
        earlier = self.before.ended.usage.prompt_tokens if self.before and self.before.ended else None
        theirs = f"The runtime reused {usage.cached_tokens:,} of {usage.prompt_tokens:,} tokens"
        if earlier and usage.cached_tokens < earlier * 0.95:
            return f"{ours} {theirs}, though {earlier:,} were sent before: its prefix cache is not working."
        return f"{ours} {theirs}."


def step_of(ledger: Ledger, number: int) -> WireTurn:
    """The step with this number, counted from 1, beside the step before it."""
    before, previous = None, ""
    for turn, request in zip(ledger.turns[:number], ledger.requests(), strict=False):
        if turn.step == number - 1:
            before, previous = turn, conversation_text(request)
    sent = conversation_text(request)
    return WireTurn(turn, request, sent, shared_length(previous, sent), before)


def as_curl(ledger: Ledger, request: Request) -> str:
    """A shell command that sends a request again.

    The key is left to the shell to fill in. The body goes by standard input, where no length limit applies.
    """
    url = (ledger.started.runtime.url or _BUILT_IN_URL) + request.path
    if ledger.started.runtime.basic_authentication:
        key = f'--user "${{{KEY_VARIABLE}:?set it to user:password}}"'
    else:
        key = f'-H "Authorization: Bearer ${KEY_VARIABLE}"'
    return (
        f"curl --no-buffer --globoff --noproxy '*' {shlex.quote(url)} \\\n"
        f"  -H 'Content-Type: application/json' {key} \\\n"
        # JSON holds no raw line break, so nothing in the body can end the here-document.
        f"  --data-binary @- <<'END_OF_BODY'\n{request.body}\nEND_OF_BODY\n"
    )


def pretty(body: str) -> str:
    return msgspec.json.format(body, indent=2)
