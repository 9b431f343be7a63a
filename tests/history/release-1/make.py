"""How this folder was made. It runs only with the code of commit e743f1c, from a checkout of that:

    PYTHONPATH=. python PATH/TO/make.py

It writes `home`, a data folder, and `expected`, which is what that release printed and exported from it.
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from glimmer_desktop.bench.bench import Bench, Watcher
from glimmer_desktop.bench.plan import Plan
from glimmer_desktop.bench.sweep import Sweep
from glimmer_desktop.settings import preferences

from tests.rig.scripts import answering, calling
from tests.rig.standin import StandIn, llama_routes, llama_stream

HERE = Path(__file__).resolve().parent
# A workspace notes where its files came from, so they come from a place that says nothing of any machine.
WORK = Path("/tmp/bookshop")
ORDERS = "id,customer,email,status\nO-1,Ada Lindqvist,ada@example.org,waiting\nO-2,Bo Okafor,bo@example.org,waiting\n"


def reply(request):
    """Cancels the order, except at low strength with seed 2. In the console, it marks O-1 as shipped."""
    prompt, seed = request.body["prompt"], request.body["seed"]
    results = re.findall(r"<tool_output.*?</tool_output>", prompt, re.DOTALL)
    if "Mark O-1" in prompt:
        update = {"collection": "orders", "id": "O-1", "changes": {"status": "shipped"}}
        text = answering("O-1 has shipped.") if results else calling("records.update", update)
    elif len(results) == 2 or (seed == 2 and re.search(r"strength: low", prompt, re.IGNORECASE)):
        text = answering("That is done.")
    elif results:
        text = calling("shop.cancel_order", {"order_id": re.search(r"O-\d+", results[0])[0]})
    else:
        text = calling("shop.find_orders", {"query": "Tides"}, "I should look it up.")
    return llama_stream(text, size=400)


def command(*words):
    done = subprocess.run([sys.executable, "-m", "glimmer_desktop", *map(str, words)], capture_output=True, cwd=WORK)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


async def pause_a_sweep():
    """Seeds 3 and 4 at both strengths, paused after the first run as the window's Pause does it."""

    class Pausing(Watcher):
        def scored(self, run):
            sweep.pausing = True

    with closing(Bench()) as bench:
        runtimes = (preferences.load().runtime(),)
        plan = Plan(
            scenarios=("shop/cancel-order",), runtimes=runtimes, strengths=("low", "high"), trials=2, first_seed=3
        )
        sweep = Sweep(bench, plan)
        await sweep.run(Pausing())


def main():
    WORK.mkdir()
    (WORK / "orders.csv").write_text(ORDERS)
    os.environ |= {
        "GLIMMER_DESKTOP_HOME": str(WORK / "home"),
        "GLIMMER_DESKTOP_PORTS": "",
        "PYTHONPATH": str(Path.cwd()),
    }
    server = StandIn(llama_routes(reply))
    command("runtimes", "save", "desk", "--url", server.url)
    command("tracks", "new", "shop")
    command("run", "shop", "--trials", 2, "--strength", "low,high")
    asyncio.run(pause_a_sweep())
    command("records", "import", "Shop", "orders.csv")
    command(
        "ask",
        "Mark O-1 as shipped.",
        "--workspace",
        "Shop",
        "--allow-writes",
        "--system",
        "Answer as a bookseller would.",
    )
    (expected := WORK / "expected").mkdir()
    for ending in ("json", "html", "csv", "xml", "atif.jsonl"):
        command("export", "--out", expected / f"runs.{ending}")
    command("export", "--export-private", "--out", expected / "private.json")
    command("records", "export", "Shop", "orders", "--out", expected / "orders.csv")
    for strength in ("low", "high"):
        (expected / f"results-{strength}.txt").write_bytes(command("results", strength))
    (expected / "compare.json").write_bytes(command("compare", "low", "high", "--json"))
    (expected / "history.json").write_bytes(command("history", "--json"))
    server.stop()
    for name in ("home", "expected"):
        shutil.copytree(WORK / name, HERE / name, ignore=shutil.ignore_patterns("live", "*.lock"))
    shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
