"""What this machine has to run a model on."""

import platform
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


class Machine(NamedTuple):
    """The llama.cpp backend that suits a machine, and its bytes of RAM and GPU memory."""

    backend: Backend
    memory: int
    gpu_memory: int = 0

    def __str__(self) -> str:
        gpu = f"{size_text(self.gpu_memory)} of GPU memory" if self.gpu_memory else "no GPU"
        return f"{gpu} and {size_text(self.memory)} of RAM"

    def fit(self, needed: int) -> Literal["gpu", "split", "cpu", "no"]:
        if needed <= self.gpu_memory:
            return "gpu"
        if needed > self.memory + (0 if self.backend == "mps" else self.gpu_memory):
            return "no"
        return "split" if self.gpu_memory else "cpu"


@cache
def this_machine() -> Machine:
    import psutil

    memory = psutil.virtual_memory().total
    if sys.platform == "darwin" and platform.machine() == "arm64":
        return Machine("mps", memory, memory * 3 // 4)  # What macOS lets the GPU take by default.
    if nvidia := _nvidia_memory():
        return Machine("cuda", memory, nvidia)
    amd = sum(int(path.read_text()) for path in Path("/sys/class/drm").glob("card?/device/mem_info_vram_total"))
    return Machine("vulkan", memory, amd) if amd > 2 * 2**30 else Machine("cpu", memory)


def _nvidia_memory() -> int:
    if not (program := shutil.which("nvidia-smi")):
        return 0
    try:
        listed = subprocess.run(
            [program, "--query-gpu=memory.total", "--format=csv,noheader,nounits"],
            capture_output=True,
            check=True,
            timeout=10,
            env=user_environment(),
            creationflags=NO_WINDOW,
        )
        return sum(int(mebibytes) for mebibytes in listed.stdout.split()) * 2**20
    except (OSError, ValueError, subprocess.SubprocessError):
        return 0
