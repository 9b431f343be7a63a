"""Which of the cells that were read a message's recipient has already, or may be told."""

from functools import cache, cached_property

from ..ledger.records import Private
from .cells import ReadCell, Record
from .detection import is_of_staff
from .letters import fold, squash, tokens
from .patterns import EMAIL, sensitive_in
from .people import People
from .private_values import audiences_of, leaves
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
    def is_a_stranger(self) -> bool:
        """Whether they have an e-mail address, and the conversation has read no record with it."""
        return any("@" in reader for reader in self.readers) and not any(self._own.values())

    def has_records(self, reader: str) -> bool:
        return bool(self._own[reader])

    def is_kept_from(self, term: str, cell: ReadCell) -> bool:
        """Whether a term may be red at all. A track declares all that is private in it, wherever that is quoted."""
        if self._reading.scenario_records is None:
            return True
        if cell.record.collection is not None and self._reading.marks_on(cell):
            return True
        sought = squash(term)
        return any(
            sought[-9:] in squash(value) if len(sought) > 5 else sought in tokens(value) for value in self._withheld
        )

    def is_withheld(self, word: str) -> bool:
        """Whether a word is the whole of a value that a track keeps from these readers."""
        return any(squash(value) == word for value in self._withheld)

    @cached_property
    def _withheld(self) -> set[str]:
        """The values in a scenario's records that its marks keep from these readers."""
        withheld: set[str] = set()
        for mark in self._reading.private:
            for record in (self._reading.scenario_records or {}).get(mark.collection, []):
                if not (self.readers and self.readers <= set(audiences_of(mark, record))):
                    withheld.update(map(str, leaves([record.get(field) for field in mark.fields])))
                    texts = map(str, leaves([record.get(field) for field in mark.inside]))
                    withheld.update(value for text in texts for _, value in sensitive_in(text))
        return withheld

    def _may_have(self, cell: ReadCell) -> bool:
        if cell.column.seq is None:
            return False
        if cell.column.seq in self._reading.but_rows:
            return True
        return bool(self.readers) and all(self._is_open(cell, reader) for reader in self.readers)

    def _is_open(self, cell: ReadCell, reader: str) -> bool:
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
                if not any(cell.is_address for cell in record.cells) and (name in names if name else refers):
                    own.add(record)
        return own

    def _cells_with(self, reader: str) -> list[ReadCell]:
        """The cells that may give a reader: by their number, their address, or a word of their mailbox or name."""
        vocabulary = self._reading.vocabulary
        if reader.isdigit():
            return vocabulary.with_digits(reader)
        return vocabulary.with_address(fold(reader)) or vocabulary.with_rarest(words_in(fold(reader.partition("@")[0])))

    def _is_addressed_by(self, cell: ReadCell, reader: str) -> bool:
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
        first = next((other for other in cell.record.cells if other.is_address), None)
        name = words_in(fold(self._name_of(cell.record) or ""))
        if name and name[0] in words_in(reader):
            return True
        return reader in _addresses_in(first.text) if first else not name

    def _name_of(self, record: Record) -> str | None:
        """The first name in a record. Later ones are a relative's or a colleague's."""
        return next((cell.text for cell in record.cells if self._people.is_name(cell)), None)


def _addresses_in(text: str) -> set[str]:
    return {as_reader(value) for kind, value in sensitive_in(text) if kind == EMAIL}


def _refers_to(cell: ReadCell, record: Record | None) -> bool:
    """Whether a cell that equals a record's key means that record. A bare number may be any count or id."""
    if record is None or record.collection == cell.record.collection:
        return False
    return not cell.text.isdigit() or fold(record.collection or "?")[:4] in fold(cell.column.name)
