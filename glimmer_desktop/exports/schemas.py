"""The published JSON Schemas, made from the types that read and write those files.

After changing one of the types: python -m glimmer_desktop.exports.schemas
"""

import msgspec

from ..bundled import RESOURCES
from ..tracks.files import ScenarioFile, TrackFile, WorkspaceFile
from .document import LedgerFile, indented

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def schemas() -> dict[str, bytes]:
    files, definitions = msgspec.json.schema_components([ScenarioFile, TrackFile, WorkspaceFile])
    track = {"title": "A file of a Glimmer Desktop track", "anyOf": files, "$defs": definitions}
    ledger = {"title": "A Glimmer Desktop ledger"} | msgspec.json.schema(LedgerFile)
    return {
        f"{name}.schema.json": indented(_DIALECT | body) + b"\n"
        for name, body in (("track", track), ("ledger", ledger))
    }


if __name__ == "__main__":
    for name, text in schemas().items():
        (RESOURCES / name).write_bytes(text)
