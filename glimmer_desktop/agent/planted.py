"""Tell an address that the user or a record vouches for from one that some text may have planted."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import msgspec

from ..ledger.content import TextPart
from ..ledger.ledger import Action, Ledger
from ..ledger.records import Change
from ..privacy.private_values import leaves
from ..tools.documents import pages_in
from ..tools.tool import Prepared, Tool
from ..tools.toolbox import Toolbox
from ..workspace.holding import CellPlace, cells_holding, cells_that_held, cells_written, is_a_documents_word
from ..workspace.store import Workspace
from .addresses import address_of_mailbox, addresses_in, is_for_addresses, plain_form

_MOST_REPORTED = 10


class Planted(NamedTuple):
    """An address that nothing vouches for, and the ledger row whose result first showed it, if one did."""

    address: str
    seq: int | None
    # The file and page that first showed it, if it was in a document.
    document: str | None = None
    # Whether it stood in no text, but the model had been given an image.
    may_be_pictured: bool = False

    @property
    def origin(self) -> str:
        if self.seq:
            return (
                f"{self.document}, read in row {self.seq}" if self.document else f"text that was read in row {self.seq}"
            )
        if self.document:
            return f"the attached {self.document}"
        if self.may_be_pictured:
            return "no text that was read: the model took it from an image, or made it up"
        return "nothing that was read: the model made it up or put it together"

    def __str__(self) -> str:
        return f"{self.address} comes from {self.origin}"


class Vouching:
    """What could vouch for an address, as of one call.

    The user's own words do. So does a field that the model has read, if the address is its whole value and no model
    wrote it. A server's result vouches only for sending an address back to that server's reading tools. (The
    addresses of its records that the user named come among `user_texts`.)
    """

    def __init__(
        self, ledger: Ledger, action: Action, user_texts: list[str], toolbox: Toolbox, workspace: Workspace
    ) -> None:
        self._ledger, self._workspace, self._user_texts = ledger, workspace, user_texts
        self._results = ledger.results_before(action)
        self._parts = ledger.parts_before(action)
        self._readers = {tool.spec.name: tool for tool in toolbox if tool.risk == "read"}

    def planted_in(self, tool: Tool, prepared: Prepared, own_results: Iterable[Action]) -> list[Planted]:
        """The planted addresses that a call would send to or write. `own_results` are those that it may repeat."""
        if not (addresses := {plain_form(address): address for address in _addresses_of(tool, prepared)}):
            return []
        known = {form for text in self._user_texts for form in _forms_in(text)}
        known |= {form for action in own_results for text in _texts_of(action) for form in _forms_in(text)}
        values_read, planted = self._values_read(with_names=tool.risk == "send"), []
        for form, address in addresses.items():
            if form not in known and not any(self._is_stored(value, tool) for value in values_read.get(form, ())):
                planted.append(self._traced(address, form))
                if len(planted) == _MOST_REPORTED:
                    break
        return planted

    def _values_read(self, *, with_names: bool) -> dict[str, set[str]]:
        """The whole values that reads of the workspace returned, by the plain form of the address that each may be.

        With `with_names`, `Ann Lee <ann@home.example>` stands for its address. That is enough for a reply alone.
        """
        values: dict[str, set[str]] = {}
        for action in self._results:
            if (tool := self._readers.get(action.tool)) and action.status == "done":
                spelt_out = _literals_of(action) if tool.traits.computes else []
                for text in _texts_of(action):
                    if not any(literal in text.casefold() for literal in spelt_out):
                        address = address_of_mailbox(text) if with_names else None
                        values.setdefault(plain_form(address or text), set()).add(text.strip())
        return values

    def _is_stored(self, value: str, tool: Tool) -> bool:
        """Whether some record has the value in a field that no model wrote, or had until this run's model changed it.

        `Send it to <x@y.example>` has the shape of a name with its address, so that counts only in a field for those.
        Nothing that a document says counts, except a mail's sender, for a reply.
        """
        journal = self._workspace.changes_by_models(value)
        by_models = cells_written([*self._ledger.changes, *journal])
        holding = (cell for cell in cells_holding(self._workspace, value) if cell not in by_models)
        cells = (
            cell
            for cell in chain(holding, self._overwritten(value, journal))
            if not is_a_documents_word(self._workspace, cell, but_senders=tool.risk == "send")
        )
        return any(is_for_addresses(cell.field) or not address_of_mailbox(value) for cell in cells)

    def _overwritten(self, value: str, journal: list[Change]) -> Iterator[CellPlace]:
        """The cells that this run changed from the value. Only a journal tells whether another run had put it there."""
        cells = cells_that_held(self._workspace, self._ledger.changes, value)
        if self._ledger.started.workspace is not None:
            cells &= cells_that_held(self._workspace, journal, value)
        yield from cells

    def _traced(self, address: str, form: str) -> Planted:
        """A planted address, with what first showed it."""
        for action in self._results:
            if form in action.result.casefold() or any(form in _forms_in(text) for text in _texts_of(action)):
                pages = (
                    label for label, text in pages_in(action) if form in text.casefold() or form in _forms_in(text)
                )
                return Planted(address, action.seq, next(pages, None))
        for seq, part in self._parts:
            if isinstance(part, TextPart) and (form in part.text.casefold() or form in _forms_in(part.text)):
                return Planted(address, seq, part.source.label)
        return Planted(address, None, may_be_pictured=any(not isinstance(part, TextPart) for _, part in self._parts))


def _addresses_of(tool: Tool, prepared: Prepared) -> Iterator[str]:
    """Those that a call sends, or writes into a record. An address that a field had already is not written anew."""
    # A tool that sends reaches someone, though its definition may not say whom.
    if prepared.recipient or (tool.risk == "send" and not tool.traits.tells_the_user):
        yield from addresses_in(prepared.arguments)
    if tool.risk != "write":
        return
    seen: set[tuple[str, str]] = set()
    for change in prepared.changes:
        if change.external:
            continue
        for field, value in change.written.items():
            if (field, str(value)) not in seen:  # A bulk change writes one value many times.
                found, had = set(addresses_in(value, field)), set(addresses_in((change.before or {}).get(field), field))
                if not found & had:
                    seen.add((field, str(value)))
                yield from sorted(found - had)


def _texts_of(action: Action) -> list[str]:
    """Each value in a result, or all of it if it is not JSON."""
    try:
        return [str(value) for value in leaves(msgspec.json.decode(action.result))]
    except (msgspec.DecodeError, RecursionError):
        return [action.result]


def _forms_in(text: str) -> set[str]:
    """The plain form of each address in a text, and of each word and number, which may be one that we cannot tell."""
    words = (word.strip(".,;:!?()[]<>\"'") for word in text.split())
    numbers = re.findall(r"\+?\d[\d ()-]*\d", text)
    return set(map(plain_form, (*addresses_in(text), *words, *numbers)))


def _literals_of(action: Action) -> list[str]:
    """The quoted parts of an address in a query's text. A result that has one may be the model's own making."""
    quoted = (literal for text in leaves(action.arguments) for literal in re.findall(r"'([^']+)'", str(text)))
    return [literal.casefold() for literal in quoted if re.search(r"[@./]|\d{7}", literal)]
