"""The numbers of clauses and lists. Word stores only the rules for them, and counts as it lays a document out."""

import re
from xml.etree.ElementTree import Element

from ..styling import numeral
from .package import is_on, value_at

_LEVELS = 9
# No real style is based on a longer line of others, and a damaged one may be based on itself.
_LONGEST_DESCENT = 20


class Numbering:
    """Counts the numbered paragraphs of one document, which must be shown to it in order."""

    def __init__(self, numbering: Element, styles: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in styles.iter("style")}
        self._schemes = {scheme.get("abstractNumId", ""): scheme for scheme in numbering.iter("abstractNum")}
        self._lists = {listed.get("numId", ""): listed for listed in numbering.iter("num")}
        self._rules = {holder: _rules_in(holder) for holder in (*self._schemes.values(), *self._lists.values())}
        # Lists of one scheme count on from each other, unless one says that it starts anew.
        self._counts: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[Element, int]] = set()

    def label(self, properties: Element | None) -> str:
        """What stands before the next paragraph, such as `4.2` or `(b)`, given its properties."""
        sources = self._with_styles(properties)
        listed = self._lists.get(_first(sources, "numPr/numId"))
        if listed is None or (scheme := self._scheme(listed)) is None:
            return ""
        rules = self._rules[scheme] | self._rules[listed]
        style = value_at(properties, "pStyle", "none")
        of_style = next((level for level, rule in rules.items() if value_at(rule, "pStyle") == style), 0)
        level = _number(_first(sources, "numPr/ilvl"), of_style)
        if (rule := rules.get(level)) is None:
            return ""
        counts = self._count(scheme, listed, rules, level)
        if value_at(rule, "numFmt") == "bullet":
            return "•"

        def written(place: re.Match[str]) -> str:
            shown = int(place[1]) - 1
            form = value_at(rules.get(shown), ".//numFmt")
            legal = is_on(rule, "isLgl") and form != "decimalZero"
            return numeral(counts.get(shown, _start(rules, shown)), "decimal" if legal else form)

        return re.sub(r"%([1-9])", written, value_at(rule, "lvlText")[:100])

    def _count(self, scheme: Element, listed: Element, rules: dict[int, Element], level: int) -> dict[int, int]:
        counts = self._counts.setdefault(scheme, {})
        for higher in range(min(level, _LEVELS)):
            counts.setdefault(higher, _start(rules, higher))
        counts[level] = counts[level] + 1 if level in counts else _start(rules, level)
        if (listed, level) not in self._begun:
            self._begun.add((listed, level))
            counts[level] = _number(value_at(listed, f"lvlOverride[@ilvl='{level}']/startOverride"), counts[level])
        for deeper in range(level + 1, _LEVELS):
            if level < _number(value_at(rules.get(deeper), "lvlRestart"), deeper):
                counts.pop(deeper, None)
        return counts

    def _with_styles(self, properties: Element | None) -> list[Element | None]:
        """A paragraph's properties, then those of its style and of the styles that this is based on."""
        styles: list[Element] = []
        style = self._styles.get(value_at(properties, "pStyle"))
        while style is not None and len(styles) < _LONGEST_DESCENT:
            styles.append(style)
            style = self._styles.get(value_at(style, "basedOn"))
        return [properties, *(style.find("pPr") for style in styles)]

    def _scheme(self, listed: Element) -> Element | None:
        scheme = self._schemes.get(value_at(listed, "abstractNumId"))
        if style := value_at(scheme, "numStyleLink"):
            linked = self._lists.get(value_at(self._styles.get(style), "pPr/numPr/numId"))
            return self._schemes.get(value_at(linked, "abstractNumId"))
        return scheme


def _rules_in(holder: Element) -> dict[int, Element]:
    """The rules that a scheme or a list has, by level."""
    return {level: rule for rule in holder.iter("lvl") if (level := _number(rule.get("ilvl", ""))) < _LEVELS}


def _first(sources: list[Element | None], path: str) -> str:
    return next(filter(None, (value_at(source, path) for source in sources)), "")


def _number(text: str, default: int = 0) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default


def _start(rules: dict[int, Element], level: int) -> int:
    return _number(value_at(rules.get(level), "start"))
