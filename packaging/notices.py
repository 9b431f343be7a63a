"""The licence of everything in the bundle, as one text file each, for About to list."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

# For what comes to us without the text of its licence.
_KEPT = Path(__file__).resolve().parent / "licences"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_NOT_IN_PYTHONS_LICENCE = (
    "\n\nThe libraries that come with Python, such as OpenSSL (Apache-2.0), SQLite (public domain), libffi and Expat,\n"
    f"are acknowledged at https://docs.python.org/3.{sys.version_info.minor}/license.html\n"
)


def write(sources: Iterable[Path], folder: Path) -> list[Path]:
    """Write a licence file for all that the bundle holds. `sources` are its files, as they lie on this machine."""
    bundled = set(sources)
    texts = {f"Python {platform.python_version()}": _python() + _NOT_IN_PYTHONS_LICENCE}
    packages = [package for package in distributions() if _has_a_file_in(package, bundled)]
    # PyInstaller's loader is the first part of every program that it makes.
    for package in (distribution("pyinstaller"), *packages):
        texts[f"{package.name} {package.version}"] = _package(package)
    libraries = sorted(path for path in bundled if path.name.startswith("lib") and ".so" in path.suffixes)
    if any(path.name.startswith("libicu") for path in libraries):
        texts["ICU"] = _read(_KEPT / "icu.txt")
    for path in libraries:
        if sys.platform == "linux" and not path.is_relative_to(sys.prefix) and not path.name.startswith("libpython"):
            texts[path.name.partition(".so")[0]] = _system_library(path)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8", newline="\n")
    return [folder / f"{name}.txt" for name in sorted(texts)]


def _python() -> str:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return _read(next(path for place in places for path in sorted(place.glob("LICENSE*.txt"))))


def _has_a_file_in(package: Distribution, bundled: set[Path]) -> bool:
    return package.name != "glimmer-desktop" and any(Path(file.locate()) in bundled for file in package.files or ())


def _package(package: Distribution) -> str:
    described = [file for file in package.files or () if file.parts[0].endswith(".dist-info")]
    files = [Path(file.locate()) for file in described if _LICENCE_FILE.search("/".join(file.parts[1:]))]
    kept = _KEPT / f"{re.sub(r'[_.]', '-', package.name).lower()}.txt"
    if not files and kept.exists():
        files = [kept]
    if not files:
        raise SystemExit(f"{package.name} comes with no licence file. Put its licence in {kept}.")
    lists = [Path(file.locate()) for file in described if "sboms" in file.parts and file.suffix == ".json"]
    if parts := sorted({line for path in lists for line in _compiled_in(path)}):
        return "\n\n".join(
            [*map(_read, files), "It is built from these, each under its own licence:", "\n".join(parts)]
        )
    return "\n\n".join(map(_read, files))


def _compiled_in(bill: Path) -> Iterator[str]:
    """The Rust crates that a wheel's CycloneDX bill of materials names."""
    for part in json.loads(bill.read_bytes()).get("components", ()):
        if part.get("purl", "").startswith("pkg:cargo/"):
            terms = [term.get("expression") or term["license"].get("id", "") for term in part.get("licenses", ())]
            author = f", by {part['author']}" if part.get("author") else ""
            yield f"{part['name']} {part['version']}{author}: {' AND '.join(terms) or 'see its source'}"


def _system_library(path: Path) -> str:
    name = path.resolve().name
    if shutil.which("dpkg-query"):
        owners = [line.partition(":")[0] for line in _lines("dpkg-query", "--search", f"*/{name}")]
        files = [Path("/usr/share/doc", owner, "copyright") for owner in owners[:1]]
    elif shutil.which("rpm"):
        files = [Path(line) for line in _lines("rpm", "--query", "--licensefiles", "--file", str(path))]
    else:
        owners = _lines("pacman", "-Qqo", str(path)) if shutil.which("pacman") else []
        files = [file for owner in owners for file in Path("/usr/share/licenses", owner).glob("*")]
    if text := "\n\n".join(_read(file) for file in files if file.is_file()):
        return text
    print(f"This system has no licence text for {path}. Add it before you pass the build on.", file=sys.stderr)
    return f"{name} is under its own licence, whose text was not on the machine that made this build.\n"


def _lines(*command: str) -> list[str]:
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
