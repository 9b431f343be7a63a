"""Windows and macOS. The release workflow runs each on its own system; elsewhere, the recipes are checked."""

import asyncio
import os
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

import pytest

from tests.rig.servers import CACHE, ROOT

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def newest(dist, pattern):
    return max(dist.glob(pattern), key=lambda path: path.stat().st_mtime)


def verdicts_in_the_window(windowed, console, server):
    console.run("runtimes", "save", "reciter", "--url", server.url)
    with windowed.start("open", "multi-step/close-ticket", "--run") as window:
        try:
            return console.wait_for_a_verdict(window)
        finally:
            window.kill()


@pytest.mark.skipif(
    sys.platform != "win32" or not os.environ.get("CI"), reason="for Windows in CI, since it replaces an installed app"
)
def test_on_windows_the_app_is_installed_runs_and_is_removed_without_its_data(dist, program, reciter, home):
    folder = Path(os.environ["LOCALAPPDATA"], "Programs", "Glimmer Desktop")
    shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Glimmer Desktop.lnk")
    subprocess.run([newest(dist, "*-setup.exe"), "/S"], check=True)
    assert shortcut.exists()
    windowed, console = program(folder / "Glimmer Desktop.exe"), program(folder / "glimmer-desktop.exe")
    assert verdicts_in_the_window(windowed, console, reciter) == ["passed"]
    # The uninstaller returns at once, and a copy of it does the work.
    subprocess.run([folder / "Uninstall.exe", "/S"], check=True)
    while shortcut.exists():
        time.sleep(0.2)
    assert not (folder / "_internal").exists()
    assert (home / "settings.json").exists()


@pytest.mark.skipif(sys.platform != "darwin", reason="for macOS")
def test_on_macos_the_app_from_the_disk_image_runs_a_scenario(dist, program, reciter, tmp_path):
    volume, copy = tmp_path / "volume", tmp_path / "Glimmer Desktop.app"
    subprocess.run(["hdiutil", "attach", "-nobrowse", "-mountpoint", volume, newest(dist, "*.dmg")], check=True)
    try:
        subprocess.run(["ditto", volume / copy.name, copy], check=True)
    finally:
        subprocess.run(["hdiutil", "detach", "-force", volume], check=True)
    assert subprocess.call(["codesign", "--verify", "--deep", copy]) == 0
    app = program(copy / "Contents/MacOS/glimmer-desktop")
    assert verdicts_in_the_window(app, app, reciter) == ["passed"]


@pytest.mark.skipif(sys.platform != "linux", reason="on Windows the real installer is built")
def test_the_windows_installer_script_compiles_without_a_warning(need, tmp_path, monkeypatch):
    need(makensis="nsis")
    monkeypatch.syspath_prepend(ROOT / "packaging")
    (app := tmp_path / "unpacked app").mkdir()
    (app / "Glimmer Desktop.exe").write_text("stand-in")
    import_module("icons").write(tmp_path)
    installer = import_module("installers").nsis(app, tmp_path / "app.ico", tmp_path).read_bytes()
    assert installer.startswith(b"MZ")
    assert b'level="asInvoker"' in installer


@pytest.mark.skipif(sys.platform != "linux", reason="once is enough")
def test_actionlint_accepts_the_workflows():
    import rattler

    async def install():
        found = await rattler.solve(["conda-forge"], ["actionlint"], virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(found, CACHE / "actionlint", cache_dir=CACHE / "packages", show_progress=False)

    if not (actionlint := CACHE / "actionlint/bin/actionlint").exists():
        asyncio.run(install())
    workflows = sorted(ROOT.glob(".github/workflows/*.yml"))
    checked = subprocess.run([actionlint, *workflows], capture_output=True, text=True)
    assert workflows, checked.stdout + checked.stderr
    assert checked.returncode == 0, checked.stdout + checked.stderr
