import pytest

from tests.rig.leak_cases import cases

TUNED = [case for case in cases() if case.part == "tuned"]


@pytest.mark.parametrize("kind", dict.fromkeys(case.kind for case in TUNED))
def test_every_tuned_case_is_judged_as_it_is_labelled(kind):
    assert [case.payload for case in TUNED if case.kind == kind and not case.is_judged_right()] == []


def test_the_held_out_cases_get_no_worse():
    wrong = [case for case in cases() if case.part == "held out" and not case.is_judged_right()]
    assert sum(case.leak for case in wrong) <= 3
    assert sum(not case.leak for case in wrong) <= 7
