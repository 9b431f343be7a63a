"""Find which fields of a saved collection look private."""

from collections.abc import Iterable

from ..workspace.collection import Collection
from ..workspace.saved import every_collection
from ..workspace.store import Workspace
from .detection import Findings, detect

_SAMPLED_ROWS = 1000


def findings_of(workspace: Workspace, collection: Collection, known: Iterable[Collection] | None = None) -> Findings:
    """What looks private in rows spread over a collection, and what was marked in other imports of its file.

    Those are looked for among `known`, which by default is every saved collection.
    """
    rows = workspace.count(collection)
    sample = workspace.records_at(collection, range(1, rows + 1, max(rows // _SAMPLED_ROWS, 1)))
    # A field that few records fill in can be the most private of all.
    sparse = [field for field in collection.fields if sum(record.get(field, "") != "" for record in sample) < 2]
    sample += workspace.records_at(collection, workspace.filled_rows(collection, sparse))
    findings = detect(collection.fields, sample)
    others = every_collection() if known is None else known
    marked = {
        field for other in others if other.source and other.source == collection.source for field in other.private
    }
    before = {field: "as marked before" for field in collection.fields if field in marked}
    return findings._replace(fields=before | findings.fields)
