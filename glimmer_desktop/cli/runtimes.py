"""`setup`, `runtimes` and `doctor`."""

from argparse import Namespace
from contextlib import closing
from functools import partial

import msgspec

from ..app import App
from ..errors import BadInputError
from ..runtimes.builtin import setup as built_in
from ..runtimes.builtin.download import DownloadProgress, size_text
from ..runtimes.builtin.machine import FIT, this_machine
from ..runtimes.catalogue import OFFERS
from ..runtimes.doctor.checks import examine
from ..runtimes.doctor.findings import detail_and_remedy
from ..runtimes.kinds import discover
from ..runtimes.saving import connect_and_save
from ..storage import preferences
from ..storage.folder import home
from .choice import chosen_runtime, saved_runtime
from .terminal import NOT_PASSED, OK, RUNTIME_FAILED, Meter, paint, say, say_json, say_table, warn

_MARKS = {True: ("ok", "passed"), False: ("PROBLEM", "failed"), None: ("?", "note")}


async def setup(options: Namespace) -> int:
    if not options.model:
        _say_offers()
        return OK
    if options.if_none and preferences.load().runtime():
        return OK
    runtime = built_in.runtime_for(
        options.model,
        str(options.llama_server or ""),
        context=options.context,
        slots=options.slots,
        dflash=options.dflash,
    )
    built_in.check_choice(runtime)  # Before a download is announced.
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
        with closing(App()) as app:
            facts = (await built_in.set_up(runtime, report, app.connector.connect)).facts
    finally:
        meter.close()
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
            await connect_and_save(runtime, partial(app.connector.connect, waiting=warn))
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


def _say_offers() -> None:
    machine = this_machine()
    say(f"This machine has {machine}.")
    rows = []
    for offer in OFFERS.values():
        download, memory = f"{size_text(offer.size)} download", f"needs {size_text(offer.memory)}"
        rows.append((offer.id, offer.title, download, memory, FIT[machine.fit(offer.memory)]))
    say_table(rows)
