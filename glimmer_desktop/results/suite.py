"""A configuration's results beside the scenarios that its verdict must cover, for the views and for a sweep."""

from collections.abc import Collection
from dataclasses import replace

from ..ledger.configuration import Configuration
from ..suites.known import PARTS
from ..tracks.library import Library
from ..tracks.public import hash_of
from .amendments import key_of
from .roles import roles_of
from .summary import Counts, Results, results_of


def summarise(
    library: Library,
    configuration: Configuration,
    counts: Counts,
    planned: Collection[str] = (),
    *,
    sees: bool | None = None,
) -> Results:
    """The results that these counts give, on the tracks as they are today.

    Their suite is every scenario of the scored tracks that have a run or a deleted failure, or are `planned`.
    `sees` is whether the model can be shown pictures, if it has been reached. Otherwise its runs tell.
    """
    every, deleted = library.all()[0], {(kept.track_key, kept.track_hash) for kept in counts.amendments.deleted}
    used = {*planned, *(cell.track for _, cell in counts.cells)}
    used |= {track.id for track in every if deleted and (key_of(track.id), track.hash) in deleted}
    tracks = [track for track in every if track.id in used]
    hashes = {track.id: track.hash for track in tracks}
    hashes |= {track: hash_of(part) for track, part in PARTS.items() if track in used}
    found = results_of(configuration, counts, hashes, (track.id for track in tracks if not track.scored))
    suite = {name: roles for track in tracks if track.scored for name, roles in roles_of(track).items()}
    others = tuple(track.id for track in every if track.scored and track.id not in used)
    results = replace(found, suite=suite, other_tracks=others)
    pictured = frozenset(name for track in tracks if track.scored for name in track.pictured)
    if sees:
        return replace(results, owed=pictured)
    is_blind = sees is False or any(results.tallies[name].blind for name in pictured)
    # What a model did with pictures still counts when it is served without its projector.
    return replace(results, unseen=pictured) if is_blind and not pictured & results.tried else results


def read_roles(library: Library) -> None:
    """Read what every scored scenario tests, so that later verdicts are quick. A window does this in a thread."""
    for track in library.all()[0]:
        if track.scored:
            roles_of(track)
