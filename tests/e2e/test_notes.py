import json

from tests.rig.scripts import answering, calling

RAISE = {"collection": "bills", "where": "true", "compute": {"amount": "amount * 1.05"}}


def test_an_approval_shows_what_a_change_leaves_out_and_the_model_is_told_too(window, faulty, command, tmp_path):
    (path := tmp_path / "bills.csv").write_text('inv,amount\nA,£900.00\nB,"£1,200.00"\nC,£85.00\nD,waived\n', "utf-8")
    command("records", "import", "Books", path)
    model = faulty(calling("records.update_where", RAISE), answering("Done."))

    async def story(user):
        await user.connect(model)
        user.state.go("Console", "Books")
        await user.enter("Message", "Add 5 %")
        console = user.page("Console")
        await user.reads("3 records will be updated.")
        await user.until(lambda: "left as it is in 1 record with an odd value" in console.approval.effect.toPlainText())
        await user.click("Allow once")
        await user.settle()
        (action,) = console.ledger.actions
        assert "waived" in json.loads(action.result)["notes"][0]

    window(story)
    assert command("records", "query", "Books", "SELECT sum(amount) AS s FROM bills").json["rows"] == [{"s": 2294.25}]
