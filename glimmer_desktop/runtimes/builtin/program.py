"""Install conda-forge's llama.cpp."""

import asyncio
import shutil
import sys
from pathlib import Path

from ...errors import RuntimeFailedError
from . import channel, conda
from .download import DownloadProgress, Report
from .machine import Backend

# To show before the channel has been asked. The CPU build's is measured; CUDA's libraries are far larger.
ROUGH_SIZE: dict[Backend, int] = {"cpu": 205_000_000, "vulkan": 205_000_000, "mps": 50_000_000, "cuda": 1_500_000_000}
_COMPLETE = "complete"


def installed(folder: Path) -> Path | None:
    """The llama-server that was last installed to its end."""
    prefixes = [done.parent for done in sorted(folder.glob(f"b*/{_COMPLETE}"), key=lambda done: done.stat().st_mtime)]
    inside = "Library/bin/llama-server.exe" if sys.platform == "win32" else "bin/llama-server"
    return prefixes[-1] / inside if prefixes and (prefixes[-1] / inside).exists() else None


def too_old(found: int, needed: int, whose: str) -> RuntimeFailedError:
    return RuntimeFailedError(
        f"This model needs llama.cpp b{needed} or later, and {whose} is b{found}. "
        "Download a newer one from github.com/ggml-org/llama.cpp/releases, and choose its llama-server as your own "
        "(--llama-server)."
    )


async def install(folder: Path, backend: Backend, report: Report, needed: int = 0) -> Path:
    report(DownloadProgress("Looking up llama.cpp"))
    archives, target = folder / "downloads", await asyncio.to_thread(channel.this_target)
    version, records, has_cuda = await channel.best_build(
        target, archives / "index", cuda=backend == "cuda", needed=needed
    )
    if version.isdecimal() and int(version) < needed:
        raise too_old(int(version), needed, "conda-forge's newest")
    stage = "Downloading llama.cpp"
    if backend == "cuda" and not has_cuda:
        report(DownloadProgress(_without_cuda(target.cuda, folder)))
        stage += " for Vulkan, since the driver is too old for CUDA"
    prefix = folder / f"b{version}"
    await conda.fetch_packages(records, archives, stage, report)
    await conda.unpack(records, archives, prefix, "llama.cpp", report)
    (prefix / _COMPLETE).touch()
    shutil.rmtree(archives, ignore_errors=True)
    program = installed(folder)
    if not program:
        raise RuntimeFailedError("conda-forge's llama.cpp holds no llama-server. Choose one of your own.")
    return program


def _without_cuda(driver: str | None, folder: Path) -> str:
    """What to tell a user who has an NVIDIA card and gets no CUDA build."""
    which = f" (CUDA {driver})" if driver else ""
    return (
        f"No recent CUDA build of llama.cpp runs with this NVIDIA driver{which}, so set-up takes the Vulkan build. "
        f"For CUDA, update the driver, delete {folder} and set up again"
    )
