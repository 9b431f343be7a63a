"""`outbox`, and its actions."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from ..app import App
from ..console.outbox import Checker, Concern, DraftCheck, review_order
from ..errors import BadInputError
from ..exports.mail import text_of
from ..exports.outbox import SUFFIX, save_as, save_into
from ..protocol.conversation import Json
from ..views.drafts import marks_summary, standing_of, warning_for_all, warnings_of
from ..wording import cut_to_fit, plural
from ..workspace.outbox import Draft, Outbox
from ..workspace.saved import SavedWorkspace
from .terminal import OK, command_line, say, say_json, say_table, warn

_Checked = Sequence[tuple[Draft, DraftCheck]]
_LONGEST_LISTED = 48


def outbox(options: Namespace) -> int:
    if options.action and not options.ids:
        raise BadInputError(f"Name the drafts to {options.action}, such as M-1.")
    if (options.action == "save") != bool(options.out):
        raise BadInputError("`save` and --out go together: save ID… --out FOLDER, or save ID --out FILE.eml.")
    with closing(App()) as app, closing(SavedWorkspace(options.workspace)) as workspace, workspace.reporting():
        box = Outbox(workspace)
        drafts = box.named(options.ids) if options.ids else box.drafts()
        if options.action == "discard":
            box.discard(drafts)
            undo = command_line("records", "undo", workspace.name)
            warn(f"Discarded {plural(len(drafts), 'draft')}. To undo that: {undo}")
            return OK
        checker = Checker(app.store, workspace)
        checked = [(draft, checker.check(draft)) for draft in drafts]
        if options.action == "save":
            _save(workspace, checked, options.out, anyway=options.anyway)
        elif options.action == "show":
            _show(checked, as_json=options.json)
            box.note(drafts, "seen")
        else:
            _list(sorted(checked, key=lambda pair: review_order(*pair)), as_json=options.json)
    return OK


def _list(checked: _Checked, *, as_json: bool) -> None:
    if as_json:
        say_json([_described(*pair) for pair in checked])
        return
    rows = [
        (draft.id, _short(draft.to), _short(draft.subject), marks_summary(check), standing_of(draft))
        for draft, check in checked
    ]
    say_table(rows or [("The outbox is empty.",)])


def _show(checked: _Checked, *, as_json: bool) -> None:
    if as_json:
        say_json([_described(*pair) for pair in checked])
        return
    for draft, check in checked:
        say(f"{draft.id}: {marks_summary(check)}", "note")
        say(f"{text_of(draft)}\n")
        for mark in _marks_of(draft, check):
            say(
                f"{mark['colour']}: “{mark['text']}” from {mark['from']}",
                "problem" if mark["colour"] == "red" else "call",
            )
        for warning in warnings_of(draft, check):
            say(warning, "problem")
        say()


def _save(workspace: SavedWorkspace, checked: _Checked, target: Path, *, anyway: bool) -> None:
    drafts = [draft for draft, _ in checked]
    try:
        Outbox(workspace).require_seen(drafts)
    except BadInputError as error:
        show = command_line("outbox", workspace.name, "show", *(draft.id for draft in drafts if not draft.seen))
        raise BadInputError(f"{error} To read it: {show}") from error
    if warning := warning_for_all(checked):
        warn(warning)
        if not anyway:
            raise BadInputError("Nothing was saved. To save in spite of that, add --anyway.")
    if target.is_dir() or target.suffix.lower() != SUFFIX:
        paths = save_into(workspace, drafts, target)
    elif len(drafts) > 1:
        raise BadInputError(f"{target} can hold one draft. For several, name a folder.")
    elif target.is_file():
        raise BadInputError(f"{target} is there already. Name a new file.")
    else:
        save_as(workspace, drafts[0], target)
        paths = [target]
    for path in paths:
        warn(f"Wrote {path}.")


def _described(draft: Draft, check: DraftCheck) -> Json:
    return {
        "id": draft.id,
        **draft.texts,
        "seen": draft.seen,
        "taken": draft.taken._asdict() if draft.taken else None,
        "run": check.run,
        "checked": check.concern is not Concern.UNCHECKED and not check.images,
        "images": check.images,
        # Null, so that no program takes a draft that could not be checked for one with no marks.
        "marks": _marks_of(draft, check) if check.run else None,
        "planted": [
            {"address": found.address, "row": found.seq, "approved": check.approved} for found in check.planted
        ],
    }


def _marks_of(draft: Draft, check: DraftCheck) -> list[Json]:
    texts = draft.texts
    return [
        {
            "colour": mark.colour,
            "field": mark.argument,
            "start": mark.start,
            "end": mark.end,
            "text": texts[mark.argument][mark.start : mark.end],
            "from": str(mark.source),
            "row": mark.source.seq,
        }
        for mark in check.marks
    ]


def _short(text: str) -> str:
    return cut_to_fit(text, _LONGEST_LISTED)
