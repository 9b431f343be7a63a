"""Get packages from conda-forge into a folder of their own."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import RuntimeFailedError
from .download import TRIES, Download, DownloadProgress, Report, fetch, raise_if_disk_was_full, require_space

if TYPE_CHECKING:
    from rattler import Gateway, RepoDataRecord

_UNPACKED = 5


def conda_forge() -> str:
    """The channel, on the mirror that conda's own variable names if it is set."""
    mirror = os.environ.get("CONDA_CHANNEL_ALIAS", "").rstrip("/")
    return f"{mirror}/conda-forge" if mirror else "conda-forge"


def gateway_with(cache: Path) -> "Gateway":
    """What looks packages up. It keeps the channel's index in `cache`."""
    from rattler import Client, Gateway
    from rattler.networking import RetryMiddleware

    return Gateway(cache_dir=cache, client=Client([RetryMiddleware(TRIES - 1)]))


async def fetch_packages(records: Sequence["RepoDataRecord"], archives: Path, stage: str, report: Report) -> None:
    """Download the packages into `archives`, and point each record at its file."""
    downloads = [
        Download(
            record.url, archives / record.file_name, record.size or 0, record.sha256.hex() if record.sha256 else None
        )
        for record in records
    ]
    require_space(archives, sum(download.size for download in downloads) * _UNPACKED)
    await fetch(downloads, stage, report)
    for record, download in zip(records, downloads, strict=True):
        record.url = download.path.as_uri()


async def unpack(records: list["RepoDataRecord"], archives: Path, prefix: Path, name: str, report: Report) -> None:
    """Install fetched packages in `prefix`, in place of whatever is there. People know them as `name`."""
    import rattler
    from rattler.exceptions import InstallerError, IoError, LinkError, TransactionError

    report(DownloadProgress(f"Unpacking {name}"))
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        await rattler.install(records, prefix, cache_dir=archives / "unpacked", show_progress=False)
    except (InstallerError, IoError, LinkError, TransactionError) as error:
        raise_if_disk_was_full(str(error))
        raise RuntimeFailedError(f"{name} could not be unpacked: {error}. Start set-up again.") from error
