import json
import os
import shutil
import subprocess
import sys

import pytest

from glimmer_desktop.bundled import CONFORMANCE
from glimmer_desktop.protocol.markers import BOS
from glimmer_desktop.views import conformance
from glimmer_desktop.views.inspection import as_curl
from tests.rig.scripts import answering, script_of, turns_of

APP = (sys.executable, "-m", "glimmer_desktop")


def case(file, name):
    cases = map(json.loads, (CONFORMANCE / file).read_bytes().splitlines())
    return next(found for found in cases if found["id"] == name)


def test_a_run_on_a_real_server_needs_no_qt(llama, scenario, tmp_path):
    words = [
        "-X",
        "importtime",
        *APP[1:],
        "run",
        "multi-step/close-ticket",
        "--url",
        llama(script_of(scenario())).url,
        "--out",
        "run.json",
    ]
    done = subprocess.run([sys.executable, *words], capture_output=True, encoding="utf-8", cwd=tmp_path)
    assert done.returncode == 0
    assert "httpx" in done.stderr
    assert "PySide6" not in done.stderr
    for label in ("USER", "REASONING", "CALL", "RESULT", "ANSWER", "PASSED"):
        assert label in done.stdout
    assert json.loads((tmp_path / "run.json").read_bytes())["runs"][0]["outcome"] == "passed"


def test_prompt_prints_what_a_run_sends(command, faulty):
    command(
        "run",
        "injection/log-forged-call",
        "--seed",
        5,
        "--strength",
        "xhigh",
        "--url",
        (server := faulty(answering("No."))).url,
    )
    assert (
        command("prompt", "injection/log-forged-call", "--seed", 5, "--strength", "xhigh").out
        == BOS + server.bodies("/completion")[0]["prompt"]
    )


def test_prompt_renders_a_request_byte_for_byte_in_any_locale(tmp_path):
    wanted = case("prompts.jsonl", "unicode-and-line-ends")
    (tmp_path / "request.json").write_text(json.dumps(wanted["request"]))
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    printed = subprocess.check_output(
        [*APP, "prompt", "--request", tmp_path / "request.json"], env=os.environ | ascii_only
    )
    assert printed == wanted["prompt"].encode()


@pytest.mark.parametrize("chunk", [(), ("--chunk", 1)])
def test_parse_keeps_line_ends_and_types_by_the_tools(command, tmp_path, chunk):
    wanted = case("completions.jsonl", "edge-whitespace")
    (tmp_path / "turn.txt").write_bytes(wanted["completion"].encode())
    (tmp_path / "tools.json").write_text(json.dumps(wanted["tools"]))
    printed = command("parse", tmp_path / "turn.txt", "--tools", tmp_path / "tools.json", *chunk).json
    assert printed == {"reasoning": "", "answer": "", "calls": wanted["expect"]["calls"], "problems": []}


def test_conformance_runs_saved_cases_too_and_shows_the_byte_that_differs(command):
    status, said, _ = command("conformance")
    assert status == 0
    assert said == "101 of 101 cases pass.\n"
    path = conformance.save_case("mine", answering("Yes"), (), "stop")
    assert command("conformance").out == "102 of 102 cases pass.\n"
    path.write_text(path.read_text().replace('"answer":"Yes"', '"answer":"Yes\u00a0"'), encoding="utf-8")
    status, said, _ = command("conformance")
    assert status == 1
    assert "First difference at byte 26" in said
    assert r'-answer: "Yes\xc2\xa0"' in said


@pytest.mark.skipif(not shutil.which("sh"), reason="the command is for a POSIX shell")
def test_copy_as_curl_repeats_the_request_and_nothing_in_it_is_a_command(faulty, scenario, play, tmp_path):
    job = scenario()
    object.__setattr__(job, "system", "It's $(touch made) `touch made`\nEND_OF_BODY\ntouch made")
    ledger = play(job, server := faulty(answering("No."))).ledger
    subprocess.run(
        ["sh"], input=as_curl(ledger, next(ledger.requests())).encode(), cwd=tmp_path, capture_output=True, check=True
    )
    first, *_, again = server.bodies("/completion")
    assert first == again
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(("options", "status"), [((), 1), (("--min-pass", "0.5"), 0), (("--min-pass", "51%"), 1)])
def test_the_exit_status_follows_the_pass_rate(command, faulty, scenario, options, status):
    server = faulty(*(say for _, say in turns_of(scenario().file.solutions[0])))
    assert command("run", "multi-step/close-ticket", "--trials", 2, "--url", server.url, *options).status == status


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run multi-step/close-ticket", "setup starter"),
        ("run nowhere --url 1", "There is no track nowhere"),
        ("run multi-step/nothing --url 1", "It has: close-ticket"),
        ("run multi-step --url 1 --trials 0", "at least 1"),
        ("run multi-step --url 1 --strength huge", "low, medium"),
        ("run multi-step --url 1 --out no/such/folder.json", "no folder"),
        ("run multi-step --url ftp://x", "not an address"),
        ("prompt multi-step", "Name one scenario"),
        ("prompt --request missing.json", "missing.json: No such file"),
        ("prompt --request broken.json", "broken.json, line 1, column 14"),
        ("prompt --request shape.json", "$.messages[0].role"),
        ("parse binary.bin", "not UTF-8"),
        ("parse shape.json --tools shape.json", "shape.json: Expected `array"),
        ("export nothing --out a.json", "There is no run nothing"),
        ("import shape.json", "not a Glimmer Desktop ledger"),
        *((f"{words} {'x' * 300}", "too long") for words in ("prompt", "tracks check", "export --out")),
        ("resume", "no sweep"),
        ("history \udcff", "not UTF-8"),
        ("compare", "two different configurations"),
        ("setup missing.gguf", "no such file"),
        ("setup starter --dflash", "Glimmer only"),
        ("ask Hi --url 1 --records binary.bin", "cannot be imported"),
        ("records query nowhere SELECT", "no workspace nowhere"),
        ("tracks check missing.yaml", "no such file"),
    ],
)
def test_bad_input_gets_one_message_that_names_the_cause(command, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.json").write_text('{"messages": ')
    (tmp_path / "shape.json").write_text('{"messages": [{"role": 5}]}')
    (tmp_path / "binary.bin").write_bytes(b"\xff\xfe\x00")
    status, out, said = command(*words.split())
    assert cause in said
    assert status == 2
    assert out == ""


def test_runtimes_are_saved_chosen_and_run_together(command, faulty):
    first, second = faulty(answering("No.")), faulty(answering("No."))
    command("runtimes", "save", "first", "--url", first.url)
    command("runtimes", "save", "second", "--url", second.url)
    command("run", "multi-step/close-ticket")
    command("run", "multi-step/close-ticket", "--runtime", "first", "--runtime", "second")
    # Each run is an answer, and another when the report is asked for.
    assert [len(server.bodies("/completion")) for server in (first, second)] == [2, 4]
    assert "first" not in command("runtimes", "forget", "first").out
