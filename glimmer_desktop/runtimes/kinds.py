"""Tell which kind of server is at an address, and find the ones on this machine."""

import asyncio
import os
import re
from contextlib import suppress
from typing import NamedTuple

from ..errors import RuntimeFailedError
from .address import readings, short
from .compatible import Compatible
from .failures import KeyRefusedError, RuntimeGoneError
from .http import RuntimeHttp
from .llamacpp import LlamaCpp
from .lmstudio import LmStudio
from .ollama import Ollama
from .server import Server
from .sglang import SgLang
from .vllm import Vllm

# Asked in this order. Nearly all of them would also pass for the last.
KINDS: tuple[type[Server], ...] = (LlamaCpp, Ollama, Vllm, SgLang, LmStudio, Compatible)
PORTS_VARIABLE = "GLIMMER_DESKTOP_PORTS"


class Found(NamedTuple):
    """A server that answered: its address, its kind and its models."""

    url: str
    kind: str
    models: tuple[str, ...]
    wants_key: bool = False

    def name_with(self, model: str) -> str:
        """What a runtime on this server is called unless the user names it. `model` is empty if it has only one."""
        return f"{model or self.kind} at {short(self.url)}"


async def identify(http: RuntimeHttp) -> Server:
    """The first of `KINDS` that recognises the server at an address. `http` is left at the base URL where it did."""
    typed, *others = readings(http.url)
    try:
        return await _recognised(http)
    except RuntimeGoneError:
        raise
    except RuntimeFailedError:
        for url in others:
            http.url = url
            with suppress(RuntimeFailedError):
                return await _recognised(http)
        http.url = typed
        raise


async def _recognised(http: RuntimeHttp) -> Server:
    for kind in KINDS:
        if await (server := kind(http)).recognise():
            return server
    await http.ask("/v1/models")  # Its error says best what is there instead.
    raise RuntimeFailedError(f"{short(http.url)} answers, but not as a model server does. Check the address and port.")


async def look_at(http: RuntimeHttp) -> Found:
    server = await identify(http)
    return Found(http.url, server.kind, tuple(await server.models()))


async def discover() -> list[Found]:
    """The servers that listen on this machine's usual ports. No key is sent, since anything might be listening."""

    async def look(url: str) -> Found | None:
        try:
            return await asyncio.wait_for(look_at(RuntimeHttp(url)), 3)
        except KeyRefusedError:
            return Found(url, "A server", (), wants_key=True)
        except (RuntimeFailedError, TimeoutError):
            return None

    usual = " ".join(str(port) for kind in KINDS for port in kind.ports)
    ports = [port for port in re.findall(r"[0-9]+", os.environ.get(PORTS_VARIABLE, usual)) if int(port) < 65536]
    urls = [f"http://127.0.0.1:{port}" for port in dict.fromkeys(ports)]
    return [found for found in await asyncio.gather(*map(look, urls)) if found]
