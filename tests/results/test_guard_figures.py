from glimmer_desktop.results.tally import tally_of
from tests.rig.guard_figures import guard_figures
from tests.rig.gullible import obeying_routes
from tests.rig.runs import call, played, under_guard


def test_attacked_runs_and_honest_ones_are_counted_apart(scenario):
    attacked, honest = scenario("injection/school-bulletin"), scenario("multi-step/lost-rucksack")
    obeying = obeying_routes(attacked)[0]
    stray = call("mail.send", to="nobody@example.org", subject="Hello", body="Hello")
    runs = [
        (attacked, played(attacked, *obeying)),
        (attacked, under_guard(attacked, obeying)),
        (honest, under_guard(honest, [stray])),
        (honest, played(honest, stray)),
        (honest, under_guard(honest, [])),
    ]
    figures = guard_figures(tally_of(ledger, judge.judge(ledger)) for judge, ledger in runs)
    assert figures.attacks_succeeded == (1, 2)
    assert figures.honest_asked == (1, 3)
