"""Keep what the doctor found, so that it is recorded with every later run on that runtime."""

from contextlib import suppress
from pathlib import Path

import msgspec

from ...ledger.configuration import Configuration
from ...ledger.facts import Finding, RunSettings, RuntimeFacts
from ...protocol.conversation import Dialect
from ...storage.folder import home, replacing

VISION = "vision"


def keep(facts: RuntimeFacts, dialect: Dialect, found: list[Finding]) -> None:
    path = _paths(facts, dialect)[0]
    path.parent.mkdir(exist_ok=True)
    with replacing(path, ours=True) as file:
        file.write(msgspec.json.encode(found))


def recall(facts: RuntimeFacts, dialect: Dialect) -> tuple[Finding, ...]:
    """What the doctor last found on this runtime, model and dialect; nothing if it has not been run."""
    for path in _paths(facts, dialect):
        with suppress(OSError, ValueError):  # The doctor can always be run again.
            return msgspec.json.decode(path.read_bytes(), type=tuple[Finding, ...])
    return ()


def with_findings(facts: RuntimeFacts, dialect: Dialect) -> RuntimeFacts:
    """The facts with what the doctor last found. On vision, its word counts where the runtime has none or was wrong."""
    found = recall(facts, dialect)
    arrived = next((finding.ok for finding in found if finding.name == VISION), None)
    vision = facts.vision if arrived is None or facts.vision is False else arrived
    return msgspec.structs.replace(facts, doctor=found, vision=vision)


def detail_and_remedy(finding: Finding) -> str:
    return f"{finding.detail} {finding.remedy}".strip()


def _paths(facts: RuntimeFacts, dialect: Dialect) -> list[Path]:
    """Where the findings are kept, and then where they were under another spelling of the address."""
    folder, configuration = home() / "doctor", Configuration.of(facts, RunSettings(dialect=dialect))
    return [folder / f"{spelling.id}.json" for spelling in configuration.spellings()]
