"""A model server with no model, so that a benchmark times the client alone.

It passes for llama-server, and answers at `/completion` in Glimmer's raw format and at `/v1/chat/completions`.
Use `Instant` in a `with` block, or give it a process of its own, which prints its address and serves until killed:

    python -m benchmarks.instant FILE [--rate TOKENS_A_SECOND] [--channel reasoning] [--slots N] [--sees]
"""

import argparse
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec

from glimmer_desktop.protocol.conversation import Call, Json
from glimmer_desktop.protocol.markers import EOM, EOT, MESSAGE, START
from glimmer_desktop.protocol.render import render_call, to_json

MODEL = "instant"
CONTEXT = 10_000_000
_LAST_CHUNK = b"0\r\n\r\n"
_CONTROL = re.compile(r"<\|\w+\|>")
_TOKEN = re.compile(_CONTROL.pattern + r"| ?\w{1,8}|.", re.S)
_RAW_MESSAGE = re.compile(f"{re.escape(START)}(\\w+)[^<]*{re.escape(MESSAGE)}")


class Reply(NamedTuple):
    """What the server is to say in one turn."""

    reasoning: str = ""
    answer: str = ""
    calls: tuple[Call, ...] = ()


class Asked(NamedTuple):
    """A request, in either dialect: its body, what the user has said, and what the tools have returned."""

    body: Json
    prompts: list[str]
    results: list[str]


# With None, the server turns the request away as one that has gone down would.
Script = Callable[[Asked], Reply | None]


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def raw_completion(reply: Reply) -> str:
    messages = [("self", reply.reasoning), ("user", reply.answer)]
    messages += [(call.name, render_call(call)) for call in reply.calls]
    return f"{EOM}{START}assistant".join(f" to={to}{MESSAGE}{text}" for to, text in messages if text)


class Instant(ThreadingHTTPServer):
    """A server that answers by a script, at `rate` tokens a second or else in one write.

    `script` and `rate` may be changed between requests.
    """

    def __init__(self, script: Script, rate: float | None = None, slots: int = 1, sees: bool = False) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.rate, self.slots, self.sees = script, rate, slots, sees
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *failure: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Instant

    def log_message(self, format: str, *arguments: Any) -> None:
        pass

    def handle(self) -> None:
        with suppress(ConnectionError):  # Hanging up is how a client says Stop.
            super().handle()

    def do_GET(self) -> None:
        props = {"default_generation_settings": {"n_ctx": CONTEXT}, "total_slots": self.server.slots}
        if self.server.sees:
            props |= {"modalities": {"vision": True}, "media_marker": "<__media__>"}
        known = {"/props": props, "/v1/models": {"object": "list", "data": [{"id": MODEL, "object": "model"}]}}
        self._send(known.get(self.path, {"error": "File Not Found"}), 200 if self.path in known else 404)

    def do_POST(self) -> None:
        data = self.rfile.read(int(self.headers["Content-Length"]))
        body, size = msgspec.json.decode(data), len(data) // 4
        if isinstance(body.get("prompt"), dict):  # It comes with images.
            body["prompt"] = body["prompt"]["prompt_string"]
        if self.path == "/tokenize":
            bos = 1 if body.get("add_special") else 0
            self._send({"tokens": [0] * (bos + len(tokens(body["content"])))})
        elif self.path not in ("/completion", "/v1/chat/completions"):
            self._send({"error": "File Not Found"}, 404)
        elif not (reply := self.server.script(_asked(body))):
            self._send({"error": "Bad Gateway"}, 502)
        elif self.path == "/completion":
            self._stream(_raw_events(reply, _prompt_tokens(body["prompt"]), body.get("n_predict", -1)))
        elif body.get("stream"):
            self._stream(_chat_events(reply, size))
        else:
            self._send(_chat_whole(reply, size))

    def _send(self, body: object, status: int = 200) -> None:
        data = msgspec.json.encode(body)
        self._begin(status, {"Content-Type": "application/json", "Content-Length": str(len(data))})
        self.wfile.write(data)

    def _stream(self, events: Iterable[object]) -> None:
        """Send an HTTP chunk for each token, as real servers do."""
        self._begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        lines = (b"data: %s\n\n" % msgspec.json.encode(event) for event in events)
        chunks = (b"%x\r\n%s\r\n" % (len(line), line) for line in lines)
        if rate := self.server.rate:
            began = time.monotonic()
            for number, chunk in enumerate(chunks):
                time.sleep(max(began + number / rate - time.monotonic(), 0))
                self.wfile.write(chunk)
            self.wfile.write(_LAST_CHUNK)
        else:
            self.wfile.write(b"".join(chunks) + _LAST_CHUNK)

    def _begin(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()


def _asked(body: Json) -> Asked:
    if "prompt" in body:
        _, *parts = _RAW_MESSAGE.split(body["prompt"])
        messages = [(role, text.partition(EOT)[0]) for role, text in zip(parts[::2], parts[1::2], strict=True)]
    else:
        messages = [(message["role"], str(message.get("content"))) for message in body["messages"]]
    prompts = [text for role, text in messages if role == "user"]
    results = [text for role, text in messages if role == "tool"]
    return Asked(body, prompts, results)


def _prompt_tokens(prompt: str) -> int:
    """A quick count of a prompt's tokens: one for BOS and each control token, and one for four other characters."""
    text, controls = _CONTROL.subn("", prompt)
    return 1 + controls + len(text) // 4


def _raw_events(reply: Reply, prompt_tokens: int, limit: int) -> Iterator[Json]:
    written = tokens(raw_completion(reply))[: limit if limit > 0 else None]
    yield from ({"content": token, "stop": False} for token in written)
    timings = {"prompt_n": prompt_tokens, "predicted_n": len(written)}
    yield {"content": "", "stop": True, "stop_type": "eos", "timings": timings}


def _chat_events(reply: Reply, prompt_tokens: int) -> Iterator[object]:
    deltas = [{"role": "assistant"}, *_deltas(reply)]
    for delta in deltas:
        yield _chat("chat.completion.chunk", {"delta": delta, "finish_reason": None})
    last = _chat("chat.completion.chunk", {"delta": {}, "finish_reason": _finish(reply)})
    yield last | _usage(prompt_tokens, len(deltas) - 1)
    yield msgspec.Raw(b"[DONE]")


def _chat_whole(reply: Reply, prompt_tokens: int) -> Json:
    message: Json = {"role": "assistant", "content": reply.answer, "reasoning_content": reply.reasoning}
    if reply.calls:
        message["tool_calls"] = [_call(n, call.name, to_json(call.arguments)) for n, call in enumerate(reply.calls)]
    whole = _chat("chat.completion", {"message": message, "finish_reason": _finish(reply)})
    return whole | _usage(prompt_tokens, len(list(_deltas(reply))))


def _deltas(reply: Reply) -> Iterator[Json]:
    yield from ({"reasoning_content": token} for token in tokens(reply.reasoning))
    yield from ({"content": token} for token in tokens(reply.answer))
    for index, call in enumerate(reply.calls):
        yield {"tool_calls": [_call(index, call.name, "")]}
        for token in tokens(to_json(call.arguments)):
            yield {"tool_calls": [{"index": index, "function": {"arguments": token}}]}


def _call(index: int, name: str, arguments: str) -> Json:
    function = {"name": name, "arguments": arguments}
    return {"index": index, "id": f"call_{time.time_ns()}_{index}", "type": "function", "function": function}


def _chat(kind: str, choice: Json) -> Json:
    return {"id": "chatcmpl-1", "object": kind, "created": 0, "model": MODEL, "choices": [{"index": 0} | choice]}


def _finish(reply: Reply) -> str:
    return "tool_calls" if reply.calls else "stop"


def _usage(prompt: int, completion: int) -> Json:
    return {"usage": {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}}


def main() -> None:
    parser = argparse.ArgumentParser(description="Answer every request with the text of a file.")
    parser.add_argument("file", type=Path)
    parser.add_argument("--rate", type=float, help="tokens a second (default: all at once)")
    parser.add_argument("--channel", choices=("answer", "reasoning"), default="answer")
    parser.add_argument("--slots", type=int, default=1)
    parser.add_argument("--sees", action="store_true", help="say that the model takes images")
    options = parser.parse_args()
    text = options.file.read_text(encoding="utf-8")
    reply = Reply(answer=text) if options.channel == "answer" else Reply(text, "Done.")
    server = Instant(lambda asked: reply, options.rate, options.slots, options.sees)
    print(server.url, flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
