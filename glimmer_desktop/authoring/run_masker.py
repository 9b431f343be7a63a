"""The masker that knows the private values of one run."""

from ..app import Bench
from ..ledger.ledger import Ledger
from ..privacy.exposure import shown_to_model
from ..privacy.masking import Masker
from ..privacy.secrets import leaves, secrets_of


def masker_of(bench: Bench, ledger: Ledger) -> Masker | None:
    """None if a conversation's workspace, or part of it, is gone: then nobody can say what is private."""
    started = ledger.started
    texts = [shown.text for shown in shown_to_model(ledger)] + [action.result for action in ledger.actions]
    for turn in ledger.turns:
        written = (text for action in turn.actions for text in leaves([action.arguments, action.proposed.raw]))
        texts += [turn.reasoning, turn.answer, *map(str, written)]
    # A track has records of its own, but the model may guess, and a check may quote, any value of their workspace.
    own = [] if started.workspace else [secrets_of(started.records, started.private)]
    name = bench.secrets.name_of(started.drawn_from) if own else bench.secrets.behind(ledger)
    if not name:
        return Masker(dict.fromkeys(texts), *own) if own else None
    with bench.secrets.of(name, () if own else started.private) as secrets:
        return Masker(dict.fromkeys(texts), *own, secrets)
