"""`setup`, `runtimes` and `doctor`."""

from argparse import Namespace
from contextlib import closing
from pathlib import Path

import msgspec

from ..app import App
from ..errors import BadInputError
from ..runtimes.builtin import setup as built_in
from ..runtimes.builtin.download import DownloadProgress, size_text
from ..runtimes.builtin.machine import FIT, this_machine
from ..runtimes.catalogue import OFFERS
from ..runtimes.doctor.checks import examine
from ..runtimes.kinds import discover
from ..storage import preferences
from ..storage.folder import home
from ..storage.preferences import BUILT_IN, SavedRuntime
from .choice import chosen_runtime, saved_runtime
from .terminal import NOT_PASSED, OK, RUNTIME_FAILED, Meter, paint, say, say_json, say_table, warn


async def setup(options: Namespace) -> int:
    if not options.model:
        say(f"This machine has {this_machine()}.")
        fit = this_machine().fit
        say_table(
            [
                (o.id, o.title, f"{size_text(o.size)} download", f"needs {size_text(o.memory)}", FIT[fit(o.memory)])
                for o in OFFERS.values()
            ]
        )
        return OK
    if options.if_none and preferences.load().runtime():
        return OK
    runtime = SavedRuntime(
        name=BUILT_IN,
        model=options.model.lower() if options.model.lower() in OFFERS else str(Path(options.model).absolute()),
        program=str(options.llama_server.absolute()) if options.llama_server else "",
        context=options.context,
        slots=options.slots,
        dflash=options.dflash,
    )
    built_in.check_choice(runtime)
    if size := built_in.missing_bytes(runtime):
        say(f"About {size_text(size)} will be downloaded into {home()}. If that is interrupted, run this again.")
    meter = Meter("", 0)

    def report(progress: DownloadProgress) -> None:
        nonlocal meter
        if progress.stage != meter.label:
            meter.close()
            warn(progress.stage + (f" ({size_text(progress.total)})" if progress.total else ""))
            meter = Meter(progress.stage, progress.total, in_bytes=True, done=progress.done)
        meter.show(progress.done)

    try:
        await built_in.set_up(runtime, report)
    finally:
        meter.close()
    with closing(App()) as app:
        facts = (await app.connector.connect(runtime)).facts
    preferences.remember(runtime)
    say(f"The built-in runtime is ready: {facts.model} on llama.cpp {facts.version or ''}".rstrip() + ".")
    return OK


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
            await app.connector.connect(runtime, warn)
        preferences.remember(runtime)
    saved = preferences.load()
    rows = [("*" if r.name == saved.current else " ", r.name, r.url or "built in", r.model) for r in saved.runtimes]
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
                mark, meaning = {True: ("ok", "passed"), False: ("PROBLEM", "failed"), None: ("?", "note")}[finding.ok]
                print(
                    paint(f"{mark:8}", meaning)
                    + paint(f"{finding.name:22}{finding.detail} {finding.remedy}".rstrip(), ""),
                    flush=True,
                )
    if options.json:
        say_json(
            {"checks": [{"name": f.name, "ok": f.ok, "detail": f"{f.detail} {f.remedy}".strip()} for f in findings]}
        )
    if not findings[0].ok:
        return RUNTIME_FAILED
    return NOT_PASSED if any(finding.ok is False for finding in findings) else OK
