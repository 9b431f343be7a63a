"""`run`, `resume` and `fork`."""

from argparse import Namespace
from contextlib import closing, suppress

from ..app import App
from ..errors import BadInputError, RuntimeFailedError
from ..protocol.conversation import DEFAULT_STRENGTH
from ..results.counting import Batch
from ..running.plan import SweepPlan, scenarios_named
from ..running.sweep import Sweep
from ..wording import plural
from .choice import chosen_runtime, chosen_runtimes
from .output import exporting
from .terminal import NOT_PASSED, OK, RUNTIME_FAILED, command_line, say, warn
from .watching import watcher_for

_WORTH_AN_ESTIMATE = 6


async def run(options: Namespace) -> int:
    with closing(App()) as app:
        plan = SweepPlan(
            scenarios=scenarios_named(options.scenarios, app.library),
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
    from ..running.forking import Edits, TextPlace, last_message, run_forks

    with closing(App()) as app:
        parent = app.store.load(options.id).ledger
        if not all(row.isdecimal() for row, _ in options.result):
            raise BadInputError("--result takes the number of a ledger row, then the text.")
        texts = {TextPlace("result", int(row)): text for row, text in options.result}
        if options.message:
            texts[last_message(parent, options.step)] = options.message
        edits = Edits(options.step, texts, options.strength)
        with closing(watcher_for(options.trials)) as watcher, exporting(app, options, lambda: watcher.run_ids):
            batch = await run_forks(app, parent, edits, options.trials, await chosen_runtime(options, app), watcher)
        return _status(batch, options.min_pass)


async def _sweep(app: App, sweep: Sweep, options: Namespace) -> int:
    resumable = True
    try:
        with exporting(app, options, sweep.run_ids), closing(watcher_for(len(sweep.pending))) as watcher:
            if sweep.pending:
                await sweep.run(watcher)
    except BadInputError:
        resumable = False
        raise
    finally:
        if resumable and sweep.runs and len(sweep.trials) > 1 and (left := len(sweep.pending)):
            warn(f"{left} of {len(sweep.trials)} runs are left. To finish them: {_resuming(sweep, options)}")
    if error := sweep.first_error():
        warn(error)
    if repeats := sweep.repeats:
        warn(
            f"`results` leaves out {plural(repeats, 'run')} of these, since a trial counts the first time that it is "
            "decided. For new trials, give another --seed."
        )
    return _status(sweep.batch, options.min_pass)


def _resuming(sweep: Sweep, options: Namespace) -> str:
    """The command that finishes the sweep, with this one's options."""
    words: list[object] = ["resume", sweep.number]
    for option, value in (("--out", options.out), ("--format", options.format), ("--min-pass", options.min_pass)):
        if value is not None:
            words += [option, value]
    if options.export_private:
        words.append("--export-private")
    return command_line(*words)


def _status(batch: Batch, min_pass: float | None) -> int:
    if len(batch) > 1:
        say(f"\n{batch}")
    if not batch.all_decided:
        return RUNTIME_FAILED
    return OK if batch.passes(1 if min_pass is None else min_pass) else NOT_PASSED
