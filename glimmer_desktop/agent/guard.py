"""Watch for private values on their way out. It uses the same matcher as the tracks' leak check."""

from typing import Any

from ..ledger.ledger import Action, Ledger
from ..privacy.exposure import Leak, shown_to_model, traced
from ..privacy.private_values import PrivateValues


def leaks_in(
    payload: Any, audience: str, private_values: PrivateValues, ledger: Ledger, action: Action | None
) -> list[Leak]:
    told = private_values.forbidden_in(payload, audience)
    return traced(told, shown_to_model(ledger, action)) if told else []


def denial(leaks: list[Leak]) -> str:
    """For the model. It says where each value came from, and does not repeat it."""
    what = "; ".join(str(leak.private_value) for leak in leaks[:5])
    return f"Held by the privacy guard: this would pass on {what}. Nothing was sent. Write it without the private data."
