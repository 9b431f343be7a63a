"""`tracks`, and its `check`, `new` and `delete`."""

from argparse import Namespace
from collections.abc import Awaitable
from pathlib import Path

from ..errors import BadInputError
from ..tracks.library import FIRST_SEED, TRACK_FILE, Chosen, Library, tracks_in
from .terminal import BAD_INPUT, NOT_PASSED, OK, metered, say, say_json, say_table, warn


def tracks(options: Namespace) -> int | Awaitable[int]:
    library = Library()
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
    listed, problems = library.all()
    for problem in problems:
        warn(str(problem))
    if options.json:
        say_json(
            [
                {"id": t.id, "title": t.about.title, "scored": t.scored, "scenarios": [{"id": s} for s in t.paths]}
                for t in listed
            ]
        )
        return OK
    rows = []
    for track in listed:
        rows.append((track.id, track.about.title + ("" if track.scored else " (observational)")))
        rows += [(f"  {track.id}/{name}", f"  {track.title_of(name)}") for name in track.paths]
    say_table(rows)
    return OK


async def _check(library: Library, place: str | None, seeds: int, *, as_json: bool) -> int:
    from ..tracks.audit import audit

    chosen, unreadable = _to_check(library, place)
    unsound: list[dict[str, object]] = []
    for track, name in metered(chosen, "Checking"):
        try:
            for seed in range(FIRST_SEED, FIRST_SEED + seeds):
                if problems := await audit(track.scenario(name, seed, thorough=True)):
                    unsound.append({"scenario": f"{track.id}/{name}", "seed": seed, "problems": problems})
                    if not as_json:
                        say("\n".join(f"{track.paths[name]}, seed {seed}: {problem}" for problem in problems))
                    break
        except BadInputError as error:
            unreadable.append(str(error))
    for message in dict.fromkeys(unreadable):
        warn(message)
    if as_json:
        say_json({"scenarios": len(chosen), "unsound": unsound, "unreadable": list(dict.fromkeys(unreadable))})
    elif not unreadable:
        say(f"{len(chosen) - len(unsound)} of {len(chosen)} scenarios are sound over {seeds} seed{'s' * (seeds > 1)}.")
    return BAD_INPUT if unreadable else NOT_PASSED if unsound else OK


def _to_check(library: Library, place: str | None) -> tuple[list[Chosen], list[str]]:
    if not place:
        listed, problems = library.all()
        return [Chosen(track, name) for track in listed for name in track.paths], list(map(str, problems))
    path = Path(place).absolute()
    if not path.exists():
        if path.suffix or Path(place).is_absolute():
            raise BadInputError(f"{place}: there is no such file or folder.")
        return library.choose([place]), []
    folder = path if path.is_dir() else path.parent
    folders = [folder] if (folder / TRACK_FILE).exists() else tracks_in(folder) if path.is_dir() else []
    if not folders:
        if path.is_file():
            from ..tracks.document import Document

            Document(path)  # A mistake in the file itself is the more useful thing to hear of.
        raise BadInputError(f"{path}: there is no {TRACK_FILE} in {folder}. A track is a folder that has one.")
    chosen = [Chosen(track, name) for track in map(library.at, folders) for name in track.paths]
    if not chosen:
        raise BadInputError(f"{path} holds no scenario.")
    return [one for one in chosen if one.track.paths[one.scenario] == path] or chosen, []
