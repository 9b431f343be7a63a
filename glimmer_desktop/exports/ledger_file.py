"""The JSON ledger: write it, and read it in on another machine, one run at a time."""

import codecs
import math
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

import msgspec

from ..errors import BadInputError, StorageError
from ..ledger.ledger import Ledger
from ..ledger.verdict import Run, Verdict
from ..protocol.conversation import Json
from ..results.tally import tally_of
from ..storage.folder import home, not_utf8, opened
from ..storage.formats import Format
from .carried_images import hand_over
from .document import RunRecord, indented

# A migration changes one run of the file, in place.
FORMAT: Format[Json] = Format()
_CHUNK = 2**18
_DEEPEST = 500
_STORABLE = range(-(2**63), 2**63)
_NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_OUTLINE = "it must be an object with one `format`, which is a whole number from 1 up, and one list of `runs`"

# The parser's tokens, each a kind and a value.
_Tokens = Iterator[tuple[str, Any]]


def write(records: Iterable[RunRecord], file: IO[bytes]) -> None:
    file.write(b'{"format": %d, "runs": [\n' % FORMAT.number)
    for number, record in enumerate(records):
        file.write((b",\n" if number else b"") + indented(record))
    file.write(b"\n]}\n")


class StagedLedger:
    """A ledger's runs, copied to a file of our own, one to a line. Unlike a pipe, it reads the same each time."""

    def __init__(self, path: Path, lines: IO[bytes], format_: int) -> None:
        self._path, self._lines, self._format = path, lines, format_

    def __iter__(self) -> Iterator[Run | None]:
        """Each run, or None for one that is masked and so has no events. A damaged run raises `BadInputError`."""
        self._lines.seek(0)
        for number, line in enumerate(self._lines, 1):
            place = f"{self._path}, run {number}"
            try:
                record = msgspec.json.decode(self._migrated(line), type=RunRecord)
                run = _run_of(record) if record.events else None
            except (msgspec.DecodeError, RecursionError) as error:
                raise _not_a_ledger(place, error) from error
            except (IndexError, ValueError) as error:
                raise BadInputError(f"{place}: its events are out of order, or some are missing.") from error
            except OverflowError as error:
                raise BadInputError(f"{place}: it holds a number that is out of range.") from error
            if run:
                hand_over(record.images or {}, run.ledger, place)
            yield run

    def _migrated(self, line: bytes) -> bytes:
        if self._format == FORMAT.number:
            return line
        run = msgspec.json.decode(line, type=Json)
        FORMAT.migrate(run, self._format, self._path)
        return msgspec.json.encode(run)


@contextmanager
def staged(path: Path) -> Iterator[StagedLedger]:
    """Read a ledger file, or `-` for standard input, holding no more than one run in memory."""
    # In the data folder, since the system's temporary one may be kept in memory. The file has no name.
    folder = home()
    try:
        with tempfile.TemporaryFile(dir=folder) as lines:
            yield StagedLedger(path, lines, _copy_runs(_tokens(path), lines, path))
    except OSError as error:
        raise StorageError(f"{path} could not be copied into {folder}: {error.strerror}.") from error


def _tokens(path: Path) -> _Tokens:
    """The file's JSON as tokens. Whole numbers of any size are exact, and the others are the nearest float."""
    import ijson

    # We feed the parser, since its iterator would yield tokens with Python's refusal of a huge number still pending.
    parsed = ijson.sendable_list()
    parser = ijson.basic_parse_coro(parsed)
    try:
        with opened(path) as file:
            chunk = file.read(_CHUNK).removeprefix(codecs.BOM_UTF8)
            while chunk:
                parser.send(chunk)
                for kind, value in parsed:
                    yield kind, _float(value) if type(value) is Decimal else value
                parsed.clear()
                chunk = file.read(_CHUNK)
        parser.close()
    except ijson.JSONError as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        raise _not_a_ledger(path, reason.partition("\n")[0].rstrip(".")) from error
    except UnicodeDecodeError as error:
        raise not_utf8(path) from error
    # The last two are how ijson passes on Python's refusal of a number with thousands of digits.
    except (ArithmeticError, ValueError, SystemError) as error:
        raise _not_a_ledger(path, "it holds a number that is out of range") from error


def _float(number: Decimal) -> float:
    if not math.isfinite(nearest := float(number)):
        raise OverflowError
    return nearest


def _copy_runs(tokens: _Tokens, lines: IO[bytes], path: Path) -> int:
    """Write each run on a line. Returns the file's format, which may stand before the runs or after them."""
    format_, has_runs = 0, False
    if next(tokens, None) != ("start_map", None):
        raise _not_a_ledger(path, _OUTLINE)
    for kind, key in tokens:
        if kind == "end_map":
            break
        kind, value = first = next(tokens)
        if key == "format" and not format_ and type(value) is int and value > 0:
            FORMAT.require_known(format_ := value, path)
        elif key == "runs" and not has_runs and kind == "start_array":
            has_runs = True
            while (first := next(tokens))[0] != "end_array":
                lines.write(msgspec.json.encode(_built(_value(first, tokens, path))) + b"\n")
        elif key in ("format", "runs"):
            raise _not_a_ledger(path, _OUTLINE)
        else:
            for _ in _value(first, tokens, path):  # A field that we do not know is passed over.
                pass
    next(tokens, None)  # The parser refuses whatever follows the object.
    if not (format_ and has_runs):
        raise _not_a_ledger(path, _OUTLINE)
    return format_


def _value(first: tuple[str, Any], tokens: _Tokens, path: Path) -> _Tokens:
    """The tokens of the one JSON value that begins with `first`."""
    yield first
    depth = _NESTING.get(first[0], 0)
    while depth:
        token = next(tokens)
        depth += _NESTING.get(token[0], 0)
        if depth > _DEEPEST:
            raise _not_a_ledger(path, "it is nested too deeply")
        yield token


def _built(tokens: _Tokens) -> Any:
    from ijson import ObjectBuilder

    builder = ObjectBuilder()
    for kind, value in tokens:
        builder.event(kind, value)
    return builder.value


def _run_of(record: RunRecord) -> Run:
    """The run that a record's events make. Raises if they disagree with the rest of it, or cannot be stored."""
    ledger = Ledger(record.events or ())
    rows = range(1, len(ledger.actions) + 1)
    if [action.seq for action in ledger.actions] != list(rows) or len(ledger.turns) != len(record.turns):
        raise ValueError
    if [action.status for action in ledger.actions] != [action.status for action in record.actions]:
        raise ValueError
    if any(seq not in rows for check in record.checks for seq in (*check.evidence, *(check.blocked or ()))):
        raise ValueError
    for request in ledger.requests():
        msgspec.json.decode(request.body, type=dict[str, msgspec.Raw])
    # These go into the history's columns. A run has the most figures if it has passed, which its checks may yet say.
    figures = msgspec.structs.astuple(tally_of(ledger, Verdict("passed")))
    numbers = (ledger.started.seed, ledger.started.settings.concurrency, *figures)
    if any(int(number) not in _STORABLE for number in numbers):
        raise OverflowError
    return Run(ledger, Verdict(record.outcome, record.checks, record.track_hash, record.not_judged))


def _not_a_ledger(place: object, reason: object) -> BadInputError:
    return BadInputError(f"{place}: this is not a Glimmer Desktop ledger: {reason}.")
