"""What llama-server's log tells of a start: the memory that it took, the GPU's share, and why it failed."""

import re
from collections import deque
from pathlib import Path

UNKNOWN_ARCHITECTURE = re.compile(r"unknown model architecture: '(.*)'")
_NO_MEMORY = re.compile(r"out of ?(device ?|host ?)?memory|insufficient memory|(to|cannot) allocate|bad_alloc", re.I)
_LEVEL = re.compile(r"[\d.]+ ([DIWE]) (.*)")
_BUFFER = re.compile(r"(\S+) +(\w+) buffer size = +([\d.]+) MiB")
_PROJECTOR = re.compile(r"(clip|mtmd)_model_loader: model name")
_PROJECTOR_SIZE = re.compile(r"load_hparams: model size: +([\d.]+) MiB")
_OFFLOADED = re.compile(r"offloaded (\d+)/(\d+) layers")


class StartLog:
    """Reads the log of one start, a line at a time."""

    def __init__(self) -> None:
        self.loaded = False
        self.configs_read: list[Path] = []
        self._begin()

    def _begin(self) -> None:
        self.gpu_share: float | None = None
        self._reached_projector = False
        self._models, self._mebibytes = 0, 0.0
        self._working: dict[tuple[int, str], float] = {}
        self._errors: list[str] = []
        self._last: deque[str] = deque(maxlen=3)

    @property
    def memory(self) -> int | None:
        """The bytes of all the weights, caches and working buffers, on the GPU and off it."""
        return round((self._mebibytes + sum(self._working.values())) * 2**20) or None

    @property
    def cause(self) -> str:
        """The first errors, which are the cause of those after them; or else the last words."""
        return " ".join(list(dict.fromkeys(self._errors))[:3] or self._last)

    @property
    def lacked_memory(self) -> bool:
        return any(map(_NO_MEMORY.search, self._errors))

    @property
    def failed_at_projector(self) -> bool:
        """Whether a start that failed had got as far as the vision projector, which is loaded last."""
        return self._reached_projector or any("multimodal model" in error for error in self._errors)

    def read(self, line: str) -> None:
        if self.loaded:
            return
        marked = _LEVEL.fullmatch(line)
        text = marked[2] if marked else line
        self._last.append(text)
        if config := re.search(r"using config file: (.*)", text):
            self.configs_read.append(Path(config[1]))
        elif "fitting params to free memory took" in text:
            self._begin()  # Fitting loads the model on trial, and some of its errors are normal.
        elif "loaded meta data" in text:
            self._models += 1
        elif self._models and _PROJECTOR.search(text):  # Before any model, it is only being measured.
            self._models, self._reached_projector = self._models + 1, True
        elif self._reached_projector and (size := _PROJECTOR_SIZE.search(text)):
            self._mebibytes += float(size[1])
        elif text.endswith(": model loaded"):
            self.loaded = True
        elif buffer := _BUFFER.search(text):
            self._note_buffer(buffer[1], buffer[2], float(buffer[3]))
        elif (layers := _OFFLOADED.search(text)) and self._models <= 1:  # A second model is the drafter.
            self.gpu_share = int(layers[1]) / int(layers[2])
        elif marked[1] == "E" if marked else re.search(r"error|failed|assert|what\(\)", text, re.IGNORECASE):
            self._errors.append(text)

    def _note_buffer(self, device: str, kind: str, mebibytes: float) -> None:
        if kind == "compute":  # One that is reserved again takes the place of the first.
            self._working[self._models, device] = mebibytes
        else:
            self._mebibytes += mebibytes
