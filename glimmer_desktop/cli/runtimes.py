"""`runtimes` and `doctor`."""

from argparse import Namespace
from contextlib import closing
from functools import partial

import msgspec

from ..app import App
from ..errors import BadInputError
from ..runtimes.address import login_in
from ..runtimes.doctor.checks import examine
from ..runtimes.doctor.findings import detail_and_remedy
from ..runtimes.kinds import discover
from ..runtimes.saving import connect_and_save
from ..storage import keys, preferences
from .choice import chosen_runtime, saved_runtime
from .terminal import NOT_PASSED, OK, RUNTIME_FAILED, paint, say_json, say_table, warn

_MARKS = {True: ("ok", "passed"), False: ("PROBLEM", "failed"), None: ("?", "note")}


async def manage(options: Namespace) -> int:
    if options.action and not options.name:
        raise BadInputError(f"Give a name: glimmer-desktop runtimes {options.action} NAME")
    if options.action == "forget":
        preferences.forget(saved_runtime(options.name).name)
    elif options.action == "use":
        preferences.remember(saved_runtime(options.name))
    elif options.action == "save":
        with closing(App()) as app:
            runtime = msgspec.structs.replace(await chosen_runtime(options, app), name=options.name)
            await connect_and_save(runtime, partial(app.connector.connect, waiting=warn))
        if (login := login_in(options.url or "")) and not keys.save_key(runtime.url, login):
            warn(f"There is no keyring here, so the password was not saved. Set {keys.KEY_VARIABLE} to user:password.")
    saved = preferences.load()
    rows = [
        ("*" if runtime.name == saved.current else " ", runtime.name, runtime.url or "built in", runtime.model)
        for runtime in saved.runtimes
    ]
    if not options.action:
        rows += [(" ", f"(found) {found.kind}", found.url, ", ".join(found.models)) for found in await discover()]
    say_table(rows or [("No runtime is saved, and none listens on the usual ports.",)])
    return OK


async def doctor(options: Namespace) -> int:
    findings = []
    with closing(App()) as app:
        async for finding in examine(app.connector, await chosen_runtime(options, app), warn):
            findings.append(finding)
            if not options.json:
                mark, meaning = _MARKS[finding.ok]
                line = f"{finding.name:22}{detail_and_remedy(finding)}".rstrip()
                print(paint(f"{mark:8}", meaning) + paint(line, ""), flush=True)
    if options.json:
        checks = [
            {"name": finding.name, "ok": finding.ok, "detail": detail_and_remedy(finding)} for finding in findings
        ]
        say_json({"checks": checks})
    if not findings[0].ok:
        return RUNTIME_FAILED
    return NOT_PASSED if any(finding.ok is False for finding in findings) else OK
