"""How plain text shows the styling that changes what words mean."""

STRUCK_OUT = "[Struck out: "
_RAISED = str.maketrans("0123456789-\u2212", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_ROMAN = (
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"), (40, "XL"), (10, "X"),
    (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
)  # fmt: skip


def raised(text: str) -> str:
    """A superscript. With plain digits, $500 and the mark of note 1 would read as $5001."""
    return text.translate(_RAISED)


def numeral(number: int, form: str) -> str:
    """A number in one of Word's forms. Those in words or in other scripts are written in digits."""
    if form == "none":
        return ""
    if not form.endswith(("Letter", "Roman")) or not 0 < number < 4000:
        return f"{number:02}" if form == "decimalZero" else str(number)
    text = ""
    if form.endswith("Letter"):
        text = chr(ord("A") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    else:
        for worth, letters in _ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
    return text.lower() if form.startswith("lower") else text
