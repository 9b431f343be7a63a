"""Install conda-forge's llama.cpp, and tell which build a llama-server is."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import BadInputError, RuntimeFailedError
from .children import NO_WINDOW, user_environment
from .download import Download, DownloadProgress, Report, fetch, require_space
from .machine import Backend

if TYPE_CHECKING:
    from rattler import RepoDataRecord

# To show before the channel has been asked. The CPU build's is measured; CUDA's libraries are far larger.
ROUGH_SIZE: dict[Backend, int] = {"cpu": 205_000_000, "vulkan": 205_000_000, "mps": 50_000_000, "cuda": 1_500_000_000}
_UNPACKED = 5
_COMPLETE = "complete"


def installed(folder: Path) -> Path | None:
    """The newest llama-server that was installed to its end."""
    prefixes = sorted((done.parent for done in folder.glob(f"b*/{_COMPLETE}")), key=lambda prefix: int(prefix.name[1:]))
    inside = "Library/bin/llama-server.exe" if sys.platform == "win32" else "bin/llama-server"
    return prefixes[-1] / inside if prefixes and (prefixes[-1] / inside).exists() else None


def build_number(program: Path) -> int | None:
    # conda-forge's builds call themselves build 1, so its package record is asked first.
    for prefix in program.resolve().parents[:3]:
        for record in prefix.glob("conda-meta/llama.cpp-[0-9]*.json"):
            if (version := record.name.split("-")[1]).isdecimal():
                return int(version)
    try:
        said = subprocess.run(
            [program, "--version"], capture_output=True, timeout=60, env=user_environment(), creationflags=NO_WINDOW
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise BadInputError(f"{program} could not be run: {error}. Choose a llama-server program.") from error
    build = re.search(rb"(?:version:|build) (\d{3,})\b", said.stdout + said.stderr)
    return int(build[1]) if build else None


def too_old(found: int, needed: int, whose: str) -> RuntimeFailedError:
    return RuntimeFailedError(
        f"This model needs llama.cpp b{needed} or later, and {whose} is b{found}. "
        "Download a newer one from github.com/ggml-org/llama.cpp/releases, and choose its llama-server as your own "
        "(--llama-server)."
    )


async def install(folder: Path, backend: Backend, report: Report, needed: int = 0) -> Path:
    import rattler
    from rattler.exceptions import InstallerError, IoError, LinkError, TransactionError

    report(DownloadProgress("Looking up llama.cpp"))
    records = await _solve(folder, backend)
    version = next(str(record.version) for record in records if record.name.normalized == "llama.cpp")
    if (build := int(version.rpartition(".")[2])) < needed:
        raise too_old(build, needed, "conda-forge's newest")
    archives = folder / "downloads"
    downloads = [
        Download(
            record.url, archives / record.file_name, record.size or 0, record.sha256.hex() if record.sha256 else None
        )
        for record in records
    ]
    require_space(archives, sum(download.size for download in downloads) * _UNPACKED)
    await fetch(downloads, "Downloading llama.cpp", report)
    report(DownloadProgress("Unpacking llama.cpp"))
    for record, download in zip(records, downloads, strict=True):
        record.url = download.path.as_uri()
    prefix = folder / f"b{build}"
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        await rattler.install(records, prefix, cache_dir=archives / "unpacked", show_progress=False)
    except (InstallerError, IoError, LinkError, TransactionError) as error:
        raise RuntimeFailedError(f"llama.cpp could not be unpacked: {error}. Start set-up again.") from error
    (prefix / _COMPLETE).touch()
    shutil.rmtree(archives, ignore_errors=True)
    program = installed(folder)
    if not program:
        raise RuntimeFailedError("conda-forge's llama.cpp holds no llama-server. Choose one of your own.")
    return program


async def _solve(folder: Path, backend: Backend) -> "list[RepoDataRecord]":
    import rattler
    from rattler.exceptions import FetchRepoDataError, GatewayError, SolverError

    gateway = rattler.Gateway(cache_dir=folder / "downloads" / "index")
    # The CPU build also drives AMD cards, through Vulkan.
    for build in dict.fromkeys((backend, "cpu")):
        try:
            return await rattler.solve(
                ["conda-forge"], [f"llama.cpp * {build}*"], gateway, virtual_packages=rattler.VirtualPackage.detect()
            )
        except SolverError as error:
            cause = f"it has no build for this machine ({error})"
            if backend != "vulkan":
                break
        except (GatewayError, FetchRepoDataError) as error:
            cause = f"it could not be reached ({error})"
            break
    raise RuntimeFailedError(
        f"llama.cpp could not be had from conda-forge: {cause}. Check the connection and start set-up again, "
        "or choose a llama-server of your own (--llama-server)."
    )
