"""Reach a test's server at an address that a stored configuration names, without touching what is stored.

As a script, `redirected.py STORED_PORT PORT COMMAND...` runs each command, and prints its status between form feeds.
"""

import socket
import sys
from unittest.mock import patch

from glimmer_desktop.cli.main import run


def redirecting(stored_port, port):
    connect = socket.socket.connect

    def redirected(self, address):
        return connect(self, ("127.0.0.1", port) if address[1] == stored_port else address)

    return patch.object(socket.socket, "connect", redirected)


if __name__ == "__main__":
    with redirecting(int(sys.argv[1]), int(sys.argv[2])):
        for command in sys.argv[3:]:
            print(f"\f{run(command.split(), None)}\f", end="", flush=True)
