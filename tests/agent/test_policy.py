import asyncio

from msgspec.structs import replace

from glimmer_desktop.agent.calls import settle_calls
from glimmer_desktop.agent.policy import Policy
from glimmer_desktop.ledger.configuration import Configuration
from glimmer_desktop.ledger.events import CallDecided
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.ledger.ledger import Ledger
from tests.rig.office import Person
from tests.rig.runs import played


def ruling_on_a_change(job, policy):
    """What a policy says of the first change that the scenario's solution makes."""
    action = next(action for action in played(job, *job.file.solutions[0]).actions if action.changes)

    async def consider():
        async with job.equipped(job.begin(RunSettings(), RuntimeFacts())) as (toolbox, *_):
            tool = toolbox[action.tool]
            return await policy.consider(action, tool, await tool.prepare(action.arguments))

    return asyncio.run(consider()).ruling.says


def test_a_call_that_nothing_allows_is_asked_about_and_with_nobody_there_denied(scenario):
    assert ruling_on_a_change(scenario(), Policy(None, ask=Person())) == "ask"
    assert ruling_on_a_change(scenario(), Policy(None)) == "deny"


def test_runs_under_the_earlier_guard_are_another_configuration():
    earlier, today = (
        Configuration.of(RuntimeFacts(), s) for s in (RunSettings(guard=True), RunSettings().guarded(True))
    )
    assert earlier.id != today.id
    assert "earlier guard" in str(earlier)
    assert "guard on" in str(today)


def test_a_run_that_goes_on_from_a_decision_on_other_changes_changes_nothing(scenario):
    job = scenario()
    whole = played(job, *job.file.solutions[0])
    decision = next(action.decided for action in whole.actions if action.changes)
    ledger = Ledger([*whole.events[: whole.events.index(decision)], replace(decision, changes_sha256="other")])
    assert isinstance(ledger.events[-1], CallDecided)

    async def go_on():
        async with job.equipped(ledger) as equipment:
            await settle_calls(ledger, equipment.toolbox, equipment.policy)

    asyncio.run(go_on())
    assert ledger.actions[-1].status == "failed"
    assert ledger.changes == []
