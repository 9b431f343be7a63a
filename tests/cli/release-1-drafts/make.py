"""How `home` was made: two drafts, with the second one's conversation deleted.

It runs only with the code of commit e743f1c, from a checkout of that:

    PYTHONPATH=. python PATH/TO/make.py
"""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from glimmer_desktop.bench.bench import Bench

from tests.rig.scripts import answering, calling
from tests.rig.standin import StandIn, in_turn, llama_routes

WORK = Path("/tmp/bookshop-drafts")
ORDERS = "id,customer,email,status\nO-1,Ada Lindqvist,ada@example.org,waiting\nO-2,Bo Okafor,bo@example.org,waiting\n"


def command(*words):
    subprocess.run([sys.executable, "-m", "glimmer_desktop", *words], check=True, cwd=WORK)


def main():
    WORK.mkdir()
    (WORK / "orders.csv").write_text(ORDERS)
    os.environ |= {
        "GLIMMER_DESKTOP_HOME": str(WORK / "home"),
        "GLIMMER_DESKTOP_PORTS": "",
        "PYTHONPATH": str(Path.cwd()),
    }
    # With no field marked, that release's guard lets the names through.
    command("records", "import", "Shop", "orders.csv", "--public", "customer")
    for name in ("Ada Lindqvist", "Bo Okafor"):
        read = calling("records.search", {"collection": "orders", "query": ""})
        write = calling("outbox.send", {"to": "status", "body": f"{name} is waiting."})
        server = StandIn(llama_routes(in_turn(read, write, answering("Done."))))
        command("ask", "Write a note.", "--workspace", "Shop", "--allow-writes", "--url", server.url)
        server.stop()
    with closing(Bench()) as bench:
        bench.store.delete(bench.store.ids()[-1:])
    shutil.copytree(
        WORK / "home", Path(__file__).parent / "home", ignore=shutil.ignore_patterns("live", "*.lock", "imports")
    )
    shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
