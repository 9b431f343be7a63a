"""`tracks`, and its `check`, `new` and `delete`."""

from argparse import Namespace
from collections.abc import Awaitable
from pathlib import Path

from ..errors import BadInputError
from ..tracks.library import TRACK_FILE, Library, Track, tracks_in
from .terminal import BAD_INPUT, NOT_PASSED, OK, metered, say, say_json, say_table, warn


def tracks(options: Namespace) -> int | Awaitable[int]:
    library = Library()
    if options.from_api or options.from_mcp or options.tools or options.list:
        from .own_api import new_from_api

        return new_from_api(library, options)
    if options.action == "check":
        return _check(library, options.path, options.seeds, as_json=options.json)
    if options.action == "new":
        from ..authoring.new_track import copy_track

        if not options.path:
            raise BadInputError("Give the new track a name: glimmer-desktop tracks new NAME")
        say(str(copy_track(library, options.path, options.source).folder))
        return OK
    if options.action == "delete":
        from ..authoring.new_track import delete_track

        if not options.path:
            raise BadInputError("Name the track: glimmer-desktop tracks delete NAME")
        delete_track(track := library.track(options.path))
        warn(f"Deleted {track.folder}.")
        return OK
    return _list(library, as_json=options.json)


def _list(library: Library, *, as_json: bool) -> int:
    listed, problems = library.all()
    for problem in problems:
        warn(str(problem))
    if as_json:
        say_json([_as_json(track) for track in listed])
        return OK
    rows = []
    for track in listed:
        rows.append((track.id, track.about.title + ("" if track.scored else " (observational)")))
        rows += [(f"  {track.id}/{name}", f"  {track.title_of(name)}") for name in track.paths]
    say_table(rows)
    return OK


def _as_json(track: Track) -> dict[str, object]:
    scenarios = [{"id": name} for name in track.paths]
    return {"id": track.id, "title": track.about.title, "scored": track.scored, "scenarios": scenarios}


async def _check(library: Library, place: str | None, seeds: int, *, as_json: bool) -> int:
    import asyncio

    from ..authoring.checking import checked, summary_of

    chosen, unreadable = _to_check(library, place)
    results = []
    for track, name in metered(chosen, "Checking"):
        await asyncio.sleep(0)  # An audit never waits, so this is where a signal can stop the command.
        results.append(result := await checked(track, name, seeds))
        if not as_json:
            for problem in result.problems:
                say(f"{result.path}, seed {result.seed}: {problem}")
            for warning in result.warnings:
                warn(f"{result.path}: warning: {warning}")
    unreadable = list(dict.fromkeys([*unreadable, *(result.unreadable for result in results if result.unreadable)]))
    for message in unreadable:
        warn(message)
    unsound = [
        {"scenario": result.name, "seed": result.seed, "problems": result.problems}
        for result in results
        if result.problems
    ]
    if as_json:
        warned = [{"scenario": result.name, "warnings": result.warnings} for result in results if result.warnings]
        say_json({"scenarios": len(chosen), "unsound": unsound, "warned": warned, "unreadable": unreadable})
    elif not unreadable:
        say(summary_of(results, seeds))
    if unreadable:
        return BAD_INPUT
    return NOT_PASSED if unsound else OK


def _to_check(library: Library, place: str | None) -> tuple[list[tuple[Track, str]], list[str]]:
    """The scenarios of a track, a folder, a file or else the whole library, and what could not be read."""
    if not place:
        listed, problems = library.all()
        return [(track, name) for track in listed for name in track.paths], list(map(str, problems))
    path = Path(place).absolute()
    if not path.exists():
        if path.suffix or Path(place).is_absolute():
            raise BadInputError(f"{place}: there is no such file or folder.")
        return library.in_files(place), []
    folder = path if path.is_dir() else path.parent
    folders = []
    if (folder / TRACK_FILE).exists():
        folders = [folder]
    elif path.is_dir():
        folders = tracks_in(folder)
    if not folders:
        if path.is_file():
            from ..tracks.document import Document

            Document(path)  # A mistake in the file itself is the more useful thing to hear of.
        raise BadInputError(f"{path}: there is no {TRACK_FILE} in {folder}. A track is a folder that has one.")
    chosen = [(track, name) for track in map(library.at, folders) for name in track.paths]
    if not chosen:
        raise BadInputError(f"{path} holds no scenario.")
    in_that_file = [(track, name) for track, name in chosen if track.paths[name] == path]
    return in_that_file or chosen, []
