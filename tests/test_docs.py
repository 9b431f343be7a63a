"""Every command that the docs show is run, in order, against a real server."""

import json
import re
import shlex

import pytest

from glimmer_desktop.bundled import TRACKS
from glimmer_desktop.cli.arguments import parser
from glimmer_desktop.exports import ledger_file
from glimmer_desktop.history import formats as history
from glimmer_desktop.storage import preferences
from glimmer_desktop.tracks.library import Track
from glimmer_desktop.workspace import formats as workspace
from tests.authoring.test_own_api import TRACKER
from tests.rig.scripts import calling, script_of
from tests.rig.servers import ROOT
from tests.rig.tickets import write_tickets

# The docs sweep this track with two trials at two strengths.
SWEPT = 4 * len(Track(TRACKS / "recovery").paths)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


# The exit status of each command in the docs, and some of what it prints. The model knows only `close-ticket`.
# None is for one that downloads or opens the window: it is only parsed here, and has tests of its own.
EXPECTED = {
    "ask": (0, "Updated 50 records in tickets."),
    "compare": (0, f"Too close to call. 0 of {SWEPT // 4} scenarios came out differently"),
    "conformance": (0, "101 of 101 cases pass."),
    "doctor": (0, "ok      reachable"),
    "export": (0, f"Wrote {SWEPT + 1} runs to report.html."),
    "history": (0, '"track": "recovery"'),
    "import": (0, "Imported 0 runs. 1 were here already."),
    "models": (0, "To download"),
    "models delete": None,
    "mcp": (0, "No MCP server is set up."),
    "incidents": (0, "[]"),
    "job apply": (0, "Applied to 50 records."),
    "job correct": (0, "Corrected."),
    "job export": (0, "Wrote 50 rows to answers.xlsx."),
    "job run": (0, "50 rows: "),
    "job run totals": (0, "1 row: 1 to review."),
    "job transcribe": (0, "Every page has text already."),
    "job show": (0, "waiting"),
    "parse": (0, '"name": "ping"'),
    "prompt --request": (0, "<|start|>user<|message|>Hi<|eot|>"),
    "prompt multi-step/close-ticket": (0, "Reasoning strength: low."),
    "records delete": (0, "Deleted tickets from the workspace Support."),
    "records export": (0, "Wrote retagged.csv."),
    "records import Books": (0, "invoices: 1 document, 1 page."),
    "records import": (0, "50 records"),
    "records import Support tickets.csv --into": (0, "0 new, 0 changed, 0 missing, 50 unchanged"),
    "records query": (0, '"queue": "billing"'),
    "records track": (0, "To run it: glimmer-desktop run priority"),
    "records undo": (0, "Undone: Updated 50 records in tickets."),
    "rescore": (0, f"Scored {SWEPT + 1} runs again; 0 outcomes changed."),
    "results": (0, "6 runs of 6 scenarios"),
    "results --json --check": (1, '"verdict": "'),
    "resume": (1, f"Sweep 2: 0 of {SWEPT} runs are left."),
    "run agentdojo": None,
    "run agentdojo-banking": None,
    "run all": (1, "Not met: success."),
    "run multi-step/close-ticket": (0, "PASSED   multi-step/close-ticket"),
    "run my-shop": (1, "\n5 failed."),
    "run quick": (1, "\n1 passed; 5 failed; 1 not run."),
    "run recovery": (1, f"\n{SWEPT} failed."),
    "runtimes save": (0, "*  desk  http://localhost:"),
    "setup": (0, "starter"),
    "setup agentdojo": None,
    "setup glimmer-q4_k_m": None,
    "setup my-model.gguf": None,
    "setup muse-glimmer:30b-q4_K_M": None,
    "setup starter": None,
    "sweeps": (0, "finished"),
    "tracks": (0, "multi-step/close-ticket"),
    "tracks check": (0, "1 of 1 scenarios are sound over 3 seeds."),
    "tracks new": (0, "my-shop"),
    "tracks new --from-api": (0, "issues.list"),
    "tracks new my-api": (0, "and 5 tools"),
    "tracks new my-files": None,
}


def commands_in(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    lines = (
        re.match(r"\s*(?:glimmer-desktop|python3 start\.py) (?!test\b)(.*)", line)
        for block in blocks
        for line in block.splitlines()
    )
    return [words for line in lines if line and (words := shlex.split(line[1], comments=True))]


def expected_of(words):
    """The entry of `EXPECTED` that is the longest beginning of a command."""
    # A longer `setup` would start a download.
    assert words[0] != "setup" or " ".join(words[:2]) in EXPECTED
    beginnings = [beginning for beginning in EXPECTED if words[: len(beginning.split())] == beginning.split()]
    assert beginnings, f"Add to EXPECTED what this does: {shlex.join(words)}"
    return EXPECTED[max(beginnings, key=len)]


def as_case(page):
    """A page that runs every scenario is slow."""
    runs_all = any(words[:2] == ["run", "all"] for words in commands_in(page))
    return pytest.param(page, id=page.name, marks=[pytest.mark.slow] if runs_all else [])


@pytest.mark.parametrize("page", [as_case(page) for page in PAGES if commands_in(page)])
def test_the_commands_of_a_page_work(page, command, llama, scenario, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tickets(tmp_path / "tickets.csv", 50)
    (tmp_path / "request.json").write_text(json.dumps({"messages": [{"role": "user", "content": "Hi"}]}))
    (tmp_path / "turn.txt").write_text(calling("ping", {}))
    (tmp_path / "openapi.yaml").write_bytes(TRACKER.read_bytes())
    (tmp_path / "tools.json").write_text('[{"name": "ping"}]')
    (tmp_path / "invoices").mkdir()
    (tmp_path / "invoices" / "1041.txt").write_text("Total: 12.50")
    retag = calling(
        "records.update_where", {"collection": "tickets", "where": "true", "changes": {"queue": "x"}}, "All of them."
    )
    total = ("Total: 12.50", calling("job.answer", {"total": 12.5}))
    urgent = ("How urgent is this ticket?", calling("job.answer", {"urgency": "low"}))
    server = llama(
        [*script_of(scenario()), ("Re-tag", retag), ("All of them.", " to=user<|message|>Done."), urgent, total]
    )
    for words in commands_in(page):
        if not (expected := expected_of(words)):
            parser().parse_args(words)
            continue
        status, out, said = command(*(word.replace("8080", str(server.port)) for word in words))
        wanted_status, wanted_text = expected
        assert wanted_text in out + said, words
        assert status == wanted_status, (words, said)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_every_command_is_in_the_manual():
    listed = re.findall(r"^    (\w+)", parser().format_help(), re.MULTILINE)
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert len(listed) > 10
    assert [name for name in listed if f"`{name}" not in manual] == []


@pytest.mark.parametrize(
    ("file", "module"),
    [
        ("a JSON ledger", ledger_file),
        ("`settings.json`", preferences),
        ("`history.sqlite`", history),
        ("a workspace", workspace),
    ],
)
def test_each_format_is_listed_with_the_number_that_is_written(file, module):
    assert f"| {file} | {module.FORMAT.number} |" in (ROOT / "docs" / "ledger.md").read_text(encoding="utf-8")
