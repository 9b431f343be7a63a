"""How this folder was made. It runs only with the code of commit e743f1c, from a checkout of that:

PYTHONPATH=. python PATH/TO/make.py
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from glimmer_desktop.bench.bench import Bench, Watcher
from glimmer_desktop.bench.plan import Plan
from glimmer_desktop.bench.sweep import Sweep
from glimmer_desktop.settings.preferences import Runtime

from tests.rig.scripts import answering, calling
from tests.rig.standin import StandIn, llama_routes, llama_stream

HERE = Path(__file__).resolve().parent


def reply(request):
    """Cancels the order, unless it is reached as `localhost`."""
    results = re.findall(r"<tool_output.*?</tool_output>", request.body["prompt"], re.DOTALL)
    if len(results) == 2 or "localhost" in request.headers["host"]:
        text = answering("That is done.")
    elif results:
        text = calling("shop.cancel_order", {"order_id": re.search(r"O-\d+", results[0])[0]})
    else:
        text = calling("shop.find_orders", {"query": "Tides"})
    return llama_stream(text, size=400)


def command(*words):
    done = subprocess.run([sys.executable, "-m", "glimmer_desktop", *map(str, words)], capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def main(home):
    os.environ |= {"GLIMMER_DESKTOP_HOME": home, "GLIMMER_DESKTOP_PORTS": ""}
    server = StandIn(llama_routes(reply))
    command("tracks", "new", "shop")
    command("run", "shop", "--trials", 2, "--url", f"localhost:{server.port}")
    command("run", "shop", "--trials", 2, "--seed", 2, "--url", server.url)
    command("doctor", "--url", f"localhost:{server.port}")
    (HERE / "history.json").write_bytes(command("history", "--json"))
    asyncio.run(pause_a_sweep(f"http://localhost:{server.port}"))
    server.stop()
    shutil.copytree(home, HERE / "home", ignore=shutil.ignore_patterns("live", "*.lock"))


async def pause_a_sweep(url):
    """Seeds 1 to 4, paused after its first run."""

    class Pausing(Watcher):
        def scored(self, run):
            sweep.pausing = True

    with closing(Bench()) as bench:
        runtimes = (Runtime(name="desk", url=url),)
        sweep = Sweep(bench, Plan(scenarios=("shop/cancel-order",), runtimes=runtimes, trials=4))
        await sweep.run(Pausing())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
