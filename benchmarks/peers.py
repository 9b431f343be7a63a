"""vLLM's and SGLang's Glimmer parsers, loaded from their wheels with the rest of each server stubbed."""

import importlib
import importlib.util
import json
import logging
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatch
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from glimmer_desktop.protocol.conversation import Json, ToolSpec
from glimmer_desktop.protocol.markers import BOS, END_OF_TEXT, FRAMING, MESSAGE, START
from glimmer_desktop.protocol.turn import Finish

CONTROLS = (BOS, END_OF_TEXT, *FRAMING)
VERSIONS = {"vllm": "0.36.0", "sglang": "1.0.1"}
_FOLDER = Path(__file__).parents[1] / ".cache" / "peers"
# These do part of the parsers' work, so they must be the real thing.
_LIBRARIES = ("pydantic", "regex")
_REAL = (
    "vllm.parser.abstract_parser",
    "vllm.parser.engine.*",
    "vllm.parser.metrics",
    "vllm.parser.muse",
    "vllm.parser.utils",
    "vllm.reasoning.abs_reasoning_parsers",
    "vllm.reasoning.muse_engine_reasoning_parser",
    "vllm.tool_parsers.abstract_tool_parser",
    "vllm.tool_parsers.muse_engine_tool_parser",
    "vllm.tool_parsers.schema_types",
    "vllm.tool_parsers.streaming",
    "vllm.tool_parsers.utils",
    "vllm.entrypoints.generate.base.protocol",
    "vllm.entrypoints.serve.engine.protocol",
    "vllm.v1.token_buffer",
    "sglang.srt.function_call.base_format_detector",
    "sglang.srt.function_call.core_types",
    "sglang.srt.function_call.function_call_parser",
    "sglang.srt.function_call.muse_glimmer_*",
    "sglang.srt.parser.reasoning_parser",
    "sglang.srt.environ",
)
_STUBBED = (
    "vllm",
    "sglang",
    "openai",
    "transformers",
    "xgrammar",
    "partial_json_parser",
    "prometheus_client",
    "meteorjson",
)

_REPLACED: Json = {"init_logger": logging.getLogger, "make_tool_call_id": lambda *_, **__: "call"}


class Parsed(NamedTuple):
    """What a parser made of a turn, as a server's client would see it."""

    reasoning: str
    answer: str
    calls: list[Json]


class _Anything(type):
    """A class that can be subclassed, named in an annotation, called, or asked for any attribute."""

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _stub(name)

    def __iter__(cls) -> Iterator[Any]:
        return iter(())


def _stub(name: str) -> Any:
    def construct(self: Any, *arguments: Any, **fields: Any) -> None:
        vars(self).update(fields)

    def schema(*arguments: Any) -> Json:
        return {"type": "any"}

    return _Anything(name, (), {"__init__": construct, "__get_pydantic_core_schema__": classmethod(schema)})


class _StubModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        made = _REPLACED.get(name) or _stub(name)
        setattr(self, name, made)
        return made


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in _STUBBED:
            return None
        if any(fnmatch(name, pattern) for pattern in _REAL):
            return PathFinder.find_spec(name, [str(_FOLDER.joinpath(*name.split(".")[:-1]))])
        return ModuleSpec(name, self, is_package=True)

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _StubModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def _pip(*words: str | Path) -> None:
    python = [sys.executable]
    if not importlib.util.find_spec("pip"):
        python = ["uv", "run", "--no-project", "--python", sys.executable, "--with", "pip", "python"]
    subprocess.run([*python, "-m", "pip", "--quiet", *map(str, words)], check=True, stdout=sys.stderr)


def load() -> None:
    """Fetch what is missing, and make the parsers importable. Only the wheels' Python files are kept."""
    _FOLDER.mkdir(parents=True, exist_ok=True)
    for name, version in VERSIONS.items():
        if not (done := _FOLDER / f"{name}-{version}.unpacked").exists():
            with tempfile.TemporaryDirectory(dir=_FOLDER) as downloads:
                anywhere = (
                    "--platform=manylinux_2_28_x86_64",
                    "--platform=manylinux_2_34_x86_64",
                    "--python-version=3.11",
                )
                _pip("download", "--no-deps", "--only-binary=:all:", *anywhere, "-d", downloads, f"{name}=={version}")
                with zipfile.ZipFile(next(Path(downloads).glob("*.whl"))) as wheel:
                    wheel.extractall(_FOLDER, [file for file in wheel.namelist() if fnmatch(file, f"{name}/*.py")])
            done.touch()
    if not (libraries := _FOLDER / f"libraries-{sys.implementation.cache_tag}").exists():
        _pip("install", "--target", libraries, *_LIBRARIES)
    sys.path.insert(0, str(libraries))
    sys.meta_path.insert(0, _Finder())
    logging.disable()


def _get(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name)


def _calls(parts: Iterable[tuple[int, str | None, str | None]]) -> list[Json]:
    """Join deltas as a client does."""
    names: dict[int, str] = {}
    texts: dict[int, str] = {}
    for index, name, text in parts:
        names[index] = names.get(index) or name or ""
        texts[index] = texts.get(index, "") + (text or "")
    return [{"name": name, "arguments": json.loads(texts[index] or "{}")} for index, name in names.items()]


class _Tokenizer:
    all_special_tokens = CONTROLS
    all_special_ids = tuple(range(len(CONTROLS)))

    def __init__(self, tokens: Iterable[str]) -> None:
        self._tokens = list(dict.fromkeys((*CONTROLS, *tokens)))
        self._ids = {token: number for number, token in enumerate(self._tokens)}

    def get_vocab(self) -> dict[str, int]:
        return self._ids

    def decode(self, ids: Iterable[int], **options: Any) -> str:
        return "".join([self._tokens[number] for number in ids])


class Vllm:
    """vLLM's parser under `--reasoning-parser muse --tool-call-parser muse`, called as its chat endpoint calls it."""

    name = f"vLLM {VERSIONS['vllm']}"

    def __init__(self) -> None:
        parts = {
            "reasoning_parser_cls": _get("vllm.reasoning.muse_engine_reasoning_parser.MuseEngineReasoningParser"),
            "tool_parser_cls": _get("vllm.tool_parsers.muse_engine_tool_parser.MuseEngineToolParser"),
        }
        self._parser = type("Muse", (_get("vllm.parser.abstract_parser.DelegatingParser"),), parts)

    def start(self, tools: Sequence[ToolSpec], tokens: list[str], finish: Finish) -> Iterator[Any]:
        protocol = "vllm.entrypoints.openai.chat_completion.protocol"
        declared = [_get(f"{protocol}.ChatCompletionToolsParam")(type="function", function=tool) for tool in tools]
        request = _get(f"{protocol}.ChatCompletionRequest")(
            tools=declared, tool_choice="auto", messages=[], include_reasoning=True, parallel_tool_calls=True
        )
        prompt = [START, "user", MESSAGE, "Hello.", "<|eot|>", START, "assistant"]
        tokenizer = _Tokenizer([*prompt, *tokens])
        ids, parser = tokenizer.get_vocab(), self._parser(tokenizer, declared)
        prompt_ids, last = [ids[token] for token in prompt], len(tokens) - 1
        deltas = [(token, [ids[token]], place == last) for place, token in enumerate(tokens)]
        return (parser.parse_delta(text, new, request, prompt_ids, finished=done) for text, new, done in deltas)

    def collect(self, outputs: Iterable[Any]) -> Parsed:
        deltas = [delta for delta in outputs if delta]
        calls = [call for delta in deltas for call in delta.tool_calls]
        return Parsed(
            "".join(delta.reasoning or "" for delta in deltas),
            "".join(delta.content or "" for delta in deltas),
            _calls((call.index, call.function.name, call.function.arguments) for call in calls),
        )


class SgLang:
    """SGLang's parsers under `--reasoning-parser muse --tool-call-parser muse`. The first feeds the second."""

    name = f"SGLang {VERSIONS['sglang']}"

    def __init__(self) -> None:
        self._reasoning = _get("sglang.srt.parser.reasoning_parser.ReasoningParser")
        self._calling = _get("sglang.srt.function_call.function_call_parser.FunctionCallParser")

    def start(self, tools: Sequence[ToolSpec], tokens: list[str], finish: Finish) -> Iterator[Any]:
        reasoning = self._reasoning("muse", tool_call_parser_active=True)
        calling = self._calling([SimpleNamespace(function=tool) for tool in tools], "muse")

        def stream() -> Iterator[Any]:
            for token in tokens:
                thought, rest = reasoning.parse_stream_chunk(token)
                # The server calls it for empty text too. Sparing it that errs in its favour.
                yield thought, calling.parse_stream_segments(rest) if rest else ()
            thought, rest = reasoning.parse_stream_end()
            yield thought, calling.parse_stream_segments(rest or "", finished=True)

        return stream()

    def collect(self, outputs: Iterable[Any]) -> Parsed:
        steps = list(outputs)
        segments = [segment for _, segments in steps for segment in segments]
        return Parsed(
            "".join(thought or "" for thought, _ in steps),
            "".join(text or "" for text, _ in segments),
            _calls((call.tool_index, call.name, call.parameters) for _, calls in segments for call in calls),
        )
