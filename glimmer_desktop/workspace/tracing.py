"""Follow each column through a query, by way of aliases, subqueries and functions, to where it is used.

Showing a value, grouping by it and counting it are harmless, and are not reported. A use that is not known here is
reported as `How.UNKNOWN`, never passed over.
"""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlglot import exp
from sqlglot.dialects.sqlite import SQLite
from sqlglot.errors import SqlglotError
from sqlglot.parsers.sqlite import SQLiteParser

from ..regexes import lazy
from .survey import SurveyedColumn
from .usage import Compared, How, Selected, Sort, Strand, Trace, Value, strand_of

# What it cannot parse gets a note of ours. Its own warnings would put the query in a log.
logging.getLogger("sqlglot").disabled = True

_OPERATORS = {
    exp.EQ: "=", exp.NEQ: "!=", exp.NullSafeEQ: "=", exp.NullSafeNEQ: "!=", exp.Is: "=", exp.LT: "<", exp.LTE: "<=",
    exp.GT: ">", exp.GTE: ">=",
}  # fmt: skip
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Neg)
_WRAPPERS = (exp.Paren, exp.Collate, exp.Escape, exp.Alias, exp.Where, exp.Having)
_OF_NUMBERS = lazy("sum|total|avg|abs|round|floor|ceil|ceiling|trunc|sign|sqrt|pow|power|exp|ln|log|log2|log10|mod")
_OF_TEXT = lazy("lower|upper|[lr]?trim|replace|substr|substring|group_concat|string_agg|concat|concat_ws")
_COUNTING = lazy("count|length|instr|like|glob|row_number|rank|dense_rank|ntile|json_array_length")
_CHOOSING = lazy("coalesce|ifnull|lag|lead|first_value|last_value|nth_value")
_OF_DATES = {
    "date": Sort.DATE, "datetime": Sort.DATE, "time": Sort.TIME, "julianday": Sort.NUMBER, "unixepoch": Sort.NUMBER,
}  # fmt: skip
# A format of strftime that has its largest part first, so that its text sorts as time does.
_IN_ORDER = lazy("[^%]*" + "".join(f"(?:%[{parts}][^%]*)?" for parts in ("YGFsJ", "mWUVj", "dwu", "HTR", "M", "Sf")))
_NOTHING: Value = frozenset()
_NUMBER: Value = frozenset([Strand(Sort.NUMBER)])


class _Parser(SQLiteParser):
    """Leaves each function under its own name, where sqlglot would translate it."""

    FUNCTIONS = {}
    FUNCTION_PARSERS = {"CAST": SQLiteParser.FUNCTION_PARSERS["CAST"]}


class _LostError(Exception):
    """The query has a part through which a column cannot be followed."""


class _Output(NamedTuple):
    """A column of a table or of a result. `shown` is set if it is a collection's field, taken straight from it."""

    name: str
    value: Value
    shown: Selected | None = None


_Tables = Mapping[str, Sequence[_Output]]


class _Scope(NamedTuple):
    """What a name can mean in one SELECT: a column of its tables, one of its results, or something further out."""

    tables: _Tables
    sources: list[tuple[str, Sequence[_Output]]]
    results: list[_Output]
    outer: "_Scope | None"

    def find(self, table: str, name: str) -> list[_Output]:
        found = [out for alias, outs in self.sources for out in outs if out.name == name and table in ("", alias)]
        if not found and not table:
            found = [out._replace(shown=None) for out in self.results if out.name == name]
        return found or (self.outer.find(table, name) if self.outer else [])


def trace(sql: str, collections: Mapping[str, Sequence[SurveyedColumn]]) -> Trace | None:
    """How a query uses these columns, or None if that cannot be told. Collections are named in lower case."""
    tables = {name: list(map(_stored, columns)) for name, columns in collections.items()}
    tracer, dialect = _Tracer(), SQLite()
    try:
        (tree,) = _Parser(dialect=dialect).parse(dialect.tokenize(sql), sql)
        outputs = tracer.query(tree, tables, None)
    except (SqlglotError, RecursionError, _LostError):
        return None
    tracer.found.results.extend(out.value for out in outputs)
    # Only there does each row of the result stand for one record.
    if isinstance(tree, exp.Select) and not tree.args.get("distinct") and not tree.args.get("group"):
        firsts = {out.name: out for out in reversed(outputs)}
        tracer.found.shown.extend(out.shown._replace(name=name) for name, out in firsts.items() if out.shown)
    return tracer.found


class _Tracer:
    def __init__(self) -> None:
        self.found = Trace(set(), [], [], [], [], [])

    def query(self, node: Any, tables: _Tables, outer: _Scope | None) -> list[_Output]:
        for part in node.args["with_"].expressions if node.args.get("with_") else []:
            tables = {**tables, part.alias.lower(): self._defined(part, tables, outer)}
        scope = _Scope(tables, [], [], outer)
        if isinstance(node, exp.Select):
            self._select(node, scope)
        elif isinstance(node, exp.SetOperation):
            left, right = (self.query(side, tables, outer) for side in (node.this, node.expression))
            if len(left) != len(right):
                raise _LostError
            both = [_computed(a.value | b.value) for a, b in zip(left, right, strict=True)]
            scope.results.extend(_Output(out.name, value) for out, value in zip(left, both, strict=True))
            scope.sources.append(("", [*scope.results, *map(_Output, (out.name for out in right), both)]))
        elif isinstance(node, exp.Subquery):
            scope.results.extend(_Output(out.name, out.value) for out in self.query(node.this, tables, outer))
        elif isinstance(node, exp.Values):
            for at, cells in enumerate(zip(*(row.expressions for row in node.expressions), strict=False), 1):
                scope.results.append(_Output(f"column{at}", self._all(cells, scope)))
        else:
            raise _LostError
        for term in node.args["order"].expressions if node.args.get("order") else []:
            self._use(How.ORDERED, self._term(term.this, scope))
        for limit in filter(None, (node.args.get("limit"), node.args.get("offset"))):
            self._all(limit.iter_expressions(), scope)
        return scope.results

    def _defined(self, part: Any, tables: _Tables, outer: _Scope | None) -> list[_Output]:
        """The columns of a table that WITH defines. A recursive one is followed until nothing new reaches them."""
        name, start = part.alias.lower(), part.this
        while isinstance(start, exp.SetOperation):
            start = start.this
        outputs = _renamed(part, self.query(start, tables, outer))
        while start is not part.this:
            again = _renamed(part, self.query(part.this, {**tables, name: outputs}, outer))
            grown = [_Output(a.name, a.value | b.value) for a, b in zip(outputs, again, strict=False)]
            if grown == outputs:
                break
            outputs = grown
        return outputs

    def _select(self, node: Any, scope: _Scope) -> None:
        joins = node.args.get("joins") or []
        if node.args.get("from_"):
            self._add_source(node.args["from_"].this, scope)
        every = [out for _, outs in scope.sources for out in outs]
        for join in joins:
            added = self._add_source(join.this, scope)
            shared = {name.name.lower() for name in join.args.get("using") or []}
            if join.method == "NATURAL":
                shared = {out.name for out in every} & {out.name for out in added}
            for name in sorted(shared):
                left, right = (self._read(out for out in side if out.name == name) for side in (every, added))
                self._compare(left, "=", right)
            every += [out for out in added if out.name not in shared]
        results = []
        for item in node.expressions:
            inner = item.unalias()
            if isinstance(inner, exp.Star) or (isinstance(inner, exp.Column) and inner.is_star):
                table = inner.text("table").lower()
                starred = [out for alias, outs in scope.sources if alias == table for out in outs] if table else every
                self._read(starred)
                results += starred
            else:
                named = scope.find(inner.table.lower(), inner.name.lower()) if isinstance(inner, exp.Column) else []
                shown = named[0].shown if len(named) == 1 else None
                name = item.output_name.lower() if isinstance(item, exp.Alias | exp.Column) else ""
                results.append(_Output(name, self._value(inner, scope), shown))
        scope.results.extend(results)
        conditions = [*(join.args.get("on") for join in joins), node.args.get("where"), node.args.get("having")]
        self._use(How.UNKNOWN, self._all(conditions, scope))
        self._all(node.args["group"].iter_expressions() if node.args.get("group") else [], scope)
        for window in node.args.get("windows") or []:
            self._frame(window, scope)

    def _add_source(self, node: Any, scope: _Scope) -> Sequence[_Output]:
        alias = node.alias_or_name.lower()
        if not isinstance(node, exp.Table):
            outputs = _renamed(node, self.query(node, scope.tables, scope.outer))
        elif isinstance(node.this, exp.Anonymous):  # json_each or json_tree
            inside = _reworked(self._all(node.this.expressions, scope), Sort.OTHER)
            names = ("key", "value", "type", "atom", "id", "parent", "fullkey", "path")
            outputs = [_Output(name, inside if name in ("value", "atom") else _NOTHING) for name in names]
            alias = alias or node.this.name.lower()
        elif node.name.lower() in scope.tables and not node.args.get("joins") and not node.db:
            stored = scope.tables[node.name.lower()]
            outputs = [out._replace(shown=out.shown and out.shown._replace(table=node.alias_or_name)) for out in stored]
        else:
            raise _LostError
        scope.sources.append((alias, outputs))
        return outputs

    def _term(self, node: Any, scope: _Scope) -> Value:
        """A term of ORDER BY, in which a number or a bare name means a column of the result before any other."""
        while isinstance(node, exp.Collate | exp.Paren):
            node = node.this
        place = node.this if isinstance(node, exp.Pos) else node
        if isinstance(place, exp.Literal) and place.is_int and 0 < int(place.name) <= len(scope.results):
            return scope.results[int(place.name) - 1].value
        is_bare = isinstance(node, exp.Column) and not node.table
        named = [out for out in scope.results if is_bare and out.name == node.name.lower()]
        return self._read(named) if named else self._value(node, scope)

    def _value(self, node: Any, scope: _Scope) -> Value:
        if isinstance(node, exp.Column):
            found = scope.find(node.table.lower(), node.name.lower())
            if not found and not node.name.startswith("\t"):  # That is a column of ours.
                raise _LostError
            return self._read(found)
        if isinstance(node, exp.Literal):
            return frozenset([Strand(Sort.TEXT if node.is_string else Sort.NUMBER, literal=node.name)])
        if isinstance(node, _WRAPPERS):
            return self._value(node.this, scope)
        if isinstance(node, exp.Query | exp.Values):
            return self._read(self.query(node, scope.tables, scope))
        if isinstance(node, exp.Anonymous):
            return self._call(node.name.lower(), [self._value(item, scope) for item in node.expressions])
        if isinstance(node, exp.Filter):
            self._use(How.UNKNOWN, self._value(node.expression, scope))
            return self._value(node.this, scope)
        if isinstance(node, exp.Window):
            self._frame(node, scope)
            return self._value(node.this, scope)
        if isinstance(node, exp.Case | exp.If):
            return self._case(node, scope)
        if isinstance(node, exp.Cast):
            value = self._value(node.this, scope)
            if node.to.is_type(*exp.DataType.TEXT_TYPES):
                numbers = {strand for strand in value if strand.sort == Sort.NUMBER}
                return value - numbers | _reworked(numbers)
            self._use(How.CAST, value)
            return frozenset(strand._replace(converts=True) for strand in _number_from(value))
        if isinstance(node, exp.Like | exp.Glob):
            self.found.matches.append((self._value(node.this, scope), self._value(node.expression, scope)))
            return _NUMBER
        if self._is_comparison(node, scope):
            return _NUMBER
        operands = self._all(node.iter_expressions(), scope)
        if isinstance(node, _ARITHMETIC) and len({strand.column for strand in operands if strand.column}) > 1:
            self._use(How.COMBINED, self._all(_emptying(node), scope))
        return self._operation(node, operands)

    def _operation(self, node: Any, operands: Value) -> Value:
        if isinstance(node, _ARITHMETIC):
            self._use(How.CALCULATED, operands)
            return _number_from(operands)
        if isinstance(node, exp.DPipe):
            return _reworked(operands)
        if isinstance(node, exp.JSONExtract | exp.JSONExtractScalar):
            return _reworked(operands, Sort.OTHER)
        if isinstance(node, exp.Exists | exp.Boolean):
            return _NUMBER
        if isinstance(node, exp.Distinct | exp.Tuple | exp.Pos):
            return _computed(operands)
        if isinstance(node, exp.CurrentDate | exp.CurrentTimestamp):
            return frozenset([Strand(Sort.DATE)])
        self._use(How.UNKNOWN, operands)
        return _NUMBER if isinstance(node, exp.Connector | exp.Not) else _reworked(operands, Sort.OTHER)

    def _is_comparison(self, node: Any, scope: _Scope) -> bool:
        """Whether the node compares values. If it does, the comparisons are reported."""
        if type(node) in _OPERATORS:
            others = [(_OPERATORS[type(node)], node.expression)]
        elif isinstance(node, exp.Between):
            others = [(">=", node.args["low"]), ("<=", node.args["high"])]
        elif isinstance(node, exp.In) and not node.args.get("field"):
            others = [("=", other) for other in node.expressions or [node.args.get("query")] if other]
        else:
            return False
        for operator, other in others:
            pairs = [(node.this, other)]
            if isinstance(node.this, exp.Tuple) and isinstance(other, exp.Tuple):
                pairs = list(zip(node.this.expressions, other.expressions, strict=False))
            for left, right in pairs:
                self._compare(self._value(left, scope), operator, self._value(right, scope))
        return True

    def _case(self, node: Any, scope: _Scope) -> Value:
        branches = node.args.get("ifs") or [node]
        subject = self._value(node.this, scope) if isinstance(node, exp.Case) and node.this else None
        for branch in branches:
            if subject is None:
                self._use(How.UNKNOWN, self._value(branch.this, scope))
            else:
                self._compare(subject, "=", self._value(branch.this, scope))
        outcomes = [*(branch.args.get("true") for branch in branches), node.args.get("default"), node.args.get("false")]
        return _computed(self._all(outcomes, scope))

    def _call(self, name: str, arguments: list[Value]) -> Value:
        every = _NOTHING.union(*arguments)
        first, rest = _NOTHING.union(*arguments[:1]), _NOTHING.union(*arguments[1:])
        if _OF_NUMBERS.fullmatch(name):
            self._use(How.CALCULATED, every)
            if name in ("sum", "total", "avg"):
                self._use(How.SUMMED, every)
                return _number_from(every | _NUMBER)  # Even a sum of literals tells of the rows that it is over.
            return _number_from(first if name == "round" else every)
        if _COUNTING.fullmatch(name):
            return _NUMBER
        if _OF_TEXT.fullmatch(name):
            self._use(How.UNKNOWN, rest if name.startswith("substr") else _NOTHING)
            return _reworked(first if name.startswith("substr") else every)
        if name in ("min", "max"):
            self._use(How.ORDERED, every)
            self._compare(first, "<", rest)
            return _computed(every)
        if _CHOOSING.fullmatch(name):
            return _computed(every if name in ("coalesce", "ifnull") else first.union(*arguments[2:]))
        if name in ("iif", "nullif"):
            self._use(How.UNKNOWN, first if name == "iif" else _NOTHING)
            return _computed(rest if name == "iif" else first)
        if name in _OF_DATES or name == "strftime":
            return self._dated(name, arguments)
        if name == "typeof":
            return _NOTHING
        if name.startswith("json_"):
            return _reworked(every, Sort.OTHER)
        self._use(How.UNKNOWN, every)
        return _reworked(every, Sort.TEXT if name in ("printf", "format") else Sort.OTHER)

    def _dated(self, name: str, arguments: list[Value]) -> Value:
        """The result of a date function."""
        formats = arguments.pop(0) if name == "strftime" and arguments else _NOTHING
        moment = _NOTHING.union(*arguments[:1])
        self._use(How.DATED, moment)
        self._use(How.UNKNOWN, formats.union(*arguments[1:]))
        if name != "strftime":
            return frozenset([Strand(_OF_DATES[name])])
        in_order = all(_IN_ORDER.fullmatch(strand.literal or "%") for strand in formats)
        return frozenset([Strand(Sort.TEXT if in_order else Sort.UNSORTED_DATE, reworked=True)])

    def _frame(self, window: Any, scope: _Scope) -> None:
        self._all(window.args.get("partition_by") or [], scope)
        terms = window.args["order"].expressions if window.args.get("order") else []
        self._use(How.ORDERED, self._all((term.this for term in terms), scope))

    def _all(self, nodes: Iterable[Any], scope: _Scope) -> Value:
        return _NOTHING.union(*(self._value(node, scope) for node in nodes if node))

    def _read(self, outputs: Iterable[_Output]) -> Value:
        value = _NOTHING.union(*(out.value for out in outputs))
        self.found.read.update(strand.column for strand in value if strand.column)
        return value

    def _use(self, how: How, value: Value) -> None:
        self.found.uses.extend((how, strand) for strand in value)

    def _compare(self, left: Value, operator: str, right: Value) -> None:
        self.found.comparisons.append(Compared(left, operator, right))


def _stored(column: SurveyedColumn) -> _Output:
    return _Output(column.field.lower(), frozenset([strand_of(column)]), Selected("", "", column))


def _renamed(node: Any, outputs: Sequence[_Output]) -> list[_Output]:
    """The outputs as a table of their own, under the names that its alias lists, if it does."""
    names = [name.lower() for name in node.alias_column_names] or [out.name for out in outputs]
    return [_Output(name, out.value) for name, out in zip(names, outputs, strict=False)]


def _emptying(node: Any) -> list[exp.Column]:
    """The columns of an expression whose being empty makes all of it empty."""
    if isinstance(node, exp.Column):
        return [node]
    is_call = isinstance(node, exp.Anonymous) and node.name.lower() in ("abs", "round")
    if is_call or isinstance(node, (*_ARITHMETIC, exp.Paren, exp.Cast)):
        return [column for part in node.iter_expressions() for column in _emptying(part)]
    return []


def _computed(value: Value) -> Value:
    return frozenset(strand._replace(converts=False) for strand in value)


def _reworked(strands: Iterable[Strand], sort: Sort = Sort.TEXT) -> Value:
    """The text that is cut or put together from these."""
    return frozenset(
        Strand(strand.sort if strand.sort == Sort.UNSORTED_DATE else sort, strand.column, reworked=True)
        for strand in strands
    )


def _number_from(value: Value) -> Value:
    """A number that is worked out from a value. It remembers its columns of numbers, and its literals."""
    columns = {strand.column for strand in value if strand.sort == Sort.NUMBER and strand.column}
    made_with = frozenset[str]().union(*(strand.literals for strand in value))
    is_constant = bool(value) and all(strand.is_spelt_out for strand in value)
    number = Strand(Sort.NUMBER, made_with=made_with, is_constant=is_constant)
    return frozenset([number._replace(column=column) for column in columns] or [number])
