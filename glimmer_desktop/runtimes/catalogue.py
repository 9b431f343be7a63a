"""The models offered for download, what their makers recommend, and how to recognise them by name."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from ..ledger.facts import Sampling

GLIMMER_SAMPLING = Sampling(temperature=1.0, top_p=0.95, top_k=64)
GLIMMER_ARCHITECTURE = "muse-glimmer"
GLIMMER_REPOSITORY = "meta-models/Muse-Glimmer-30B-GGUF"
GLIMMER_OLLAMA_TAG = "muse-glimmer:30b-q4_K_M"
# IBM recommends greedy decoding for Granite 4.
STARTER_SAMPLING = Sampling(temperature=0.0)
# An estimate of what a model of Glimmer's size takes besides its weights: a 32,768-token KV cache and working buffers.
WORKING_MEMORY = 2_800_000_000
_QUANT = r"(?i)(?<![a-z0-9])(I?Q\d(?:_[A-Z0-9]{1,3})+|BF16|F16|F32|MXFP4)(?![a-z0-9])"


class HubFile(NamedTuple):
    """A file in a Hugging Face repository. With no `sha256`, its size and checksum are asked of the hub."""

    repository: str
    revision: str
    name: str
    size: int
    sha256: str | None = None

    @property
    def url(self) -> str:
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        return f"{hub}/{self.repository}/resolve/{self.revision}/{self.name}"


class Offer(NamedTuple):
    """A model that the built-in runtime can download: `sources` are fetched, and `gguf` is the file it loads."""

    id: str
    title: str
    maker: str
    note: str
    gguf: str
    sources: tuple[HubFile, ...]
    # Weights, a 32,768-token context and working buffers.
    memory: int

    @property
    def size(self) -> int:
        return sum(source.size for source in self.sources)


def _granite(name: str, size: int, sha256: str) -> HubFile:
    return HubFile("ibm-granite/granite-4.0-350m", "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2", name, size, sha256)


def _glimmer(quant: str, note: str, name: str, size: int) -> Offer:
    # Meta has replaced these files before, so their exact size and checksum are asked of the hub.
    source = HubFile(GLIMMER_REPOSITORY, "main", name, size)
    return Offer(
        id=f"glimmer-{quant.lower()}",
        title=f"Muse Glimmer 30B {quant}",
        maker="Meta",
        note=note,
        gguf=name,
        sources=(source,),
        memory=size + WORKING_MEMORY,
    )


DRAFTER = HubFile(GLIMMER_REPOSITORY, "main", "dflash-Muse-Glimmer-30B-Q4_K_M.gguf", 1_631_208_128)
PROJECTOR = HubFile(GLIMMER_REPOSITORY, "main", "mmproj-Muse-Glimmer-30B-Q4_K_M.gguf", 1_400_328_928)
STARTER = Offer(
    id="starter",
    title="Granite 4.0 350M",
    maker="IBM",
    note="IBM's small model, not Glimmer. It shows how the app works.",
    gguf="granite-4.0-350m-Q8_0.gguf",
    sources=(
        _granite("config.json", 1764, "089690e22b9eafadcdd385afa5b6f3ea2446674ff5398c71df23be059d7c795d"),
        _granite("tokenizer.json", 7153421, "e2bad66439538cb4d5a7580680932432ed9ece9d3b8577e675512bdf11599253"),
        _granite("tokenizer_config.json", 17659, "a5ec5daab12ba090a90f3dd169c8f9c275557013a87b9c1258dc7cb497a35c86"),
        _granite("chat_template.jinja", 6418, "9524df67b77a7b25a2dfee898f75b316a157eb9d855b51e32aeac79d7c8a83ce"),
        _granite("model.safetensors", 704786224, "21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc"),
    ),
    memory=1_500_000_000,
)
OFFERS = {
    offer.id: offer
    for offer in (
        _glimmer(
            "Q4_K_M",
            "Meta's smaller build, for a 24 GB GPU.",
            "Muse-Glimmer-30B-KQuant-17GB-Q4_K_M.gguf",
            16_756_683_904,
        ),
        _glimmer(
            "Q4_K_XL",
            "Meta's larger build, closer to full precision.",
            "Muse-Glimmer-30B-KQuant-Dynamic-Q4_K_XL.gguf",
            19_653_960_832,
        ),
        STARTER,
    )
}


def quant_in(name: str) -> str | None:
    """The quant that a file's name tells, such as Q4_K_M."""
    quants: list[str] = re.findall(_QUANT, name)
    return quants[-1].upper() if quants else None


def is_starter(model: str) -> bool:
    """Whether a server's name for a model means the starter."""
    return bool(re.search(r"granite-?4(\.0)?[-:]350m", model, re.IGNORECASE))


def is_muse(*names: str) -> bool:
    """Whether any of these names or architectures is a Muse model's.

    It is the last resort, for a server that shows neither template nor tokens.
    """
    return any(re.search(r"muse[-_ ]?(glimmer|spark)", name, re.IGNORECASE) for name in names)


def muse_models(models: Iterable[str]) -> list[str]:
    """Those of a server's models that are preferred when the user has named none."""
    return [model for model in models if is_muse(model)]


def setup_steps() -> dict[str, str]:
    """For each runtime that people install themselves, how to get Glimmer running on it."""
    gguf = next(iter(OFFERS.values())).gguf
    return {
        "Ollama": f"# Install Ollama 0.32.8 or later from ollama.com, then:\nollama pull {GLIMMER_OLLAMA_TAG}\n"
        "# If it is not running already:\nollama serve",
        "llama.cpp": "# With llama.cpp b10353 or later:\n"
        f"llama-server --hf-repo {GLIMMER_REPOSITORY} --hf-file {gguf} --ctx-size 32768 --parallel 1 --port 8080",
        "LM Studio": "# Install LM Studio from lmstudio.ai, then:\n"
        f"lms get https://huggingface.co/{GLIMMER_REPOSITORY}\n"
        "lms load --context-length 32768\nlms server start",
    }
