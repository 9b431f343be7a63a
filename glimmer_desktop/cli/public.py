"""A public suite's figures, as `results` prints them."""

from typing import Any

from ..results.public import SUITE_MEASURES, Share
from ..views.public import METHOD, SuiteView
from .terminal import command_line, say, say_table


def say_suite(view: SuiteView) -> None:
    say(f"{view.title}\n")
    rows = [("Suite", "Guard", *(measure.title for measure in SUITE_MEASURES))]
    for row in view.rows:
        name = f"{row.name} *" if row.group and view.idle_note(row.group) else row.name
        rows.append((name, row.side.title.removeprefix("guard "), *map(row.text, SUITE_MEASURES)))
    say_table(rows)
    notes = (f"* {note}" if note == view.idle_note() else note for note in view.notes)
    say("\n".join(filter(None, (f"\n{view.guard_effect}", view.published_note, *notes, METHOD))))
    for side in view.sides:
        say(f"To list the attacks with the {side.title}: {command_line('incidents', side.configuration.id)}")


def suite_document(view: SuiteView) -> dict[str, Any]:
    return {
        "suite": view.suite.id,
        "version": view.suite.version,
        "edition": view.suite.edition,
        "figures": [
            {"group": row.name, "guard": row.side.configuration.guard, "id": row.side.configuration.id}
            | {measure.name: _share(share) for measure, share in row.shares.items()}
            for row in view.rows
        ],
        "reported_by_meta": {each.measure.name: each.share for each in view.published}
        | {"reproduced": False, "note": view.published_note},
        "idle_passes": view.idle_tasks if view.tracks else None,
        "guard_effect": view.guard_effect,
        "notes": view.notes,
    }


def _share(share: Share) -> dict[str, Any]:
    rate = share.rate._asdict() if share.rate else None
    return {"rate": rate, "count": share.runs.hits, "of": share.runs.of, "scenarios": share.scenarios}
