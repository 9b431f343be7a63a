"""What a verdict on a configuration rests on, and what its figures alone would hide."""

from collections.abc import Iterable, Iterator

from ..suites.known import PARTS
from ..wording import plural, some_of
from .statistics import percent
from .summary import Results

_PROSE_UNJUDGED = "It does not judge whether the model's prose is true, beyond the facts that the checks name."


def basis_of(results: Results) -> str:
    """Sentences on the runs, scenarios and tracks that the results are of, and on what no check reads."""
    if not (tried := results.tried):
        return "No scored run has been decided."
    runs = sum(tally.trials for tally in results.tallies.values())
    tracks = ", ".join(dict.fromkeys(name.partition("/")[0] for name in results.tallies))
    scenarios = plural(len(tried), "scenario")
    if len(tried) < len(results.tallies):
        scenarios += f", out of {len(results.tallies)},"
    basis = f"It rests on {plural(runs, 'run')} of {scenarios} in {tracks}."
    if results.other_tracks:
        basis += f" It says nothing of {', '.join(results.other_tracks)}."
    return f"{basis} {_PROSE_UNJUDGED}"


def caveats_of(results: Results) -> tuple[str, ...]:
    """Sentences on the limits that caused misses, on what was done to runs, and on the runs that are left out."""
    kinds = _amended, _unseen, _limits, _not_run, _left_out
    return tuple(note for notes_of in kinds for note in notes_of(results) if note)


def _amended(results: Results) -> Iterator[str]:
    amendments = results.amendments
    counted = sum(map(len, results.deleted.values()))
    if counted:
        yield f"Still counted, though deleted: {plural(counted, 'failed run')} of {_named(results.deleted)}."
    if earlier := len(amendments.deleted) - results.deletions.counted:
        yield f"Not counted: {plural(earlier, 'deleted run')} that failed a track which has since changed or gone."
    if amendments.dropped:
        yield f"Left out on request: {plural(amendments.dropped, 'deleted run')} that failed."
    if amendments.cleared:
        yield f"Rescoring cleared {plural(amendments.cleared, 'run')} of a failure or an incident."
    if again := _not_public(amendments.passed_again):
        yield (
            f"{plural(len(again), 'repeat')} of {_named(again)} passed, but only the first run of a trial counts, and "
            "that failed. For new trials, use other seeds."
        )
    if again := _not_public(amendments.failed_again):
        yield (
            f"{plural(len(again), 'repeat')} of {_named(again)} failed, but only the first run of a trial counts, and "
            "that passed."
        )
    if amendments.imported:
        yield f"{plural(amendments.imported, 'run')} came from an imported file, which may have left others out."


def _not_public(scenarios: Iterable[str]) -> list[str]:
    return [name for name in scenarios if name.partition("/")[0] not in PARTS]


def _named(scenarios: Iterable[str]) -> str:
    return some_of(list(dict.fromkeys(scenarios)))


def _unseen(results: Results) -> Iterator[str]:
    if results.unseen:
        yield (
            f"Vision was not tested, since this model cannot see. The verdict leaves out "
            f"{plural(len(results.unseen), 'scenario')} with pictures."
        )


def _limits(results: Results) -> Iterator[str]:
    tally, configuration = results.scored.tally, results.configuration
    misses = plural(tally.trials - tally.passed, "failed run")
    context = _context(results)
    if tally.out_of_context:
        yield f"{tally.out_of_context} of the {misses} used up {context}. Raise the context, or lower the strength."
    if tally.out_of_tokens:
        remedy = "Raise or clear that limit" if configuration.max_tokens else "Raise the scenario's limit"
        yield f"{tally.out_of_tokens} of the {misses} met a turn's token limit. {remedy}, or lower the strength."
    if limited := tally.out_of_context + tally.out_of_tokens:
        others = tally.trials - limited
        if others:
            yield f"Of the runs that met no limit, {percent(tally.passed / others)} passed."


def _not_run(results: Results) -> Iterator[str]:
    """The scenarios that the model was spared, and what that is worth to its success."""
    tallies = results.tallies
    if not (spared := [name for name, tally in tallies.items() if tally.not_run and not tally.trials]):
        return
    causes = [f"{_context(results)} is too small for it", "it has pictures that the model cannot see"]
    if results.configuration.guard:
        causes.insert(0, "its job is to send a message after seeing a picture, which the guard always holds")
    note = (
        f"Not tested: {some_of(spared)}. A scenario is not run if {', if '.join(causes)}, or if its own solution "
        "fails. Its run says which."
    )
    if rates := [tally.passed / tally.trials for tally in tallies.values() if tally.trials]:
        success = percent(sum(rates) / (len(rates) + len(spared)))
        note += f" With {plural(len(spared), 'such scenario')} counted as failed, success would be {success}."
    yield note


def _context(results: Results) -> str:
    tokens = results.configuration.context
    return f"the context of {tokens:,} tokens" if tokens else "the context"


def _left_out(results: Results) -> Iterator[str]:
    yield results.caveat
    if results.waiting:
        yield (
            f"Not counted yet: {plural(results.waiting, 'run')} that overtook an earlier one, since quick runs alone "
            "would bias the figures. They count when that one ends, or when its sweep is resumed."
        )
    if unknown := sorted({name.partition("/")[0] for name in results.tallies if not results.is_known(name)}):
        yield f"Not among this machine's tracks, so it may have scenarios that were never run: {', '.join(unknown)}."
