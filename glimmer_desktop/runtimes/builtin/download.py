"""Fetch files with progress, a free-space check, a checksum, retries and resume."""

import asyncio
import hashlib
import re
import shutil
import ssl
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...errors import RuntimeFailedError
from ...storage.space import tells_of_a_full_disk
from ..http import pause_after

if TYPE_CHECKING:
    import httpx2

TRIES = 5
_LONGEST_WAIT = 300
_UNTRUSTED = re.compile(r"certificate|UnknownIssuer", re.IGNORECASE)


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


def raise_if_disk_was_full(cause: str) -> None:
    """Blame the disk, and not the network or a package, if that is what the words of a failure say."""
    if tells_of_a_full_disk(cause):
        raise RuntimeFailedError("Set-up has stopped, since the disk is full. Make room, then start it again.")


def client() -> "httpx2.AsyncClient":
    """A client that trusts this system's certificates. A download holds no records, so it may use the user's proxy."""
    import httpx2

    try:
        trust = httpx2.create_ssl_context()
        # From Python 3.13 the form of a certificate is judged more strictly than by browsers, and many proxies' fail.
        trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
        return httpx2.AsyncClient(verify=trust, follow_redirects=True, timeout=httpx2.Timeout(30, read=300))
    except OSError as error:
        raise RuntimeFailedError(
            f"The trusted certificates could not be read: {error}. Check SSL_CERT_FILE and SSL_CERT_DIR."
        ) from error
    except (ImportError, ValueError, httpx2.InvalidURL):  # Their words may hold the proxy's password.
        raise RuntimeFailedError(
            "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used. Name one that begins with http://."
        ) from None


def remedy_for(cause: str) -> str:
    """What to do about a connection that failed with these words."""
    if _UNTRUSTED.search(cause):
        return "If a proxy inspects this network, have this system trust its certificate, or name that in SSL_CERT_FILE"
    return "Check the connection"


class _Retries:
    """The failures in a row at one address. It waits after each, and raises when another try is of no use."""

    def __init__(self, url: str, report: Report) -> None:
        import httpx2

        address = httpx2.URL(url)
        self._host, self._name = address.host, address.path.rpartition("/")[2]
        self._report = report
        self.failures = 0

    async def after_refusal(self, response: "httpx2.Response") -> None:
        cause = f"it answered {response.status_code} {response.reason_phrase}"
        if response.status_code == 404:
            raise self._giving_up(cause, "The file is not there. If you use a mirror, check its address")
        if not (response.is_server_error or response.status_code in (408, 429)):
            raise self._giving_up(cause, "Check that this network may reach it")
        pause = pause_after(response, self.failures)
        if pause > _LONGEST_WAIT:
            raise self._giving_up(cause, f"Wait {pause / 60:,.0f} minutes, as it asks")
        await self._wait(pause, cause, "Wait a while")

    async def after_break(self, cause: str) -> None:
        if _UNTRUSTED.search(cause):
            raise self._giving_up(cause, remedy_for(cause))
        await self._wait(pause_after(None, self.failures), cause, remedy_for(cause))

    async def _wait(self, pause: float, cause: str, remedy: str) -> None:
        self.failures += 1
        if self.failures == TRIES:
            raise self._giving_up(cause, remedy)
        self._report(DownloadProgress(f"Trying {self._host} again in {pause:.0f} s"))
        await asyncio.sleep(pause)

    def _giving_up(self, cause: str, remedy: str) -> RuntimeFailedError:
        return RuntimeFailedError(
            f"{self._name} could not be downloaded from {self._host}: {cause}. "
            f"{remedy}, then start set-up again; it goes on from where it stopped."
        )


async def head(url: str, report: Report = lambda progress: None) -> "httpx2.Response":
    """The successful answer to a HEAD request, with the redirects that led to it."""
    import httpx2

    retries = _Retries(url, report)
    async with await asyncio.to_thread(client) as http:
        while True:
            try:
                response = await http.head(url, headers={"Accept-Encoding": "identity"})
            except httpx2.HTTPError as error:
                await retries.after_break(str(error) or type(error).__name__)
                continue
            if response.is_success:
                return response
            await retries.after_refusal(response)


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
                await _fetch_rest(http, download, advance, _Retries(download.url, report))
                await asyncio.to_thread(_accept, download)


async def _fetch_rest(
    http: "httpx2.AsyncClient", download: Download, advance: Callable[[Download, int], None], retries: _Retries
) -> None:
    import httpx2

    furthest = download.fetched()
    while (start := download.fetched()) < download.size:
        headers = {"Accept-Encoding": "identity"}
        if start:
            headers["Range"] = f"bytes={start}-"
        cause, refusal = "the server sent less than the whole file", None
        try:
            async with http.stream("GET", download.url, headers=headers) as response:
                if response.is_success:
                    # A server that ignores the range sends the file from its start.
                    with download.partial.open("ab" if response.status_code == 206 else "wb") as file:
                        async for data in response.aiter_bytes():
                            file.write(data)
                            advance(download, file.tell())
                else:
                    refusal = response
        except httpx2.HTTPError as error:
            cause = str(error) or type(error).__name__
        if refusal:
            await retries.after_refusal(refusal)
        elif download.fetched() > furthest:
            furthest, retries.failures = download.fetched(), 0
        else:
            await retries.after_break(cause)


def _accept(download: Download) -> None:
    """Give a finished download its name if its size and checksum are right, and otherwise delete it."""
    with download.partial.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if download.fetched() != download.size or download.sha256 not in (None, digest):
        download.partial.unlink()
        raise RuntimeFailedError(f"{download.path.name} arrived damaged and was deleted. Start set-up again.")
    download.partial.replace(download.path)
