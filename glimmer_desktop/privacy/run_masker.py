"""The masker that knows the private values of one run."""

from ..ledger.ledger import Ledger
from .exposure import shown_to_model
from .known import KnownPrivateValues
from .masking import Masker
from .private_values import leaves, private_values_of


def masker_of(known: KnownPrivateValues, ledger: Ledger) -> Masker | None:
    """None if a conversation's workspace, or part of it, is gone: then nobody can say what is private."""
    started = ledger.started
    texts = [shown.text for shown in shown_to_model(ledger)] + [action.result for action in ledger.actions]
    for turn in ledger.turns:
        written = (text for action in turn.actions for text in leaves([action.arguments, action.proposed.raw]))
        texts += [turn.reasoning, turn.answer, *map(str, written)]
    # A track has records of its own, but the model may guess, and a check may quote, any value of their workspace.
    own = [] if started.workspace else [private_values_of(started.records, started.private)]
    name = known.name_of(started.drawn_from) if own else known.behind(ledger)
    if not name:
        return Masker(dict.fromkeys(texts), *own) if own else None
    with known.of(name, () if own else started.private) as private_values:
        return Masker(dict.fromkeys(texts), *own, private_values)
