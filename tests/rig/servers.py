"""Real llama-server and Ollama from conda-forge, fetched once into `.cache`."""

import asyncio
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx2
import psutil
from filelock import FileLock

from glimmer_desktop.runtimes.builtin import program

from .projector import write_projector
from .reciter import compile_script, write_gguf
from .scripts import NO_CUE

ROOT = Path(__file__).parents[2]
CACHE = ROOT / ".cache"
ONE_THREAD = {"MKL_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
http = httpx2.Client(trust_env=False, timeout=60, headers={"Connection": "close"})


def free_port():
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        return spare.getsockname()[1]


def kill_with_children(process):
    """Kill a process and all that it started, and wait until none of them holds a file or a lock.

    On Windows even an environment's `python` is only the parent of the real one.
    """
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.kill()
            while child.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.01)


def llama_program():
    """The path of llama-server, which the product's own installer fetches the first time."""
    folder = CACHE / "llama.cpp"
    CACHE.mkdir(exist_ok=True)
    with FileLock(CACHE / "llama.lock"):
        return program.installed(folder) or asyncio.run(program.install(folder, "cpu", lambda progress: None))


def ollama_program():
    import rattler

    async def install():
        found = await rattler.solve(
            ["conda-forge"], ["ollama * cpu*"], virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(found, CACHE / "ollama", cache_dir=CACHE / "packages", show_progress=False)

    path = CACHE / "ollama" / ("Library/bin/ollama.exe" if sys.platform == "win32" else "bin/ollama")
    CACHE.mkdir(exist_ok=True)
    with FileLock(CACHE / "ollama.lock"):
        if not path.exists():
            asyncio.run(install())
    return path


def write_reciter(path, script=(), default=NO_CUE):
    write_gguf(compile_script(list(script), default), path)
    return path


class RealServer:
    """A server in a process of its own, which can be killed and started again on the same port."""

    def __init__(self, command, port, health, log, env):
        self.url = f"http://127.0.0.1:{port}"
        self.port, self._start = port, (command, health, log, env)
        self.start()

    def start(self):
        command, health, log, env = self._start
        with log.open("ab") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | ONE_THREAD | env)
        while self.process.poll() is None:
            try:
                if http.get(self.url + health).status_code == 200:
                    return
            except httpx2.TransportError:
                pass
            time.sleep(0.02)
        raise RuntimeError(log.read_text(errors="replace")[-2000:])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.kill()


class LlamaServer(RealServer):
    """A real llama-server with one model. It is conda-forge's unless another program is given."""

    def __init__(self, model, *arguments, context=32768, slots=1, program=None, threads=1):
        port = free_port()
        options = ["--host", "127.0.0.1", "--port", port, "-c", context, "-np", slots, "-t", threads, *arguments]
        command = [str(word) for word in (program or llama_program(), "-m", model, *options)]
        super().__init__(command, port, "/health", model.with_suffix(".log"), dict.fromkeys(ONE_THREAD, str(threads)))

    def busy(self):
        return any(slot["is_processing"] for slot in http.get(self.url + "/slots").json())

    def tokenize(self, text, add_special=False):
        body = {"content": text, "with_pieces": True, "add_special": add_special}
        return [token["piece"] for token in http.post(self.url + "/tokenize", json=body).json()["tokens"]]


class OllamaServer(RealServer):
    """A real Ollama, with its models in a folder of its own."""

    def __init__(self, folder):
        port = free_port()
        self._folder = folder
        self._env = {
            "OLLAMA_HOST": f"127.0.0.1:{port}",
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_MODELS": str(folder / "models"),
            "HOME": str(folder),
            "USERPROFILE": str(folder),
        }
        super().__init__([str(ollama_program()), "serve"], port, "/api/version", folder / "ollama.log", self._env)

    def create(self, name, model, more="", sees=False):
        if sees:
            more = f"FROM {write_projector(self._folder / 'projector.gguf')}\n{more}"
        (modelfile := self._folder / "Modelfile").write_text(f"FROM {model}\nPARAMETER num_thread 1\n{more}")
        command = [ollama_program(), "create", name, "-f", modelfile]
        subprocess.run(command, env=os.environ | self._env, check=True, capture_output=True)

    def stop(self):
        kill_with_children(self.process)  # It has runners of its own.
