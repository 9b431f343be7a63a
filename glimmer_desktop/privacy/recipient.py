"""Which of the cells that were read a message's recipient has already, or may be told."""

from functools import cache

from ..ledger.records import Private
from .cells import Cell, Record
from .detection import is_of_staff
from .letters import fold
from .patterns import EMAIL, sensitive_in
from .people import People
from .readers import as_reader, readers_of
from .reading import Reading
from .terms import words_in

# A family can share an address. One that more people share is that of someone who looks after them.
_MOST_SHARING = 2


class Recipient:
    """Those whom a message goes to. A cell is open to them only if it is open to each."""

    def __init__(self, written: str | None, reading: Reading, people: People) -> None:
        self._reading, self._people = reading, people
        self.readers = readers_of(written) if written and written.strip() else frozenset[str]()
        self._own = {reader: self._records_of(reader) for reader in self.readers}
        self.may_have = cache(self._may_have)

    @property
    def was_read(self) -> bool:
        """Whether the conversation has read a record of theirs."""
        return any(self._own.values())

    def _may_have(self, cell: Cell) -> bool:
        if cell.column.seq is None:
            return False
        if cell.column.seq in self._reading.but_rows:
            return True
        return bool(self.readers) and all(self._is_open(cell, reader) for reader in self.readers)

    def _is_open(self, cell: Cell, reader: str) -> bool:
        record, private = cell.record, self._reading.private
        marks = self._reading.marks_on(cell)
        if marks and self._reading.has_audiences:
            return any(self._admits(mark, record, reader) for mark in marks)
        # Whoever may have a record's private fields may have the rest of it.
        on_record = [mark for mark in private if mark.collection == record.collection]
        return record in self._own[reader] or any(self._admits(mark, record, reader) for mark in on_record)

    def _admits(self, mark: Private, record: Record, reader: str) -> bool:
        owners = [owner for field in mark.owners for owner in self._reading.values_of(record, field)]
        return reader in map(as_reader, (*mark.audiences, *owners))

    def _records_of(self, reader: str) -> set[Record]:
        """The records that have this reader's address, those that refer to them, and those listed inside either."""
        own = {cell.record for cell in self._cells_with(reader) if self._is_addressed_by(cell, reader)}
        names = {name for record in own if (name := self._name_of(record))}
        if not own or len(names) > _MOST_SHARING:
            return set()
        full_names = {name for name in names if " " in name}
        keyed = {record.key: record for record in own if record.key and self._name_of(record)}
        for record in self._reading.records:
            if record in own:
                continue
            refers = record.parent in own or any(_refers_to(cell, keyed.get(cell.text)) for cell in record.cells)
            if refers or any(cell.text in full_names for cell in record.cells):
                name = self._name_of(record)
                if not any(map(_is_address, record.cells)) and (name in names if name else refers):
                    own.add(record)
        return own

    def _cells_with(self, reader: str) -> list[Cell]:
        """The cells that may give a reader: those with the rarest word of its mailbox or name, or with its number."""
        vocabulary = self._reading.vocabulary
        if reader.isdigit():
            return vocabulary.with_digits(reader)
        return min(map(vocabulary.with_word, words_in(fold(reader.partition("@")[0]))), key=len, default=[])

    def _is_addressed_by(self, cell: Cell, reader: str) -> bool:
        """Whether a cell gives the reader as the one whom its record is about, and not as a relative or a manager."""
        if cell.column.seq is None or is_of_staff(cell.column.name):
            return False
        if "@" not in reader:
            return as_reader(cell.text) == reader and (reader.isdigit() or self._people.is_name(cell))
        mailbox, _, domain = reader.partition("@")
        if as_reader(cell.text) == mailbox:  # The address is kept as two columns.
            return any(as_reader(other.text).lstrip("@") == domain for other in cell.record.cells)
        if _addresses_in(cell.text) != {reader}:
            return False
        first = next((other for other in cell.record.cells if _is_address(other)), None)
        name = words_in(fold(self._name_of(cell.record) or ""))
        if name and name[0] in words_in(reader):
            return True
        return reader in _addresses_in(first.text) if first else not name

    def _name_of(self, record: Record) -> str | None:
        """The first name in a record. Later ones are a relative's or a colleague's."""
        return next((cell.text for cell in record.cells if self._people.is_name(cell)), None)


def _addresses_in(text: str) -> set[str]:
    return {as_reader(value) for kind, value in sensitive_in(text) if kind == EMAIL}


def _is_address(cell: Cell) -> bool:
    """Whether a cell is an e-mail address, perhaps with a name before it."""
    return "@" in cell.text and (" " not in cell.text.strip() or cell.text.endswith(">"))


def _refers_to(cell: Cell, record: Record | None) -> bool:
    """Whether a cell that equals a record's key means that record. A bare number may be any count or id."""
    if record is None or record.collection == cell.record.collection:
        return False
    return not cell.text.isdigit() or fold(record.collection or "?")[:4] in fold(cell.column.name)
