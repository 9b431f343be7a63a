"""A real llama-server behind a shell script, which makes it pass for another build or another machine's."""

import sys

import pytest

needs_shell = pytest.mark.skipif(sys.platform == "win32", reason="It wraps llama-server in a shell script.")


def wrapped(folder, program, before):
    """The path of a script that runs the shell commands `before`, and then the program."""
    script = folder / "wrapped-server"
    script.write_text(f'#!/bin/sh\n{before}\nexec "{program}" "$@"\n')
    script.chmod(0o755)
    return script
