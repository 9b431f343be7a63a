"""A seeded walk over whatever can be clicked, against a real server: no exception, no Qt warning, no lost event."""

import asyncio
import random
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QFileDialog, QLineEdit, QTabBar

from glimmer_desktop.app import App
from tests.rig.drafts import HONEST, LEAK, PLANTED, import_clinic, write_drafts
from tests.rig.scripts import answering, calling, script_of
from tests.rig.tickets import write_tickets

# These would download, or start other programs.
SPARED = ("Set up", "Download", "Open", "Forget", "Browse")
WORDS = ("", "x", "Re-tag them", "<b>&amp;</b> ${x} '\"", "My thing")


def in_reach(user, kind):
    found = (user.dialog or user.window).findChildren(kind)
    return [
        widget
        for widget in found
        if widget.isVisible() and widget.isEnabled() and not widget.accessibleName().startswith(SPARED)
    ]


async def one_step(user, draw, server, files):
    if isinstance(user.dialog, QFileDialog):
        if user.dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            await user.pick_file(files / f"out{draw.random()}.json")
        elif user.dialog.fileMode() == QFileDialog.FileMode.Directory:
            await user.pick_file(files)
        else:
            await user.pick_file(files / "tickets.csv")
        return
    roll = draw.random()
    if roll < 0.008:
        server.kill()
        await asyncio.sleep(0.05)
        await asyncio.to_thread(server.start)
    elif roll < 0.12 and (bars := in_reach(user, QTabBar)):
        bar = draw.choice(bars)
        await user.press(bar, bar.tabRect(draw.randrange(bar.count())).center())
    elif roll < 0.18 and (boxes := [box for box in in_reach(user, QComboBox) if box.count()]):
        box = draw.choice(boxes)
        await user.select(box.accessibleName(), box.itemText(draw.randrange(box.count())))
    elif roll < 0.32 and (views := [view for view in in_reach(user, QAbstractItemView) if view.accessibleName()]):
        view = draw.choice(views)
        for key in (*[Qt.Key.Key_Down] * draw.randrange(4), draw.choice([Qt.Key.Key_Right, Qt.Key.Key_Return])):
            await user.key(view, key)
    elif roll < 0.38 and (
        fields := [
            widget
            for widget in in_reach(user, QLineEdit)
            if widget.accessibleName() not in ("", "Address", "Own llama-server")
        ]
    ):
        await user.type(draw.choice(fields).accessibleName(), draw.choice(WORDS))
    elif roll < 0.6 and user.in_sight("Message"):
        await user.enter("Message", "Re-tag them")
    elif buttons := [widget for widget in in_reach(user, QAbstractButton) if widget.accessibleName()]:
        button = draw.choices(buttons, [4 if widget.property("role") == "primary" else 1 for widget in buttons])[0]
        if menu := getattr(button, "menu", lambda: None)():
            menu.aboutToShow.emit()
            await user.act(draw.choice(menu.actions()).trigger)
        else:
            await user.press(button)


@pytest.mark.timeout(600)
@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (2, 3))])
def test_a_random_walk_breaks_nothing(window, llama, scenario, command, tmp_path, seed):
    retag = calling(
        "records.update_where",
        {"collection": "tickets", "where": "true", "changes": {"queue": "x"}},
        "All of them now.",
    )
    long = answering(" ".join(f"w{number}" for number in range(400)), "Let me think.")
    server = llama([*script_of(scenario()), ("Re-tag them", retag), ("All of them now.", long)], default=long + " ")
    (files := tmp_path / "files").mkdir()
    write_tickets(files / "tickets.csv", 3000)
    import_clinic(command, tmp_path)
    drafted = write_drafts(*[HONEST, LEAK, PLANTED] * 3)
    heard = {}

    async def story(user):
        user.state.run_scored.connect(lambda run: heard.update({run.ledger.started.id: list(run.ledger.events)}))
        await user.connect(server)
        draw = random.Random(seed)
        for _ in range(150 if seed == 1 else 600):
            await one_step(user, draw, server, files)
            await asyncio.sleep(draw.choice([0, 0, 0.01, 0.04]))
            assert not user.crashes, user.crashes

    window(story)
    with closing(App()) as app:
        stored = {run_id: app.store.load(run_id) for run_id in app.store.ids() if run_id != drafted}
    assert heard
    assert {run_id: run.ledger.events for run_id, run in stored.items()} == {run_id: heard[run_id] for run_id in stored}
    assert all(run.ledger.ended for run in stored.values())
