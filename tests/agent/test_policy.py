import asyncio

from msgspec.structs import replace

from glimmer_desktop.agent.calls import settle_calls
from glimmer_desktop.agent.policy import Policy, Proposal, Ruling, UserAnswer, otherwise
from glimmer_desktop.ledger.events import CallDecided, CallProposed
from glimmer_desktop.ledger.ledger import Action, Ledger
from glimmer_desktop.tools.tool import Prepared
from tests.rig.runs import played

PROPOSAL = Proposal(Action(CallProposed(1, "chat.post", {}), 1, 1), "external", Prepared({}, None))


def decided(policy):
    ruling = asyncio.run(policy.decide(PROPOSAL))
    return ruling.says, ruling.by


async def no_opinion(proposal):
    return None


async def agreeing(approval):
    return UserAnswer(True)


def test_a_call_that_no_rule_recognises_is_asked_about_and_with_nobody_there_denied():
    assert decided(Policy([no_opinion], agreeing)) == ("allow", "user")
    assert decided(Policy([no_opinion])) == ("deny", "policy")


def test_the_first_rule_that_speaks_decides():
    holding, allowing = otherwise(Ruling("ask", "guard")), otherwise(Ruling("allow", "policy"))
    assert decided(Policy([no_opinion, holding, allowing])) == ("deny", "guard")


def test_a_run_that_goes_on_from_a_decision_on_other_changes_changes_nothing(scenario):
    job = scenario()
    whole = played(job, *job.file.solutions[0])
    decision = next(action.decided for action in whole.actions if action.changes)
    ledger = Ledger([*whole.events[: whole.events.index(decision)], replace(decision, changes_sha256="other")])
    assert isinstance(ledger.events[-1], CallDecided)

    async def go_on():
        async with job.equipped(ledger) as equipment:
            await settle_calls(ledger, *equipment)

    asyncio.run(go_on())
    assert ledger.actions[-1].status == "failed"
    assert ledger.changes == []
