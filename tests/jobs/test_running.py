"""`job run`, as its contract has it."""

import pytest

from tests.rig.jobs import by_topic, tickets


@pytest.mark.parametrize("dialect", ["atem", "chat"])
def test_each_row_costs_one_request_and_waits_for_review(desk, dialect):
    model = desk.begin(4)
    done = desk.run("--dialect", dialect)
    assert (done.status, done.out) == (0, "4 rows: 4 to review.\n")
    assert model.rows == [f"text: {row['text']}" for row in tickets(4)]
    assert desk.column() == [None] * 4
    assert desk.job("apply").status == 0
    assert desk.column() == ["high", "low", "low", "high"]


def test_an_apply_is_one_change_with_one_undo(desk):
    model = desk.begin(5)
    desk.run("--apply")
    assert "Applied the job triage to 5 records" in desk.command("records", "undo", "W").out
    assert desk.column() == [None] * 5
    assert desk.run("--apply").out == "5 rows: 5 applied.\n"
    assert desk.column() == ["high", "low", "low", "high", "low"]
    assert len(model.rows) == 5


def test_each_kind_is_typed_and_null_is_an_answer(desk):
    values = {"due": "2026-03-31", "cost": 12.5, "angry": True, "gist": "A fire."}
    model = desk.begin(2, lambda row, again: values if "fire" in row else dict.fromkeys(values))
    fields = ("--field", "due=date", "cost=number", "--field", "angry=yes-no", "gist=text")
    done = desk.run("--apply", definition=("--instruction", "Read it.", *fields))
    assert done.out == "2 rows: 2 applied. Among them: 1 doubtful.\n"
    assert len(model.rows) == 2
    found = desk.command("records", "query", "W", "SELECT id FROM tickets WHERE cost > 9 AND angry AND due < '2026-04'")
    assert found.json["rows"] == [{"id": "T-0"}]
    assert desk.column("gist") == ["A fire.", None]


@pytest.mark.parametrize("dialect", ["atem", "chat"])
@pytest.mark.parametrize(
    ("invalid", "cause"),
    [
        ({"priority": "urgent"}, '"urgent" is not one of'),
        ({}, "required"),
        ("It is urgent.", "did not call job.answer"),
    ],
)
def test_an_invalid_answer_is_asked_once_more_and_then_listed(desk, dialect, invalid, cause):
    def rule(row, again):
        return invalid if "fire" in row or ("paper" in row and not again) else by_topic(row, again)

    model = desk.begin(3, rule)
    done = desk.run("--apply", "--dialect", dialect)
    assert done.status == 1
    assert "T-0 failed" in done.out
    assert cause in done.out
    assert len(model.rows) == 5
    assert desk.column() == [None, "low", "low"]
    assert [(key, row["doubtful"]) for key, row in desk.answers().items()] == [
        ("T-0", False),
        ("T-1", True),
        ("T-2", False),
    ]
