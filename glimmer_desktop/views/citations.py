"""The findings on an answer's citations, as the window and the terminal word them."""

from collections import Counter
from collections.abc import Sequence

from ..console.citations.checking import Finding
from ..wording import cut_after, plural

_LONGEST = 200


def words_of(finding: Finding) -> str:
    """The model's words that a finding is about, on one line."""
    words = cut_after(" ".join(finding.words.split()), _LONGEST)
    return f"“{words}”" if finding.is_quotation else words


def look_of(finding: Finding) -> tuple[str, str]:
    """A finding's colour and symbol. Only a quotation that was found whole has the tick."""
    if finding.state == "found":
        return "good", "circle-check"
    if finding.state in ("elsewhere", "shortened"):
        return "warn", "triangle-alert"
    if finding.is_flagged:
        return "bad", "circle-x"
    return "muted", "page" if finding.state == "read" else "circle-help"


def summary_of(findings: Sequence[Finding]) -> str:
    """Such as `2 quotations found · 1 flagged`."""
    states = Counter(finding.state for finding in findings)
    found, shortened, read, unchecked = states["found"], states["shortened"], states["read"], states["unchecked"]
    flagged = sum(finding.is_flagged for finding in findings)
    counts = (
        (flagged, f"{flagged:,} flagged"),
        (shortened, f"{shortened:,} shortened"),
        (unchecked, f"{unchecked:,} cannot be checked"),
        (found, f"{plural(found, 'quotation')} found"),
        (read, f"{plural(read, 'citation')} with no quotation"),
    )
    return " · ".join(words for count, words in counts if count)


def warnings_on(findings: Sequence[Finding]) -> list[str]:
    """A line for each finding that is flagged or shortened, or that could not be checked."""
    return [
        f"{'Flagged. ' if finding.is_flagged else ''}{finding.verdict}: {words_of(finding)}".removesuffix(": ")
        for finding in findings
        if finding.is_flagged or finding.state in ("shortened", "unchecked")
    ]
