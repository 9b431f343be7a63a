"""Choose the build of llama.cpp that this machine can run, from what conda-forge has.

A build is judged by what it depends on, never by its name, which the recipe has changed before. One that needs no
CUDA has Metal on Apple silicon, and Vulkan on Linux and Windows.
"""

import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...errors import RuntimeFailedError
from .conda import conda_forge, gateway_with
from .download import raise_if_disk_was_full, remedy_for

if TYPE_CHECKING:
    from rattler import Gateway, GenericVirtualPackage, RepoDataRecord, Subdir

_PACKAGE = "llama.cpp"
# The oldest build that the built-in runtime is tested on. A CUDA build from before it is not worth its speed.
_TESTED = 9222
_CUDA = "__cuda"


class Target(NamedTuple):
    """A machine as conda sees it: its platform, and the versions of its system and its drivers."""

    platform: "Subdir"
    system: "list[GenericVirtualPackage]"

    @property
    def cuda(self) -> str | None:
        """The newest CUDA that its NVIDIA driver supports."""
        return next((str(part.version) for part in self.system if part.name.normalized == _CUDA), None)

    async def solve(self, gateway: "Gateway", wanted: list[str]) -> "list[RepoDataRecord]":
        """The packages of conda-forge that it takes to have these on this machine."""
        from rattler import solve

        return await solve([conda_forge()], wanted, gateway, [self.platform, "noarch"], virtual_packages=self.system)


class Build(NamedTuple):
    """A build of llama.cpp, with all the packages that it takes."""

    version: str
    packages: "list[RepoDataRecord]"
    has_cuda: bool


def this_target() -> Target:
    from rattler import Subdir, VirtualPackage

    return Target(Subdir.current(), [part.into_generic() for part in VirtualPackage.detect()])


async def best_build(target: Target, cache: Path, *, cuda: bool, needed: int = 0) -> Build:
    """The newest build that runs on the target. It has CUDA if that is wanted and one of at least `needed` runs."""
    from rattler.exceptions import FetchRepoDataError, GatewayError, SolverError

    gateway = gateway_with(cache)
    try:
        return await _first_that_runs(gateway, target, cuda=cuda, needed=needed)
    except SolverError as error:
        raise RuntimeFailedError(
            f"conda-forge has no build of llama.cpp for this machine ({error}). "
            "Choose a llama-server of your own (--llama-server)."
        ) from error
    except (GatewayError, FetchRepoDataError) as error:
        raise_if_disk_was_full(str(error))
        raise RuntimeFailedError(
            f"conda-forge could not be reached for llama.cpp ({' '.join(str(error).split())}). "
            f"{remedy_for(str(error))}, then start set-up again; or choose a llama-server of your own (--llama-server)."
        ) from error


async def _first_that_runs(gateway: "Gateway", target: Target, *, cuda: bool, needed: int) -> Build:
    from rattler.exceptions import SolverError

    if cuda and (names := await _cuda_builds(gateway, target)):
        try:
            return await _solve(gateway, target, f'{_PACKAGE}[version=">={max(needed, _TESTED)}", build="^({names})$"]')
        except SolverError:
            pass  # The driver is too old for each of them.
    without_cuda = target._replace(system=[part for part in target.system if part.name.normalized != _CUDA])
    return await _solve(gateway, without_cuda, _PACKAGE)


async def _cuda_builds(gateway: "Gateway", target: Target) -> str:
    """A pattern for the names of the builds that need CUDA."""
    listed = await gateway.query([conda_forge()], [target.platform], [_PACKAGE], recursive=False)
    return "|".join({re.escape(str(record.build)) for records in listed for record in records if _needs_cuda(record)})


async def _solve(gateway: "Gateway", target: Target, wanted: str) -> Build:
    packages = await target.solve(gateway, [wanted])
    record = next(record for record in packages if record.name.normalized == _PACKAGE)
    return Build(str(record.version), packages, _needs_cuda(record))


def _needs_cuda(record: "RepoDataRecord") -> bool:
    return any(re.match(rf"{_CUDA}\b", dependency) for dependency in record.depends)
