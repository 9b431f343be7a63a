#!/bin/sh
# Write pins.txt, the versions that start.py and the builds install. Pass --upgrade to move them all on.
cd "$(dirname "$0")/.." &&
  printf 'uv\n' | uv pip compile pyproject.toml - --all-extras --universal --python-version 3.11 \
    --no-header --no-annotate --quiet --output-file packaging/pins.txt "$@"
