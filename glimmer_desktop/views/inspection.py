"""The prompt that a scenario would send, and what one step of a run put on the wire."""

import re
import shlex
from typing import NamedTuple

import msgspec

from ..agent.environment import Environment
from ..images.fitting import image_tokens
from ..ledger.content import Blobs, ImagePart
from ..ledger.conversation import conversation_of
from ..ledger.events import images_named_by
from ..ledger.facts import Request, RunSettings, RuntimeFacts
from ..ledger.ledger import Ledger, Turn, shared_length
from ..protocol.conversation import Strength
from ..protocol.markers import PATCH
from ..protocol.render import render
from ..runtimes.bodies import conversation_text
from ..runtimes.connection import Connection
from ..runtimes.images import embedded, images_of
from ..storage.keys import KEY_VARIABLE
from ..tracks.scenario import Scenario

_BUILT_IN_URL = "http://127.0.0.1:8080"
# In a raw prompt, or in the indented messages of OpenAI's or Ollama's chat API.
_IMAGE_PLACE = rf'{re.escape(PATCH)}|^ *(?:"url": )?"sha256:[0-9a-f]{{64}}"'


class Pictured(NamedTuple):
    """A prompt or a part of one, with its images, each under the index at which its place in the text ends."""

    text: str
    images: dict[int, ImagePart]
    blobs: Blobs

    @property
    def image_tokens(self) -> int:
        """What the images add to the tokens of the text. Each place is a token, and becomes two around the image."""
        return sum(image_tokens(image.width, image.height) + 1 for image in self.images.values())


def first_prompt(
    scenario: Environment, strength: Strength, connection: Connection | None = None, *, drawn: bool = False
) -> Pictured:
    """The prompt that a scenario's first turn would send, built as the agent loop builds it.

    With a connection, a template that its runtime serves is honoured. A scenario's pictures take time to draw, so
    they have only their places unless `drawn`.
    """
    facts = connection.facts if connection and connection.facts.muse else RuntimeFacts()
    if isinstance(scenario, Scenario):
        scenario, facts = scenario if drawn else scenario.undrawn, msgspec.structs.replace(facts, vision=True)
    ledger = scenario.begin(RunSettings(strength=strength), facts)
    conversation = conversation_of(ledger)
    prompt = connection.prompt(conversation) if connection else render(conversation)
    return _pictured(ledger, prompt, conversation.images if drawn else [])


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


def what_is_new(ledger: Ledger, step: WireTurn) -> Pictured:
    """What a step sent that the one before it had not."""
    return _pictured(ledger, step.sent, images_of(step.request), step.repeated)


def _pictured(ledger: Ledger, text: str, hashes: list[str], start: int = 0) -> Pictured:
    """The text from `start` on. `hashes` are those of the images of the whole text."""
    known = {image.sha256: image for image in images_named_by(ledger.events)}
    ends = (place.end() for place in re.finditer(_IMAGE_PLACE, text, re.MULTILINE))
    placed = zip(hashes, ends, strict=False)
    images = {end - start: known[sha256] for sha256, end in placed if end > start and sha256 in known}
    return Pictured(text[start:], images, ledger.blobs)


def as_curl(ledger: Ledger, request: Request) -> str:
    """A shell command that sends a request again.

    The key is left to the shell to fill in. The body goes by standard input, where no length limit applies.
    """
    url = ledger.started.runtime.url or _BUILT_IN_URL
    if ledger.started.runtime.basic_authentication:
        key = f'--user "${{{KEY_VARIABLE}:?set it to user:password}}"'
    else:
        key = f'-H "Authorization: Bearer ${KEY_VARIABLE}"'
    has_images = bool(images_of(request))
    # JSON holds no raw line break, so nothing in the body can end the here-document.
    body = f"<<'END_OF_BODY'\n{(embedded(request, ledger.blobs) if has_images else request).body}\nEND_OF_BODY\n"
    send = (
        f"curl --no-buffer --globoff --noproxy '*' {shlex.quote(url + request.path)} \\\n"
        f"  -H 'Content-Type: application/json' {key} \\\n"
        "  --data-binary @-"
    )
    if not has_images or request.path != "/completion":
        return f"{send} {body}"
    # llama-server draws a new marker for images whenever it starts.
    return (
        f"marker=$(curl --silent --globoff --noproxy '*' {shlex.quote(url + '/props')} {key} \\\n"
        """  | sed -n 's/.*"media_marker":"\\([^"]*\\)".*/\\1/p')\n"""
        f'{{ sed "s/{PATCH}/$marker/g" | {send}; }} {body}'
    )


def pretty(body: str) -> str:
    return msgspec.json.format(body, indent=2)
