"""A planned merge in words and rows, for the window and the commands alike."""

from collections.abc import Iterator, Sequence

from ..ledger.records import Change
from ..wording import cut_after, plural
from ..workspace.collection import cell_text
from ..workspace.merging.plan import Conflict, Decisions, MergePlan

CONFLICT_HEADINGS = ("Record", "Field", "Last export", "Here", "This export")
_LISTED, _MOST_CONFLICTS, _LONGEST = 5, 200, 60


def counts_text(plan: MergePlan, decisions: Decisions) -> str:
    """How many records are new, changed, missing and unchanged, and what stays as it was made here."""
    counts = [
        f"{len(plan.new):,} new",
        f"{len(plan.changed):,} changed",
        f"{len(plan.missing):,} missing",
        f"{plan.unchanged:,} unchanged",
    ]
    if conflicts := plan.conflicts(decisions):
        counts.append(plural(len(conflicts), "conflict"))
    sentences = [f"By {' + '.join(plan.baseline.key)}: {', '.join(counts)}."]
    if plan.kept_edits:
        sentences.append(f"Kept: {plural(plan.kept_edits, 'edit')} made here.")
    if plan.still_deleted:
        sentences.append(f"Not brought back: {plural(len(plan.still_deleted), 'record')} deleted here.")
    return " ".join(sentences)


def remarks(plan: MergePlan) -> list[str]:
    """What the merge does to the collection's fields, and what was noted while the export was read and compared."""
    reshaping, sentences = plan.reshaping, []
    if reshaping.added:
        sentences.append(f"New fields: {', '.join(reshaping.added)}.")
    for field, (_, kind) in reshaping.kinds.items():
        if field not in reshaping.added:
            sentences.append(f"{field} will be read as: {kind}.")
    return sentences + plan.notes


def conflict_cells(plan: MergePlan, conflict: Conflict) -> list[str]:
    """A conflict under `CONFLICT_HEADINGS`."""
    ours = "(record deleted)" if conflict.change.before is None else _filled(conflict.ours)
    theirs = "(record missing)" if conflict.change.after is None else _filled(conflict.theirs)
    return [plan.name_of(conflict.change.id), conflict.field, _filled(conflict.last), ours, theirs]


def change_text(change: Change) -> str:
    """Each field of an update, before and after."""
    before, after = change.before or {}, change.after or {}
    return "; ".join(
        f"{field}: {_filled(cell_text(before.get(field)))} → {_filled(cell_text(after.get(field)))}"
        for field in change.fields
    )


def preview_lines(plan: MergePlan, decisions: Decisions) -> Iterator[str]:
    """The counts and remarks, the first records of each sort, and the conflicts."""
    yield f"{plan.collection.name}: {counts_text(plan, decisions)}"
    yield from remarks(plan)
    if plan.reshaping.private:
        yield f"Marked private: {', '.join(plan.reshaping.private)}."
    if plan.new:
        yield f"New: {_named(plan, [change.id for change in plan.new])}"
    for change in plan.changed[:_LISTED]:
        yield f"Changed {plan.name_of(change.id)}: {_short(change_text(change), 3 * _LONGEST)}"
    if len(plan.changed) > _LISTED:
        yield f"… and {len(plan.changed) - _LISTED:,} more changed"
    if plan.missing:
        fate = "to be removed" if decisions.remove_missing else "kept (--remove-missing removes them)"
        yield f"Missing, and {fate}: {_named(plan, [change.id for change in plan.missing])}"
    if plan.still_deleted:
        yield f"Deleted here, and left so: {_named(plan, plan.still_deleted)}"
    conflicts = plan.conflicts(decisions)
    for conflict in conflicts[:_MOST_CONFLICTS]:
        record, field, last, ours, theirs = (_short(text, _LONGEST) for text in conflict_cells(plan, conflict))
        yield f"Conflict in {record}, {field}: it was {last}; here {ours}; in the export {theirs}"
    if len(conflicts) > _MOST_CONFLICTS:
        yield f"… and {len(conflicts) - _MOST_CONFLICTS:,} more conflicts"


def _named(plan: MergePlan, ids: Sequence[str]) -> str:
    names = ", ".join(_short(plan.name_of(id_), _LONGEST) for id_ in ids[:_LISTED])
    return f"{names}, and {len(ids) - _LISTED:,} more" if len(ids) > _LISTED else names


def _filled(text: str) -> str:
    return text or "(empty)"


def _short(text: str, most: int) -> str:
    return cut_after(" ".join(text.split()), most)
