"""Every command that the docs show is run, in order, against a real server."""

import json
import re
import shlex

import pytest

from glimmer_desktop.cli.arguments import parser
from tests.rig.scripts import calling, script_of
from tests.rig.servers import ROOT
from tests.rig.tickets import write_tickets

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands_in(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    lines = (
        re.match(r"\s*(?:glimmer-desktop|python3 start\.py) (?!test\b)(.*)", line)
        for block in blocks
        for line in block.splitlines()
    )
    return [words for line in lines if line and (words := shlex.split(line[1], comments=True))]


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.name)
def test_the_commands_of_a_page_work(page, command, llama, scenario, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tickets(tmp_path / "tickets.csv", 50)
    (tmp_path / "request.json").write_text(json.dumps({"messages": [{"role": "user", "content": "Hi"}]}))
    (tmp_path / "turn.txt").write_text(calling("ping", {}))
    (tmp_path / "tools.json").write_text('[{"name": "ping"}]')
    retag = calling(
        "records.update_where", {"collection": "tickets", "where": "true", "changes": {"queue": "x"}}, "All of them."
    )
    server = llama([*script_of(scenario()), ("Re-tag", retag), ("All of them.", " to=user<|message|>Done.")])
    for words in commands_in(page):
        # These download, or open the window, and have tests of their own.
        if words[0] == "open" or (words[0] == "setup" and words[1:]):
            parser().parse_args(words)
        else:
            status, _, said = command(*(word.replace("8080", str(server.port)) for word in words))
            assert status in ((0, 1) if words[0] in ("run", "resume") else (0,)), (words, said)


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
