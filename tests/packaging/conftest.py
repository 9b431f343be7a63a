"""One build for all of these tests, from a copy of the source. GLIMMER_DESKTOP_DIST names a finished one to use."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import start
from tests.rig.scripts import script_of
from tests.rig.window import virtual_display

ROOT = Path(__file__).parents[2]


class Program:
    """The app in a process of its own, away from the source."""

    def __init__(self, *command, folder=None):
        self.command, self.folder = command, folder

    def start(self, *words, env=None, **options):
        command = [str(word) for word in (*self.command, *words)]
        return subprocess.Popen(command, cwd=self.folder, env=os.environ | (env or {}), **options)

    def run(self, *words, env=None):
        with self.start(*words, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
            out, err = process.communicate()
        assert process.returncode == 0, out + err
        return out

    def outcomes(self):
        return [run["outcome"] for run in json.loads(self.run("history", "--json"))]

    def wait_for_a_verdict(self, window):
        deadline = time.monotonic() + 120
        while not (ended := [outcome for outcome in self.outcomes() if outcome != "running"]):
            assert window.poll() is None, "The window closed."
            assert time.monotonic() < deadline, "No run ended."
            time.sleep(0.5)
        return ended


@pytest.fixture
def program(tmp_path):
    (folder := tmp_path / "Zoë's files").mkdir()
    return lambda *command: Program(*command, folder=folder)


@pytest.fixture
def reciter(llama, scenario):
    """A llama-server that solves multi-step/close-ticket."""
    return llama(script_of(scenario()))


@pytest.fixture
def display():
    with virtual_display() if sys.platform == "linux" else contextlib.nullcontext({}) as environment:
        yield environment


@pytest.fixture(scope="session")
def need():
    """`need(makensis="nsis")` installs the Debian package of each program that is missing."""

    def install(**packages):
        if missing := [package for name, package in packages.items() if not shutil.which(name)]:
            if not shutil.which("apt-get") or os.geteuid() != 0:
                pytest.skip(f"needs {', '.join(missing)}, which only root on Debian or Ubuntu gets by itself")
            start.install_packages([(package,) * 3 for package in missing], needed=True)

    return install


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """A git repository with what a clone would hold if the work tree were committed now."""
    folder = tmp_path_factory.mktemp("clone") / "glimmer desktop"
    git = [
        "git",
        "-c",
        f"safe.directory={ROOT.as_posix()}",
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.org",
    ]
    listed = subprocess.check_output([*git, "ls-files", "-zco", "--exclude-standard"], cwd=ROOT, encoding="utf-8")
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for words in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "--no-verify", "-m", "Copy"]):
        subprocess.run([*git, *words], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="session")
def dist(request):
    if built := os.environ.get("GLIMMER_DESKTOP_DIST"):
        yield Path(built).resolve()
        return
    folder = request.getfixturevalue("clone")
    built = subprocess.run(
        [sys.executable, folder / "packaging" / "build.py"], stderr=subprocess.PIPE, errors="replace"
    )
    if "Type this, then start again" in built.stderr:
        pytest.skip(built.stderr[built.stderr.rfind("Type this") :])
    assert built.returncode == 0, built.stderr
    # The build must stand without these, and they are large.
    for name in (".venv", "build"):
        shutil.rmtree(folder / name)
    yield folder / "dist"
    shutil.rmtree(folder / "dist")


@pytest.fixture
def single_file(dist):
    return dist / ("glimmer-desktop.exe" if sys.platform == "win32" else "glimmer-desktop")
