"""How plain text shows the styling that changes what words mean."""

STRUCK_OUT = "[Struck out: "
_RAISED = str.maketrans("0123456789-\u2212", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def raised(text: str) -> str:
    """A superscript. With plain digits, $500 and the mark of note 1 would read as $5001."""
    return text.translate(_RAISED)
