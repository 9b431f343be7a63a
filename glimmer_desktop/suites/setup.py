"""Install a suite: a Python of its own from conda-forge, the published wheel, and the catalogue of its tasks."""

import asyncio
import hashlib
import re
import shutil
import ssl
import subprocess
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from ..errors import BadInputError, RuntimeFailedError
from ..runtimes.builtin import conda
from ..runtimes.builtin.channel import this_target
from ..runtimes.builtin.children import NO_WINDOW, user_environment
from ..runtimes.builtin.download import DownloadProgress, Report, raise_if_disk_was_full, remedy_for
from ..runtimes.builtin.tether import tether
from ..storage.folder import home, replacing
from .catalogue import Catalogue, catalogue_path, read_catalogue
from .child import IDLE, Child, SuiteFailedError, bare_environment, package_folder, python_of
from .known import Suite
from .world import Place

# What tells pip of this machine's index, proxy and certificates, and where its settings are.
_FOR_PIP = r"PIP_.*|.*_PROXY|SSL_CERT_.*|.*_CA_BUNDLE|NETRC|HOME|XDG_CONFIG_.*|USERPROFILE|APPDATA|PROGRAMDATA|TE?MP.*"


async def set_up(suite: Suite, report: Report) -> Catalogue:
    """Install a suite, unless it is there and works. Its tracks appear only once all of it is in place.

    It is safe to interrupt: started again, it keeps what it had downloaded.
    """
    downloads = suite.folder.parent / "downloads"
    with _locked(suite):
        if catalogue := await _working(suite):
            return catalogue
        catalogue_path(suite).unlink(missing_ok=True)
        await asyncio.to_thread(_delete_all_versions, suite)
        await _get_python(suite, downloads, report)
        report(DownloadProgress(f"Downloading {suite}"))
        await asyncio.to_thread(_unpack_wheel, suite, await _get_wheel(suite, downloads))
        report(DownloadProgress(f"Reading {suite.title}'s tasks"))
        with closing(Child(suite)) as child:
            catalogue = await child.ask("describe", {}, Catalogue)
        with replacing(catalogue_path(suite), ours=True) as file:
            file.write(msgspec.json.encode(catalogue))
        await asyncio.to_thread(shutil.rmtree, downloads, ignore_errors=True)
    return catalogue


@contextmanager
def _locked(suite: Suite) -> Iterator[None]:
    from filelock import FileLock, Timeout

    try:
        suite.folder.parent.mkdir(exist_ok=True)
        with FileLock(suite.folder.parent / "setup.lock", blocking=False):
            yield
    except Timeout:
        raise RuntimeFailedError("Another window or command is setting up a suite. Wait for it to end.") from None
    except OSError as error:
        raise RuntimeFailedError(f"Set-up could not write to {home()}: {error.strerror}. Start it again.") from error


async def _working(suite: Suite) -> Catalogue | None:
    """The catalogue, if there is one and a new child can open a task of each group."""
    with suppress(BadInputError, SuiteFailedError):
        catalogue = await asyncio.to_thread(read_catalogue, suite)
        with closing(Child(suite)) as child:
            for name, group in catalogue.groups.items():
                await child.ask("open", Place(name, next(iter(group.tasks)), None)._asdict(), bool)
        return catalogue
    return None


def _delete_all_versions(suite: Suite) -> None:
    IDLE.end_all()
    for folder in suite.folder.parent.glob(f"{suite.id}-[0-9]*"):
        shutil.rmtree(folder, ignore_errors=True)


async def _get_python(suite: Suite, downloads: Path, report: Report) -> None:
    name = f"Python for {suite.title}"
    report(DownloadProgress(f"Looking up {name}"))
    target = await asyncio.to_thread(this_target)  # This also imports rattler, which would stall the window.
    from rattler.exceptions import FetchRepoDataError, GatewayError, SolverError

    try:
        records = await target.solve(conda.gateway_with(downloads / "index"), [*suite.needs, "pip"])
    except SolverError as error:
        raise RuntimeFailedError(f"conda-forge has no {name} on this machine ({error}).") from error
    except (GatewayError, FetchRepoDataError) as error:
        raise_if_disk_was_full(str(error))
        raise RuntimeFailedError(
            f"conda-forge could not be reached for {name} ({' '.join(str(error).split())}). "
            f"{remedy_for(str(error))}, then start set-up again."
        ) from error
    await conda.fetch_packages(records, downloads, f"Downloading {name}", report)
    await conda.unpack(records, downloads, suite.folder / "python", name, report)


async def _get_wheel(suite: Suite, downloads: Path) -> Path:
    """Fetch the wheel with pip, which knows the machine's mirror. None of the wheel's code runs."""
    (wanted := downloads / "wanted.txt").write_text(f"{suite.id}=={suite.version} --hash=sha256:{suite.sha256}\n")
    options = "--no-deps --only-binary :all: --no-cache-dir --no-input --disable-pip-version-check --quiet"
    with subprocess.Popen(
        [python_of(suite), "-m", "pip", "download", *options.split(), "--dest", downloads, "-r", wanted],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=_settings_for_pip() | bare_environment(suite),
        start_new_session=True,
        creationflags=NO_WINDOW,
    ) as pip:
        end = tether(pip.pid)
        try:
            assert pip.stderr
            said = (await asyncio.to_thread(pip.stderr.read)).decode(errors="replace")
        finally:
            end()
    for wheel in downloads.glob(f"{suite.id}-{suite.version}-*.whl"):
        if hashlib.sha256(wheel.read_bytes()).hexdigest() == suite.sha256:
            return wheel
    if "DO NOT MATCH THE HASHES" in said:
        raise RuntimeFailedError(
            f"The package index sent a file that is not the published {suite}, and it was not installed. "
            "If you use a mirror, check it."
        )
    raise_if_disk_was_full(said)
    if not (lines := said.strip().splitlines()):
        raise RuntimeFailedError(f"pip was ended while it downloaded {suite}. Start set-up again.")
    raise RuntimeFailedError(
        f"{suite} could not be downloaded from the package index ({lines[-1].removeprefix('ERROR: ')}). "
        f"{remedy_for(said)}, then start set-up again. Name a mirror in PIP_INDEX_URL."
    )


def _settings_for_pip() -> dict[str, str]:
    settings = {name: value for name, value in user_environment().items() if re.fullmatch(_FOR_PIP, name.upper())}
    # Its Python has a list of certificates of its own, which lacks any that this system has been told to trust.
    if trusted := ssl.get_default_verify_paths().cafile:
        settings["SSL_CERT_FILE"] = trusted
    return settings | {"PIP_REQUIRE_VIRTUALENV": "0"}


def _unpack_wheel(suite: Suite, wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(package_folder(suite))
