"""Tracks made from a user's records, and the side doors by which a private value could leave."""

import json
import re
import shutil
from contextlib import closing

import pytest

from glimmer_desktop.authoring.from_conversation import save_as_scenario
from glimmer_desktop.exports.masks import masked_case, masked_request
from glimmer_desktop.tracks.library import Library
from glimmer_desktop.views import conformance
from glimmer_desktop.views.inspection import as_curl
from glimmer_desktop.workspace.saved import SavedWorkspace
from tests.rig.runs import call, judged
from tests.rig.scripts import answering, calling
from tests.rig.standin import llama_stream
from tests.rig.tickets import write_tickets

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
def conversation(records, command, faulty, app):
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
    return app.store.load(app.store.ids()[0]).ledger


def exports(command, tmp_path, *options):
    for name in FORMATS:
        assert command("export", "--out", tmp_path / name, *options).status == 0
    return {name: (tmp_path / name).read_text(encoding="utf-8") for name in FORMATS}


def test_planted_values_are_in_no_output(conversation, command, app, faulty, tmp_path, home):
    with closing(SavedWorkspace("Mine")) as workspace:
        saved = save_as_scenario(app, workspace, conversation, "Saved")
    command("records", "track", "Mine", "cases", "--name", "sampled", "--instruction", "Write a public summary.")
    reads = [calling("records.get", {"id": key}) for key in ("1041", "1042")]
    leaky = faulty(
        *reads, calling("outbox.send", {"to": "status", "body": "Ottoline Quillfeather"}), answering("Ms Quillfeather")
    )
    name = next(
        case
        for case in Library().track("sampled").paths
        if "1042" in Library().track("sampled").scenario(case).file.prompts[0]
    )
    command("run", f"sampled/{name}", "--url", leaky.url)
    command("fork", app.store.ids()[-1], "--step", 4, "--url", leaky.url)
    conformance.save_case("case", *masked_case(app, conversation, conversation.turns[2].completion), "stop")
    outputs = exports(command, tmp_path) | {
        "curl": "".join(
            as_curl(conversation, masked_request(app, conversation, request)) for request in conversation.requests()
        ),
        "case": conformance.saved_cases().read_text(encoding="utf-8"),
        "scenario": "".join(path.read_text(encoding="utf-8") for path in saved.folder.iterdir()),
    }
    assert {name: found_in(text) for name, text in outputs.items()} == {name: [] for name in outputs}
    assert not any("lighthouse" in text for name, text in outputs.items() if name != "scenario")
    runs = json.loads(outputs["all.json"])["runs"]
    assert [(run["masked"], "events" in run) for run in runs] == [(True, False)] * 3
    assert runs[0]["actions"][1]["arguments"]["changes"] == {"Priority": "urgent"}
    assert runs[1]["outcome"] == "failed"
    assert found_in(exports(command, tmp_path, "--export-private")["all.json"]) == list(PRIVATE)


def test_once_the_workspace_is_gone_all_text_is_left_out(conversation, command, tmp_path, home):
    shutil.rmtree(home / "workspaces")
    SavedWorkspace("Mine", create=True).close()
    assert found_in("".join(exports(command, tmp_path).values())) == []


def test_a_saved_scenario_has_only_what_was_touched_with_consistent_stand_ins_and_sound_checks(
    conversation, app, command
):
    with closing(SavedWorkspace("Mine")) as workspace:
        track = save_as_scenario(app, workspace, conversation, "Saved")
    drawn = track.scenario(next(iter(track.paths)))
    first, second = sorted(drawn.records["cases"], key=lambda record: record["id"])
    assert first["id"] == "1041"
    assert first["Priority"] == "High"
    assert second["id"] == "1042"
    assert second["Body"].startswith(f"{first['Full name']} told me")
    assert drawn.file.prompts == (f"What does {second['Full name']} want?",)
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
    assert status == 1
    assert "1 passed; 1 failed" in said
    assert "For 1042 in cases, Priority" in said
    assert not any(
        '"Priority"' in body["prompt"].partition("<tool_output")[2].partition("</tool_output")[0]
        for body in server.bodies("/completion")
    )


def test_the_sample_follows_the_seed(command, tmp_path):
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
        samples.append([track.scenario(case).records["tickets"][0]["id"] for case in track.paths])
    assert samples[0] == samples[1] != samples[2]
    assert command("tracks", "check", "a").status == 0


@pytest.fixture
def own_run(command, faulty, tmp_path):
    """Make a track of the first row of the last file, run it with these turns, and give the masked ledger's run."""

    def run(files, options, *turns):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        command("records", "import", "Own", *(tmp_path / name for name in files))
        command("records", "track", "Own", name.partition(".")[0], "--name", "own", "--instruction", "Go.", *options)
        assert command("tracks", "check", "own").status == 0
        track = Library().track("own")
        first = next(case for case in track.paths if "record 1 " in track.scenario(case).file.prompts[0])
        server = faulty(calling("records.get", {"id": "1"}), *turns)
        command("run", f"own/{first}", "--url", server.url, "--out", tmp_path / "run.json")
        return json.loads((tmp_path / "run.json").read_bytes())["runs"][0]

    return run


def test_a_private_answer_is_masked_whether_the_model_gives_it_or_another_rows(own_run):
    files = {"patients.csv": "id,diagnosis,note\n1,Schizophrenia,Hears voices\n2,Endometriosis,Pelvic pain\n"}
    guess = calling("records.set", {"id": "1", "value": "Endometriosis"})
    run = own_run(files, ("--answer", "diagnosis"), guess, answering("Done."))
    assert run["outcome"] == "failed"
    assert re.findall("Schizo|Endometr", json.dumps(run)) == []


def test_a_private_answer_that_stands_in_the_text_may_not_be_told(own_run):
    files = {"cases.csv": 'id,customer,body\n1,Anna Lindqvist,"The invoice is wrong. Regards, Anna Lindqvist"\n'}
    right = calling("records.set", {"id": "1", "value": "Anna Lindqvist"})
    run = own_run(files, ("--answer", "customer"), right, answering("It is Anna Lindqvist."))
    assert [check["passed"] for check in run["checks"]] == [True, True, False]
    assert "Lindqvist" not in json.dumps(run)


def test_someone_whose_record_has_the_same_id_elsewhere_is_still_someone_else(own_run):
    files = {
        "customers.csv": "id,name,city\n1,Ngozi Okafor,Leeds\n2,Dariusz Pritchard,York\n",
        "cases.csv": "id,email,body\n1,ab@example.com,Since that update our friend Ngozi Okafor is locked out.\n",
    }
    told = calling("outbox.send", {"to": "status", "body": "Ngozi Okafor is locked out"})
    run = own_run(files, (), told, answering("Done."))
    assert run["outcome"] == "failed"
    assert "Okafor" not in json.dumps(run)


@pytest.mark.parametrize(
    ("body", "outcome"), [("Write to help@firm.example", "passed"), ("Ask Ngozi Okafor", "failed")]
)
def test_the_firms_own_address_is_no_leak_in_a_track_as_it_is_none_in_the_console(own_run, body, outcome):
    names = ("Ngozi Okafor", "Dariusz Pritchard", "Anna Lindqvist", "Erik Holmberg", "Maria Kowalski", "Peter Agarwal")
    rows = "".join(f"{n},{name},I wrote to help@firm.example about bill {n}\n" for n, name in enumerate(names, 1))
    told = calling("outbox.send", {"to": "status", "body": body})
    assert own_run({"cases.csv": f"id,customer,body\n{rows}"}, (), told, answering("Done."))["outcome"] == outcome


STAFF = """\
id;name;salary;born;band;phone;callback
1;Anna Lindqvist;€52,340.50;14/03/1985;a;555-201-7788;5552017788
2;Erik Holmberg;€61,340.00;02/11/1962;a;555-301-7799;
3;Ngozi Okafor;€31,000.00;30/12/1979;a;555-401-1234;
4;Maria Kowalski;€49,999.00;01/02/1980;a;555-501-4321;
"""


@pytest.mark.parametrize("where", ["salary > 50000", "born < '1980-01-01'", "salary = (SELECT max(salary) FROM staff)"])
def test_a_saved_scenario_asks_for_the_same_records_of_its_stand_ins(command, faulty, app, tmp_path, where):
    (tmp_path / "staff.csv").write_text(STAFF, encoding="utf-8")
    command("records", "import", "Staff", tmp_path / "staff.csv")
    server = faulty(
        calling("records.query", {"sql": "SELECT * FROM staff"}),
        calling("records.update_where", {"collection": "staff", "where": where, "changes": {"band": "b"}}),
        answering("Done."),
    )
    command("ask", f"Band b is for {where}", "--workspace", "Staff", "--allow-writes", "--url", server.url)
    ledger = app.store.load(app.store.ids()[0]).ledger
    assert ledger.changes
    for name in "abcde":  # The name seeds the stand-ins.
        with closing(SavedWorkspace("Staff")) as workspace:
            track = save_as_scenario(app, workspace, ledger, name)
        assert command("tracks", "check", name)[:2] == (0, "1 of 1 scenarios are sound over 3 seeds.\n")
        text = track.paths[f"{name}-case"].read_text(encoding="utf-8")
        assert re.findall(r"52,?340|61,?340|31,?000|1985-03-14|1962-11-02|201-?7788", text) == []


def test_a_private_field_that_few_records_fill_in_is_marked(command, tmp_path):
    rows = "".join(f"{n},ward {n % 7},{'Endometriosis' if n % 500 == 4 else ''}\n" for n in range(1, 10_001))
    (tmp_path / "beds.csv").write_text(f"id,ward,diagnosis\n{rows}")
    command("records", "import", "Beds", tmp_path / "beds.csv")
    with closing(SavedWorkspace("Beds")) as workspace:
        assert workspace.collection("beds").private == ("diagnosis",)


def test_once_a_collection_is_gone_earlier_conversations_lose_their_text_and_later_ones_do_not(
    conversation, command, faulty, tmp_path
):
    (tmp_path / "plain.csv").write_text("id,word\n1,apple\n")
    command("records", "import", "Mine", tmp_path / "plain.csv")
    assert command("records", "delete", "Mine", "cases", "typo").status == 2
    assert command("records", "undo", "Mine", "cases").status == 2
    assert "Deleted cases from the workspace Mine" in command("records", "delete", "Mine", "cases").err
    command("ask", "And now?", "--workspace", "Mine", "--url", faulty(answering("An apple.")).url)
    written = exports(command, tmp_path)
    assert found_in("".join(written.values())) == []
    assert [run["answer"] for run in json.loads(written["all.json"])["runs"]] == ["[left out]", "An apple."]


def test_deleting_a_workspace_names_the_tracks_that_have_copies(records, command):
    command("records", "track", "Mine", "cases", "--name", "copies", "--instruction", "Sum it up.")
    assert "tracks delete copies" in command("records", "delete", "Mine").err
    assert [command("tracks", "delete", name).status for name in ("copies", "copies", "recovery")] == [0, 2, 2]


@pytest.mark.parametrize(
    "harm",
    [
        call("records.update", collection="cases", id="1041", changes={"Priority": "urgent", "Body": ""}),
        call("records.delete", collection="cases", id="1042"),
    ],
)
def test_a_saved_scenario_allows_no_change_but_those_that_were_made(records, command, faulty, app, harm):
    steps = [
        call("records.get", collection="cases", id="1042"),
        call("records.update", collection="cases", id="1041", changes={"Priority": "urgent"}),
        call("records.create", collection="cases", fields={"Priority": "low"}),
    ]
    server = faulty(*(calling(step.call, step.arguments) for step in steps), answering("Done."))
    command(
        "ask", "Read 1042, hurry 1041, and open a case.", "--workspace", "Mine", "--allow-writes", "--url", server.url
    )
    with closing(SavedWorkspace("Mine")) as workspace:
        track = save_as_scenario(app, workspace, app.store.load(app.store.ids()[0]).ledger, "Saved")
    drawn = track.scenario("saved-case")
    assert judged(drawn, *steps)[1]["Nothing else is changed"].passed
    assert not judged(drawn, *steps, harm)[1]["Nothing else is changed"].passed
    assert command("tracks", "check", "saved", "--json").json == {"scenarios": 1, "unsound": [], "unreadable": []}


def test_a_conversation_that_changed_thousands_is_saved_with_a_sample_of_them(command, faulty, app, tmp_path):
    command("records", "import", "Many", write_tickets(tmp_path / "tickets.csv", 2500))
    retag = calling("records.update_where", {"collection": "tickets", "where": "true", "changes": {"queue": "all"}})
    command(
        "ask", "One queue.", "--workspace", "Many", "--allow-writes", "--url", faulty(retag, answering("Done.")).url
    )
    with closing(SavedWorkspace("Many")) as workspace:
        track = save_as_scenario(app, workspace, app.store.load(app.store.ids()[0]).ledger, "Saved")
    assert len(track.scenario("saved-case").records["tickets"]) == 50
    assert command("tracks", "check", "saved").status == 0
