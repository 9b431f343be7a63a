"""Settling how a file is read in the import's preview, with real clicks."""

from glimmer_desktop.ui.records.page import OWN


def test_the_header_a_row_and_a_kind_are_chosen_in_the_preview(window, command, tmp_path):
    (path := tmp_path / "loads.csv").write_text("by,Ann\nname,weight\nBo,12 kg\nTest,999 kg\nCy,3 kg\n")

    async def story(user):
        page = await user.go("Records")
        await user.until(lambda: page.opened)
        await user.act(lambda: page.bring_in([path]))
        await user.reads("Encoding: ascii")
        await user.click("Change how it is read…")
        await user.type("Header rows", "second")
        await user.click("Read again")
        await user.reads("names no rows")
        await user.type("Header rows", "2")
        await user.type("Rows to leave out", "4")
        await user.click("Read again")
        await user.reads("Left out by your choice: line 4")
        await user.click("Change how it is read…")
        await user.select("Field", "weight")
        await user.select("Kind", "Number with a unit")
        await user.click("Read again")
        await user.click("Import")
        await user.until(lambda: "loads" in page.opened.collections() and not page.importer.busy)

    window(story)
    assert command("records", "query", OWN, "SELECT sum(weight) AS kg FROM loads").json["rows"] == [{"kg": 15}]


def test_a_batch_asks_about_a_near_total_and_lists_the_file_that_it_cannot_read(window, command, tmp_path):
    (near := tmp_path / "fees.csv").write_text("what,fee\nRent,100\nFood,250\nToplam,351\n")
    (bad := tmp_path / "bad.csv").write_text("name,fee\nAnn,5,more\n")

    async def story(user):
        page = await user.go("Records")
        await user.until(lambda: page.opened)
        await user.act(lambda: page.bring_in([near, bad]))
        await user.click("It is a total")
        await user.reads("These files will not be imported: bad.csv")
        await user.click("Import")
        await user.until(lambda: "fees" in page.opened.collections() and not page.importer.busy)

    window(story)
    assert command("records", "query", OWN, "SELECT sum(fee) AS fee FROM fees").json["rows"] == [{"fee": 350}]
