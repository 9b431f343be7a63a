"""What a process's first tool call imports must not hold up the loop, which in the window draws too."""

import subprocess
import sys

from tests.rig.scripts import answering, calling

WATCHED_APP = """
import runpy, sys, threading

class Spy:
    def find_spec(self, name, path, target=None):
        if name == "jsonschema":
            print("on the loop:", threading.current_thread() is threading.main_thread())

sys.meta_path.insert(0, Spy())
runpy.run_module("glimmer_desktop", run_name="__main__")
"""


def test_the_validator_is_imported_in_a_thread(faulty, tmp_path):
    (path := tmp_path / "orders.csv").write_text("id,status\nA,open\nB,paid\n")
    server = faulty(calling("records.get", {"collection": "orders", "id": "A"}), answering("Done."))
    command = [sys.executable, "-c", WATCHED_APP, "ask", "Go.", "--records", path, "--url", server.url]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "on the loop: False" in done.stdout
