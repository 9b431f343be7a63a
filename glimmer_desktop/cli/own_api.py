"""`tracks new` with `--from-api` or `--from-mcp`."""

from argparse import Namespace

from ..authoring.api.guessing import doubts_about, guesses_for
from ..authoring.api.making import track_from_api
from ..authoring.api.operations import Api, Operation, cost_of, matching
from ..authoring.api.sources import api_in_file, api_of_server
from ..errors import BadInputError
from ..tracks.library import Library
from .terminal import OK, say, say_json, say_table, warn

_MOST_NOTES = 12


async def new_from_api(library: Library, options: Namespace) -> int:
    if options.action != "new" or not (options.from_api or options.from_mcp):
        raise BadInputError(
            "These options go with: glimmer-desktop tracks new NAME --from-api FILE, or --from-mcp SERVER"
        )
    if not options.path and not options.list:
        raise BadInputError("Give the new track a name: glimmer-desktop tracks new NAME")
    api = api_in_file(options.from_api) if options.from_api else await api_of_server(options.from_mcp)
    taken = matching(api, options.tools or ())
    if options.list:
        _list(api, taken, as_json=options.json)
        return OK
    made = await track_from_api(library, options.path, api, taken)
    if options.json:
        say_json({"folder": str(made.track.folder), "scenarios": list(made.track.paths), "notes": made.notes})
        return OK
    warn(made.summary)
    for note in made.notes[:_MOST_NOTES]:
        warn(f"  {note}")
    if more := len(made.notes[_MOST_NOTES:]):
        warn(f"  And {more:,} more.")
    say(str(made.track.folder))
    return OK


def _list(api: Api, taken: list[Operation], *, as_json: bool) -> None:
    guesses = guesses_for(api)
    rows = [
        {
            "name": operation.name,
            "effect": guesses[operation.name].effect,
            "tokens": operation.tokens,
            "group": operation.group,
            "route": operation.route,
        }
        for operation in taken
    ]
    doubts = [doubts_about(operation, guesses[operation.name]) for operation in taken]
    if as_json:
        say_json({"tools": [row | {"notes": own} for row, own in zip(rows, doubts, strict=True)], "notes": api.notes})
        return
    marked = [row | {"effect": f"{row['effect']} ?"} if own else row for row, own in zip(rows, doubts, strict=True)]
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    say_table([tuple(columns), *(tuple(str(row[name]) for name in columns) for row in marked)])
    legend = ["A tool with a ? needs your attention, and --json says why."] if any(doubts) else []
    for note in (*api.notes, *legend, f"{cost_of(taken)}."):
        warn(note)
