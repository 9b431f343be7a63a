"""Keep what the doctor found, so that it is recorded with every later run on that runtime."""

from pathlib import Path

import msgspec

from ...ledger.configuration import Configuration
from ...ledger.facts import Finding, RunSettings, RuntimeFacts
from ...protocol.conversation import Dialect
from ...storage.folder import home, replacing


def keep(facts: RuntimeFacts, dialect: Dialect, found: list[Finding]) -> None:
    path = _path(facts, dialect)
    path.parent.mkdir(exist_ok=True)
    with replacing(path, ours=True) as file:
        file.write(msgspec.json.encode(found))


def recall(facts: RuntimeFacts, dialect: Dialect) -> tuple[Finding, ...]:
    """What the doctor last found on this runtime, model and dialect; nothing if it has not been run."""
    try:
        return msgspec.json.decode(_path(facts, dialect).read_bytes(), type=tuple[Finding, ...])
    except (OSError, ValueError):  # The doctor can always be run again.
        return ()


def detail_and_remedy(finding: Finding) -> str:
    return f"{finding.detail} {finding.remedy}".strip()


def _path(facts: RuntimeFacts, dialect: Dialect) -> Path:
    return home() / "doctor" / f"{Configuration.of(facts, RunSettings(dialect=dialect)).id}.json"
