"""Fetch files with progress, a free-space check, a checksum, and resume."""

import asyncio
import hashlib
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...errors import RuntimeFailedError

if TYPE_CHECKING:
    import httpx2

_TRIES = 3


class DownloadProgress(NamedTuple):
    """What set-up is doing. `total` is in bytes, or 0 where the work cannot be measured."""

    stage: str
    done: int = 0
    total: int = 0


Report = Callable[[DownloadProgress], None]


class Download(NamedTuple):
    """A file to fetch: where from, where to, and its size and checksum."""

    url: str
    path: Path
    size: int
    sha256: str | None

    @property
    def partial(self) -> Path:
        return self.path.with_name(self.path.name + ".part")

    def fetched(self) -> int:
        """How many of its bytes are on disk."""
        if self.path.exists():
            return self.size
        return self.partial.stat().st_size if self.partial.exists() else 0


def size_text(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 995e6 else f"{size / 1e6:.0f} MB"


def require_space(folder: Path, needed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise RuntimeFailedError(
            f"Set-up needs {size_text(needed)} in {folder}, and {size_text(free)} is free. "
            "Make room, then start it again."
        )


def client() -> "httpx2.AsyncClient":
    import httpx2

    # Unlike a runtime's traffic, a download holds no records, so it may use the user's proxy.
    return httpx2.AsyncClient(follow_redirects=True, timeout=httpx2.Timeout(30, read=300))


async def fetch(downloads: Sequence[Download], stage: str, report: Report) -> None:
    total = sum(download.size for download in downloads)
    done = {download: download.fetched() for download in downloads}
    require_space(downloads[0].path.parent, total - sum(done.values()))
    report(DownloadProgress(stage, sum(done.values()), total))

    def advance(download: Download, fetched: int) -> None:
        done[download] = fetched
        report(DownloadProgress(stage, sum(done.values()), total))

    async with await asyncio.to_thread(client) as http:
        for download in downloads:
            if not download.path.exists():
                await _fetch_rest(http, download, advance)
                await asyncio.to_thread(_accept, download)


async def _fetch_rest(http: "httpx2.AsyncClient", download: Download, advance: Callable[[Download, int], None]) -> None:
    import httpx2

    failures = 0
    while (start := download.fetched()) < download.size:
        headers = {"Accept-Encoding": "identity"}
        if start:
            headers["Range"] = f"bytes={start}-"
        cause = "the server sent less than the whole file"
        try:
            async with http.stream("GET", download.url, headers=headers) as response:
                if not response.is_success:
                    raise refused(download.url, response)
                # A server that ignores the range sends the file from its start.
                with download.partial.open("ab" if response.status_code == 206 else "wb") as file:
                    async for data in response.aiter_bytes():
                        file.write(data)
                        advance(download, file.tell())
        except httpx2.HTTPError as error:
            cause = str(error) or type(error).__name__
        failures = 0 if download.fetched() > start else failures + 1
        if failures == _TRIES:
            raise RuntimeFailedError(
                f"{download.path.name} could not be downloaded from {httpx2.URL(download.url).host}: {cause}. "
                "Check the connection and start set-up again; it goes on from where it stopped."
            )


def refused(url: str, response: "httpx2.Response") -> RuntimeFailedError:
    return RuntimeFailedError(
        f"{url} answered {response.status_code} {response.reason_phrase}. "
        "Check that this network may reach it, then start set-up again."
    )


def _accept(download: Download) -> None:
    """Give a finished download its name if its size and checksum are right, and otherwise delete it."""
    with download.partial.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if download.fetched() != download.size or download.sha256 not in (None, digest):
        download.partial.unlink()
        raise RuntimeFailedError(f"{download.path.name} arrived damaged and was deleted. Start set-up again.")
    download.partial.replace(download.path)
