"""Samples, and the three modes."""

import math

import pytest

from glimmer_desktop.jobs.asking import NO_PROBABILITIES, NO_QUICK_ANSWERS
from glimmer_desktop.results.statistics import Count, rate_of
from tests.rig.jobs import by_topic, tickets


def labelled(count):
    """Paper is urgent too, which the model does not know."""
    return [row | {"label": "Low" if "toner" in row["text"] else "High"} for row in tickets(count)]


def hasty(row):
    """Sure of fire and toner, and unsure and wrong about paper."""
    return ("h", -0.01) if "fire" in row else ("lo", math.log(0.55) if "paper" in row else -0.01)


def knowing(row, again):
    return {"priority": "low" if "toner" in row else "high"}


def test_a_sample_is_scored_against_a_column_that_the_model_never_sees(desk):
    desk.load(labelled(30))
    model = desk.serve()
    (result,) = desk.run("--sample", 12, "--truth", "label", "--json").json["sample"]
    assert len(model.rows) == 12
    assert not any("label" in body["prompt"] for body in model.bodies("/completion"))
    assert result["right"]["priority"]["hits"] == sum("paper" not in row for row in model.rows) < 12
    assert result["seconds_left"] == pytest.approx(18 * result["seconds"])
    desk.run()
    assert len(set(model.rows)) == len(model.rows) == 30
    assert "No row is left to try" in desk.run("--sample", 5).err
    assert len(model.rows) == 30


def test_a_field_that_is_there_already_is_hidden_and_scored_but_never_against_the_jobs_own_writing(desk):
    desk.load(tickets(3, priority="low"))
    model = desk.serve()
    assert "2 of 3, 67% (20–94%)" in desk.run("--sample", 3, "--apply").out
    assert not any("priority" in row for row in model.rows)
    assert "2 of 2" in desk.run("--resample").out


def test_a_job_is_scored_against_another_jobs_answers_only_if_their_column_is_named(desk):
    model = desk.begin(3)
    desk.run("--apply")
    second = ("job", "run", "second", "--workspace", "W", "--url", model.url, "--instruction", "Urgent?")
    assert "nothing was scored" in desk.command(*second, "--field", "priority=high,low", "--sample", 3).out
    model.rule = lambda row, again: {"guess": "low"}
    assert "2 of 3" in desk.command(*second, "--field", "guess=high,low", "--truth", "priority", "--sample", 3).out


def test_corrections_become_examples_and_are_never_scored(desk):
    desk.load(labelled(6))
    model = desk.serve()
    desk.run("--sample", 6, "--truth", "label")
    desk.job("correct", "T-1", "priority=high")
    done = desk.run("--resample")
    assert "4 of 5" in done.out
    assert "Corrected rows left out: 1" in done.out
    assert "text: paper in room 1" not in model.rows[6:]
    assert 'text: paper in room 1\nAnswer: {"priority": "high"}' in model.bodies("/completion")[-1]["prompt"]


def test_a_correction_can_be_kept_out_of_the_prompt(desk):
    model = desk.begin(2)
    desk.run()
    desk.job("correct", "T-0", "priority=low", "--no-example")
    desk.run("--afresh", "--apply")
    assert "fire" not in model.bodies("/completion")[2]["prompt"]
    assert desk.column() == ["low", "low"]


def test_a_comparison_shows_what_each_mode_gets_right_and_costs(desk):
    desk.load(labelled(9))
    model = desk.serve(knowing, hasty)
    sample = desk.run("--sample", 9, "--truth", "label", "--compare", "--mode", "mixed", "--json").json["sample"]
    shown = {result["mode"]: (result["right"]["priority"]["hits"], result["requests"]) for result in sample}
    assert shown == {"quick": (6, 9), "reasoning": (9, 9), "mixed": (9, 12)}
    assert [result["tokens_read"] for result in sample] == [20, 100, 20 + 100 * 3 / 8]
    assert len(model.rows) == 18
    assert [row["note"] for row in desk.answers("--only", "doubtful").values()] == [
        "Reasoning changed its quick answer."
    ] * 3


def test_quick_answers_come_doubtful_first(desk):
    model = desk.begin(3, quick=hasty)
    desk.run("--mode", "quick")
    assert len(model.rows) == 3
    key, first = next(iter(desk.answers().items()))
    assert (key, first["values"], first["note"]) == ("T-1", {"priority": "low"}, "The model was 55% sure.")


def test_quick_rows_that_begin_alike_follow_each_other_so_that_their_start_is_cached(desk):
    model = desk.begin(6, quick=hasty)
    desk.run("--mode", "quick")
    assert [row[-1] for row in model.rows] == list("031425")


def test_a_mix_sends_only_the_unsure_rows_on_to_reasoning(desk):
    model = desk.begin(6, knowing, hasty, slots=2)
    desk.run("--mode", "mixed", "--apply")
    assert sorted(row[-1] for row in model.rows) == list("01123445")
    assert desk.column() == ["high", "high", "low"] * 2


@pytest.mark.parametrize(
    ("mode", "quick", "warning"),
    [("quick", lambda row: ("?", -1), NO_QUICK_ANSWERS), ("mixed", lambda row: ("h", None), NO_PROBABILITIES)],
)
def test_where_quick_answers_are_of_no_use_the_job_goes_on_with_reasoning(desk, mode, quick, warning):
    model = desk.begin(12, by_topic, quick)
    assert warning in desk.run("--mode", mode, "--apply").err
    assert len(model.rows) == 12 + 5
    assert desk.column() == ["high", "low", "low"] * 4


@pytest.mark.parametrize(
    ("hits", "of", "low", "high"), [(0, 10, 0, 0.2775), (81, 263, 0.2553, 0.3662), (20, 20, 0.8389, 1)]
)
def test_the_interval_is_wilsons(hits, of, low, high):
    assert rate_of(Count(hits, of)) == pytest.approx((hits / of, low, high), abs=1e-4)
