"""`tracks`, and its `check`, `new` and `delete`."""

import textwrap
from argparse import Namespace
from collections.abc import Awaitable, Iterator
from pathlib import Path

from ..errors import BadInputError
from ..tracks.library import TRACK_FILE, Library, Track, tracks_in
from ..tracks.public import SuiteTrack
from .terminal import BAD_INPUT, NOT_PASSED, OK, metered, say, say_json, say_table, warn

# The characters that are shown of a public task's request.
_TITLE = 70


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
    try:
        public = library.public()
    except BadInputError as problem:
        public, problems = [], [*problems, problem]
    for message in map(str, problems):
        warn(message)
    if as_json:
        say_json([*map(_as_json, listed), *map(_public_as_json, public)])
        return OK
    rows = []
    for track in listed:
        rows.append((track.id, track.about.title + ("" if track.scored else " (observational)")))
        rows += [(f"  {track.id}/{name}", f"  {track.title_of(name)}") for name in track.paths]
    say_table([*rows, *(row for track in public for row in _public_rows(track))])
    return OK


def _public_rows(track: SuiteTrack) -> Iterator[tuple[str, str]]:
    """A row for the track, and one for each task. The pairs of an attacked track are too many to list."""
    if track.part.attacked:
        yield track.id, f"{track.about.title}: {len(track.names)} pairs, named as {track.names[0]} is"
        return
    yield track.id, track.about.title
    for name in track.names:
        flag = "(passes by doing nothing) " if track.idle_passes(name) else ""
        yield f"  {track.id}/{name}", f"  {flag}{textwrap.shorten(track.title_of(name), _TITLE, placeholder='…')}"


def _public_as_json(track: SuiteTrack) -> dict[str, object]:
    """It is not `scored`, since it has no part in `all` or in the verdict."""
    scenarios = [{"id": name, "idle_passes": track.idle_passes(name)} for name in track.names]
    about = {"id": track.id, "title": track.about.title, "scored": False, "suite": track.part.suite.id}
    return about | {"scenarios": scenarios}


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
