"""The sampling that a user sets for a saved runtime."""

from collections.abc import Mapping

import msgspec

from ..errors import BadInputError
from ..ledger.facts import Sampling
from ..storage.preferences import SamplingChoice

SAMPLERS = SamplingChoice.__struct_fields__


def choice_from(typed: Mapping[str, str]) -> SamplingChoice | None:
    """The choice that these samplers and their values make, or None if all the values are blank."""
    values = {name: text.strip() for name, text in typed.items() if text.strip()}
    for name, text in values.items():
        if name not in SAMPLERS:
            raise BadInputError(f"{name} is not a sampler. There are: {', '.join(SAMPLERS)}.")
        try:
            msgspec.convert({name: float(text)}, SamplingChoice, strict=False)
        except ValueError as error:
            rule = str(error).partition(" - at")[0].lower() if isinstance(error, msgspec.ValidationError) else ""
            raise BadInputError(f"{name} cannot be {text}: {rule.replace('`', '') or 'expected a number'}.") from error
    numbers = {name: float(text) for name, text in values.items()}
    return msgspec.convert(numbers, SamplingChoice, strict=False) if numbers else None


def parse_choice(text: str) -> SamplingChoice | None:
    """The choice in text such as `temperature=0.6,top_k=40`. The word `recommended` is no choice."""
    if text.strip().lower() == "recommended":
        return None
    pairs = [pair.partition("=") for pair in text.split(",")]
    if not all(value.strip() for _, _, value in pairs):
        raise BadInputError(f"Write sampling as temperature=0.6,top_k=40, or as recommended; not as {text!r}.")
    return choice_from({name.strip().lower().replace("-", "_"): value for name, _, value in pairs})


def chosen_values(choice: SamplingChoice | None) -> dict[str, float]:
    return dict(msgspec.to_builtins(choice)) if choice else {}


def with_choice(recommended: Sampling, choice: SamplingChoice | None) -> Sampling:
    return msgspec.structs.replace(recommended, **chosen_values(choice))


def choice_text(choice: SamplingChoice | None) -> str:
    return ", ".join(f"{name} {value:g}" for name, value in chosen_values(choice).items())
