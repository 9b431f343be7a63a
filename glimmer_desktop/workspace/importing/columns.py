"""Work out what each column holds, from all of its cells. Where two readings are possible, never guess silently."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from ...regexes import lazy
from .. import kinds
from ..kinds import COMMA, DMY, DURATION, MDY, NUMBERS, ORDERS, PAST, POINT, TIME, WHOLE, is_blank, misfits, reading
from .choices import Choices
from .table import RowBatch, SourceTable, shown

# A column is of a kind if at least this many cells fit it for each that does not.
_FITS_PER_ODD = 2
# A kind is given up once so many cells, and most of those seen, do not fit it.
_HOPELESS = 1000
_RIVALS = {DMY: MDY, MDY: DMY, POINT: COMMA, COMMA: POINT}
_STATED = {"dmy": DMY, "mdy": MDY, "point": POINT, "comma": COMMA}
_DATE_QUESTION = (
    "may have the day or the month first. Say which (--dates dmy or --dates mdy).",
    {"Month first": Choices(dates="mdy"), "Day first": Choices(dates="dmy")},
)
_DECIMAL_QUESTION = (
    "may be thousands or a fraction. Say which mark is decimal (--decimal point or --decimal comma).",
    {"Decimal comma": Choices(decimal="comma"), "Decimal point": Choices(decimal="point")},
)
# 555 123 456 would pass for an amount.
_PHONE_NAME = lazy(r"(?:^|[\W_])(?:(?:tele)?phone|telefon|mobile|tel|fax)(?:[ _]?(?:number|no))?\W*$", re.I)
_DATE_NAME = lazy(r"(?:^|[\W_])(?:date|datum|opened|closed|created|updated|due|born)(?:$|[\W_])", re.I)
_BIRTH_NAME = lazy(
    r"^(?!.*(?:expected|estimated|due|next)).*(?:birth|(?<![a-z])(?:born|d\W?o\W?b)(?![a-z])|(?-i:[a-z]D[oO][bB])"
    r"|geburt|geboren|geboorte|naissance|nacimiento|nascita|nascimento|urodzenia|рождения|生年月日|出生|생년월일)",
    re.I,
)
# Under such a name 1.10 is not 1.1. "Cost per SKU" and "days to release" are amounts.
_LABEL_NAME = lazy(
    r"^(?!.*[\W_](?:per|by|to|of|since)[\W_]|cross|no$).*(?:^|[\W_]|(?-i:(?<=[a-z])(?=[A-Z])))"
    r"(?:id|key|no|nr|#|ref|reference|code|sku|version|ver|release|revision|build|firmware|section|clause|chapter"
    r"|paragraph|wbs|icd\W?\d*|(?:item|part|line|task|step)[ _]?number)(?:[ _]?number)?\.?$",
    re.I,
)
# But 7.0 is how pandas writes the id 7, and 1.234 may be a spreadsheet's 1234.
_DOTTED = lazy(r"\d\.(?!0\b|\d{3}\b)\d|\d[eE]\d")
# Under any name, these are counted and not measured.
_COUNTED_ON = lazy(r"\.(?:8\n(\d+)\.9\n\1\.10|9\n(\d+)\.10\n\2\.11)\b")
# Among whole numbers, 02134 or A12 shows that they are all codes.
_CODE = lazy(r"[A-Z]+-?\d[\dA-Z-]*|\d[\d-]*")
_BARE_FRACTION = lazy(r"^-?0[.,]\d+$", re.M)
_SHORT_YEAR = lazy(r"^(?![^:\n]*\d{4}).*\d", re.M)
# A time of day, and the rest of its line, which is where a zone stands.
_CLOCK = lazy(r"\d?\d:\d\d(?::\d\d(?:[.,]\d+)?)?(.*)")
# 1982 to 2064, as a spreadsheet counts days.
_DAY_COUNTS = range(30_000, 60_000)


class _Cell(NamedTuple):
    number: int
    text: str


class Columns:
    """The columns of a table, which are shown all of its rows and then say what they hold."""

    def __init__(self, table: SourceTable) -> None:
        self._table = table
        self._columns = [_Column(table, field) for field in table.fields]

    def see(self, batch: RowBatch) -> None:
        for column, cells in zip(self._columns, zip(*batch.rows, strict=True), strict=False):
            column.see(cells, batch.numbers)

    @property
    def may_be_quantities(self) -> bool:
        return any(column.is_open for column in self._columns)

    def number_kinds(self, position: int) -> list[str]:
        """The ways in which a column may be summed."""
        summable, column = [POINT, COMMA, DURATION], self._columns[position]
        if column.is_empty:
            return summable
        return [kind for kind in summable if kind in column.best()] or [POINT]

    def kinds(self) -> dict[str, str]:
        choices = self._table.choices
        stated = {_STATED[word] for word in (choices.dates, choices.decimal) if word}
        # One file has one way of writing, so a column that settles it speaks for those that do not.
        settled = {best[0] for column in self._columns if len(best := column.best()) == 1}
        return {
            column.field: choices.kinds.get(column.field) or column.kind(stated, settled) for column in self._columns
        }


class _Column:
    """What has been seen of one column."""

    def __init__(self, table: SourceTable, field: str) -> None:
        self._table, self._label = table, bool(_LABEL_NAME.search(field))
        self.field = field
        # For each kind that is still possible, the plainest first: how many cells do not fit it.
        self._odd = {} if _PHONE_NAME.search(field) else dict.fromkeys((*NUMBERS, *ORDERS, TIME, DURATION), 0)
        self._first_odd: dict[str, _Cell] = {}
        # For each of two rival kinds: how many cells fit it alone.
        self._only: Counter[str] = Counter()
        self._filled = 0
        self._untidy = self._structured = self._has_codes = self._has_versions = self._has_fractions = False
        self._first: _Cell | None = None
        # By the first of two rival kinds, a cell that they read differently.
        self._unsure: dict[str, _Cell] = {}
        self._units: set[str] = set()
        # Of the batch before, since a count such as 1.9, 1.10, 1.11 may span two.
        self._last_cells: Sequence[str] = ()
        self._short_year: _Cell | None = None
        self._short_years: set[int] = set()
        self._zones: set[int | str] = set()
        self._zones_overlap = False

    def see(self, cells: Sequence[Any], numbers: Sequence[int]) -> None:
        if not self._table.all_text:
            cells = self._as_texts(cells)
        if not self._untidy:
            text = "\n".join(cells)
            self._untidy = "\xa0" in text or "\0" in text or not unicodedata.is_normalized("NFC", text)
        if self._odd and any(cells):
            self._count(cells, numbers)

    @property
    def is_open(self) -> bool:
        """Whether any kind but text is still possible."""
        return bool(self._odd)

    @property
    def is_empty(self) -> bool:
        return not self._filled

    def best(self) -> list[str]:
        """The kinds that leave the fewest odd cells, if those are few enough."""
        fewest = min(self._odd.values(), default=0)
        if not self._filled or self._filled - fewest < fewest * _FITS_PER_ODD:
            return []
        return [kind for kind, odd in self._odd.items() if odd == fewest]

    def kind(self, stated: set[str], settled: set[str]) -> str:
        if self._structured:
            return kinds.JSON
        if not (best := self.best()) or self._must_stay_text(best[0], stated):
            return kinds.UNTIDY if self._untidy else kinds.TEXT
        kind = best[0]
        if _RIVALS.get(kind) in best and (unsure := self._unsure.get(kind)):
            kind = self._chosen(unsure, {kind, _RIVALS[kind]}, stated, settled)
        if (odd := self._odd[kind]) and (value := reading(kind, self._first_odd[kind].text)) is not None:
            self._note(self._first_odd[kind], f"is spelt unlike the others, and is read as {value}.")
        elif odd:
            what = "a number" if kind in NUMBERS else f"a {kind.partition(',')[0]}"
            others = f" So do {odd - 1:,} more." if odd > 1 else ""
            self._note(self._first_odd[kind], f"is not {what}. It keeps its text, and counts as empty.{others}")
        if kind in ORDERS:
            return self._refined(kind)
        if (first := self._first) and kind == DURATION:
            self._note(first, f"is read as {reading(kind, first.text)} seconds.")
        elif first and _DATE_NAME.search(self.field) and int(kinds.number_in(kind, first.text) or 0) in _DAY_COUNTS:
            self._note(first, "is read as a number. If it counts days, format it as a date and save the file again.")
        return kind

    def _as_texts(self, cells: Sequence[Any]) -> list[str]:
        """The text among cells of JSON. Other values are counted, and then blanked."""
        types = Counter(type(cell) for cell in cells if cell != b"null")
        self._structured |= bytes in types
        if int in types or float in types:
            self._filled += types[int] + types[float]
            possible = (POINT, COMMA) if float in types else NUMBERS
            self._odd = {kind: odd for kind, odd in self._odd.items() if kind in possible}
        texts = [cell if type(cell) is str else "" for cell in cells]
        stripped = list(map(str.strip, texts))
        self._untidy |= stripped != texts
        return stripped

    def _count(self, cells: Sequence[str], numbers: Sequence[int]) -> None:
        def first(test: Callable[[str], object]) -> _Cell | None:
            return next((cell for cell in _filled(cells, numbers) if test(cell.text)), None)

        counts = Counter(cells)
        for blank in kinds.blanks_among(counts):
            del counts[blank]
        self._filled += counts.total()
        self._first = self._first or first(bool)
        odd: dict[str, set[str]] = {}
        for kind in self._odd:
            # Whatever fits the plainer kind fits this one too.
            plainer = odd.get(WHOLE if kind in NUMBERS else kinds.YMD) if kind in _RIVALS else None
            odd[kind] = misfits(kind, counts if plainer is None else plainer)
            if kind == COMMA:
                odd[kind] |= self._table.true_numbers.intersection(counts)
            self._odd[kind] += sum(map(counts.__getitem__, odd[kind]))
            if odd[kind] and kind not in self._first_odd and (cell := first(odd[kind].__contains__)):
                self._first_odd[kind] = cell
        for kind, rival in ((POINT, COMMA), (DMY, MDY)):
            if kind in odd and rival in odd:
                self._only.update({kind: len(odd[rival] - odd[kind]), rival: len(odd[kind] - odd[rival])})
                both = odd.get(WHOLE if kind == POINT else kinds.YMD, set(counts)) - odd[kind] - odd[rival]
                if kind not in self._unsure:
                    differing = {text for text in both if reading(kind, text) != reading(rival, text)}
                    if differing and (cell := first(differing.__contains__)):
                        self._unsure[kind] = cell
        if either := [odd[kind] for kind in (POINT, COMMA) if kind in odd]:
            self._see_numbers(cells, set(counts), set.intersection(*either), odd.get(WHOLE))
        if orders := [kind for kind in ORDERS if kind in odd and len(odd[kind]) < len(counts)]:
            order = min(orders, key=lambda kind: len(odd[kind]))
            dates = counts.keys() - odd[order]
            self._see_dates(order, dates)
            if self._short_years and not self._short_year:
                self._short_year = first(lambda text: text in dates and _SHORT_YEAR.match(text))
        self._odd = {kind: n for kind, n in self._odd.items() if n < _HOPELESS or n * 2 < self._filled}

    def _see_numbers(self, cells: Sequence[str], values: set[str], odd: set[str], not_whole: set[str] | None) -> None:
        self._has_codes |= any(map(_CODE.fullmatch, odd))
        if amounts := (values if not_whole is None else not_whole) - odd:
            text, self._last_cells = "\n".join([*self._last_cells, *cells]), cells[-2:]
            self._units |= kinds.units_in(amounts)
            self._has_fractions |= bool(_BARE_FRACTION.search(text))
            self._has_versions |= bool(_COUNTED_ON.search(text) or (self._label and _DOTTED.search(text)))

    def _see_dates(self, order: str, dates: set[str]) -> None:
        text = "\n".join(dates)
        if _SHORT_YEAR.search(text):
            days = (reading(order, short) for short in dates if _SHORT_YEAR.match(short))
            self._short_years |= {int(day[:4]) for day in days if day}
        endings = set(_CLOCK.findall(text)) - {""}
        zones = {zone for ending in endings if (zone := kinds.zone_of(f"2026-01-01 1:00:00{ending}")) is not None}
        self._zones |= zones
        if len(zones) > 1 and not self._zones_overlap:
            on_day = defaultdict(set)
            for moment in set(_CLOCK.sub(r"11:00:00\1", text).split("\n")):
                if (day := reading(order, moment)) and (zone := kinds.zone_of(moment, order)) is not None:
                    on_day[day[:10]].add(zone)
            # One place has two zones only on the Sunday when its clocks change.
            shared = (day for day, zones_of_day in on_day.items() if len(zones_of_day) > 1)
            self._zones_overlap = any(date.fromisoformat(day).isoweekday() != 7 for day in shared)

    def _must_stay_text(self, kind: str, stated: set[str]) -> bool:
        """Whether cells that fit the kind would be misread as it."""
        units = self._units | ({"plain fractions"} if "%" in self._units and self._has_fractions else set())
        if (kind == WHOLE and self._has_codes) or (kind in NUMBERS and self._label and self._odd[kind]):
            return True
        if kind in NUMBERS and len(units) > 1:
            why = f"mixes {', '.join(sorted(units))}, which cannot be added up"
        elif kind in NUMBERS and self._has_versions:
            why = "holds ids or versions, in which 1.10 is not 1.1"
        elif kind in (DMY, MDY) and kind not in stated and self._only[_RIVALS[kind]] * 10 > self._only[kind]:
            why = "has dates with the day first and dates with the month first"
        else:
            return False
        self._table.notes.append(f"The column {self.field} {why}, so it is text.")
        return True

    def _chosen(self, unsure: _Cell, rivals: set[str], stated: set[str], settled: set[str]) -> str:
        if told := stated & rivals:
            return told.pop()
        is_money = POINT in rivals and bool(self._units - {"%"})
        if len(others := settled & rivals) == 1:
            kind, why = others.pop(), "to agree with the other columns"
        elif DMY in rivals or self._table.commas_ambiguous or (is_money and re.search(r"\.\d{3}$", unsure.text)):
            question, answers = _DATE_QUESTION if DMY in rivals else _DECIMAL_QUESTION
            raise self._table.question(unsure.number, f"{shown(unsure.text)} {question}", answers, self.field)
        elif is_money and "." in unsure.text:  # As in 1.200 €, with the sign where those who write so put it.
            kind, why = COMMA, "since money seldom has three decimals"
        else:
            kind, why = POINT, "taking the point as the decimal mark"
        self._note(unsure, f"is read as {reading(kind, unsure.text)}, {why}.")
        return kind

    def _refined(self, order: str) -> str:
        """The twin of an order of dates that suits the column's zones and short years."""
        offsets = [zone for zone in self._zones if isinstance(zone, int)]
        is_one_place = len(offsets) == len(self._zones) and max(offsets, default=0) - min(offsets, default=0) <= 60
        now = date.today().year
        ahead = self._short_years | {now}
        behind = {year - 100 if year > now else year for year in ahead}
        kind = order
        if len(self._zones) > 1 and (self._zones_overlap or not is_one_place):
            kind = kinds.IN_UTC[order]
            self._table.notes.append(f"The column {self.field} has several time zones, so it is read in UTC.")
        # Of two centuries, the one that keeps the column's years closest together is the likelier.
        elif _BIRTH_NAME.search(self.field) or max(behind) - min(behind) < max(ahead) - min(ahead):
            kind = PAST[order]
        if short := self._short_year:
            self._note(short, f"has a short year, and is read as {reading(kind, short.text)}.")
        return kind

    def _note(self, cell: _Cell, remark: str) -> None:
        self._table.notes.append(f"In {self.field}, {shown(cell.text)} ({self._table.place(cell.number)}) {remark}")


def _filled(cells: Sequence[str], numbers: Sequence[int]) -> Iterator[_Cell]:
    return (_Cell(number, cell) for number, cell in zip(numbers, cells, strict=True) if cell and not is_blank(cell))
