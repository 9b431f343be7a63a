"""Set fields from SQL expressions. The values are worked out once, so what is approved is what is written."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ..protocol.conversation import Json
from ..wording import plural
from .collection import Collection, cell_of
from .fitting import NumberSpelling, examples_of, fitted
from .kinds import AS_NUMBER, reading
from .sql import evaluated
from .store import Workspace, WorkspaceError
from .survey import SurveyedColumn, with_kinds


class Computed(NamedTuple):
    """Each record that matched, with the new values of its fields, and what to say of those that keep theirs."""

    records: list[Json]
    values: list[Json]
    notes: list[str]


def computed(
    workspace: Workspace, collection: Collection, condition: str, expressions: Mapping[str, str], limit: int
) -> Computed:
    """The records for which an SQL condition holds, and what each field's expression gives for them.

    A field is left as it is where its own cell or one that the expression reads is odd, and where the result is NULL.
    """
    found = evaluated(workspace, collection, condition, list(expressions.values()), limit)
    records = found.records
    values: list[Json] = [{} for _ in records]
    notes = list(found.notes)
    for field, results, sources in zip(expressions, found.results, found.sources, strict=True):
        target = SurveyedColumn(workspace, collection, field, discreet=True)
        _require_as_private(target, sources)
        own = [target, *(source for source in sources if source.collection.name == collection.name)]
        odd = {number: column for column in reversed(own) for number in column.oddities.cells}
        cell_for, left, empty = _speller(workspace, target), [], 0
        for number, record, result, new in zip(found.numbers, records, results, values, strict=True):
            if number in odd:
                left.append(number)
            elif result is None:
                empty += 1
            else:
                new[field] = cell_for(result, record.get(field))
        if left:
            examples = odd[left[0]].listed_rows([number for number in left if odd[number] is odd[left[0]]])
            named = "" if any(examples in note for note in notes) else f": {examples}"
            notes.append(f"{field} is left as it is in {plural(len(left), 'record')} with an odd value{named}.")
        if empty:
            notes.append(f"{field} is left as it is in {plural(empty, 'record')} for which the result is empty.")
    return Computed(records, values, notes)


def _require_as_private(target: SurveyedColumn, sources: Sequence[SurveyedColumn]) -> None:
    """Refuse to copy private values into a field from which the guard would let them go."""
    private = [source.field for source in sources if source.field in source.collection.private]
    if private and target.field not in target.collection.private:
        raise WorkspaceError(
            f"{private[0]} is private, so {target.field} can be computed from it only once the user marks it private."
        )


def _speller(workspace: Workspace, target: SurveyedColumn) -> Callable[[Any, Any], Any]:
    """A function that gives the cell for a result, given the cell that it replaces."""
    collection, field, kind = with_kinds(workspace, target.collection, [target.field]), target.field, target.kind
    examples = examples_of(workspace, collection, field)
    spelling, is_mixed = NumberSpelling(kind, examples), len(target.oddities.units) > 1

    def cell_for(result: Any, before: Any) -> Any:
        if isinstance(result, float):
            result = _without_noise(result)
        if result == reading(kind, cell_of(before)):
            return before
        if kind not in AS_NUMBER or isinstance(result, str):
            return fitted(collection, field, result, examples)
        return (NumberSpelling(kind, [str(before)]) if is_mixed else spelling).spelt(result)

    return cell_for


def _without_noise(number: float) -> float:
    """A result less the error of binary arithmetic, such as that of 1200.10 - 1200."""
    tidy = float(f"{round(number, 9) if abs(number) > 1e-3 else round(number, 15):.15g}")
    return int(tidy) if tidy.is_integer() and abs(tidy) < 2**53 else tidy
