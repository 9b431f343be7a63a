"""What the stand-ins for OpenAI-style servers share: a scripted Glimmer, its tokenizer, and the two endpoints."""

import asyncio
import base64
import io
import json
import re
import time
import zlib
from itertools import pairwise, takewhile
from operator import eq

import msgspec
from PIL import Image

from glimmer_desktop.images.fitting import image_tokens
from glimmer_desktop.protocol.conversation import Call, Conversation, Message, Part, ToolCall, read_tools
from glimmer_desktop.protocol.markers import BOS, EOT, FRAMING, PATCH
from glimmer_desktop.protocol.parser import parse
from glimmer_desktop.protocol.render import render
from glimmer_desktop.runtimes.connection import connect
from glimmer_desktop.runtimes.doctor.probes import LONG_JOB, fresh
from glimmer_desktop.runtimes.http import RuntimeHttp
from glimmer_desktop.storage.preferences import SavedRuntime

from .scripts import NO_CUE, answering, calling
from .standin import Reply, StandIn, sse

MODEL = "meta-models/Muse-Glimmer-30B"
CONTROLS = (BOS, *FRAMING, PATCH)
_TOKEN = re.compile("|".join(map(re.escape, CONTROLS)) + r"| ?\w{1,4}| ?[^\w\s<]|\s|<")


def words(count):
    return " ".join(f"w{number}" for number in range(count))


STORY = answering(f"Once upon a time {words(3000)}")
FOR_THE_DOCTOR = [
    ('tickets for "printer"', calling("workspace.search_tickets", {"query": "printer"}, "Search.")),
    ('{"total": 0}', answering("There are none.")),
    (LONG_JOB, STORY),
]


def tokens_of(text):
    return _TOKEN.findall(text)


def ids_of(tokens):
    return [zlib.crc32(token.encode()) for token in tokens]


class Refused(Exception):
    """Turns a request away before its stream begins."""


class OpenAiStyle(StandIn):
    """Recites the turn whose cue is latest in the prompt. A subclass adds one server's own ways."""

    reasoning_field = "reasoning_content"
    adds_bos = True
    # What it does with an image: "reads", "refuses" or "drops".
    images = "refuses"

    def __init__(self, script=(), *, default=NO_CUE, context=32768, key=None, model=MODEL, ending=None):
        """`ending` is an event that takes the place of a stream's last ones."""
        super().__init__()
        self.script, self.default, self.ending = script, default, ending
        self.context, self.key, self.model = context, key, model
        self.prompts, self.running, self._caches = [], 0, {}
        self.otherwise = self._answer
        self.paths = {"/v1/completions": self._complete, "/v1/chat/completions": self._chat}

    def guards(self, path):
        return True

    def unauthorized(self):
        return Reply({"error": "Unauthorized"}, 401)

    def unknown(self, request):
        return Reply({"detail": "Not Found"}, 404)

    def refusal(self, message):
        return Reply({"error": {"message": message, "code": 400}}, 400)

    def admit(self, body, prompt):
        """The prompt's tokens as the model gets them, and how many it may write."""
        raise NotImplementedError

    def strength(self, body):
        return body.get("chat_template_kwargs", {}).get("reasoning_strength")

    def spell(self, body, token):
        return "" if token in CONTROLS and body.get("skip_special_tokens", True) else token

    def closing_events(self, body, usage, cached):
        return [{"choices": [], "usage": usage}] if body.get("stream_options", {}).get("include_usage") else []

    def tokenize(self, request):
        body = request.body
        if "messages" in body:
            return {"count": len(self.chat_prompt(body))}
        tokens = [BOS] * (self.adds_bos and body.get("add_special_tokens", True)) + tokens_of(body["prompt"])
        return {"tokens": ids_of(tokens), "count": len(tokens), "max_model_len": self.context}

    def raw_prompt(self, body):
        return [BOS] * self.adds_bos + tokens_of(body["prompt"])

    def chat_prompt(self, body):
        messages = tuple(self._message(fields) for fields in body["messages"])
        tools = read_tools(body.get("tools"))
        return tokens_of(render(Conversation(messages, tools, self.strength(body), add_generation_prompt=True)))

    def _message(self, fields):
        calls = tuple(
            ToolCall(Call(call["function"]["name"], json.loads(call["function"]["arguments"])), call["id"])
            for call in fields.get("tool_calls", ())
        )
        return Message(
            fields["role"], self._content(fields), fields.get(self.reasoning_field), calls or None, fields.get("name")
        )

    def _content(self, fields):
        if isinstance(fields["content"], str):
            return fields["content"]
        if fields["role"] != "user":
            raise Refused("Only messages from the user may have images.")
        return tuple(Part("text", part.get("text") or self._patches(part["image_url"])) for part in fields["content"])

    def _patches(self, image):
        if self.images == "refuses":
            raise Refused(f"{self.model} is not a multimodal model")
        kind, data = re.fullmatch(r"data:(image/\w+);base64,(.*)", image["url"]).groups()
        with Image.open(io.BytesIO(base64.b64decode(data))) as opened:
            assert opened.get_format_mimetype() == kind
            return PATCH * image_tokens(*opened.size) if self.images == "reads" else ""

    def _answer(self, request):
        path = request.path.partition("?")[0]
        if self.key and self.guards(path) and request.headers.get("authorization") != f"Bearer {self.key}":
            return self.unauthorized()
        try:
            reply = self.paths.get(path, self.unknown)
            return reply(request) if callable(reply) else reply
        except Refused as refused:
            return self.refusal(str(refused))

    def _generate(self, body, prompt):
        """What the model writes, the reason why it stops, and the counts."""
        prompt, room = self.admit(body, prompt)
        text = "".join(prompt)
        self.prompts.append(text)
        script = FOR_THE_DOCTOR if "This is a test of the runtime." in text else self.script
        place, say = max(((text.rfind(cue), say) for cue, say in script), default=(-1, ""))
        written = tokens_of((say if place >= 0 else self.default).removesuffix(EOT))
        earlier = self._caches.setdefault(body.get("cache_salt"), [[]])
        cached = max(sum(takewhile(bool, map(eq, prompt[:-1], earlier_prompt))) for earlier_prompt in earlier)
        earlier.append(prompt)
        usage = {"prompt_tokens": len(prompt), "completion_tokens": min(len(written), room)}
        return written[:room], "length" if len(written) > room else "stop", usage, cached

    def _complete(self, request):
        body = request.body
        written, finish, usage, cached = self._generate(body, self.raw_prompt(body))
        texts = [self.spell(body, token) for token in written]
        if not body.get("stream"):
            return {"choices": [{"text": "".join(texts), "finish_reason": finish}], "usage": usage}
        choices = [*({"text": text} for text in texts), {"text": "", "finish_reason": finish}]
        return self._stream(choices, self.closing_events(body, usage, cached))

    def _chat(self, request):
        body = request.body
        written, finish, usage, cached = self._generate(body, self.chat_prompt(body))
        turn = parse("".join(written), read_tools(body.get("tools")), finish)
        deltas = [{"role": "assistant", "content": ""}]
        deltas += [{self.reasoning_field: token} for token in tokens_of(turn.reasoning)]
        deltas += [{"content": token} for token in tokens_of(turn.answer)]
        for index, call in enumerate(turn.calls):
            deltas.append({"tool_calls": [{"index": index, "id": f"call{index}", "function": {"name": call.name}}]})
            deltas.append({"tool_calls": [{"index": index, "function": {"arguments": json.dumps(call.arguments)}}]})
        last = {"delta": {}, "finish_reason": "tool_calls" if turn.calls and finish == "stop" else finish}
        return self._stream([*({"delta": delta} for delta in deltas), last], self.closing_events(body, usage, cached))

    def _stream(self, choices, closing):
        events = [{"choices": [{"index": 0, "finish_reason": None} | choice]} for choice in choices]
        events = [*events[:-1], self.ending] if self.ending else events + closing
        pause = 0.002 if LONG_JOB in self.prompts[-1] else 0  # Long enough for the doctor to stop it.
        self.running += 1
        try:
            for data in sse(*events, b"[DONE]"):
                yield data
                time.sleep(pause)
        finally:
            self.running -= 1


def each_extends_the_last(texts):
    return len(texts) > 1 and all(later.startswith(earlier) for earlier, later in pairwise(texts))


def used(turn):
    return turn.ended.usage.prompt_tokens + turn.ended.usage.completion_tokens


def usages(server, dialect, conversations, **settings):
    """Send each conversation in turn over one connection, and give back the counts."""

    async def send():
        connection = await connect(SavedRuntime(name="test", url=server.url, dialect=dialect), RuntimeHttp(server.url))
        chosen = msgspec.structs.replace(connection.settings(), **settings)
        return [
            (await connection.generate(await connection.prepare(conversation, chosen, 1), lambda chunk: None)).usage
            for conversation in conversations
        ]

    return asyncio.run(send())


def cached_tokens_of_a_repeat(server, dialect, **settings):
    return usages(server, dialect, [fresh("Hello.")] * 2, **settings)[1].cached_tokens


def findings(command, server, *options):
    """The doctor's checks by name."""
    return {check["name"]: check for check in command("doctor", "--json", "--url", server.url, *options).json["checks"]}


def not_ok(checks):
    return {name: check["ok"] for name, check in checks.items() if not check["ok"]}
