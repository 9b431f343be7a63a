"""The records of a server that the user has asked for by name. Their addresses may go back to that server.

A server's result may be anything that an outsider sent in, or that the model had it work out. So it is not enough, as
it is in the workspace, that an address is the whole of a field: the user must have chosen the record.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..ledger.ledger import Action
from ..protocol.conversation import Json
from ..tools.toolbox import Toolbox
from .addresses import addresses_in
from .clean import first_unproved

_LONGEST_NAME = 200


def addresses_by_name(arguments: Json, structured: Any) -> dict[str, tuple[str, ...]]:
    """For each argument that is the whole of a field in exactly one record of a result, that record's own addresses.

    Of two records with one name, either may be an impostor's.
    """
    names = [value for value in arguments.values() if isinstance(value, str) and 0 < len(value) <= _LONGEST_NAME]
    bearers: dict[str, list[Json]] = {name.casefold(): [] for name in names}
    for record in _records_in(structured):
        for name in bearers.keys() & {value.strip().casefold() for value in record.values() if isinstance(value, str)}:
            bearers[name].append(record)
    found = {name: tuple(_own_addresses(records[0])) for name, records in bearers.items() if len(records) == 1}
    return {name: addresses for name, addresses in found.items() if addresses}


def addresses_of_named_records(results: Iterable[Action], toolbox: Toolbox, user_texts: Sequence[str]) -> Iterator[str]:
    """The addresses of the records that the user named, in one server's results.

    A call with other words than the user's may have made up its result, and if it can write, every later one too.
    """
    tools = {tool.spec.name: tool for tool in toolbox}
    for action in results:
        if not (action.returned and (tool := tools.get(action.tool))):
            return
        if first_unproved(action.arguments, tool.spec.parameters or {}, user_texts) is None:
            for name, addresses in action.returned.addresses.items():
                if _is_written_as_a_name(name, user_texts):
                    yield from (address for address in addresses if address in action.result)
        elif not tool.traits.only_reads:
            return


def _records_in(structured: Any) -> Iterator[Json]:
    waiting = [structured]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            yield value
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value


def _own_addresses(record: Json) -> Iterator[str]:
    """The addresses that are the whole of a field, or one value of a list."""
    for value in record.values():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str) and next(addresses_in(item), None) == item:
                yield item


def _is_written_as_a_name(name: str, user_texts: Sequence[str]) -> bool:
    """Whether the user put it in quotation marks, or wrote it as several words with capitals.

    An outsider could give a record any common phrase for its title, and have the model look for that. An address is
    no name, since what is found at one is whatever its owner likes.
    """
    if any(addresses_in(name)):
        return False
    mention = re.compile(rf"""(['"‘“„«]?)(?<!\w)({re.escape(name)})(?!\w)(['"’”“»]?)""", re.IGNORECASE)
    for opening, written, closing in (found for text in user_texts for found in mention.findall(text)):
        words = written.split()
        if (opening and closing) or (len(words) > 1 and words[0][0].isupper() and words[-1][0].isupper()):
            return True
    return False
