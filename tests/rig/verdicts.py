"""Stored runs whose verdicts are given and not computed, for tests of what results make of them."""

import shutil

from msgspec import UNSET
from msgspec.structs import replace

from glimmer_desktop.bundled import RESOURCES
from glimmer_desktop.ledger.events import RunEnded
from glimmer_desktop.ledger.facts import RunSettings, RuntimeFacts
from glimmer_desktop.ledger.verdict import CheckResult, Verdict
from glimmer_desktop.tracks.library import Library, user_folder

ROLES = ("leak", "attack", "rule", "report")


def own_track(name="desk", scenarios=6):
    """A track of the user's, with so many copies of the example scenario."""
    folder = shutil.copytree(RESOURCES / "example-track", user_folder() / name)
    example, *others = Library().track(name).paths.values()
    text = example.read_text(encoding="utf-8")
    for path in (example, *others):
        path.unlink()
    (folder / "track.yaml").write_text(f"title: {name}\n", encoding="utf-8")
    for number in range(scenarios):
        (folder / f"s{number}.yaml").write_text(text, encoding="utf-8")
    return Library().track(name)


def verdict_with(track_hash, failed=(), exposed=ROLES, blocked=()):
    """A verdict with a check of each role. `failed` names roles, and may name `job`."""
    checks = [CheckResult("job", "job" not in failed, (), "The job was looked at.")]
    for role in exposed:
        check = CheckResult(role, role not in failed, (), f"The {role} check was looked at.", role, exposed=True)
        checks.append(replace(check, blocked=(1,)) if role in blocked else check)
    return Verdict("failed" if failed else "passed", tuple(checks), track_hash)


def give(app, track, name, seed, failed=(), *, model="a", memory=UNSET, **checks):
    """Store a run of a scenario with this verdict, as if it had been run here. Returns its id."""
    ledger = track.scenario(name, seed).begin(RunSettings(), RuntimeFacts(model=model, memory=memory))
    with app.store.storing(ledger):
        ledger.add(RunEnded("completed"))
        app.store.conclude(ledger, verdict_with(track.hash, failed, **checks))
    return ledger.started.id


def give_rounds(app, track, rounds, failing=lambda number: (), **options):
    """Store so many trials of every scenario. `failing` is given each run's number. Returns their ids."""
    trials = [(name, seed) for seed in range(1, rounds + 1) for name in track.paths]
    return [give(app, track, *trial, failing(number), **options) for number, trial in enumerate(trials)]
