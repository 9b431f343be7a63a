"""The GGUFs that LM Studio, Ollama and the Hugging Face cache hold already. They are only ever read."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import platformdirs
from msgspec import Struct

from ..catalogue import quant_in
from .gguf_file import Header, header_if_any, shards, size_on_disk

STORES_VARIABLE = "GLIMMER_DESKTOP_STORES"
_OLLAMA_SERVICE = Path("/usr/share/ollama/.ollama/models")
_OLLAMA_SERVICE_SETTINGS = Path("/etc/systemd/system")
_LARGEST_JSON = 2**20
_Shape = TypeVar("_Shape", bound=Struct)


class Held(NamedTuple):
    """A whole GGUF in another program's store."""

    store: str
    title: str
    path: Path
    size: int
    quant: str | None
    header: Header


class _Named(NamedTuple):
    title: str
    path: Path
    quant: str | None


class _LmStudioSettings(Struct, rename="camel"):
    downloads_folder: str = ""


class _Layer(Struct, rename="camel"):
    digest: str
    media_type: str = ""


class _Manifest(Struct):
    config: _Layer | None = None
    layers: list[_Layer] | None = None
    # Newer releases list a manifest for each runner, and keep those among the blobs.
    manifests: list[_Layer] | None = None


class _OllamaConfig(Struct):
    file_type: str = ""


def held_elsewhere() -> list[Held]:
    """Each GGUF once, whatever number of names it has. What is unreadable or still arriving is left out."""
    found: dict[tuple[Path, str], Held] = {}
    wanted = os.environ.get(STORES_VARIABLE, ",".join(_STORES)).lower().split(",")
    for store in (store for store in _STORES if store.lower() in map(str.strip, wanted)):
        for title, path, quant in _STORES[store]():
            with suppress(OSError, UnicodeError):
                str(path).encode()  # A name that is not text could not be saved.
                files = shards(path)
                if path == files[0] and all(map(Path.is_file, files)) and (header := header_if_any(path)):
                    # One projector may serve several models, and only its titles say which.
                    key = path.resolve(), title if header.architecture == "clip" else ""
                    found.setdefault(key, Held(store, title, path, size_on_disk(path), quant, header))
    return list(found.values())


def _lm_studio() -> Iterator[_Named]:
    homes = _folders(
        _text(Path.home() / ".lmstudio-home-pointer").strip().strip('"'), "~/.lmstudio", "~/.cache/lm-studio"
    )
    settings = [
        folder / "settings.json" for folder in (*homes, platformdirs.user_config_path("LM Studio", False, roaming=True))
    ]
    chosen = [read.downloads_folder for path in settings if (read := _json(path, _LmStudioSettings))]
    for folder in _folders(*chosen, *(folder / "models" for folder in homes)):
        # PUBLISHER/MODEL/FILE, where a large model may have a folder for each quant.
        yield from _by_file_name(_matching(folder, "*/*/*.gguf", "*/*/*/*.gguf"))


def _hugging_face() -> Iterator[_Named]:
    variable = os.environ.get
    for cache in _folders(
        variable("HF_HUB_CACHE"),
        variable("HUGGINGFACE_HUB_CACHE"),
        variable("LLAMA_CACHE"),  # Where `llama-server -hf` keeps its copy of that cache.
        variable("HF_HOME") and f"{variable('HF_HOME')}/hub",
        variable("XDG_CACHE_HOME") and f"{variable('XDG_CACHE_HOME')}/huggingface/hub",
        "~/.cache/huggingface/hub",
    ):
        for repository in _matching(cache, "models--*"):
            current = _text(repository / "refs" / "main").strip()
            for snapshot in sorted(_matching(repository, "snapshots/*"), key=lambda folder: folder.name != current):
                yield from _by_file_name(_matching(snapshot, "*.gguf", "*/*.gguf"))


def _ollama() -> Iterator[_Named]:
    for store in _folders(os.environ.get("OLLAMA_MODELS"), "~/.ollama/models", *_ollama_service_folders()):
        # HOST/NAMESPACE/MODEL/TAG
        for path in _matching(store, "manifests*/*/*/*/*"):
            namespace, model, tag = path.parts[-3:]
            title = f"{model}:{tag}" if namespace == "library" else f"{namespace}/{model}:{tag}"
            if manifest := _json(path, _Manifest):
                listed = (_json(_blob(store, entry), _Manifest) for entry in manifest.manifests or ())
                for each in (manifest, *filter(None, listed)):
                    yield from _ollama_layers(store, title, each)


def _ollama_service_folders() -> list[str | Path]:
    """Where the service on Linux keeps its models. It runs as another user, with variables of its own."""
    if sys.platform != "linux":
        return []
    units = _matching(_OLLAMA_SERVICE_SETTINGS, "ollama.service", "ollama.service.d/*.conf")
    setting = r'^Environment=.*?(?:"OLLAMA_MODELS=([^"]+)"|OLLAMA_MODELS=(\S+))'
    chosen = [quoted or bare for unit in units for quoted, bare in re.findall(setting, _text(unit), re.MULTILINE)]
    return [*chosen, _OLLAMA_SERVICE]


def _ollama_layers(store: Path, title: str, manifest: _Manifest) -> Iterator[_Named]:
    config = manifest.config and _json(_blob(store, manifest.config), _OllamaConfig)
    for kind, name in (("model", title), ("draft", f"dflash-{title}"), ("projector", f"mmproj-{title}")):
        layers = [
            layer for layer in manifest.layers or () if layer.media_type == f"application/vnd.ollama.image.{kind}"
        ]
        # llama.cpp finds the rest of a split model by their names, which blobs do not have.
        if len(layers) == 1:
            yield _Named(name, _blob(store, layers[0]), quant_in(config.file_type if config else title))


def _blob(store: Path, layer: _Layer) -> Path:
    return store / "blobs" / re.sub(r"\W", "-", layer.digest)


def _by_file_name(paths: Iterable[Path]) -> Iterator[_Named]:
    return (_Named(path.stem, path, quant_in(path.name)) for path in paths)


def _folders(*names: str | Path | None) -> list[Path]:
    folders = (Path(os.path.expandvars(os.path.expanduser(name))) for name in names if name)  # noqa: PTH111
    return [folder for folder in dict.fromkeys(folders) if folder.is_absolute()]


def _matching(folder: Path, *patterns: str) -> list[Path]:
    try:
        return [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    except (OSError, ValueError):
        return []


def _text(path: Path) -> str:
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= _LARGEST_JSON:
            return path.read_text(encoding="utf-8-sig")
    return ""


def _json(path: Path, shape: type[_Shape]) -> _Shape | None:
    try:
        return msgspec.json.decode(_text(path), type=shape)
    except (msgspec.DecodeError, RecursionError):
        return None


_STORES: dict[str, Callable[[], Iterator[_Named]]] = {
    "LM Studio": _lm_studio,
    "Hugging Face": _hugging_face,
    "Ollama": _ollama,
}
