"""Make text safe to look at."""

import re

# Control characters, and the ones that reorder or hide the text around them.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060-\u2069\ufeff\ufdd0\ufdd1\ufffc\U000e0000-\U000e007f]"
)


def visible(text: str) -> str:
    """Spell out the characters that could steer a terminal, reorder a line or hide words."""
    return _UNSEEN.sub(lambda found: "" if found[0] == "\r" else f"⟨{ord(found[0]):04X}⟩", text)
