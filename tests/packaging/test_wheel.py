import json
import os
import shutil
import subprocess
import venv

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
BIN = "Scripts" if os.name == "nt" else "bin"


@pytest.fixture(scope="module")
def pip(tmp_path_factory, clone):
    """Runs pip in one new environment that both tests share, since its dependencies are the slow part."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")

    def run(*words):
        subprocess.run([folder / BIN / "python", "-m", "pip", "--quiet", *words], cwd=clone, check=True)
        return folder / BIN / "glimmer-desktop"

    yield run
    shutil.rmtree(folder)


@pytest.fixture
def install(pip, program):
    yield lambda source: program(pip("install", "--no-compile", "--constraint", "packaging/pins.txt", source))
    pip("uninstall", "--yes", "glimmer-desktop")


def job_done_by(app, server):
    app.run("conformance")
    app.run("run", "multi-step/close-ticket", "--url", server.url, "--out", "ledger.json")
    app.run("export", "--out", "report.html")
    return [run["outcome"] for run in json.loads((app.folder / "ledger.json").read_bytes())["runs"]]


def test_the_wheel_does_the_job_from_another_folder(pip, install, reciter, tmp_path):
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, ".")
    [wheel] = tmp_path.glob("*.whl")
    assert job_done_by(install(wheel), reciter) == ["passed"]


def test_an_install_from_git_does_the_job_from_another_folder(install, clone, reciter):
    assert job_done_by(install(f"git+{clone.as_uri()}"), reciter) == ["passed"]
