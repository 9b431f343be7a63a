import csv
import json
import random
import re
import zipfile
from contextlib import closing
from xml.etree import ElementTree

import openpyxl
import pytest

from glimmer_desktop.console.importing import import_files
from glimmer_desktop.console.queries import Order, keep_result, places_in_order, result_of, save_result, whole_of
from glimmer_desktop.errors import BadInputError
from glimmer_desktop.exports.chart_file import export_chart
from glimmer_desktop.history.listing import RunQuery
from glimmer_desktop.ledger.records import Change
from glimmer_desktop.views.calls import call_line
from glimmer_desktop.views.charts import palette
from glimmer_desktop.views.plots import plot_svg
from glimmer_desktop.workspace.holding import cells_holding
from glimmer_desktop.workspace.plotting import plot_of
from glimmer_desktop.workspace.saved import SavedWorkspace
from glimmer_desktop.workspace.sql import QueryTable, select_all
from glimmer_desktop.workspace.store import WorkspaceError
from tests.rig.scripts import answering, calling
from tests.rig.tickets import tickets, write_tickets

ROWS = list(tickets(300))
BY_QUEUE = "SELECT queue, count(*) AS n FROM tickets GROUP BY queue"
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def workspace(tmp_path):
    import_files("Mine", [write_tickets(tmp_path / "tickets.csv", 300)])
    with closing(SavedWorkspace("Mine")) as opened:
        yield opened


@pytest.fixture
def ask(command, faulty, workspace):
    def run(turns, *options):
        server = faulty(*turns, answering("Done."))
        return command("ask", "Go.", "--workspace", "Mine", "--url", server.url, *options)

    return run


@pytest.fixture
def called(ask, app):
    """Have the model make one call, and give its action."""

    def call(tool, **arguments):
        ask([calling(tool, arguments)])
        return app.store.load(app.store.lists.find(RunQuery(), 1)[0].id).ledger.actions[0]

    return call


@pytest.fixture
def queried(called, workspace):
    return lambda sql: result_of(called("records.query", sql=sql), workspace.id)


def change_the_last_ticket(workspace, **fields):
    before = workspace.get(workspace.collection("tickets"), ROWS[-1]["id"])
    workspace.apply([Change("tickets", before["id"], before, before | fields)])


def test_a_result_is_saved_whole_and_in_the_readers_order_with_no_formula(queried, workspace, tmp_path):
    result = queried("SELECT id, amount, '=1+1' AS trap FROM tickets")
    assert (len(result.page.rows), result.total) == (100, 300)
    assert save_result(workspace, result, Order(1, descending=True), tmp_path / "all.csv") == (300, "")
    saved = list(csv.DictReader((tmp_path / "all.csv").open(encoding="utf-8-sig")))
    assert [float(row["amount"]) for row in saved] == sorted((float(row["amount"]) for row in ROWS), reverse=True)
    assert {row["trap"] for row in saved} == {"'=1+1"}
    save_result(workspace, result, None, tmp_path / "all.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "all.xlsx").read("xl/worksheets/sheet1.xml")
    assert (sheet.count(b"<row "), sheet.count(b"<f>")) == (301, 0)


def test_a_change_beyond_the_models_page_is_told_of_until_it_is_undone(queried, workspace):
    result = queried("SELECT id, queue FROM tickets")
    change_the_last_ticket(workspace, queue="moved")
    table, change = whole_of(workspace, result)
    assert table.rows[-1] == [ROWS[-1]["id"], "moved"]
    assert change.endswith("as they are now.")
    workspace.journal.undo_last()
    assert whole_of(workspace, result).change == ""


def test_a_result_that_the_model_saw_whole_is_saved_as_it_was(queried, workspace):
    result = queried(BY_QUEUE)
    change_the_last_ticket(workspace, queue="moved")
    table, change = whole_of(workspace, result)
    assert "moved" not in [queue for queue, _ in table.rows]
    assert change.endswith("as they were then.")


def test_a_query_is_not_run_again_on_another_workspace_of_the_same_name(queried, workspace):
    result = queried("SELECT id FROM tickets")._replace(workspace_id="earlier")
    with pytest.raises(WorkspaceError, match="has been deleted"):
        whole_of(workspace, result)


def test_a_kept_result_can_be_queried_and_stays_private_under_any_alias(queried, workspace):
    workspace.mark(workspace.collection("tickets"), ["amount"])
    result = queried("SELECT id, opened, upper(customer) AS a, amount * 2 AS b, queue FROM tickets")
    kept, count, _ = keep_result(workspace, result, None, "My list")
    assert (kept.name, count, kept.private) == ("my_list", 300, ("a", "b"))
    summed = select_all(workspace, "SELECT round(sum(b) / 2, 2), min(opened) FROM my_list")
    assert summed.rows == [[round(sum(float(row["amount"]) for row in ROWS), 2), min(row["opened"] for row in ROWS)]]


@pytest.mark.parametrize(("name", "cause"), [("Tickets", "is taken"), ("outbox", "is taken"), (" - ", "a name")])
def test_a_kept_result_replaces_nothing(queried, workspace, name, cause):
    with pytest.raises(WorkspaceError, match=cause):
        keep_result(workspace, queried(BY_QUEUE), None, name)
    assert list(workspace.collections()) == ["tickets"]


def test_a_kept_result_vouches_for_no_address(queried, workspace):
    keep_result(workspace, queried("SELECT id, 'thief@evil.example' AS email FROM tickets LIMIT 2"), None, "kept")
    assert list(cells_holding(workspace, "thief@evil.example")) == []


@pytest.mark.parametrize("descending", [False, True])
def test_rows_sort_by_size_then_as_text_with_the_empty_ones_last(descending):
    chance = random.Random(1)
    cells = [chance.choice([None, "", chance.randrange(99), chance.random(), "b", "A", "C"]) for _ in range(30_000)]
    places = places_in_order(QueryTable(["x"], [[cell] for cell in cells], []), Order(0, descending))
    numbers = sorted((cell for cell in cells if isinstance(cell, int | float)), reverse=descending)
    words = sorted((cell for cell in cells if cell in ("b", "A", "C")), key=str.lower, reverse=descending)
    assert [cells[place] for place in places] == numbers + words + [cell for cell in cells if cell in (None, "")]


def test_ask_draws_every_row_of_a_chart_and_not_just_the_models_page(ask, tmp_path):
    chart = {"sql": "SELECT id, amount FROM tickets", "kind": "line", "title": "<script>&"}
    finished = ask([calling("records.chart", chart)], "--chart", tmp_path / "chart.svg")
    assert finished[:2] == (0, "Done.\n")
    drawing = ElementTree.parse(tmp_path / "chart.svg")
    assert len(drawing.find(f"{SVG}polyline").get("points").split()) == 300
    assert drawing.find(f"{SVG}text").text == "<script>&"


def test_ask_says_how_to_save_a_chart_and_fails_if_one_was_wanted_in_vain(ask, command, tmp_path):
    assert "--chart=bar --out FILE.svg" in ask([calling("records.chart", {"sql": BY_QUEUE, "kind": "bar"})]).err
    assert command("records", "query", "Mine", BY_QUEUE, "--chart=bar", "--out", tmp_path / "bars.svg").status == 0
    billing = sum(row["queue"] == "billing" for row in ROWS)
    assert f"billing: {billing};" in ElementTree.parse(tmp_path / "bars.svg").getroot().get("aria-label")
    finished = ask([], "--chart", tmp_path / "none.svg")
    assert (finished.status, "made no chart" in finished.err) == (1, True)
    assert ask([], "--chart", tmp_path / "chart.png").status == 2


@pytest.mark.parametrize(
    ("sql", "kind", "cause"),
    [
        ("SELECT 'a', 5 UNION SELECT 'b', 7", "bar", "never from figures"),
        ("SELECT 'a', 5 FROM tickets LIMIT 1", "bar", "never from figures"),
        (f"{BY_QUEUE} UNION ALL SELECT 'other', 90", "bar", "never from figures"),
        ("SELECT DISTINCT queue, CASE queue WHEN 'billing' THEN 9 END FROM tickets", "bar", "never from figures"),
        ("SELECT 'a', 40 + 2 FROM tickets LIMIT 1", "bar", "never from figures"),
        ("SELECT 'a', round(abs(-4.2)) FROM tickets LIMIT 1", "bar", "never from figures"),
        ("SELECT 'a', CAST('42' AS REAL) FROM tickets LIMIT 1", "bar", "never from figures"),
        ("SELECT id, amount FROM tickets", "bar", "60 rows at most"),
        ("SELECT queue, amount FROM tickets", "line", "has repeats"),
        ("SELECT id, queue FROM tickets LIMIT 5", "bar", "queue has text"),
        ("SELECT count(*) FROM tickets", "bar", "one column of labels"),
        ("SELECT id, amount FROM tickets WHERE 0", "line", "no rows"),
    ],
)
def test_a_query_that_makes_no_true_chart_is_refused_with_the_cause(called, sql, kind, cause):
    assert cause in json.loads(called("records.chart", sql=sql, kind=kind).result)["error"]


def test_a_chart_may_scale_its_figures_and_count_by_a_condition(called):
    sql = (
        "SELECT queue, round(100.0 * sum(CASE WHEN status = 'open' THEN 1 ELSE 0 END) / count(*), 1), "
        "coalesce(sum(amount), 0) FROM tickets GROUP BY 1"
    )
    assert result_of(called("records.chart", sql=sql, kind="bar"), None).page.notes == []


@pytest.mark.parametrize(
    ("sql", "numbers"),
    [
        ("SELECT queue, count(*) * 0 + 42 FROM tickets GROUP BY 1", "42"),
        ("SELECT queue, avg(CASE queue WHEN 'billing' THEN 90 ELSE 15 END) FROM tickets GROUP BY 1", "15, 90"),
        ("SELECT id, round(more, 2) FROM (SELECT id, amount * 1.2 AS more FROM tickets WHERE amount > -5)", "1.2"),
    ],
)
def test_a_chart_names_the_numbers_that_its_query_works_into_the_figures(called, workspace, sql, numbers):
    result = result_of(called("records.chart", sql=sql, kind="line"), workspace.id)
    for notes in (result.page.notes, whole_of(workspace, result).table.notes):
        assert [note.rpartition(": ")[2] for note in notes] == [f"{numbers}."]


def test_the_answer_to_a_count_is_the_only_number_that_the_model_is_told(called, workspace):
    action = called("records.query", sql="SELECT count(*) AS n FROM tickets")
    assert json.loads(action.result) == {"rows": [{"n": 300}]}
    assert whole_of(workspace, result_of(action, workspace.id)).table.rows == [[300]]


def test_bars_have_the_lengths_of_their_figures_on_either_side_of_zero():
    plot = plot_of(QueryTable(["x", "y"], [["a", 30], ["b", -10], ["c", None]], []), "bar")
    bars = ElementTree.fromstring(plot_svg(plot, palette("light"), 800)).findall(f"{SVG}rect")[-3:]
    (zero, up), (start, down), (_, none) = ((float(bar.get("x")), float(bar.get("width"))) for bar in bars)
    assert (up, start + down, none) == pytest.approx((3 * down, zero, 0), abs=0.3)


def test_a_line_keeps_the_distances_of_its_dates_and_has_a_gap_for_an_empty_figure():
    rows = [["2026-01-01", 1], ["2026-01-02", 2], ["2026-01-05", 3], ["2026-01-06", None], ["2026-01-07", 1]]
    drawing = ElementTree.fromstring(plot_svg(plot_of(QueryTable(["x", "y"], rows, []), "line"), palette("dark"), 800))
    (line,) = drawing.findall(f"{SVG}polyline")
    first, second, third = (float(point.split(",")[0]) for point in line.get("points").split())
    assert third - second == pytest.approx(3 * (second - first), abs=0.5)


@pytest.mark.parametrize("seed", range(20))
def test_any_labels_and_figures_make_a_sound_drawing(seed):
    chance = random.Random(seed)
    labels = chance.sample(
        ["", "<&>", "\x00\uffff", "nan", "inf", "1", "1.0", "2026-03", "x" * 999], chance.randint(1, 3)
    )
    figures = [0, -1, 1e-9, 2.5, 1e18, -1e300, 7]
    table = QueryTable(["x", "y"], [[label, chance.choice(figures)] for label in labels], [])
    for kind in ("bar", "line"):
        drawing = ElementTree.fromstring(plot_svg(plot_of(table, kind), palette("light"), 500))
        assert all(0 <= float(dot.get("cy")) <= float(drawing.get("height")) for dot in drawing.iter(f"{SVG}circle"))


@pytest.mark.parametrize(
    ("tool", "arguments", "words", "outcome"),
    [
        ("records.search", {"collection": "tickets", "query": ""}, "Listed tickets", "300 found"),
        ("records.query", {"sql": "SELECT count(*) AS n FROM tickets"}, "Queried tickets", "n is 300"),
        ("records.query", {"sql": "SELECT min(id), max(id) FROM tickets"}, "Queried tickets", "1 row"),
        ("records.get", {"collection": "tickets", "id": "{x}"}, "Read {x} in tickets", "failed: There is no record"),
        ("records.delete", {"collection": "tickets", "id": ROWS[0]["id"]}, "Delete T-", "denied: "),
        ("shop.pay", {}, "Use shop.pay", "invalid: "),
    ],
)
def test_a_call_is_told_in_plain_words_and_in_the_past_only_if_it_was_done(called, tool, arguments, words, outcome):
    line = call_line(called(tool, **arguments), is_over=True)
    assert line.words.startswith(words)
    assert line.outcome.startswith(outcome)


def test_ask_ends_at_its_steps_and_can_be_given_more(ask):
    turns = [calling("records.query", {"sql": f"SELECT {number}"}) for number in range(41)]
    finished = ask(turns)
    assert finished.status == 1
    assert "all 40 steps" in finished.err
    assert "--max-steps" in finished.err
    assert ask(turns, "--max-steps", 50)[:2] == (0, "Done.\n")


def test_a_conversation_is_found_by_any_of_its_words_but_not_by_its_reasoning(ask, app):
    ask([answering("Filler. " * 800 + "The École is last.", "Hidden thought.")])
    ask([])
    talks, runs, remembered = app.store.talks, app.store.conversations(9), {}
    (found,) = talks.matching(runs, "éCOLE go", remembered)
    assert found.run == runs[1]
    assert "The École is last." in found.excerpt
    assert talks.matching(runs, "hidden", remembered) == []
    with pytest.raises(BadInputError, match="1 to 200"):
        talks.rename(runs[0].id, "  ")


def test_a_workbook_has_the_chart_beside_its_figures_and_its_title_stays_text(tmp_path):
    table = QueryTable(["queue", "open"], [["=1+1", 3], ["billing", None]], [])
    export_chart(path := tmp_path / "chart.xlsx", plot_of(table, "bar", "=Rows!A1"), ["One was left out."])
    book = openpyxl.load_workbook(path)
    assert list(book["Rows"].values) == [("queue", "open"), ("=1+1", 3), ("billing", None)]
    assert book["Notes"]["A2"].value == "One was left out."
    with zipfile.ZipFile(path) as archive:
        formulas = re.findall("<c:f>(.*?)</c:f>", archive.read("xl/charts/chart1.xml").decode())
    assert formulas == ["Rows!$B$1", "Rows!$A$2:$A$3", "Rows!$B$2:$B$3"]


def test_a_chart_of_figures_that_come_from_no_field_says_so(ask, tmp_path):
    sql = "SELECT key, value FROM json_each('[4, 5]'), (SELECT 1 FROM tickets LIMIT 1)"
    finished = ask([calling("records.chart", {"sql": sql, "kind": "bar"})], "--chart", tmp_path / "chart.svg")
    assert "may not all come from the records" in finished.err
