"""What this machine has to run a model on."""

import platform
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from .children import NO_WINDOW, user_environment
from .download import size_text

Backend = Literal["cuda", "mps", "vulkan", "cpu"]
FIT = {
    "gpu": "fits on the GPU",
    "split": "spills onto the CPU, which is slow",
    "cpu": "runs on the CPU",
    "no": "too large for this machine",
}
# What `nvidia-smi` says of a GPU that uses the RAM, as on a DGX Spark.
_NO_MEMORY_OF_ITS_OWN = frozenset({"N/A", "Not Supported", "0"})


class Machine(NamedTuple):
    """The llama.cpp backend that suits a machine, and its bytes of RAM and GPU memory."""

    backend: Backend
    memory: int
    gpu_memory: int = 0
    # Whether the GPU's memory is a part of the RAM.
    unified: bool = False

    def __str__(self) -> str:
        if self.unified:
            return f"{size_text(self.memory)} of RAM, of which the GPU can use {size_text(self.gpu_memory)}"
        if self.gpu_memory:
            gpu = f"{size_text(self.gpu_memory)} of GPU memory"
        else:
            gpu = "no GPU" if self.backend == "cpu" else "a GPU that does not tell its memory"
        return f"{gpu} and {size_text(self.memory)} of RAM"

    def fit(self, needed: int) -> Literal["gpu", "split", "cpu", "no"]:
        if needed <= self.gpu_memory:
            return "gpu"
        if needed > self.memory + (0 if self.unified else self.gpu_memory):
            return "no"
        return "split" if self.gpu_memory else "cpu"


@cache
def this_machine() -> Machine:
    import psutil

    memory = psutil.virtual_memory().total
    shared = memory * 3 // 4  # What macOS lets the GPU take by default. Any system needs some for itself.
    if sys.platform == "darwin" and platform.machine() == "arm64":
        return Machine("mps", memory, shared, unified=True)
    if cards := _nvidia_cards():
        own = sum(int(card) for card in cards if card.isdecimal()) * 2**20
        if not own and _NO_MEMORY_OF_ITS_OWN.intersection(cards):
            return Machine("cuda", memory, shared, unified=True)
        return Machine("cuda", memory, own)
    amd = sum(int(path.read_text()) for path in Path("/sys/class/drm").glob("card?/device/mem_info_vram_total"))
    return Machine("vulkan", memory, amd) if amd > 2 * 2**30 else Machine("cpu", memory)


def _nvidia_cards() -> list[str]:
    """What `nvidia-smi` gives as each card's memory: mebibytes, or the reason why not, such as `N/A`."""
    if not (program := shutil.which("nvidia-smi")):
        return []
    try:
        # Its status is no guide: it fails if one card of several is lost.
        listed = subprocess.run(
            [program, "--query-gpu=memory.total", "--format=csv,noheader,nounits"],
            capture_output=True,
            timeout=10,
            env=user_environment(),
            creationflags=NO_WINDOW,
        )
    except (OSError, subprocess.SubprocessError):
        return []
    lines = (line.strip() for line in listed.stdout.decode(errors="replace").splitlines())
    return [line.strip("[]") for line in lines if re.fullmatch(r"[0-9]+|N/A|\[.+\]", line)]
