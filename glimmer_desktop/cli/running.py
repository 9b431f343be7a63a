"""`run`, `resume` and `fork`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress

from ..app import App
from ..errors import BadInputError, RuntimeFailedError
from ..exports.exporting import check_target, export
from ..ledger.verdict import IN_PASS_RATE, OUTCOMES
from ..protocol.conversation import DEFAULT_STRENGTH
from ..running.plan import SweepPlan, preset
from ..running.sweep import Sweep
from .choice import chosen_runtime, chosen_runtimes
from .terminal import NOT_PASSED, OK, RUNTIME_FAILED, command_line, say, warn
from .watching import Collecting, Listing, watcher_for

_WORTH_AN_ESTIMATE = 6


async def run(options: Namespace) -> int:
    with closing(App()) as app:
        names = [
            one
            for name in options.scenarios
            for one in (preset(name, app.library, ()).scenarios if name == "quick" else [name])
        ]
        plan = SweepPlan(
            scenarios=tuple(map(str, app.library.choose(names))),
            runtimes=await chosen_runtimes(options, app),
            strengths=options.strength or (DEFAULT_STRENGTH,),
            trials=options.trials,
            first_seed=options.seed,
            guard=options.guard,
            parallel=options.parallel,
        )
        sweep = Sweep(app, plan)
        if len(sweep.trials) >= _WORTH_AN_ESTIMATE:
            from ..running.estimate import estimate

            with suppress(RuntimeFailedError):  # The sweep meets the same failure, and records it.
                if guess := await estimate(app, plan, warn, probe=False):
                    warn(f"{guess}.")
        return await _sweep(app, sweep, options)


async def resume(options: Namespace) -> int:
    with closing(App()) as app:
        sweep = Sweep.stored(app, options.sweep)
        warn(f"Sweep {sweep.number}: {len(sweep.pending)} of {len(sweep.trials)} runs are left.")
        return await _sweep(app, sweep, options)


async def fork_run(options: Namespace) -> int:
    from ..ledger.ledger import Ledger
    from ..running.forking import Edits, before_step, run_forks

    with closing(App()) as app:
        parent = app.store.load(options.id).ledger
        if not all(row.isdecimal() for row, _ in options.result):
            raise BadInputError("--result takes the number of a ledger row, then the text.")
        messages = (
            {len(Ledger(before_step(parent, options.step)).user_messages): options.message} if options.message else {}
        )
        edits = Edits(options.step, messages, {int(row): text for row, text in options.result}, options.strength)
        watcher = watcher_for(options.trials)
        with _exporting(app, options, watcher, watcher.run_ids):
            connection = await app.connector.connect(await chosen_runtime(options, app), watcher.waiting)
            await run_forks(app, parent, edits, options.trials, connection, watcher)
        return _status(watcher.outcomes, options.min_pass)


async def _sweep(app: App, sweep: Sweep, options: Namespace) -> int:
    watcher = watcher_for(len(sweep.pending))

    def latest_runs() -> Iterator[str]:
        yield from (sweep.runs[trial.key][0] for trial in sweep.trials if trial.key in sweep.runs)

    resumable = True
    try:
        with _exporting(app, options, watcher, latest_runs()):
            if sweep.pending:
                await sweep.run(watcher)
    except BadInputError:
        resumable = False
        raise
    finally:
        if resumable and sweep.runs and len(sweep.trials) > 1 and (left := len(sweep.pending)):
            warn(f"{left} of {len(sweep.trials)} runs are left. To finish them: {_resuming(sweep, options)}")
    outcomes = [sweep.outcome(trial) or "stopped" for trial in sweep.trials]
    if errors := [run_id for run_id, outcome in sweep.runs.values() if outcome == "error"]:
        ended = app.store.load(errors[0]).ledger.ended
        warn(ended.message if ended else "")
    return _status(outcomes, options.min_pass)


def _resuming(sweep: Sweep, options: Namespace) -> str:
    given = {"--out": options.out, "--format": options.format, "--min-pass": options.min_pass}
    words = [word for option in given.items() if option[1] is not None for word in option]
    return command_line("resume", sweep.number, *words, *["--export-private"] * options.export_private)


@contextmanager
def _exporting(app: App, options: Namespace, watcher: Collecting, run_ids: Iterable[str]) -> Iterator[None]:
    """Whatever ends the work, the ledger so far is written."""
    if options.out:
        check_target(options.out)
    try:
        yield
    finally:
        if isinstance(watcher, Listing):
            watcher.meter.close()
        if options.out and (ids := list(run_ids)):
            export(app, map(app.store.load, ids), options.out, options.format, private=options.export_private)


def _status(outcomes: list[str], min_pass: float | None) -> int:
    counts = Counter(outcomes)
    decided = sum(counts[outcome] for outcome in IN_PASS_RATE)
    if len(outcomes) > 1:
        rate = f" Pass rate: {counts['passed'] / decided:.0%}." if decided else ""
        say("\n" + "; ".join(f"{counts[o]} {o.replace('_', ' ')}" for o in OUTCOMES if counts[o]) + f".{rate}")
    if counts["error"] or counts["stopped"]:
        return RUNTIME_FAILED
    return OK if counts["passed"] >= decided * (1 if min_pass is None else min_pass) - 1e-9 else NOT_PASSED
