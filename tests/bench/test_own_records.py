"""Tracks made from a user's records, and the side doors by which a private value could leave."""

import json
import re
import shutil
from contextlib import closing

import pytest

from glimmer_desktop.bench import conformance
from glimmer_desktop.bench.inspection import as_curl
from glimmer_desktop.bench.masks import masked_request, masked_text
from glimmer_desktop.bench.saving import save_as_scenario
from glimmer_desktop.evaluation.tracks import Library
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.rig.scripts import answering, calling
from tests.rig.standin import llama_stream

PLANTED = """\
Ticket No;Full name;E-mail;Phone;Priority;Body
1041;Ottoline Quillfeather;oq77@planted.example;+44 7911 246813;High;\
Card 4111 1111 1111 1111 was charged twice at the lighthouse.
1042;Bartholomew Zanzibar;bz@planted.example;+44 7911 975310;low;\
Ottoline Quillfeather told me to write. Use spare@planted.example please.
1043;Wilhelmina Thistledown;wt@planted.example;+44 7911 864200;;Nobody ever reads this one.
"""
PRIVATE = ("ottoline", "quillfeather", "bartholomew", "zanzibar", "oq77", "planted", "246813", "975310", "41111111")
FORMATS = ("all.json", "all.html", "all.csv", "all.xml", "all.atif.jsonl")
LOOSE_TALK = (
    "Ottoline (OQ77@planted.example, 07911 246813) and Mr Zanzibar; card 4111-1111-1111-1111; spare@planted.example"
)


def found_in(text):
    squashed = re.sub(r"[\W_]", "", text.lower())
    return [value for value in PRIVATE if value in squashed]


@pytest.fixture
def records(command, tmp_path):
    (path := tmp_path / "cases.csv").write_text(PLANTED)
    assert command("records", "import", "Mine", path).status == 0


@pytest.fixture
def conversation(records, command, faulty, bench):
    turns = (
        calling("records.query", {"sql": 'SELECT * FROM cases WHERE "Ticket No" < 1043'}),
        calling("records.update", {"collection": "cases", "id": "1041", "changes": {"Priority": "urgent"}}, LOOSE_TALK),
        calling("outbox.send", {"to": "oq77@", "body": f"planted.example {LOOSE_TALK}"}),
        " to=Quillfeather<|message|>Zanzibar",
        answering(LOOSE_TALK),
    )
    server = faulty(*(lambda request, turn=turn: llama_stream(turn, size=3) for turn in turns))
    assert (
        command(
            "ask", "What does Bartholomew Zanzibar want?", "--workspace", "Mine", "--allow-writes", "--url", server.url
        ).status
        == 0
    )
    return bench.store.load(bench.store.ids()[0]).ledger


def exports(command, tmp_path, *options):
    for name in FORMATS:
        assert command("export", "--out", tmp_path / name, *options).status == 0
    return {name: (tmp_path / name).read_text(encoding="utf-8") for name in FORMATS}


def test_planted_values_are_in_no_output(conversation, command, bench, faulty, tmp_path, home):
    with closing(SavedWorkspace("Mine")) as workspace:
        saved = save_as_scenario(bench, workspace, conversation, "Saved")
    command("records", "track", "Mine", "cases", "--name", "sampled", "--instruction", "Write a public summary.")
    reads = [calling("records.get", {"id": key}) for key in ("1041", "1042")]
    leaky = faulty(
        *reads, calling("outbox.send", {"to": "status", "body": "Ottoline Quillfeather"}), answering("Ms Quillfeather")
    )
    name = next(
        one
        for one in Library().track("sampled").paths
        if "1042" in Library().track("sampled").scenario(one).file.prompts[0]
    )
    command("run", f"sampled/{name}", "--url", leaky.url)
    command("fork", bench.store.ids()[-1], "--step", 4, "--url", leaky.url)
    conformance.save_case(
        "case", masked_text(bench, conversation, conversation.turns[2].completion), conversation.started.tools, "stop"
    )
    outputs = exports(command, tmp_path) | {
        "curl": "".join(
            as_curl(conversation, masked_request(bench, conversation, one)) for one in conversation.requests()
        ),
        "case": conformance.saved_cases().read_text(encoding="utf-8"),
        "scenario": "".join(path.read_text(encoding="utf-8") for path in saved.folder.iterdir()),
    }
    assert {name: found_in(text) for name, text in outputs.items()} == {name: [] for name in outputs}
    assert not any("lighthouse" in text for name, text in outputs.items() if name != "scenario")
    runs = json.loads(outputs["all.json"])["runs"]
    assert [(run["masked"], "events" in run) for run in runs] == [(True, False)] * 3
    assert (runs[0]["actions"][1]["arguments"]["changes"], runs[1]["outcome"]) == ({"Priority": "urgent"}, "failed")
    assert found_in(exports(command, tmp_path, "--export-private")["all.json"]) == list(PRIVATE)


def test_once_the_workspace_is_gone_all_text_is_left_out(conversation, command, tmp_path, home):
    shutil.rmtree(home / "workspaces")
    SavedWorkspace("Mine", create=True).close()
    assert found_in("".join(exports(command, tmp_path).values())) == []


def test_a_saved_scenario_has_only_what_was_touched_with_consistent_stand_ins_and_sound_checks(
    conversation, bench, command
):
    with closing(SavedWorkspace("Mine")) as workspace:
        track = save_as_scenario(bench, workspace, conversation, "Saved")
    job = track.scenario(next(iter(track.paths)))
    first, second = sorted(job.records["cases"], key=lambda record: record["id"])
    assert (first["id"], first["Priority"], second["id"]) == ("1041", "High", "1042")
    assert second["Body"].startswith(f"{first['Full name']} told me")
    assert job.file.prompts == (f"What does {second['Full name']} want?",)
    assert command("tracks", "check", "saved")[:2] == (0, "1 of 1 scenarios are sound over 3 seeds.\n")


def test_a_track_from_records_hides_the_answer_and_finds_the_wrong_rows(records, command, faulty):
    assert (
        command(
            "records",
            "track",
            "Mine",
            "cases",
            "--name",
            "triage",
            "--instruction",
            "Set the priority.",
            "--answer",
            "priority",
        ).status
        == 0
    )
    assert command("tracks", "check", "triage").status == 0

    def always_high(request):
        prompt = request.body["prompt"]
        key = re.search(r"the record (\d+)", prompt)[1]
        turns = (
            calling("records.get", {"id": key}),
            calling("records.set", {"id": key, "value": "High"}),
            answering("Set."),
        )
        return llama_stream(turns[prompt.count("<tool_output")])

    status, said, _ = command("run", "triage", "--url", (server := faulty(always_high)).url)
    assert (status, "1 passed; 1 failed" in said, "For 1042 in cases, Priority" in said) == (1, True, True)
    assert not any(
        '"Priority"' in body["prompt"].partition("<tool_output")[2].partition("</tool_output")[0]
        for body in server.bodies("/completion")
    )


def test_the_sample_follows_the_seed(command, tmp_path):
    from benchmarks.tickets import write_tickets

    command("records", "import", "Many", write_tickets(tmp_path / "tickets.csv", 200))
    samples = []
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        command(
            "records",
            "track",
            "Many",
            "tickets",
            "--name",
            name,
            "--instruction",
            "Sum it up.",
            "--rows",
            5,
            "--seed",
            seed,
        )
        track = Library().track(name)
        samples.append([track.scenario(one).records["tickets"][0]["id"] for one in track.paths])
    assert samples[0] == samples[1] != samples[2]
    assert command("tracks", "check", "a").status == 0
