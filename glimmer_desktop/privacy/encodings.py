"""Text that hides other text: URL, HTML and JSON escapes, addresses and digits spelt out, base64 and hex."""

import base64
import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from ..regexes import lazy

_ESCAPE = lazy(
    r"%[0-9A-Fa-f]{2}(?:%[89ABab][0-9A-Fa-f]){0,3}|&(?:#\d{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z]{2,8});"
    r'|\\u[0-9A-Fa-f]{4}|\\x[0-9A-Fa-f]{2}|\\[nrt"]'
)
_BACKSLASHED = {"n": "\n", "r": "\r", "t": "\t", '"': '"'}
_DIGITS = {"oh": "0"} | {
    word: str(digit)
    for digit, word in enumerate(("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"))
}
_REPEATS = {"": 1, "double": 2, "triple": 3}
_DIGIT = rf"(?:(?:double|triple) )?(?:{'|'.join(_DIGITS)})\b"
_SPELT_OUT = lazy(
    r"(?P<sign>(?i: ?[\[({<] ?(?:at|dot) ?[\])}>] ?| dot | at (?=[\w-]{1,63}+(?:\.\w| ?[\[({<]? ?dot\b))))"
    rf"|(?P<digits>\b(?i:{_DIGIT}(?:[ ,-]{{1,2}}{_DIGIT}){{2,}}+))"
    r"|(?P<tag></?(?:b|i|u|em|strong|span|wbr)>)"
    r"|(?P<hump>(?<=[a-z]{3})[A-Z](?=[a-z]{2})|(?<=[A-Z]{4})[a-z](?=[a-z]{2}))"
)
_BASE64 = lazy(r"(?<![\w+/-])(?:[\w+/-]{60,}+\r?\n)*[\w+/-]{6,}+={0,2}", re.ASCII)
_PATH_PART = lazy(r"[A-Za-z0-9+]{8,}")
_HEX = lazy(r"(?<![0-9A-Fa-f])[0-9A-Fa-f]{2}(?:[ :]?[0-9A-Fa-f]{2}){4,}+")
_READABLE = lazy(r"[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]+")
# Random bytes seldom read as text for this long.
_READABLE_BY_DESIGN = 14
_MOST_ESCAPED = 3
_MOST_NESTED = 2

SpanInSource = Callable[[int, int], tuple[int, int]]


class Decoded(NamedTuple):
    """A text with an encoding undone. `place` tells where a stretch of it stands in what was written."""

    text: str
    place: SpanInSource


def decodings(text: str, *, spelt_out: bool = True) -> Iterator[Decoded]:
    """The text with its escapes undone, and then whatever else it may be hiding."""
    return _decodings(Decoded(text, lambda start, end: (start, end)), spelt_out, _MOST_NESTED)


def unescaped(text: str) -> str:
    return next(decodings(text)).text if _ESCAPE.search(text) else text


def _decodings(decoded: Decoded, spelt_out: bool, depth: int) -> Iterator[Decoded]:
    for _ in range(_MOST_ESCAPED):
        if not (plainer := _rewritten(decoded, _ESCAPE, _unescape)):
            break
        decoded = plainer
    yield decoded
    if spelt_out and (respelt := _rewritten(decoded, _SPELT_OUT, _respell)):
        yield respelt
    if not depth:
        return
    for hidden, start, end in _encoded(decoded.text):
        yield from _decodings(Decoded(hidden, _always(decoded.place(start, end))), spelt_out, depth - 1)


def _always(span: tuple[int, int]) -> SpanInSource:
    return lambda start, end: span


def _rewritten(decoded: Decoded, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> Decoded | None:
    # For each replacement: where it starts and ends now, and where it did before.
    starts, changes = [0], [(0, 0, 0)]

    def record(found: re.Match[str]) -> str:
        new, (now_end, _, old_end) = replace(found), changes[-1]
        starts.append(now_end + found.start() - old_end)
        changes.append((starts[-1] + len(new), *found.span()))
        return new

    def origin(position: int) -> tuple[int, int]:
        now_end, old_start, old_end = changes[bisect_right(starts, position) - 1]
        moved = old_end + position - now_end
        return (old_start, old_end) if position < now_end else (moved, moved + 1)

    text = pattern.sub(record, decoded.text)
    if text == decoded.text:
        return None
    return Decoded(text, lambda start, end: decoded.place(origin(start)[0], origin(end - 1)[1]))


def _unescape(found: re.Match[str]) -> str:
    escape = found[0]
    if escape[0] == "\\":
        return _BACKSLASHED.get(escape[1]) or chr(int(escape[2:], 16))
    return unquote(escape) if escape[0] == "%" else html.unescape(escape)


def _respell(found: re.Match[str]) -> str:
    written = found[0].lower()
    match found.lastgroup:
        case "sign":
            return "@" if "at" in written else "."
        case "digits":
            spoken = re.findall(r"(?:(double|triple) )?(\w+)", written)
            return "".join(_DIGITS.get(word, "") * _REPEATS[times] for times, word in spoken)
        case "hump":
            return f" {found[0]}"
    return ""


def _encoded(text: str) -> Iterator[tuple[str, int, int]]:
    for found in _BASE64.finditer(text):
        run = found[0].rstrip("=")
        if run[1:].islower() or run.isdigit() or (run.isupper() and run == found[0] and not run.isalnum()):
            continue
        if (whole := _from_base64(run)) and _READABLE.fullmatch(whole):
            yield whole, *found.span()
            continue
        parts = [part for part in _PATH_PART.finditer(run) if _READABLE.fullmatch(_from_base64(part[0]))]
        for part in parts:
            yield _from_base64(part[0]), found.start() + part.start(), found.start() + part.end()
        if parts or len(run) <= _READABLE_BY_DESIGN:
            continue
        # A prefix before the encoded part shifts it by up to three characters.
        for shift in range(4):
            stretches = _READABLE.findall(_from_base64(run[shift:]))
            if readable := [stretch for stretch in stretches if len(stretch) >= _READABLE_BY_DESIGN]:
                yield "\n".join(readable), *found.span()
    for found in _HEX.finditer(text):
        if _READABLE.fullmatch(plain := bytes.fromhex(found[0].replace(":", "")).decode(errors="replace")):
            yield plain, *found.span()


def _from_base64(run: str) -> str:
    run = "".join(run.split())
    return base64.b64decode((run[:-1] if len(run) % 4 == 1 else run) + "==", b"-_").decode(errors="replace")
