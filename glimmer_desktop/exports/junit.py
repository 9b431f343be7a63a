"""JUnit XML, for a CI server: a suite for each track, and a case for each run."""

import re
from collections.abc import Iterable
from typing import IO
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from .document import RunRecord

_TAGS = {"failed": "failure", "cut_off": "failure", "error": "error", "stopped": "skipped", "not_run": "skipped"}
_COUNTERS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(records: Iterable[RunRecord], file: IO[bytes]) -> None:
    root = Element("testsuites", name="Glimmer Desktop")
    suites: dict[str, Element] = {}
    for record in records:
        track = record.track or "console"
        if track not in suites:
            suites[track] = SubElement(root, "testsuite", name=_clean(track))
        facets = filter(None, (record.runtime.model, record.settings.strength, f"seed {record.seed}"))
        name = f"{record.scenario or record.id} [{', '.join(facets)}]"
        seconds = sum(turn.total_ms or 0 for turn in record.turns) / 1000
        case = SubElement(suites[track], "testcase", classname=_clean(track), name=_clean(name), time=f"{seconds:.3f}")
        if tag := _TAGS.get(record.outcome):
            lines = [record.message, *(f"{check.name}: {check.detail}" for check in record.checks if not check.passed)]
            text = _clean("\n".join(filter(None, lines)) or record.outcome)
            SubElement(case, tag, type=record.outcome, message=text.partition("\n")[0]).text = text
    for parent in (root, *suites.values()):
        parent.attrib |= {counter: str(len(list(parent.iter(tag)))) for counter, tag in _COUNTERS.items()}
    indent(root)
    ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)


def _clean(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
