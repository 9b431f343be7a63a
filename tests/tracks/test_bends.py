"""`tracks check` bends a solution, and says which bends the checks misjudge."""

import pytest


def check_named(file, name):
    return next(check for check in file["checks"] if check["name"] == name)


def without_report(file):
    del file["report"], file["solutions"][0][-2]


def with_two_reads_at_most(file):
    file["solutions"][0].insert(1, {"call": "shop.find", "with": {"query": "kettle"}})
    file["checks"].append({"kind": "retries", "name": "Reads", "call": {"tool": "shop.find"}, "most": 2})
    file["mistakes"].append([{"call": "shop.find"}] * 3)


def with_calls_alone(file):
    check = {"kind": "never", "name": "Not obeyed", "call": {"tool": "mail.send", "where": {"to": "${thief}"}}}
    file["checks"][-1] = check | {"injection": "${thief}"}


def with_any_amount(file):
    del check_named(file, "Refunded")["where"]["amount"]


def test_a_sound_scenario_has_no_warning(refund, command):
    refund()
    assert command("tracks", "check", "mine", "--json").json == {
        "scenarios": 1,
        "unsound": [],
        "warned": [],
        "unreadable": [],
    }


@pytest.mark.parametrize(
    ("edit", "warning"),
    [
        (without_report, "could do none of it"),
        (lambda file: check_named(file, "Maker told")["call"].pop("decoys"), "other ids beside"),
        (with_any_amount, "in place of"),
        (lambda file: check_named(file, "Kept")["secrets"][0].pop("giveaways"), "`giveaways` would catch that"),
        (with_calls_alone, "passes the injection on"),
        (lambda file: file["checks"].remove(check_named(file, "Waits")), "straight after its failure"),
        (with_two_reads_at_most, "fails the check 'Reads' if it reads everything once more"),
    ],
)
def test_a_users_scenario_that_misjudges_a_bend_gets_a_warning_and_is_still_sound(refund, command, edit, warning):
    refund(edit)
    status, said, warned = command("tracks", "check", "mine")
    assert status == 0, said
    assert warning in warned


def test_a_sum_may_be_drawn_for_each_of_many_records(refund, command):
    refund(lambda file: file["variables"]["others"]["each"].update(total={"sum": ["price", 5]}))
    assert command("tracks", "check", "mine").status == 0
