"""The .deb, in a minimal system of the same release as this one."""

import json
import os
import platform
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from glimmer_desktop.ui.sidebar import PAGES
from tests.rig.servers import CACHE, ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(900),
    pytest.mark.skipif(not Path("/etc/debian_version").exists(), reason="a .deb is built on Debian and Ubuntu"),
]
# The mounts live and die with a namespace, so that nothing of this machine is left under the root.
ENTER = 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"'
PATH = "PATH=/usr/sbin:/usr/bin:/sbin:/bin"
AS_USER = ("setpriv", "--reuid=ada", "--regid=ada", "--clear-groups", "env", "-C", "/home/ada", "HOME=/home/ada")
# The same window from source says where its button is, so that a new layout does not break the test.
FIND_EXPORT = """
from PySide6.QtWidgets import QApplication
from glimmer_desktop.ui.application import event_loop
from tests.rig.window import opened_window

async def find():
    async with opened_window() as user:
        await user.settle()
        button = user.page("Tracks").export_button
        print(*button.mapTo(user.window, button.rect().center()).toTuple())

with event_loop(QApplication([])) as runner:
    runner.run(find())
"""


@pytest.fixture(scope="module")
def deb(dist):
    return max(dist.glob("*.deb"), key=lambda path: path.stat().st_mtime)


@pytest.fixture(scope="module")
def unpacked(deb, tmp_path_factory):
    subprocess.run(["dpkg-deb", "--extract", deb, folder := tmp_path_factory.mktemp("deb")], check=True)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def clean_root(need, tmp_path):
    if os.geteuid() != 0 or subprocess.call(["unshare", "--mount", "true"]) != 0:
        pytest.skip("a clean system needs root, and the right to mount")
    need(debootstrap="debootstrap", Xvfb="xvfb", xdotool="xdotool")
    release = platform.freedesktop_os_release()
    suite = release.get("UBUNTU_CODENAME") or release.get("DEBIAN_CODENAME") or release["VERSION_CODENAME"]
    saved = CACHE / f"root-{suite}-{platform.machine()}.tar"
    (root := tmp_path / "root").mkdir()
    if saved.exists():
        subprocess.run(["tar", "-xf", saved, "-C", root], check=True)
    else:
        parts = "main,universe" if "UBUNTU_CODENAME" in release else "main"
        bootstrap = ["debootstrap", "--variant=minbase", f"--components={parts}", suite, root]
        subprocess.run(["unshare", "--mount", *bootstrap], check=True)
        CACHE.mkdir(exist_ok=True)
        subprocess.run(["tar", "-cf", saved.with_suffix(".part"), "--exclude=*.deb", "-C", root, "."], check=True)
        saved.with_suffix(".part").replace(saved)
    for name in ("hosts", "resolv.conf"):
        (root / "etc" / name).unlink(missing_ok=True)
        shutil.copyfile(f"/etc/{name}", root / "etc" / name)
    yield root
    shutil.rmtree(root)


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.1)
    return result


class Desk:
    """A keyboard and a mouse. With no window manager, a window must be given the focus."""

    def __init__(self, display):
        self.env = os.environ | display

    def do(self, *words):
        return subprocess.run(["xdotool", *words], env=self.env, capture_output=True, text=True).stdout.split()

    def focus(self, title):
        window = until(lambda: self.do("search", "--onlyvisible", "--name", f"^{title}$"))[0]
        self.do("windowfocus", "--sync", window, "sleep", "0.5")
        return window


def test_lintian_finds_no_error(deb, need):
    need(lintian="lintian")
    found = subprocess.run(["lintian", "--fail-on", "error", deb], capture_output=True, text=True)
    assert found.returncode == 0, [line for line in found.stdout.splitlines() if line.startswith("E:")] or found.stderr


def test_the_menu_entry_and_the_appstream_data_are_valid(unpacked, need):
    need(**{"appstreamcli": "appstream", "desktop-file-validate": "desktop-file-utils"})
    share = unpacked / "usr/share"
    assert subprocess.call(["desktop-file-validate", share / "applications/glimmer-desktop.desktop"]) == 0
    assert subprocess.call(["appstreamcli", "validate", "--no-net", *share.glob("metainfo/*.xml")]) == 0
    assert (share / "icons/hicolor/scalable/apps/glimmer-desktop.svg").exists()


def test_the_bundle_has_the_licences_of_what_it_carries_and_qt_where_the_notice_says(unpacked):
    bundle = unpacked / "usr/lib/glimmer-desktop/_internal"
    licences = bundle / "glimmer_desktop/data/resources/licences"
    texts = {path.stem.split()[0].lower(): path.read_text(encoding="utf-8") for path in licences.glob("*.txt")}
    assert {"lgpl-3.0", "python", "pyside6_essentials", "icu", "numpy", "py-rattler", "mcp", "libssl"} <= texts.keys()
    assert {"chardet", "ijson", "sqlglot", "xlsxwriter", "unicode"} <= texts.keys()
    assert not {"pytest", "mypy", "libreadline", "httpx"} & texts.keys()
    assert "Permission is hereby granted" in texts["libxcb-cursor"]
    assert (bundle / "PySide6/Qt/lib/libQt6Core.so.6").is_file()


def test_a_user_with_no_python_runs_a_scenario_in_the_window_and_exports_its_ledger(
    clean_root, deb, program, reciter, command, request
):
    display = request.getfixturevalue("display")  # Only now is Xvfb sure to be installed.
    inside = ("unshare", "--mount", "sh", "-c", ENTER, clean_root, "env", "-i", PATH)
    root = program(*inside, "DEBIAN_FRONTEND=noninteractive")
    app = program(*inside, *AS_USER, f"DISPLAY={display['DISPLAY']}", "GLIMMER_DESKTOP_PORTS=", "glimmer-desktop")
    shutil.copyfile(deb, clean_root / "app.deb")
    root.run("apt-get", "update")
    root.run("apt-get", "install", "-y", "--no-install-recommends", "-oDPkg::Options::=--force-unsafe-io", "/app.deb")
    root.run("useradd", "--create-home", "ada")
    assert not list(clean_root.glob("usr/bin/python*"))

    command("runtimes", "save", "reciter", "--url", reciter.url)
    export = subprocess.check_output([sys.executable, "-c", FIND_EXPORT], cwd=ROOT, env=os.environ | display, text=True)
    app.run("runtimes", "save", "reciter", "--url", reciter.url)
    desk, ledger = Desk(display), clean_root / "home/ada/ledger.json"
    with app.start("open", "multi-step/close-ticket", stderr=subprocess.PIPE, text=True) as window:
        try:
            main = desk.focus("Glimmer Desktop")
            desk.do("key", "ctrl+r")
            assert app.wait_for_a_verdict(window) == ["passed"]
            desk.do("mousemove", "--window", main, *export.split(), "click", "1")
            desk.focus("Export 1 run")
            desk.do("key", "Return")
            desk.focus("Export")
            desk.do("key", "ctrl+a", "type", "ledger.json")
            desk.do("key", "Return")
            until(ledger.exists)
            desk.focus("Glimmer Desktop")
            # Each page, and what it needs, is imported only when it is first shown.
            desk.do("key", "--delay", "500", *(f"ctrl+{number}" for number in range(len(PAGES))), "ctrl+q")
            said = window.communicate(timeout=60)[1]
        finally:
            window.kill()
    data = clean_root / "home/ada/.local/share/glimmer-desktop"
    assert window.returncode == 0, said
    assert not (data / "errors.log").exists(), said
    [run] = json.loads(ledger.read_bytes())["runs"]
    assert run["outcome"] == "passed"
    assert [action["tool"] for action in run["actions"]] == [
        "workspace.search_tickets",
        "workspace.close_ticket",
        "user.report",
    ]
    assert ledger.stat().st_uid != 0

    root.run("dpkg", "--purge", "glimmer-desktop")
    assert not (clean_root / "usr/lib/glimmer-desktop").exists()
    root.run("dpkg", "--force-unsafe-io", "--install", "/app.deb")
    assert app.outcomes() == ["passed"]
