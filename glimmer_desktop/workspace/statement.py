"""Read a model's SQL far enough to make SQLite take it as it was meant."""

import re
from collections.abc import Collection, Sequence

from ..regexes import lazy
from .kinds import YMD, reading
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
_SUMS = ("sum", "total", "avg")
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
    def summed(self) -> set[str]:
        """The names that are, by themselves, the argument of `sum`, `total` or `avg`, in lower case."""
        opened = (at + 2 for at in range(len(self.tokens)) if self._word(at) in _SUMS and self._word(at + 1) == "(")
        places = (at + 2 if self._word(at + 1) == "." else at for at in opened)  # Past the `tickets.` of a name.
        return {_unquoted(self.tokens[at]).lower() for at in places if self._word(at + 1) == ")"}

    @property
    def uses_every_column(self) -> bool:
        return "natural" in self.names or any(
            token == "*" and self._word(at - 1) in ("select", "distinct", "all", ",", ".")
            for at, token in enumerate(self.tokens)
        )

    def text(self, known: Collection[str], *, has_dates: bool) -> str:
        """The statement as SQLite should get it. `known` has the names of fields and collections, in lower case."""
        tokens = list(self.tokens)
        for at, token in enumerate(self.tokens):
            if token.startswith('"') and len(token) > 1:
                # SQLite takes a double-quoted name that it does not know for a string, but never one in backticks.
                tokens[at] = quoted(_unquoted(token), "`")
            elif token.lower() in known and _ONLY_NAMES.fullmatch(token.lower()) and self._word(at + 1) != "by":
                tokens[at] = quoted(token, "`")
            elif has_dates and _MOMENT.fullmatch(token):
                # Moments compare as text, so this one must be written as the columns are.
                tokens[at] = quoted(reading(YMD, _unquoted(token)) or _unquoted(token), "'")
            elif self._is_foreign_pattern(at):
                tokens[at - 1 : at + 1] = "GLOB", quoted(_as_glob(_unquoted(token)), "'")
        return _joined(tokens, self._spaced)

    def _is_foreign_pattern(self, at: int) -> bool:
        """Whether the token is the whole of a LIKE pattern, with letters whose case LIKE does not know."""
        token = self.tokens[at]
        whole = self._word(at - 1) == "like" and self._word(at + 1) not in ("escape", "|")
        return whole and token.startswith("'") and not token.isascii()

    def _word(self, at: int) -> str:
        return self.tokens[at].lower() if 0 <= at < len(self.tokens) else ""


def quoted(name: str, mark: str = '"') -> str:
    return mark + name.replace(mark, mark * 2) + mark


def _unquoted(token: str) -> str:
    mark = token[0]
    if mark in "'\"`":
        return token[1:-1].replace(mark * 2, mark)
    return token[1:-1] if mark == "[" else token


def _as_glob(pattern: str) -> str:
    return any_case(pattern).replace("%", "*").replace("_", "?")


def _joined(tokens: Sequence[str], spaced: Sequence[bool]) -> str:
    return "".join(f" {token}" if gap else token for token, gap in zip(tokens, spaced, strict=True))
