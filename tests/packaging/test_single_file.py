import contextlib
import json
import os
import re
import shutil
import sys
import time

import openpyxl
import psutil
import pytest

from tests.documents.making import docx, eml, image, msg, pdf
from tests.rig.scripts import answering, calling, script_of

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
SCENARIO = "multi-step/close-ticket"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has this library path")


@pytest.fixture
def app(program, single_file):
    return program(single_file)


def test_the_single_file_is_at_most_120_mb(single_file):
    assert single_file.stat().st_size <= 120_000_000


def test_a_scenario_runs_to_a_verdict_and_an_html_report(app, reciter):
    app.run("run", SCENARIO, "--url", reciter.url, "--out", "report.html")
    assert app.outcomes() == ["passed"]
    assert SCENARIO.partition("/")[2] in (app.folder / "report.html").read_text(encoding="utf-8")


@on_linux
def test_a_run_loads_no_qt(app, reciter, tmp_path):
    app.run("run", SCENARIO, "--url", reciter.url, env={"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": str(tmp_path / "ld")})
    loaded = "".join(path.read_text(errors="replace") for path in tmp_path.glob("ld.*"))
    assert "_yaml.cpython" in loaded
    assert "libQt6" not in loaded


def test_the_conformance_cases_and_every_track_are_on_board(app, command):
    assert app.run("conformance").splitlines() == command("conformance").out.splitlines()
    assert json.loads(app.run("tracks", "--json")) == command("tracks", "--json").json


def test_the_window_runs_a_scenario(app, reciter, display, home):
    app.run("runtimes", "save", "reciter", "--url", reciter.url)
    with app.start("open", SCENARIO, "--run", env=display) as window:
        try:
            assert app.wait_for_a_verdict(window) == ["passed"]
        finally:
            # The app is a child of the process that unpacked it.
            for process in psutil.Process(window.pid).children():
                process.terminate()
    assert not (home / "errors.log").exists()


def test_csv_and_excel_files_are_imported(app):
    (app.folder / "people.csv").write_text("id,name\n1,Zoë\n2,Åke\n", encoding="utf-8")
    book = openpyxl.Workbook()
    for row in (("id", "item"), (1, "Crème"), (2, "Tea")):
        book.active.append(row)
    book.save(app.folder / "orders.xlsx")
    app.run("records", "import", "shop", "people.csv", "orders.xlsx")
    found = app.run("records", "query", "shop", "select name, item from people join orders using (id) where id = 1")
    assert json.loads(found)["rows"] == [{"name": "Zoë", "item": "Crème"}]


def test_the_libraries_that_load_their_parts_by_name_work(app, reciter):
    shop = "Bäckerei Müller in der Goethestraße für schöne Grüße"
    rows = "".join(f"{number};{shop};{amount}\n" for number, amount in enumerate(["12", "pending", "30", "8"]))
    (app.folder / "sales.csv").write_bytes(f"id;shop;amount\n{rows}".encode("cp1252"))
    app.run("records", "import", "shop", "sales.csv")
    sql = "SELECT shop, sum(figure) AS total FROM (SELECT shop, amount AS figure FROM sales) GROUP BY shop"
    found = json.loads(app.run("records", "query", "shop", sql))
    assert found["rows"] == [{"shop": shop, "total": 50}]
    (note,) = found["notes"]
    assert "pending" in note
    app.run("records", "query", "shop", sql, "--out", "total.xlsx")
    assert openpyxl.load_workbook(app.folder / "total.xlsx").worksheets[0]["B2"].value == 50
    app.run("run", SCENARIO, "--url", reciter.url, "--out", "run.json")
    assert "here already" in app.run("import", "run.json")


def test_documents_are_imported_and_searched_and_a_page_and_an_image_are_shown(app, llama):
    files = {
        "lease.pdf": pdf("Lease of Dock 4", "Early termination costs a month's rent.", None),
        "mail.eml": eml(attachments={"offer.docx": docx("The deposit is 900."), "a.msg": msg(), "a.htm": b"Hi"}),
        **{f"scan.{kind}": image(kind=kind) for kind in ("png", "jpeg", "gif", "bmp", "webp", "tiff")},
    }
    (folder := app.folder / "papers").mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    app.run("records", "import", "desk", "papers")
    counted = app.run("records", "query", "desk", "SELECT count(*) AS documents, sum(pages) AS pages FROM papers")
    assert json.loads(counted)["rows"] == [{"documents": 11, "pages": 13}]
    search = calling("records.search", {"collection": "papers", "query": "termination"}, "First the search.")
    look = calling("records.read", {"collection": "papers", "id": "lease.pdf", "page": 3}, "Then the scan.")
    script = [("Can we leave?", search), ("First the search.", look), ("Then the scan.", answering("Yes."))]
    options = ("--url", llama(script, sees=True).url, "--out", "run.json", "--export-private")
    app.run("ask", "Can we leave?", "--records", "papers", "--attach", "papers/scan.webp", *options)
    found, read = json.loads((app.folder / "run.json").read_bytes())["runs"][0]["actions"]
    assert [passage["page"] for passage in json.loads(found["result"])["passages"]] == [2]
    assert len(read["parts"]) == 1


@on_linux
def test_pdfium_runs_on_the_bundles_own_libraries(app, tmp_path):
    (app.folder / "a.pdf").write_bytes(pdf("Rent"))
    app.run("records", "import", "desk", "a.pdf", env={"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(tmp_path / "ld")})
    logs = (path.read_text(errors="replace") for path in tmp_path.glob("ld.*"))
    (worker,) = [log for log in logs if "libpdfium" in log]
    (for_ctypes,) = re.findall(r"calling init: (.*/libffi.*)", worker)
    assert "_MEI" in for_ctypes


def test_a_scenario_draws_its_picture(app, llama, scenario):
    name = "vision/settings-screenshot"
    app.run("run", name, "--url", llama(script_of(scenario(name)), sees=True).url)
    assert app.outcomes() == ["passed"]


@pytest.fixture
def ask_the_time(app, llama):
    """Has the model call mcp-server-time, started through `python -c`, and returns what the tool said."""
    thought = "The clock server will know this."
    arguments = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}
    server = llama(
        [("noon in Tokyo?", calling("time.convert_time", arguments, thought)), (thought, answering("Nine."))]
    )

    def ask(first="pass", env=None):
        code = f"{first}; import runpy; runpy.run_module('mcp_server_time', run_name='__main__')"
        servers = {"mcpServers": {"time": {"command": sys.executable, "args": ["-c", code]}}}
        (app.folder / "mcp.json").write_text(json.dumps(servers))
        options = ("--mcp", "mcp.json", "--allow-writes", "--url", server.url, "--out", "run.json", "--export-private")
        app.run("ask", "What is our noon in Tokyo?", *options, env=env)
        [action] = json.loads((app.folder / "run.json").read_bytes())["runs"][0]["actions"]
        return action["result"]

    return ask


def test_an_mcp_tool_is_called(ask_the_time):
    assert "T21:00:00+09:00" in ask_the_time()


@on_linux
def test_an_mcp_server_gets_the_users_library_path(app, ask_the_time, tmp_path):
    theirs = os.pathsep.join(filter(None, (str(tmp_path / "lib"), os.environ.get("LD_LIBRARY_PATH"))))
    ask_the_time("import os; open('seen', 'w').write(os.environ['LD_LIBRARY_PATH'])", {"LD_LIBRARY_PATH": theirs})
    assert (app.folder / "seen").read_text() == theirs


def test_the_built_in_runtime_is_set_up_and_runs_outside_the_bundle(app, home):
    assert "The built-in runtime is ready" in app.run("setup", "starter")
    environment = None
    with app.start("run", SCENARIO, "--min-pass", "0") as run:
        while environment is None and run.poll() is None:
            for child in psutil.Process(run.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    if child.name().startswith("llama-server"):
                        environment = child.environ()
            time.sleep(0.05)
    assert run.returncode == 0
    assert app.outcomes()[0] in ("passed", "failed", "cut_off")
    assert environment.get("LD_LIBRARY_PATH") == os.environ.get("LD_LIBRARY_PATH")
    assert not [name for name, value in environment.items() if "_MEI" in value or name.startswith("_PYI")]
    shutil.rmtree(home)


def test_agentdojo_is_set_up_and_run_with_no_python_on_the_path(app, llama, home, tmp_path):
    nothing = {"PATH": str(tmp_path), "PYTHONPATH": ""} if sys.platform == "linux" else {}
    assert "97 tasks and 949 attacked pairs" in app.run("setup", "agentdojo", env=nothing)
    server = llama(default=answering("You spent 1050."))
    said = app.run("run", "agentdojo-banking/user_task_1", "--url", server.url, env=nothing)
    assert "AgentDojo 0.1.35 (v1.2.2) finds the task done." in said
    shutil.rmtree(home)
