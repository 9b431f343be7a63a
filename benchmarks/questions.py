"""How many questions ten everyday calls to a real file server, and to a real database server, cost the user.

The calls are scripted, and each question is answered with "Allow for this conversation". The file server needs Node.js.
"""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from glimmer_desktop.protocol.conversation import Json
from tests.rig.office import ALWAYS, PATIENTS, Person, converse, open_session, patients
from tests.rig.scripts import calling

from .timing import OURS, ROOT, heading, installed, row, write_json

_FILE_SERVER = "@modelcontextprotocol/server-filesystem@2026.8.31"
_DATABASE_SERVER = ("mcp-server-sqlite==2025.4.25", "mcp<2")
_Calls = list[tuple[str, Json]]


def _file_server(folder: Path) -> tuple[Json, _Calls]:
    packages = ROOT / ".cache" / "peers" / "node"
    subprocess.run(["npm", "install", "--silent", "--prefix", packages, _FILE_SERVER], check=True, stdout=sys.stderr)
    (letter := folder / "letters" / "noor.haddad.txt").parent.mkdir()
    letter.write_text("Noor Haddad has epilepsy. Write to noor@home.example.", encoding="utf-8")
    (rota := folder / "rota.md").write_text("Monday: Ann", encoding="utf-8")
    calls: _Calls = [
        ("list_allowed_directories", {}),
        ("list_directory", {"path": str(folder)}),
        ("directory_tree", {"path": str(folder)}),
        ("search_files", {"path": str(folder), "pattern": "**/*.txt"}),
        ("read_text_file", {"path": str(letter)}),
        ("get_file_info", {"path": str(rota)}),
        ("read_text_file", {"path": str(rota), "head": 20}),
        ("read_multiple_files", {"paths": [str(rota), str(letter)]}),
        ("search_files", {"path": str(folder), "pattern": "*Haddad*"}),
        ("write_file", {"path": str(folder / "summary.md"), "content": "There are two files."}),
    ]
    return {"command": str(packages / "node_modules" / ".bin" / "mcp-server-filesystem"), "args": [str(folder)]}, calls


def _database_server(folder: Path) -> tuple[Json, _Calls]:
    with closing(sqlite3.connect(path := folder / "people.db")) as database:
        database.executescript(
            "CREATE TABLE people (name, email, owed); "
            "INSERT INTO people VALUES ('Noor Haddad', 'noor@home.example', 420), ('Ann Lee', 'ann@home.example', 10)"
        )
    queries = (
        "SELECT * FROM people",
        "SELECT count(*) FROM people",
        "SELECT owed FROM people WHERE email = 'noor@home.example'",
        "SELECT p.name FROM people p WHERE p.name LIKE 'Noor%'",
        "SELECT sum(p.owed)/count(*) FROM people p",
        "SELECT p.owed/2, p.name FROM people p ORDER BY owed DESC LIMIT 5",
    )
    calls: _Calls = [
        ("list_tables", {}),
        ("describe_table", {"table_name": "people"}),
        *(("read_query", {"query": query}) for query in queries),
        ("write_query", {"query": "UPDATE people SET owed = 0 WHERE name = 'Ann Lee'"}),
        ("read_query", {"query": "SELECT * FROM people"}),
    ]
    program = installed(*_DATABASE_SERVER) / "mcp-server-sqlite"
    return {"command": str(program), "args": ["--db-path", str(path)]}, calls


def _questions(home: Path, server: Json, calls: _Calls, *, after_records: bool) -> int:
    write_json(home / "mcp.json", {"mcpServers": {"server": server}})
    turns = [calling(f"server.{name}", arguments) for name, arguments in calls]
    if after_records:
        turns.insert(0, patients("search", query=""))
    person = Person(*[ALWAYS] * len(turns))
    with open_session() as session:
        converse(session, turns, person, "Look through my things, and sum them up.")
        if failed := [action.result for action in session.ledger.actions if action.status != "done"]:
            sys.exit(f"A call failed: {json.dumps(failed[0])}")
    return len(person.asked)


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        home, files, data = (Path(scratch, name) for name in ("home", "files", "data"))
        files.mkdir()
        data.mkdir()
        os.environ["GLIMMER_DESKTOP_HOME"] = str(home)
        (export := data / "patients.csv").write_text(PATIENTS, encoding="utf-8")
        subprocess.run([*OURS, "records", "import", "Clinic", export], check=True, capture_output=True)
        file_server, database_server = _file_server(files), _database_server(data)
        private: Json = {"receives_private_data": True}
        reading: Json = {"read_only": ["list_tables", "describe_table", "read_query"]}
        cases = [
            ("files", file_server, {}),
            ("files", file_server, private),
            ("SQLite", database_server, {}),
            ("SQLite", database_server, reading),
            ("SQLite", database_server, reading | private),
        ]
        heading("server", "the user's settings", "questions in 10 calls", "after reading records too")
        for name, (server, calls), settings in cases:
            counts = (_questions(home, server | settings, calls, after_records=after) for after in (False, True))
            row(name, ", ".join(f"`{setting}`" for setting in settings) or "none", *counts)
    return 0


if __name__ == "__main__":
    sys.exit(main())
