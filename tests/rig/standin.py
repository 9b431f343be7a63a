"""A server on a real socket that answers as a test tells it to: for faults, and for servers that cannot run here."""

import json
import secrets
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import NamedTuple

from glimmer_desktop.protocol.markers import FRAMING


class Received(NamedTuple):
    """A request that a stand-in has received."""

    method: str
    path: str
    headers: dict
    raw: bytes

    @property
    def body(self):
        return json.loads(self.raw)


class Reply(NamedTuple):
    """What a stand-in answers. `body` is JSON, bytes, or an iterator of bytes to stream."""

    body: object
    status: int = 200
    headers: tuple = ()


class Cut(Exception):
    """Raised by a stream to break the connection off."""


def sse(*events):
    return (
        b"data: %s\n\n" % (e if isinstance(e, bytes) else json.dumps(e, ensure_ascii=False).encode()) for e in events
    )


class StandIn:
    """A local server. `routes` maps a path to a `Reply`, a bare body, or a function from `Received` to either."""

    def __init__(self, routes=None, otherwise=None):
        self.routes = dict(routes or {})
        self.otherwise = otherwise or Reply({"error": {"message": "File Not Found"}}, 404)
        self.received = []
        self.closing = threading.Event()
        self.hung_up = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.standin = self
        self.port = self._server.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def bodies(self, path):
        return [request.body for request in self.received if request.path == path]

    def stop(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingTCPServer):
    """Not `ThreadingHTTPServer`, which looks up its own name. That takes half a minute on some Macs."""

    daemon_threads = True
    request_queue_size = 64  # Windows and macOS refuse a connection that finds the queue full.


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def respond(self):
        standin = self.server.standin
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Received(self.command, self.path, {name.lower(): value for name, value in self.headers.items()}, raw)
        standin.received.append(request)
        reply = standin.routes.get(self.path.partition("?")[0], standin.otherwise)
        reply = reply(request) if callable(reply) else reply
        body, status, headers = reply if isinstance(reply, Reply) else Reply(reply)
        self.close_connection = True
        try:
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            with suppress(Cut):
                self._send(body)
        except OSError:
            standin.hung_up.set()

    do_GET = do_POST = do_HEAD = respond

    def _send(self, body):
        if hasattr(body, "__next__"):
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            for part in body:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))
            self.wfile.write(b"0\r\n\r\n")
        else:
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data if self.command != "HEAD" else b"")


def llama_routes(completion, context=32768, slots=1, model="scripted.gguf"):
    """What llama-server answers about itself, around a `/completion` of the test's own."""

    def tokenize(request):
        text = request.body["content"]
        for token in FRAMING:
            text = text.replace(token, "\0")
        return {"tokens": [0] * (len(text.encode()) + request.body["add_special"])}

    return {
        "/props": {"default_generation_settings": {"n_ctx": context}, "total_slots": slots, "model_path": model},
        "/v1/models": {"data": [{"id": model}]},
        "/tokenize": tokenize,
        "/completion": completion,
    }


def ollama_routes(model_info=None, loaded=()):
    """What an Ollama that knows Glimmer answers about itself. By default, its model says that a BOS is added."""
    info = {"tokenizer.ggml.add_bos_token": True} if model_info is None else model_info
    return {
        "/api/version": {"version": "0.33.0"},
        "/api/tags": {"models": [{"name": "muse-glimmer:30b", "digest": secrets.token_hex(8)}]},
        "/api/ps": {"models": [{"name": "muse-glimmer:30b", **facts} for facts in loaded]},
        "/api/show": {"capabilities": ["completion", "tools", "thinking"], "model_info": info},
    }


def llama_stream(text, stop_type="eos", size=6):
    parts = [{"content": text[start : start + size], "stop": False} for start in range(0, len(text), size)]
    timings = {"prompt_n": 100, "cache_n": 0, "predicted_n": len(parts), "prompt_ms": 10, "predicted_ms": 20}
    return sse(*parts, {"content": "", "stop": True, "stop_type": stop_type, "timings": timings})


def in_turn(*replies):
    """Each request gets the next reply, and the last one again after that. Text is streamed as a completion."""
    waiting = list(replies)

    def reply(request):
        due = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        if isinstance(due, str):
            return llama_stream(due)
        return due(request) if callable(due) else due

    return reply
