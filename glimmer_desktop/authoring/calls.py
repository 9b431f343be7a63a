"""What the calls of a conversation did with the user's records."""

import re
from collections.abc import Collection

from msgspec import UNSET

from ..ledger.ledger import Action, Ledger
from ..ledger.records import OUTBOX
from ..privacy.private_values import leaves
from ..protocol.conversation import Json


def final_arguments(action: Action) -> Json:
    """The arguments that a call was decided on: as the user edited them, or else as the model wrote them."""
    if action.decided and action.decided.edited is not UNSET:
        return action.decided.edited
    return action.arguments


def is_on_records(action: Action) -> bool:
    return action.tool.startswith("records.")


def may_have_read(ledger: Ledger, names: Collection[str]) -> bool:
    """Whether a conversation may have read or changed a collection that has one of these names.

    A call can reach a collection only by naming it, or by naming none. The outbox's drafts can quote any collection.
    """
    if any(change.collection in names for change in ledger.changes):
        return True
    texts = [message.notice for message in ledger.spoken]
    for action in filter(is_on_records, ledger.actions):
        arguments = final_arguments(action)
        if action.returned and not (arguments.get("collection") or arguments.get("sql")):
            return True
        texts += map(str, leaves([arguments, action.arguments, action.proposed.raw]))
    any_name = "|".join(re.escape(name.casefold()) for name in (*names, OUTBOX))
    return any(re.search(rf"(?<!\w)(?:{any_name})(?!\w)", text.casefold()) for text in texts)
