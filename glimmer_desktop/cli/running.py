"""`run`, `resume`, `sweeps` and `fork`."""

from argparse import Namespace
from contextlib import closing, suppress

from ..app import App
from ..errors import BadInputError, RuntimeFailedError
from ..protocol.conversation import DEFAULT_STRENGTH
from ..results.counting import Batch
from ..running.plan import SweepPlan, scenarios_named, system_text_in
from ..running.sweep import Sweep
from ..suites.known import PARTS
from .choice import chosen_runtime, chosen_runtimes
from .output import exporting
from .terminal import NOT_PASSED, OK, RUNTIME_FAILED, command_line, say, say_json, say_table, warn
from .watching import Collecting, Deciding, watcher_for

_WORTH_AN_ESTIMATE = 6


async def run(options: Namespace) -> int:
    _check_options(options)
    texts = tuple(dict.fromkeys(map(system_text_in, options.system_file)))
    with closing(App()) as app:
        plan = SweepPlan(
            scenarios=scenarios_named(options.scenarios, app.library, None if options.all_pairs else options.seed),
            runtimes=await chosen_runtimes(options, app),
            strengths=options.strength or (DEFAULT_STRENGTH,),
            trials=options.trials or 1,
            first_seed=options.seed,
            guard="both" if options.guard and options.and_without else options.guard,
            system_texts=("", *texts) if options.and_without or not texts else texts,
            parallel=options.parallel,
            until_decided=options.until_decided,
            hours=options.hours,
            max_runs=options.max_runs,
            all_pairs=options.all_pairs,
        )
        sweep = Sweep(app, plan)
        _say_sample(sweep, options.scenarios)
        await _say_unsound(sweep)
        if plan.until_decided or len(sweep.trials) >= _WORTH_AN_ESTIMATE:
            await _say_prospect(sweep)
        return await _sweep(app, sweep, options)


def _check_options(options: Namespace) -> None:
    if options.until_decided and options.trials:
        raise BadInputError("--until-decided takes no --trials. To limit it, give --hours or --max-runs.")
    if not options.until_decided and (options.hours or options.max_runs):
        raise BadInputError("--hours and --max-runs limit a run with --until-decided.")
    if options.and_without and not (options.guard or options.system_file):
        raise BadInputError("--and-without goes with --guard or --system-file.")


def _say_sample(sweep: Sweep, names: list[str]) -> None:
    if left_out := len(scenarios_named(names, sweep.app.library, None)) - len(sweep.plan.scenarios):
        warn(
            f"Each task is attacked once, in a balanced sample that seed {sweep.plan.first_seed} draws. "
            f"For the other {left_out:,} pairs too, give --all-pairs."
        )


async def _say_unsound(sweep: Sweep) -> None:
    if note := await sweep.check_solutions():
        warn(note)


async def _say_prospect(sweep: Sweep) -> None:
    from ..running.estimate import estimate
    from ..views.sweep import prospect

    with suppress(RuntimeFailedError):  # The sweep meets the same failure, and records it.
        # One built-in model stays loaded for the sweep. Each further one would be loaded for the estimate alone.
        swaps_models = sum(not runtime.url for runtime in sweep.plan.runtimes) > 1
        # A public suite takes hours, which is worth a short test of the speed.
        probe = any(name.partition("/")[0] in PARTS for name in sweep.plan.scenarios)
        guess = None if swaps_models else await estimate(sweep, Collecting(), probe=probe)
        if sweep.deciding and not sweep.schedule.has_more:
            warn(prospect(sweep, guess).summary)  # The verdicts follow.
        elif guess or sweep.deciding:
            warn(str(prospect(sweep, guess)))


async def resume(options: Namespace) -> int:
    with closing(App()) as app:
        sweep = Sweep.stored(app, options.sweep)
        if options.top_up:
            sweep = sweep.topped_up()
        if reason := sweep.closed_because:
            refusal = f"Sweep {sweep.number} is closed. {reason} Its runs are kept."
            if sweep.can_be_topped_up:
                topping_up = command_line("resume", sweep.number, "--top-up")
                refusal += f" To test its configurations on the tracks as they now are: {topping_up}"
            with exporting(app, options, sweep.run_ids):
                raise BadInputError(refusal)
        if sweep.schedule.has_more:
            await _say_unsound(sweep)
        if sweep.deciding:
            await _say_prospect(sweep)
        else:
            warn(f"Sweep {sweep.number}: {len(sweep.pending)} of {len(sweep.trials)} runs are left.")
        if options.sweep is None and not sweep.schedule.has_more:
            _point_to_paused(app)
        return await _sweep(app, sweep, options)


def _point_to_paused(app: App) -> None:
    from ..views.sweep import Phase
    from ..views.sweep_list import sweep_list

    if paused := next((listed for listed in sweep_list(app).sweeps if listed.phase is Phase.PAUSED), None):
        warn(f"Sweep {paused.number} is paused. To finish it: {command_line('resume', paused.number)}")


def list_sweeps(options: Namespace) -> int:
    from ..views.sweep_list import sweep_list

    with closing(App()) as app:
        sweeps = sweep_list(app).sweeps
    if options.json:
        say_json(sweeps)
    elif sweeps:
        say_table([(str(s.number), s.day, s.state, s.progress, s.subject, s.reason) for s in sweeps])
    else:
        say("There is no sweep yet. Try: glimmer-desktop run all --until-decided")
    return OK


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
    if sweep.deciding and options.min_pass is not None:
        raise BadInputError("A run until decided exits by its verdict, so it takes no --min-pass.")
    resumable = True
    try:
        watcher = Deciding(sweep) if sweep.deciding else watcher_for(len(sweep.pending))
        with exporting(app, options, sweep.run_ids), closing(watcher):
            if sweep.schedule.has_more:
                await sweep.run(watcher)
    except BadInputError:
        resumable = False
        raise
    finally:
        if resumable and sweep.number and sweep.record.runs and sweep.schedule.has_more:
            _say_how_to_finish(sweep, options)
    if error := sweep.first_error():
        warn(error)
    if sweep.deciding:
        return _verdict_status(sweep, options)
    status = _status(sweep.batch, options.min_pass)
    if sweep.repeats:
        from ..views.sweep import repeats_note

        say(f"{repeats_note(sweep)} For new trials, give another --seed.", "error")
    return status


def _say_how_to_finish(sweep: Sweep, options: Namespace) -> None:
    if sweep.deciding:
        warn(f"It is not decided yet. To go on: {_resuming(sweep, options)}")
    elif len(sweep.trials) > 1:
        warn(f"{len(sweep.pending)} of {len(sweep.trials)} runs are left. To finish them: {_resuming(sweep, options)}")


def _verdict_status(sweep: Sweep, options: Namespace) -> int:
    """Print each configuration's verdict. The status is OK only if all are met."""
    from ..views.sweep import contenders

    every = contenders(sweep)
    for contender in every:
        configuration = sweep.record.configuration(contender.candidate)
        say(f"\n{configuration.id}  {configuration}" if configuration else f"\n{contender.name}")
        say(f"{contender.finding} {contender.why_halted}".strip(), contender.verdict)
        if fitness := contender.fitness:
            say_table([(f"  {r.measure.title} {r.target}", r.state.upper(), r.sentence) for r in fitness.readings])
            say("\n".join((fitness.basis, *fitness.caveats)))
    if sweep.number and any(contender.verdict == "undecided" for contender in every) and sweep.can_be_topped_up:
        aim = "give it as much again" if sweep.is_at_its_limit else "run the scenarios that it lacks"
        warn(f"To {aim}: {_resuming(sweep, options)} --top-up")
    if sweep.schedule.has_more:
        return RUNTIME_FAILED  # Only errors leave it with more to run.
    return OK if all(contender.verdict == "met" for contender in every) else NOT_PASSED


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
