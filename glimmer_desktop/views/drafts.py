"""A draft's marks and standing, in words."""

from collections.abc import Sequence
from datetime import date, datetime

from ..console.outbox import Concern, DraftCheck
from ..privacy.marks import cannot_see_into
from ..wording import cut_after, plural, some_of
from ..workspace.outbox import Draft

_WAYS = {"saved": "Saved", "copied": "Copied", "opened": "Opened in mail"}
_MOST_NAMED = 6
_LONGEST_QUOTED = 60


def marks_summary(check: DraftCheck) -> str:
    """What was found in a draft, in a few words."""
    if check.concern is Concern.UNCHECKED:
        return "Could not be checked"
    grave = []
    if check.red_marks:
        grave.append(plural(len(check.red_marks), "red mark"))
    if check.planted:
        grave.append("Planted address")
    if check.images:
        grave.append("Image not checked")
    return " · ".join(grave) or (plural(len(check.marks), "amber mark") if check.marks else "No marks")


def standing_of(draft: Draft) -> str:
    """Whether a draft has been read or taken out."""
    if not draft.taken:
        return "Read" if draft.seen else "Unread"
    way = _WAYS[draft.taken.way]
    return f"{way}, edited since" if draft.taken.edited_since else f"{way} {when(draft.taken.at)}"


def when(moment: float) -> str:
    """The time of day if it is today, and else the date. Empty for 0."""
    if not moment:
        return ""
    local = datetime.fromtimestamp(moment)
    return local.strftime("%H:%M" if local.date() == date.today() else "%Y-%m-%d")


def warnings_of(draft: Draft, check: DraftCheck) -> list[str]:
    """A sentence for each thing that speaks against letting a draft out."""
    if check.concern is Concern.UNCHECKED:
        return [
            "This draft could not be checked, since the conversation that wrote it is no longer in the history. "
            "It may hold personal data that is not marked."
        ]
    warnings = []
    if check.red_marks:
        texts = draft.texts
        words = (texts[mark.argument][mark.start : mark.end] for mark in check.red_marks)
        warnings.append(f"Marked in red, since it looks personal: {_some([_quoted(word) for word in words])}.")
    if check.images:
        warnings.append(cannot_see_into(check.images))
    how = "You allowed an address that you did not give" if check.approved else "You did not give this address"
    planted = (found._replace(address=_quoted(found.address)) for found in check.planted)
    return warnings + [f"{how}: {found}." for found in planted]


def warning_for_all(checked: Sequence[tuple[Draft, DraftCheck]]) -> str:
    """What a person must be told before these drafts leave, or empty text if there is nothing."""
    doubtful = [(draft, check) for draft, check in checked if check.concern is not Concern.NONE]
    lines = [f"{draft.id}, to {_quoted(draft.to)}. {' '.join(warnings_of(draft, check))}" for draft, check in doubtful]
    if len(lines) > _MOST_NAMED:
        lines[_MOST_NAMED:] = [f"There are warnings on {plural(len(lines) - _MOST_NAMED, 'more draft')}."]
    return "\n\n".join(lines)


def _quoted(text: str) -> str:
    return f"“{cut_after(text, _LONGEST_QUOTED)}”"


def _some(items: Sequence[str]) -> str:
    return some_of(list(dict.fromkeys(items)), _MOST_NAMED)
