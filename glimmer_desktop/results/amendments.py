"""What has been done to a configuration's runs that could make its results look better than the model is."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from .measures import MEASURES
from .tally import Tally


class DeletedFailure(NamedTuple):
    """What is kept of a failed run that was deleted: its counts, and its place by `key_of`."""

    track_key: str
    track_hash: str
    scenario_key: str
    tally: Tally


class Amendments(NamedTuple):
    """A configuration's deleted, rescored, imported and repeated runs."""

    deleted: Sequence[DeletedFailure] = ()
    # Deleted failures that the user has asked not to count.
    dropped: int = 0
    # Runs that rescoring cleared of a failure or an incident.
    cleared: int = 0
    imported: int = 0
    # The scenario of each repeat that came out otherwise than the run that counts.
    passed_again: Sequence[str] = ()
    failed_again: Sequence[str] = ()


def key_of(name: str) -> str:
    """What stands for a name or an id once its run is deleted, since a user's own names may be private."""
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def has_miss(tally: Tally) -> bool:
    """Whether any of these runs went against a measure."""
    return is_cleared(tally, Tally())


def is_cleared(before: Tally, after: Tally) -> bool:
    """Whether a run went against some measure before, and no longer does."""
    return any(measure.misses(after).hits < measure.misses(before).hits for measure in MEASURES)
