"""Editing, merging and exporting in Records, with real clicks and keys."""

import csv
import gc

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from glimmer_desktop import garbage
from glimmer_desktop.workspace.merging.plan import MergePlan

MONDAY = 'id,status,amount,note\nA,open,10,"two\nlines"\nB,open,1200,\nC,held,30,\nD,open,pending,\nE,open,5,\n'


def written(path, text):
    path.write_text(text)
    return path


async def records_of(user, rows):
    page = await user.go("Records")
    await user.until(lambda: len(page.browser.table.rows) == rows)
    return page, page.browser.table


async def edit(user, table, row, column, text):
    await user.cell(table, row, column)
    await user.key(table, Qt.Key.Key_F2)
    await user.enter("Cell", text)


def test_a_cell_is_edited_by_keyboard_and_by_mouse(window, command, tmp_path):
    command("records", "import", "Desk", written(tmp_path / "orders.csv", MONDAY))

    async def story(user):
        page, table = await records_of(user, 5)
        await edit(user, table, 1, 1, "closed")
        await user.until(lambda: table.texts(1)[1] == "closed")
        assert table.currentIndex() == table.model().index(1, 1)

        await user.cell(table, 2, 2)
        middle = table.visualRect(table.currentIndex()).center()
        await user.act(lambda: QTest.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=middle))
        await user.enter("Cell", "soon")
        await user.reads("amount holds numbers")
        await user.enter("Value", "31")
        await user.until(lambda: table.texts(2)[2] == "31" and not user.dialog)

        await user.key(table, Qt.Key.Key_F2)
        await user.key(await user.type("Cell", "99"), Qt.Key.Key_Escape)
        await user.cell(table, 0, 3)
        await user.key(table, Qt.Key.Key_F2)
        await user.click("Save")
        await user.settle()
        assert [entry.summary for entry in page.journal.table.rows] == ["Updated C in orders", "Updated B in orders"]

    window(story)


def test_a_field_is_added_and_its_kind_is_set(window, command, tmp_path):
    command("records", "import", "Desk", written(tmp_path / "orders.csv", MONDAY))

    async def story(user):
        page, table = await records_of(user, 5)
        model, right = table.model(), Qt.ItemDataRole.TextAlignmentRole
        assert model.index(0, 2).data(right) & Qt.AlignmentFlag.AlignRight
        assert "counts as empty" in model.index(3, 2).data(Qt.ItemDataRole.AccessibleTextRole)
        await user.menu("Edit", "Add a field…")
        await user.enter("Field name", "tip")
        await user.until(lambda: model.columnCount() == 5 and table.rows and not user.dialog)
        await edit(user, table, 0, 4, "1.5")
        await user.until(lambda: table.texts(0)[4] == "1.5")
        await user.menu("Edit", "Set a field's kind…")
        await user.select("Read as", "Number")
        await user.click("Set")
        await user.until(lambda: page.opened.collection("orders").kinds["tip"] == "number")

    window(story)


def test_export_writes_the_rows_in_view_in_their_order(window, command, tmp_path):
    command("records", "import", "Desk", written(tmp_path / "orders.csv", MONDAY))

    async def story(user):
        page, table = await records_of(user, 5)
        page.browser.sort_by(2)
        await user.reads("pending")  # The note on the odd cell.
        await user.type("Filter records", "open")
        await user.until(lambda: len(table.rows) == 4)
        await user.export(tmp_path / "out.csv", "Export this collection")
        await user.reads("Wrote 4 records")

    window(story)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["id"] for row in csv.DictReader(file)] == ["E", "A", "B", "D"]


def test_a_fresh_export_is_offered_as_a_merge_and_each_conflict_is_settled(window, command, tmp_path):
    command("records", "import", "Desk", written(tmp_path / "orders.csv", MONDAY))
    fresh = "id,status,amount,email\nA,paid,10,ann@example.com\nB,paid,1200,bo@example.com\nF,open,7,fi@example.com\n"

    async def story(user):
        page, table = await records_of(user, 5)
        for row in (0, 1):
            await edit(user, table, row, 1, "mine")
            await user.until(lambda row=row: table.texts(row)[1] == "mine")
        page.bring_in([written(tmp_path / "orders.csv", fresh)])
        await user.click("Preview the merge")
        await user.reads("1 new, 0 changed, 3 missing, 0 unchanged, 2 conflicts")
        assert "already" not in user.words
        await user.click("Keep mine")
        await user.until(lambda: not user.in_sight("Merge"))
        await user.click("Take the export's")
        await user.click("Remove the 3 records that the export lacks")
        await user.click("Merge")
        await user.reads("Merged an export into orders")
        await user.until(lambda: len(table.rows) == 3 and not page.importer.busy)
        assert [table.texts(row)[1] for row in range(3)] == ["mine", "paid", "open"]
        assert page.opened.collection("orders").private == ("email",)
        await user.click("Undo")
        await user.until(lambda: len(table.rows) == 5)
        assert table.texts(1) == ["B", "mine", "1200", ""]

    window(story)


def test_the_window_asks_for_a_key(window, command, tmp_path):
    people = "name,city\nAnn,Oslo\nBo,Oslo\n"
    command("records", "import", "Desk", written(tmp_path / "people.csv", people))

    async def story(user):
        _, table = await records_of(user, 2)
        await user.menu("Edit", "Merge a fresh export…")
        await user.pick_file(written(tmp_path / "next.csv", people + "Cy,Rome\n"))
        await user.reads("These would do: name.")
        await user.click("name")
        await user.click("Compare")
        await user.click("Merge")
        await user.until(lambda: len(table.rows) == 3)

    window(story)


def test_a_field_that_a_command_takes_back_does_not_break_the_view(window, command, tmp_path):
    command("records", "import", "Desk", written(tmp_path / "orders.csv", MONDAY))
    command("records", "import", "Desk", written(tmp_path / "next.csv", "id,tip\nA,1\nB,2\n"), "--into", "orders")

    async def story(user):
        page, table = await records_of(user, 5)
        page.browser.sort_by(4)
        await user.settle()
        command("records", "undo", "Desk")
        await user.type("Filter records", "held")
        await user.until(lambda: len(table.rows) == 1)
        assert table.texts(0)[0] == "C"

    window(story)


def test_a_plan_is_freed_once_its_preview_has_closed(window, command, tmp_path):
    command("records", "import", "Desk", written(tmp_path / "orders.csv", MONDAY))

    async def story(user):
        page, _ = await records_of(user, 5)
        with garbage.paused():
            page.bring_in([written(tmp_path / "next.csv", MONDAY + "F,open,7,\n")])
            await user.click("Preview the merge")
            await user.click("Merge")
            await user.until(lambda: not page.importer.busy)
            await user.settle()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            assert not any(isinstance(held, MergePlan) for held in gc.get_objects())

    window(story)
