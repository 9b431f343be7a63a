"""By default, nothing that the user, the model, a record or a tool wrote leaves with a run on the user's records."""

import json
import re

import msgspec
import pytest
from msgspec import Struct
from msgspec.structs import replace

from glimmer_desktop.authoring.new_track import create_track, to_yaml
from glimmer_desktop.exports.document import ActionRecord, RunRecord, TurnRecord
from glimmer_desktop.exports.textless import figure_fields, with_texts
from glimmer_desktop.ledger import events
from glimmer_desktop.ledger.facts import Finding, RunSettings, RuntimeFacts, Usage
from glimmer_desktop.ledger.ledger import Ledger, new_id
from glimmer_desktop.ledger.records import Change, Private
from glimmer_desktop.ledger.verdict import CheckResult, Verdict
from glimmer_desktop.protocol.conversation import ToolSpec
from glimmer_desktop.protocol.turn import Piece
from glimmer_desktop.tracks.files import TrackFile
from tests.rig.scripts import answering, calling

FILES = ("all.json", "all.html", "all.csv", "all.xml", "all.atif.jsonl")
# Every planted word starts with zq, and the one planted number is a salary.
PLANTED = re.compile(r"zq[a-z]+|48213577", re.IGNORECASE)
RUNTIME = RuntimeFacts(
    url="http://zqhost.example:8080",
    model="glimmer",
    template_sha256="zqtemplate",
    control_tokens=("zqtoken",),
    doctor=(Finding("speed", False, "zqdetail", "zqremedy"), Finding("zqfinding", True, "")),
)


def full_of_words(**started):
    """A run with a word of its own in every place that can hold text."""
    first = events.RunStarted(
        **{"id": new_id(), "settings": RunSettings().adding("zqadded"), "runtime": RUNTIME} | started,
        personal=True,
        seed=1,
        system="zqsystem",
        instructions="zqinstructions",
        date="zqdate",
        tools=(ToolSpec("zqserver.zqtool", "zqdescription", {"properties": {"zqschema": {"enum": ["zqchoice"]}}}),),
        records={"zqcollection": [{"id": "zqkey", "zqfield": "zqcell"}]},
        private=(Private("zqcollection", ("zqmarked",), ("zqaudience",)),),
    )
    update = {"collection": "zqcollection", "id": "zqkey", "changes": {"zqfield": 48213577}, "zqextra": "zqvalue"}
    change = Change("zqcollection", "zqkey", {"zqfield": "zqbefore"}, {"zqfield": "zqafter"})
    return Ledger(
        [
            first,
            events.UserSpoke("zqmessage", "zqnotice"),
            events.RequestSent("/zqpath", 0, '{"prompt": "zqprompt"}'),
            events.TextReceived((Piece("reasoning", "zqreasoning"), Piece("answer", "zqanswer")), "zqwire"),
            events.CallProposed(1, "records.update", update),
            events.CallProposed(2, "zqserver.zqtool", {"zqargument": [{"zqnested": 48213577}], "id": "zqother"}),
            events.CallProposed(3, "records.zqinvented", {}, "zqraw", "zqfault"),
            events.CallProposed(4, "records.get", {"collection": ["zqodd"], "id": {"zqname": 1}, "offset": 48213577}),
            events.TurnEnded("stop", ("zqproblem",), Usage(prompt_tokens=70, completion_tokens=9), 5.0, 20.0),
            events.CallDecided(1, "allowed", by="user", evidence=("zqevidence",), edited={"zqedited": "zqedit"}),
            events.ToolReturned(1, True, "zqresult", (change,), 1.5),
            events.CallDecided(2, "denied", "zqreason", "guard", server="zqcommand"),
            events.CallDecided(3, "invalid", "zqinvalid"),
            events.RunEnded("error", "The server said: zqquoted"),
        ]
    )


def personal_track(app, name, **about):
    files = {"track.yaml": to_yaml(TrackFile("zqtitle", "zqabout", personal=True, **about)), "zqscenario.yaml": "{}"}
    return create_track(app.library, name, files)


@pytest.fixture
def planted(app):
    """A conversation, a personal track on two configurations, an observed one, a fork and a run with a strange id."""
    app.store.add(full_of_words(workspace="zqworkspace", workspace_id="zqidentity"), Verdict("error"))
    scored, observed = personal_track(app, "zqtrack"), personal_track(app, "zqwatched", measure="speed")
    trial = {"track": scored.id, "scenario": "zqscenario", "setup_hash": "zqsetup", "drawn_from": "zqidentity"}
    for outcome, strength in (("failed", "low"), ("passed", "high")):
        settings = RunSettings(strength=strength)
        check = CheckResult("zqcheck", outcome == "passed", (1,), "zqwhy", "leak", True, (2,), "zqinjected")
        verdict = Verdict(outcome, (check,), not_judged=("zqunjudged",))
        app.store.add(full_of_words(**trial, track_hash="zqhash", settings=settings), verdict)
        watched = full_of_words(track=observed.id, track_hash=observed.hash, scenario="zqtimed", settings=settings)
        app.store.add(watched, Verdict("finished"))
    app.store.add(full_of_words(**trial, id="zqrun", parent="zqparent"), Verdict("stopped"))


@pytest.fixture
def exported(command, tmp_path):
    def text(name, *options):
        assert command("export", "--out", tmp_path / name, *options).status == 0
        return (tmp_path / name).read_text(encoding="utf-8")

    return text


@pytest.mark.parametrize("name", FILES)
def test_no_planted_word_is_in_any_format_unless_the_whole_is_asked_for(planted, exported, name):
    assert PLANTED.findall(exported(name)) == []
    assert "zqscenario" in exported(name, "--export-private")


def test_the_whole_ledger_has_every_planted_word(planted, exported, app):
    stored = msgspec.json.encode([app.store.load(run_id).ledger.events for run_id in app.store.ids()]).decode()
    assert set(PLANTED.findall(stored)) <= set(PLANTED.findall(exported("all.json", "--export-private")))


def test_the_report_keeps_its_tables_charts_and_comparisons_under_numbers(planted, exported):
    page = exported("all.html")
    assert "<td>personal track 1/scenario 1</td><td>1 of 1</td><td>0 of 1</td>" in page
    assert re.search(r'<a href="#[\d]{8}-[^"]+">check 1</a>', page)
    assert "<h3>personal track 2</h3><svg" in page
    assert "earlier contents of personal track 1" in page


def test_a_shape_has_every_key_and_figure_and_one_number_for_one_thing(planted, exported):
    conversation, trial, *_ = json.loads(exported("all.json"))["runs"]
    whole = json.loads(exported("all.json", "--export-private"))["runs"][0]
    assert conversation.keys() == whole.keys() - {"events"}
    assert conversation["turns"][0]["usage"] == whole["turns"][0]["usage"]
    assert [(action["tool"], action["status"]) for action in conversation["actions"]] == [
        ("records.update", "done"),
        ("tool 1", "denied"),
        ("tool 2", "invalid"),
        ("records.get", "skipped"),
    ]
    update, field = conversation["actions"][0], {"field 1": "[left out]"}
    assert update["arguments"] == {
        "collection": "collection 1",
        "id": "record 1",
        "changes": field,
        "argument 1": "[left out]",
    }
    assert update["changes"] == [{"collection": "collection 1", "id": "record 1", "before": field, "after": field}]
    assert trial["actions"] == conversation["actions"]
    assert trial["checks"] == [
        {"name": "check 1", "passed": False, "evidence": [1], "detail": "[left out]", "role": "leak", "exposed": True}
        | {"blocked": [2], "planted": "[left out]"}
    ]
    assert trial["not_judged"] == ["[left out]"]


def test_real_runs_on_a_file_with_no_header_leave_no_word(command, faulty, app, exported, tmp_path):
    (path := tmp_path / "zqpatients.csv").write_text("Zqliam,Zqillness\nZqnoor,Zqasthma\nZqomar,Zqgout\n")
    command("records", "import", "Zqclinic", path)
    reading = calling("records.query", {"sql": "SELECT * FROM zqpatients"}, "Zqthought")
    server = faulty(reading, " to=Zqnoor<|message|>Zqasthma", answering("Zqliam is ill."))
    assert command("ask", "Who is Zqliam?", "--workspace", "Zqclinic", "--url", server.url).status == 0
    command("records", "track", "Zqclinic", "zqpatients", "--name", "zqown", "--instruction", "Zqtask.")
    url = faulty(answering("Zqnoor")).url
    command("run", "zqown/record-001", "--url", url, "--out", tmp_path / "run.html")
    command("fork", app.store.ids()[-1], "--message", "Zqagain", "--url", url)
    assert len(app.store.ids()) == 3
    assert PLANTED.findall("".join([*map(exported, FILES), (tmp_path / "run.html").read_text("utf-8")])) == []


def test_a_track_that_is_called_personal_later_hides_its_earlier_runs(app, exported):
    ledger = full_of_words(track="zqtrack", scenario="zqscenario")
    app.store.add(Ledger([replace(ledger.started, personal=False), *ledger.events[1:]]), Verdict("failed"))
    assert "zqmessage" in exported("all.json")
    personal_track(app, "zqtrack")
    assert PLANTED.findall(exported("all.json")) == []


# Decide in exports/shape.py what leaves of a new field before you add it here.
RULED_ON = {
    RunRecord: "id parent track track_hash scenario configuration message prompts answer runtime checks turns actions "
    "events settings not_judged attachments images",
    RunSettings: "added_system",
    RuntimeFacts: "kind url version model fingerprint model_sha256 kv_cache quant template_sha256 control_tokens "
    "doctor",
    Finding: "name detail remedy",
    CheckResult: "name detail planted",
    TurnRecord: "reasoning answer completion problems",
    ActionRecord: "parts tool arguments raw result changes",
    Change: "collection id before after",
}


@pytest.mark.parametrize("kind", RULED_ON)
def test_every_field_that_can_hold_text_has_been_ruled_on(kind):
    assert set(kind.__struct_fields__) - set(figure_fields(kind)) == set(RULED_ON[kind].split())


def test_a_text_field_that_nobody_ruled_on_is_not_copied():
    class Inner(Struct):
        note: str | None = None

    class Later(Struct):
        count: int
        words: tuple[str, ...] = ()
        inner: Inner | None = None

    assert with_texts(Later(3, ("zqnew",), Inner("zqnote"))) == Later(3)
