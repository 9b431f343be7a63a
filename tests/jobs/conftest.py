import pytest

from tests.rig.jobs import PRIORITY, Model, tickets, write_rows


class Desk:
    """A user at the command line, with the workspace W and a job called triage."""

    def __init__(self, command, folder, started):
        self.command, self.folder, self._started = command, folder, started

    def load(self, rows, *more):
        done = self.command("records", "import", "W", write_rows(self.folder / "tickets.csv", rows), *more)
        assert done.status == 0, done.err

    def serve(self, *rules, **options):
        self.model = self._started(Model(*rules, **options))
        return self.model

    def begin(self, count, *rules, **options):
        self.load(tickets(count))
        return self.serve(*rules, **options)

    def job(self, action, *words):
        return self.command("job", action, "triage", "--workspace", "W", *words)

    def run(self, *words, definition=PRIORITY):
        return self.job("run", *definition, "--url", self.model.url, *words)

    def answers(self, *words):
        return {row["key"]: row for row in self.job("show", "--json", *words).json["answers"]}

    def column(self, name="priority"):
        rows = self.command("records", "query", "W", "SELECT * FROM tickets").json["rows"]
        return [row.get(name) for row in rows]


@pytest.fixture
def desk(command, tmp_path, started):
    return Desk(command, tmp_path, started)
