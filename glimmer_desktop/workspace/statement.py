"""Read a model's SQL far enough to make SQLite take it as it was meant."""

import copy
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate

from ..regexes import lazy
from .kinds import reading
from .store import WorkspaceError
from .words import any_case

_TOKEN = lazy(
    r"""(?P<gap>\s+|--[^\n]*|/\*.*?(?:\*/|\Z))|[xX]?'(?:[^']|'')*'|"(?:[^"]|"")*"|`(?:[^`]|``)*`|\[[^\]]*\]"""
    r"|[\w$\x80-\U0010ffff]+|.",
    re.DOTALL,
)
# Reserved words that can only be a name where a field or a collection has that name.
_ONLY_NAMES = lazy(
    "add|alter|check|commit|constraint|create|current_(?:date|time|timestamp)|default|delete|drop|foreign|group|index"
    "|insert|into|nothing|order|primary|references|returning|set|table|to|transaction|unique|update"
)
_TEXT_TYPE = lazy("char|clob|text")
# What `with_checked_casts` puts around a value. The comment tells its end from any other bracket.
CAST_CHECK = "only_number"
_CHECK_OPENS, _CHECK_CLOSES = f"{CAST_CHECK}(", "/**/) "
_MOMENT = lazy(r"'\d{4}-\d\d-\d\d[T ]\d\d:\d\d[^']*'")


class Statement:
    """One SQL statement as tokens, without comments or a closing semicolon."""

    def __init__(self, sql: str) -> None:
        self.tokens: list[str] = []
        # Whether a gap stands before each token. A result's column is named by its expression as that was spaced.
        self._spaced: list[bool] = []
        gap = False
        for found in _TOKEN.finditer(sql):
            if not found["gap"]:
                self.tokens.append(found[0])
                self._spaced.append(gap)
            gap = bool(found["gap"])
        while self.tokens[-1:] == [";"]:
            del self.tokens[-1], self._spaced[-1]
        if ";" in self.tokens:
            raise WorkspaceError("Give one SQL statement at a time.")
        # It is run inside brackets of ours, and must stay inside them.
        if any(depth < 0 for depth in self._depths()):
            raise WorkspaceError("SQL error: a bracket is closed that was never opened.")

    def without_first(self, word: str) -> "Statement":
        if self._word(0) == word:
            del self.tokens[0], self._spaced[0]
        return self

    @property
    def is_select(self) -> bool:
        return self._word(0) in ("select", "with", "values")

    @property
    def names(self) -> list[str]:
        """Whatever may name a table or a column, in lower case, but for the `tickets` of `tickets.id`."""
        return [_unquoted(token).lower() for at, token in enumerate(self.tokens) if self._word(at + 1) != "."]

    @property
    def text(self) -> str:
        return "".join(f" {token}" if gap else token for token, gap in zip(self.tokens, self._spaced, strict=True))

    @property
    def uses_every_column(self) -> bool:
        return "natural" in self.names or any(map(self._is_star, range(len(self.tokens))))

    @property
    def is_extensible(self) -> bool:
        """Whether its tables and its result can be given more columns, and it still means the same."""
        stars = [depth for at, depth in enumerate(self._depths()) if self._is_star(at)]
        by_place = any(token.isdecimal() and self._word(at - 1) in ("by", ",") for at, token in enumerate(self.tokens))
        return "natural" not in self.names and not any(stars) and not (stars and by_place)

    def as_meant(self, known: Collection[str], moments: str | None) -> "Statement":
        """The statement as SQLite should get it.

        `known` has the names of fields and collections, in lower case. `moments` is the kind of its date columns.
        """
        changed = {}
        for at, token in enumerate(self.tokens):
            if token.startswith('"') and len(token) > 1:
                # SQLite takes a double-quoted name that it does not know for a string, but never one in backticks.
                changed[at] = quoted(_unquoted(token), "`")
            elif token.lower() in known and _ONLY_NAMES.fullmatch(token.lower()) and self._word(at + 1) != "by":
                changed[at] = quoted(token, "`")
            elif moments and _MOMENT.fullmatch(token):
                # Moments compare as text, so this one must be written as the columns are.
                changed[at] = quoted(reading(moments, _unquoted(token)) or _unquoted(token), "'")
            elif self._is_foreign_pattern(at):
                changed |= {at - 1: "GLOB", at: quoted(_as_glob(_unquoted(token)), "'")}
        return self._with(changed)

    def with_results(self, results: Iterable[str]) -> "Statement":
        """The SELECT with more columns at the end of its result."""
        added = "".join(f", {result}" for result in results)
        if not added:
            return self
        ends = (at for at, depth in enumerate(self._depths()) if depth == 0 and self._word(at) == "from")
        end = next(at for at in ends if self._word(at - 1) != "distinct")  # Not that of IS DISTINCT FROM.
        return self._with({end: f"{added} FROM"})

    def with_exact_division(self) -> "Statement | None":
        """The statement with no division that drops a remainder, or None if it has none as it is."""
        casts = [range(start, end) for start, end in self._casts() if "int" in self._word(end + 1)]
        changed = {
            at: "* 1.0 /"
            for at, token in enumerate(self.tokens)
            if token == "/" and not self._is_beside_a_fraction(at) and not any(at in cast for cast in casts)
        }
        return self._with(changed) if changed else None

    def with_checked_casts(self) -> "Statement":
        """The statement with the function `CAST_CHECK` around whatever it casts to a number."""
        changed: dict[int, str] = {}
        for start, end in self._casts():
            if not _TEXT_TYPE.search(self._word(end + 1)):
                changed |= {start: f"({_CHECK_OPENS}", end: f"{_CHECK_CLOSES}{self.tokens[end]}"}
        return self._with(changed)

    def _casts(self) -> Iterator[tuple[int, int]]:
        """The places of the opening bracket and of the AS of each CAST."""
        opened: list[int] = []
        for at, token in enumerate(self.tokens):
            if token == "(":
                opened.append(at)
            elif token == ")":
                opened.pop()
            elif opened and token.lower() == "as" and self._word(opened[-1] - 1) == "cast":
                yield opened[-1], at

    def _is_beside_a_fraction(self, at: int) -> bool:
        """Whether a number such as 100.0 stands next to the token."""
        before = self._word(at - 2) == "." and self._word(at - 1).isdecimal()
        return before or (self._word(at + 1).isdecimal() and self._word(at + 2) == ".")

    def _is_star(self, at: int) -> bool:
        return self.tokens[at] == "*" and self._word(at - 1) in ("select", "distinct", "all", ",", ".")

    def _depths(self) -> Iterator[int]:
        """How many brackets are open after each token."""
        return accumulate({"(": 1, ")": -1}.get(token, 0) for token in self.tokens)

    def _with(self, changed: Mapping[int, str]) -> "Statement":
        """A copy with other text for the tokens in these places."""
        made = copy.copy(self)
        made.tokens = [changed.get(at, token) for at, token in enumerate(self.tokens)]
        return made

    def _is_foreign_pattern(self, at: int) -> bool:
        """Whether the token is the whole of a LIKE pattern, with letters whose case LIKE does not know."""
        token = self.tokens[at]
        whole = self._word(at - 1) == "like" and self._word(at + 1) not in ("escape", "|")
        return whole and token.startswith("'") and not token.isascii()

    def _word(self, at: int) -> str:
        return self.tokens[at].lower() if 0 <= at < len(self.tokens) else ""


def as_written(name: str) -> str:
    """The name of a result's column, which SQLite takes from its expression, less what was added to that."""
    return name.replace("`", '"').replace(_CHECK_OPENS, "").replace(_CHECK_CLOSES, "")


def quoted(name: str, mark: str = '"') -> str:
    return mark + name.replace(mark, mark * 2) + mark


def _unquoted(token: str) -> str:
    mark = token[0]
    if mark in "'\"`":
        return token[1:-1].replace(mark * 2, mark)
    return token[1:-1] if mark == "[" else token


def _as_glob(pattern: str) -> str:
    return any_case(pattern).replace("%", "*").replace("_", "?")
