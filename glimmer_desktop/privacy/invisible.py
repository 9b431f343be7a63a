"""Characters that are drawn as nothing. They can break up an address, or carry a message that no reader sees."""

from ..regexes import lazy

# Unicode's Default_Ignorable_Code_Point property.
_INVISIBLE = lazy(
    r"[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    r"\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# So much white space could push the rest of a text out of sight.
_GAP = lazy(r"\s{80,}|(?:\n[^\S\n]*){4,}")


def without_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def hiding_nothing(text: str) -> str:
    """A text with what cannot be seen spelt out: invisible characters, and long stretches of white space."""
    spelt_out = _INVISIBLE.sub(lambda found: f"⟨{ord(found[0]):04X}⟩", text)
    return _GAP.sub(lambda gap: f" ⟨{len(gap[0]):,} spaces and line breaks⟩ ", spelt_out)
