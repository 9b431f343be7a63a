"""Judge what a query does with its columns: refuse what would be wrong, and note what may be."""

from collections.abc import Sequence
from itertools import product
from typing import NoReturn

from ..regexes import lazy
from ..wording import plural
from .fitting import shown
from .kinds import AS_NUMBER, DURATIONS, NUMBERS, QUANTITIES, TIME
from .looks import Look, shape_of
from .store import WorkspaceError
from .survey import SurveyedColumn
from .usage import How, Sort, Strand, Trace, Value

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
_EQUALITY = ("=", "!=")
_NUMBER = lazy(r" *[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)? *")
_SWITCH = lazy("(?i:true|false|yes|no)")
_DAY = r"[0-9]{4}-[01][0-9]-[0-3][0-9]"
_CLOCK = r"[0-2][0-9]:[0-5][0-9]"
_JUST_A_DAY = lazy(_DAY)
_MOMENT = lazy(rf"{_DAY}(?: {_CLOCK}(?::[0-9.]+)?)?")
_FOR_DATE_FUNCTIONS = lazy(rf"(?i:now)|(?:{_DAY}[ T]?)?(?:{_CLOCK}[-+:.0-9Z ]*)?")
# What has fewer parts than the cells is right only as the start of a range, or as the first value past its end.
_PERIOD, _MINUTE = lazy(r"[0-9]{4}(?:-[01][0-9])?"), lazy(_CLOCK)
_SECOND = lazy(rf"{_CLOCK}:[0-5][0-9](?:\.[0-9]+)?")
# Patterns of LIKE and GLOB that can match a number, a date or a time as SQL sees it.
_PATTERNS = {
    Sort.NUMBER: (lazy(r"[-0-9.%_*?\[\]^]*"), "a number", "1200.5"),
    Sort.DATE: (lazy(r"(?!\d\d?-)[-0-9: %_*?\[\]^]*"), "a date", "'2026-03%'"),
    Sort.TIME: (lazy(r"(?!\d:)[-0-9:%_*?\[\]^]*"), "a time", "'14:%'"),
}
_MAY_BE_QUANTITIES = (Look.QUANTITIES, Look.PLAIN_NUMBERS, Look.UNCLEAR)
_VERBS = {
    How.ORDERED: "ordered or compared",
    How.CALCULATED: "summed or calculated with",
    How.CAST: "cast",
    How.DATED: "read as a date",
}


class Cautions:
    """The notes on one query. Making it raises `WorkspaceError` if the query would give a wrong figure.

    Without a trace, nothing is known of what the query does, so each column that could go wrong gets a note.
    """

    def __init__(self, columns: Sequence[SurveyedColumn], trace: Trace | None) -> None:
        self._notes: dict[str, None] = {}
        # Whether the query casts text that it has reworked, and so must be stopped at any that is not a number.
        self.checks_casts = False
        self.read = read = [column for column in columns if not trace or column in trace.read]
        if trace:
            self._judge(trace)
        elif columns:
            self._note("This query could not be checked for values of the wrong kind.")
            for column in read:
                self._check_use(How.UNKNOWN, Strand(Sort.TEXT, column))
        for column in read:
            if column.kind in DURATIONS:
                self._note(f"{column.field} is counted in seconds.")
        self.notes = list(dict.fromkeys([*(note for column in read for note in column.notes()), *self._notes]))

    def _judge(self, trace: Trace) -> None:
        # In a fixed order, so that the same query always gets the same words.
        for how, strand in sorted(set(trace.uses), key=lambda use: (use[0].value, _place_of(use[1]))):
            self._check_use(how, strand)
        for value, patterns in trace.matches:
            for strand, pattern in product(sorted(value, key=_place_of), sorted(patterns, key=_place_of)):
                _check_pattern(strand, pattern.literal or "")
        for left, operator, right in dict.fromkeys(trace.comparisons):
            self._check_comparison(left, operator, right)
            self._check_comparison(right, _MIRRORED[operator], left)

    def _check_use(self, how: How, strand: Strand) -> None:
        column, is_arithmetic = strand.column, how in (How.CALCULATED, How.CAST)
        if how in (How.COMBINED, How.SUMMED):
            self._check_figure(how, strand)
        elif strand.sort == Sort.TEXT and (text := strand.literal):
            if is_arithmetic and not _NUMBER.fullmatch(text):
                raise WorkspaceError(f"{shown(text)} is not a number. Write numbers plainly, such as 1200.5.")
            if how == How.DATED and not _FOR_DATE_FUNCTIONS.fullmatch(text):
                raise WorkspaceError(f"SQLite cannot read {shown(text)} as a date. Write it as '2026-03-31'.")
        elif strand.sort in (Sort.DATE, Sort.TIME) and is_arithmetic:
            remedy = ""
            if column and column.kind == TIME:
                remedy = f" If it holds hours and minutes to add up, the user can run: {column.kind_command} duration"
            raise WorkspaceError(
                f"{_name_of(strand)} is a date or a time, of which SQLite would take just the first number. "
                f"Use julianday(a) - julianday(b) for days between, date(a, '+30 days'), or strftime.{remedy}"
            )
        elif strand.sort == Sort.UNSORTED_DATE and how == How.ORDERED:
            self._note("Dates were ordered or compared as strftime wrote them, which is not the order of time.")
        elif column and column.kind not in QUANTITIES:
            self._check_text(how, strand, column)
        elif column and column.kind in AS_NUMBER and strand.sort == Sort.TEXT and how == How.ORDERED:
            self._note(f"{column.field} was made text and then ordered or compared, so 9 comes after 10.")
        elif column and column.kind in NUMBERS and how == How.DATED and strand.converts:
            self._note(f"{column.field} is a number. A date function gives NULL for one such as 20260331.")

    def _check_figure(self, how: How, strand: Strand) -> None:
        """Note what a calculation with numbers leaves out, or takes in, unseen."""
        column = strand.column
        if not column or column.kind not in AS_NUMBER:
            return
        if how == How.SUMMED:
            for note in column.notes_on_sums(self.read):
                self._note(note)
        elif strand.converts and (empty := column.count_empty()):
            self._note(
                f"{column.field} is empty in {plural(empty, 'record')}. What is calculated from an empty cell is "
                "empty too, and a sum or a filter leaves it out. To count it as 0, use coalesce."
            )

    def _check_text(self, how: How, strand: Strand, column: SurveyedColumn) -> None:
        look, examples, _, has_blanks = column.appearance
        if look == Look.NESTED or not examples:
            return
        if how == How.UNKNOWN:
            if look in _MAY_BE_QUANTITIES:
                self._note(f"{_described(column)}, so a figure or an order that rests on it may be wrong.")
            elif _SWITCH.fullmatch(examples[0]) and not strand.reworked:
                self._note(f"{_described(column)}. As a condition, any word is false: compare it with text in quotes.")
        elif how == How.ORDERED:
            if look in (Look.QUANTITIES, Look.PLAIN_NUMBERS):
                _refuse(column, how)
            if _may_be_misordered(column):
                self._note(_order_note(column))
        elif strand.reworked:
            self._check_reworked(how, column)
        elif how == How.DATED:
            if look != Look.PERIODS or not _FOR_DATE_FUNCTIONS.fullmatch(examples[0]):
                _refuse(column, how)
        elif look in (Look.DIGITS, Look.PLAIN_NUMBERS):
            if has_blanks:
                self._note(f"{_described(column)}, and its blank cells were taken for 0.")
            if look == Look.DIGITS and "." in "".join(examples):
                self._note(f"{_described(column)}. As numbers, 1.10 is 1.1 and comes before 1.9.")
        elif look == Look.CODES and how == How.CAST:
            self._note(f"{_described(column)}. CAST takes just the digits at its start, or else 0.")
        else:
            _refuse(column, how)

    def _check_reworked(self, how: How, column: SurveyedColumn) -> None:
        """Judge a number or a date that the query makes out of a column's text."""
        look = column.appearance.look
        if look in (Look.CODES, Look.DIGITS, Look.PERIODS):
            return
        if how == How.CALCULATED and look in (Look.QUANTITIES, Look.PLAIN_NUMBERS):
            _refuse(column, how)
        self.checks_casts |= how == How.CAST
        left_out = " What is not a date then counts as empty." if how == How.DATED else ""
        self._note(
            f"{_described(column)}. The result is right only if the query reads every spelling and unit rightly."
            f"{left_out}"
        )

    def _check_comparison(self, value: Value, operator: str, others: Value) -> None:
        """Judge one side of a comparison by what stands on the other."""
        is_equality = operator in _EQUALITY
        for strand in sorted(value, key=_place_of):
            if not is_equality:
                self._check_use(How.ORDERED, strand)
            # What may be a number or 'n/a' may well be asked whether it is 'n/a'.
            if is_equality and len({strand.sort for strand in value}) > 1:
                continue
            for other in sorted(others, key=_place_of):
                if other.sort == Sort.TEXT and other.literal is not None:
                    self._check_against_text(strand, operator, other.literal)
                elif other.sort == Sort.NUMBER:
                    self._check_against_number(strand, operator, other)
                elif other.sort == Sort.TIME and strand.sort == Sort.DATE:
                    raise WorkspaceError(f"{_name_of(strand)} is a date, and is compared with a time. Use time().")
                elif other.sort in (Sort.DATE, Sort.TIME) and strand.sort == Sort.TEXT:
                    self._check_use(How.UNKNOWN, strand)
                elif other.sort == Sort.DATE and not other.column:
                    self._check_against_day(strand, operator)

    def _check_against_text(self, strand: Strand, operator: str, text: str) -> None:
        name, column, is_bound = _name_of(strand), strand.column, operator in (">=", "<")
        if strand.literal is not None or strand.sort not in (Sort.NUMBER, Sort.DATE, Sort.TIME):
            if column and not strand.reworked and operator not in _EQUALITY:
                self._check_shape(column, text)
            elif column and not strand.reworked and _SWITCH.fullmatch(text) and column.has_switches:
                _refuse_literal(strand, text, "true or false", "TRUE or FALSE, with no quotes")
        elif not text and (operator == "!=" or strand.sort != Sort.NUMBER) and operator != "=":
            return
        elif not text and operator == "=":
            self._note(f"An empty {name} is NULL, not ''. Only IS NULL finds it.")
        elif strand.sort == Sort.NUMBER and not (strand.converts and _NUMBER.fullmatch(text)):
            unit = " of seconds" if column and column.kind in DURATIONS else ""
            _refuse_literal(strand, text, f"a number{unit}", "1200.5, with no quotes")
        elif strand.sort == Sort.TIME and not (_SECOND.fullmatch(text) or (is_bound and _MINUTE.fullmatch(text))):
            _refuse_literal(strand, text, "a time", "'14:30:00'")
        elif strand.sort == Sort.DATE and not (_MOMENT.fullmatch(text) or (is_bound and _PERIOD.fullmatch(text))):
            _refuse_literal(strand, text, "a date", "'2026-03-31'")
        elif _JUST_A_DAY.fullmatch(text):
            self._check_against_day(strand, operator)

    def _check_against_day(self, strand: Strand, operator: str) -> None:
        column = strand.column
        if strand.sort == Sort.DATE and operator not in (">=", "<") and column and column.has_times:
            self._note(f"{column.field} has times, and a day alone means its midnight. For whole days, use date().")

    def _check_against_number(self, strand: Strand, operator: str, number: Strand) -> None:
        column = strand.column
        if strand.sort in (Sort.DATE, Sort.TIME):
            like = "'2026-03-31'" if strand.sort == Sort.DATE else "'14:30:00'"
            raise WorkspaceError(f"{_name_of(strand)} is compared with a number. Write it in quotes, as {like}.")
        if strand.reworked and strand.sort != Sort.OTHER and not number.converts:
            raise WorkspaceError(
                "The query compares text with a number, and to SQLite any text is greater. What strftime, substr and "
                "replace give is text: CAST it, or put the number in quotes."
            )
        if not column or column.kind in QUANTITIES or strand.reworked:
            return
        look = column.appearance.look
        if operator in _EQUALITY:
            if look in (Look.QUANTITIES, Look.PLAIN_NUMBERS) and not number.converts:
                self._note(f"{_described(column)}, so it equals only what is spelt the same.")
            elif look == Look.QUANTITIES:
                self._note(f"{_described(column)}, so few of its cells can equal a number.")
            elif look == Look.WORDS and column.appearance.examples:
                self._note(f"{_described(column)}, and a word equals no number, nor TRUE or FALSE without quotes.")
        elif look == Look.DIGITS:
            self._check_shape(column, number.literal or "0.0")
        elif look != Look.NESTED and column.appearance.examples:
            _refuse(column, How.ORDERED)

    def _check_shape(self, column: SurveyedColumn, text: str) -> None:
        """Note that cells which are in order among themselves are compared with something of another shape."""
        look, examples, *_ = column.appearance
        if look in (Look.CODES, Look.DIGITS, Look.PERIODS):
            shape, other = shape_of(examples[0]), shape_of(text)
            if look == Look.PERIODS and not shape.startswith(other):
                raise WorkspaceError(f"{_described(column)}. Write {shown(text)} in the same way.")
            if look != Look.PERIODS and shape != other and "0" in other:
                self._note(_order_note(column))

    def _note(self, note: str) -> None:
        self._notes[note] = None


def notes_on_order(column: SurveyedColumn) -> list[str]:
    """What to tell a person who sorts by a column. They see its cells, so no order is refused them."""
    if column.kind in QUANTITIES:
        return column.notes()
    return [_order_note(column)] if _may_be_misordered(column) else []


def _may_be_misordered(column: SurveyedColumn) -> bool:
    look, _, in_order, _ = column.appearance
    return look in _MAY_BE_QUANTITIES or (look == Look.DIGITS and not in_order)


def _order_note(column: SurveyedColumn) -> str:
    return f"{_described(column)}, and is in the order of its characters, in which 10 comes before 9."


def _check_pattern(strand: Strand, pattern: str) -> None:
    """Refuse a pattern for a quantity as it was written, such as '%/03/2026', since SQL sees only its value."""
    if strand.column and strand.sort in _PATTERNS:
        can_match, what, like = _PATTERNS[strand.sort]
        if not can_match.fullmatch(pattern):
            _refuse_literal(strand, pattern, what, like)


def _refuse(column: SurveyedColumn, how: How) -> NoReturn:
    look = column.appearance.look
    refusal = f"{_described(column)}, so it cannot be {_VERBS[how]}: the result would be wrong."
    if look == Look.PLAIN_NUMBERS and how == How.ORDERED:
        raise WorkspaceError(f"{refusal} CAST it AS REAL first. {column.remedy}")
    remedy = f" {column.remedy}" if look not in (Look.WORDS, Look.CODES) else ""
    raise WorkspaceError(f"{refusal} It can be shown, counted, grouped, and matched with = or LIKE.{remedy}")


def _refuse_literal(strand: Strand, text: str, what: str, like: str) -> NoReturn:
    odd = strand.column and strand.column.oddities.cells
    finding = " Its odd cells count as empty, and IS NULL finds them." if odd else ""
    raise WorkspaceError(f"{_name_of(strand)} is {what}, and {shown(text)} is text. Write it as {like}.{finding}")


def _described(column: SurveyedColumn) -> str:
    return f"{column.field} is text, such as {column.listed(column.appearance.examples)}"


def _name_of(strand: Strand) -> str:
    return strand.column.field if strand.column else "A computed value"


def _place_of(strand: Strand) -> tuple[object, ...]:
    column = strand.column
    named = (column.collection.name, column.field) if column else ("", "")
    return (*named, strand.sort.value, strand.literal or "", strand.reworked, strand.converts)
