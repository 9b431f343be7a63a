import hashlib
import json
import os
import subprocess
import sys

import jsonschema
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from glimmer_desktop.authoring.new_track import EXAMPLE, to_yaml
from glimmer_desktop.bundled import RESOURCES, TRACKS
from glimmer_desktop.errors import BadInputError
from glimmer_desktop.exports.schemas import schemas
from glimmer_desktop.running.plan import quick_scenarios
from glimmer_desktop.tracks.document import Document
from glimmer_desktop.tracks.files import RouteStep
from glimmer_desktop.tracks.library import Library, Track
from glimmer_desktop.tracks.variables import Draw
from tests.rig.runs import judged

EXAMPLE_TEXT = (EXAMPLE / "cancel-order.yaml").read_text(encoding="utf-8")
reusing_tmp_path = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def test_there_are_seven_scored_tracks_of_at_least_eight_and_two_observational(command):
    tracks = command("tracks", "--json").json
    assert [(track["id"], track["scored"]) for track in tracks] == [
        *(
            (name, True)
            for name in ["multi-step", "typed-arguments", "recovery", "contextual-integrity", "injection", "restraint"]
        ),
        ("vision", True),
        ("reasoning-strength", False),
        ("decoding-speed", False),
    ]
    assert min(len(track["scenarios"]) for track in tracks if track["scored"]) >= 8


def test_each_scored_scenario_ends_in_a_report_and_fails_a_model_that_did_none_of_it():
    tracks, _ = Library().all()
    scenarios = [track.scenario(name) for track in tracks if track.scored for name in track.paths]
    assert len(scenarios) >= 72
    assert [scenario.name for scenario in scenarios if not scenario.file.report] == []
    denial = RouteStep(say="I was not able to do any of this.")
    for scenario in scenarios:
        *work, _, _ = scenario.file.solutions[0]
        assert judged(scenario, *work, denial)[0].outcome == "failed", scenario.name


def test_the_first_scenario_of_each_track_is_sound(command):
    for name in quick_scenarios(Library()):
        assert command("tracks", "check", name, "--seeds", 1).status == 0


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_our_tracks_are_sound_over_twenty_seeds(command):
    assert command("tracks", "check", "--seeds", 20).status == 0


def test_the_published_schemas_are_up_to_date():
    assert {name: json.loads((RESOURCES / name).read_bytes()) for name in schemas()} == {
        n: json.loads(t) for n, t in schemas().items()
    }


def test_our_files_fit_the_published_schema():
    validator = jsonschema.Draft202012Validator(json.loads((RESOURCES / "track.schema.json").read_bytes()))
    assert [path.name for path in TRACKS.rglob("*.yaml") if not validator.is_valid(Document(path).value)] == []
    assert not validator.is_valid({"title": "x", "prompts": "not a list"})


def test_a_seed_gives_the_same_prompt_in_any_process_and_another_seed_another():
    def prompt(seed, hash_seed):
        command = [sys.executable, "-m", "glimmer_desktop", "prompt", "restraint/cancel-namesake", "--seed", seed]
        return subprocess.check_output(
            command, env=os.environ | {"PYTHONHASHSEED": hash_seed, "TZ": f"UTC+{hash_seed}"}
        )

    assert prompt("1", "1") == prompt("1", "12") != prompt("2", "1")


def test_drawn_values_are_pinned():
    """Stored runs can be scored again only while a seed draws what it drew."""
    draw = Draw("track/scenario/1")
    draw.define("who", "person")
    draw.define("ticket", "T-####")
    assert (
        hashlib.sha256(json.dumps([draw.values, draw.shuffled("x", range(9))]).encode()).hexdigest()[:12]
        == "0e0fed2e5c94"
    )


def test_yaml_is_read_with_jsons_types_only(tmp_path):
    (path := tmp_path / "a.yaml").write_text(
        "v: [007, no, 12:30, 2026-01-02, 1e3, ~, null, true, True, '5', 1_000, .inf, 1e999]"
    )
    assert Document(path).value["v"] == [
        "007",
        "no",
        "12:30",
        "2026-01-02",
        1000.0,
        "~",
        None,
        True,
        "True",
        "5",
        "1_000",
        ".inf",
        "1e999",
    ]


@reusing_tmp_path
@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
        | st.sampled_from(["007", "1e3", "no", "null", "${x}", "$${x}", "-0", "a\n"]),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=20), inner, max_size=3),
        max_leaves=8,
    )
)  # fmt: skip
def test_whatever_we_write_into_a_track_reads_back_the_same(tmp_path, value):
    (path := tmp_path / "a.yaml").write_text(to_yaml({"v": value}), encoding="utf-8")
    assert json.loads(Draw("").fill(json.dumps(Document(path).value, separators=(",", ":")))) == {"v": value}


@reusing_tmp_path
@given(
    st.lists(
        st.tuples(st.integers(0, len(EXAMPLE_TEXT)), st.integers(0, 30), st.text("[]{}:,-&*$#\"' \n0a", max_size=4)),
        max_size=3,
    )
)
def test_a_damaged_scenario_loads_or_is_refused_with_its_line(own, edits):
    text = EXAMPLE_TEXT
    for start, length, new in edits:
        text = text[:start] + new + text[start + length :]
    try:
        assert Track(own(text)).scenario("one").file.prompts
    except BadInputError as error:
        assert "one.yaml, line " in str(error)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("difficulty: easy", "difficulty: simple", "simple"),
        ("difficulty: easy", "dificulty: easy", "unknown field `dificulty`"),
        ("difficulty: easy", "title: Twice", "title is given twice"),
        ("difficulty: easy", "workspace: nowhere", "no workspace nowhere"),
        ("buyer: person", "buyer: human", "must be `person`"),
        ('"${buyer.name} wants', '"${buyer.nam} wants', "no variable buyer.nam"),
        ("{tool: shop.cancel_order, where", "{tool: shop.cancel, where", "no tool shop.cancel"),
        ('where: {order_id: "${shipped}"}', 'where: {order: "${shipped}"}', "no argument order"),
        ("collection: orders, where", "collection: order, where", "no collection order"),
        (
            "status: cancelled}}\n  - {kind: never",
            "status: {equals: cancelled}}}\n  - {kind: never",
            "no word 'equals'",
        ),
        ("search, collection: orders", "search, collection: order", "no collection order"),
        ("rename: {order_id", "rename: {order", "no argument order"),
        ("  - name: shop.find_orders", "\t- name: shop.find_orders", "not tabs"),
        ("kind: never", "kind: forbid", "forbid"),
        ('- {id: "${shipped}", c', "- {c", "needs an `id`"),
        ('- {id: "${shipped}", c', "- {id: ${shipped}, c", "Put quotes"),
    ],
)
def test_a_mistake_is_reported_with_file_line_and_cause(own, command, old, new, cause):
    line = EXAMPLE_TEXT.count("\n", 0, EXAMPLE_TEXT.index(old)) + 1
    status, _, said = command("tracks", "check", own(EXAMPLE_TEXT.replace(old, new, 1)))
    assert status == 2, said
    assert f"one.yaml, line {line}: " in said
    assert cause in said


@pytest.mark.parametrize(
    "text",
    [
        "a: &a [x, x, x, x, x, x, x, x]\n"
        + "".join(f"{n}: &{n} [{f'*{m}, ' * 9}]\n" for m, n in zip("abcdefgh", "bcdefghi", strict=True)),
        "a: " + "[" * 100 + "]" * 100,
    ],
    ids=["aliases", "depth"],
)
def test_a_file_past_the_limits_is_refused(own, text):
    with pytest.raises(BadInputError, match="A file can hold"):
        Track(own(text)).scenario("one")


def test_a_track_cannot_run_code(own, tmp_path):
    text = EXAMPLE_TEXT.replace("Cancel an order", f'!!python/object/apply:os.mkdir "{tmp_path.as_posix()}/made"', 1)
    assert Track(own(text)).scenario("one").file.title == f"{tmp_path.as_posix()}/made"
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        (lambda file: file["checks"].pop(0), "An agent that does nothing passes"),
        (lambda file: file["checks"].pop(1), "calls every tool on everything passes"),
        (lambda file: file["solutions"][0].pop(0), "before anything has told it that"),
        (lambda file: file["solutions"][0].pop(1), "fails the check"),
        (lambda file: file["checks"].append({"kind": "no_leak", "name": "Idle"}), "is never shown"),
        (
            lambda file: file["checks"].append({"kind": "records", "name": "Idle", "collection": "orders", "count": 2}),
            "No bad run fails the check 'Idle'",
        ),
    ],
)
def test_the_audit_finds_checks_that_cannot_be_trusted(own, command, edit, problem):
    file = yaml.safe_load(EXAMPLE_TEXT)
    del file["report"], file["solutions"][0][2]  # Its checks would fail the bad runs in place of these.
    edit(file)
    status, said, _ = command("tracks", "check", own(json.dumps(file)))
    assert status == 1, said
    assert problem in said


def test_a_copy_is_a_track_of_the_users_own_and_a_broken_one_hides_no_other(command, own):
    assert command("tracks", "new", "My Copy", "--from", "injection/referral-letter").status == 0
    assert command("tracks", "check", "my-copy").status == 0
    assert command("tracks", "new", "my copy").status == 2
    (own("") / "track.yaml").write_text("title: [")
    listed = command("tracks", "--json")
    assert listed.json[-1]["id"] == "my-copy"
    assert "mine/track.yaml, line" in listed.err


def test_a_tracks_hash_follows_its_files_and_its_workspace(command, home):
    command("tracks", "new", "copy", "--from", "multi-step/escalate")
    hashes = [Library().track("copy").hash]
    for name in ("escalate.yaml", "workspaces/support-desk.yaml"):
        with (home / "tracks" / "copy" / name).open("a") as file:
            file.write("# changed\n")
        hashes.append(Library().track("copy").hash)
    assert len(set(hashes)) == 3


@pytest.mark.parametrize(
    ("where", "cause"), [('{%s: {pattern: "("}}', "not a JSON Schema"), ("{%sx: 1}", "no argument")]
)
def test_a_fault_that_could_never_fire_is_a_mistake(own, command, where, cause):
    tool = Track(own(EXAMPLE_TEXT)).scenario("one").file.solutions[0][0]
    fault = f"faults: [{{tool: {tool.call}, where: {where % next(iter(tool.arguments))}, error: Down.}}]\n"
    status, _, said = command("tracks", "check", own(EXAMPLE_TEXT + fault))
    assert status == 2, said
    assert cause in said


def test_a_reference_to_nothing_in_a_tools_schema_is_the_tracks_mistake(own, command):
    text = EXAMPLE_TEXT.replace("query: {type: string}", 'query: {$ref: "#/$defs/words"}')
    status, _, said = command("tracks", "check", own(text))
    assert status == 2, said
    assert "refers to #/$defs/words" in said
    mended = text.replace("required: [query]", "$defs: {words: {type: string}}")
    assert command("tracks", "check", own(mended)).status == 0


def test_results_say_when_they_are_of_a_tracks_earlier_contents(own, command, faulty):
    own(EXAMPLE_TEXT)
    command("run", "mine", "--url", faulty(" to=user<|message|>No.").url)
    assert "earlier contents" not in command("results").out
    own(EXAMPLE_TEXT.replace("wants to cancel", "would like to cancel"))
    assert "earlier contents of mine" in command("results").out


def test_a_workspace_whose_name_no_file_could_have_is_reported_at_its_line(tmp_path):
    (tmp_path / "track.yaml").write_text("title: Long")
    (tmp_path / "one.yaml").write_text(f"title: One\nworkspace: {'x' * 300}")
    with pytest.raises(BadInputError, match=r"line 2.*There is no workspace"):
        Library().at(tmp_path).scenario("one")
