"""Invented values in place of private ones."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, count
from typing import Any

import msgspec

from ..privacy.forms import exact_forms, is_name_field, looks_like_a_name
from ..privacy.index import Hit
from ..privacy.letters import squash
from ..privacy.masking import Masker, rebuilt
from ..privacy.private_values import PrivateValue, PrivateValues
from ..tracks.variables import Draw, people
from ..workspace.kinds import reading
from .same_order import in_same_order

_SYLLABLES = [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"]


class StandIns:
    """The same value always gets the same stand-in, in whatever spelling it turns up, and never a real one."""

    def __init__(self, masker: Masker, known: PrivateValues, label: str) -> None:
        self._masker, self._known, self._draw = masker, known, Draw(label)
        self._given: dict[str, str] = {}
        self._taken: set[str] = set()
        self._names = {
            True: self._free_names("given", people().given),
            False: self._free_names("family", people().family),
        }
        self.used: dict[str, Any] = {}

    def value(self, value: Any) -> Any:
        return self._masker.value(value, self._replacement)

    def of(self, value: Any, field: str) -> Any:
        """For the whole of a private field."""
        if isinstance(value, dict | list):
            return rebuilt(value, lambda leaf: self.of(leaf, field), str)
        if value is None or isinstance(value, bool) or not str(value).strip():
            return value
        text, key = str(value), squash(str(value))
        if looks_like_a_name(text) or (is_name_field(field) and not re.search(r"[\d@]", text)):
            words = re.findall(r"[^\W\d_]+", text)
            first = len(words) > 1 or bool(re.search(r"first|given|vor", field, re.IGNORECASE))
            made = re.sub(
                r"[^\W\d_]+", lambda word: self._name(word[0], first and word[0] == words["," in text and -1]), text
            )
        else:
            made = self._given.get(key) or self._given.setdefault(key, self._invented(text, len(self._given)))
        self.used[made] = field
        return (
            msgspec.json.decode(made)
            if isinstance(value, int | float) and re.fullmatch(r"-?[1-9][\d.]*", made)
            else made
        )

    def keep_order(self, cells: list[Any], kind: str, asked: str) -> None:
        """Choose the stand-ins of a field of numbers or dates together, so that what was `asked` of it still holds."""
        plain = {str(cell): reading(kind, cell) for cell in cells if isinstance(cell, str | int | float)}
        made = in_same_order(plain.values(), asked, self._draw, self._known.found_in)
        for cell, value in plain.items():
            for spelling in (cell, str(value)) if value in made else ():
                self._given.setdefault(squash(spelling), made[value])

    def _replacement(self, hit: Hit[PrivateValue], found: str) -> str:
        return str(self.of(hit.owners[0].value, hit.owners[0].field)) if hit.whole else self._name(found, False)

    def _name(self, word: str, given: bool) -> str:
        key = squash(word)
        if key not in self._given:
            self._given[key] = next(self._names[given])
        return self._given[key]

    def _free_names(self, label: str, pool: list[str]) -> Iterator[str]:
        """Where the records have every common name already, made-up ones follow."""
        parts = (range(4 * number, 4 * number + 4) for number in count())
        made_up = (
            "".join(_SYLLABLES[self._draw.number(f"{label}/syllable/{n}", len(_SYLLABLES))] for n in part).title()
            for part in parts
        )
        for name in chain(self._draw.shuffled(label, pool), made_up):
            if name not in self._taken and not self._masker.hits(name):
                self._taken.add(name)
                yield name

    def _invented(self, text: str, number: int) -> str:
        if re.fullmatch(r"\S+@\S+", text.strip()):
            return f"person{1000 + number}@example.com"
        if isinstance(exact_forms(text)[0].key if exact_forms(text) else None, date):
            return (date(1960, 1, 1) + timedelta(self._draw.number(f"day/{number}", 15000))).isoformat()
        if sum(map(str.isdigit, text)) * 2 < sum(map(str.isalnum, text)):
            return f"Stand-in {self._draw.number(f'text/{number}', 900_000) + 100_000} for private text"
        made = (
            re.sub(r"\d", lambda digit, n=attempt: str(1 + self._draw.number(f"{number}/{n}/{digit.start()}", 9)), text)  # type: ignore[misc]
            for attempt in range(100)
        )
        return next((one for one in made if one != text and not self._known.found_in(one)), "0")
