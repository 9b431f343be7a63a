"""The part of a phone number that stays the same wherever it is dialled from."""

from ..regexes import lazy

_WRITTEN = lazy(r"(?P<number>\(?\+?[(\d][\d ()./-]{5,24}\d)(?:,? ?(?:x|ext\.?|#) ?\d{1,6})?")
# Country codes are a prefix code: these have one digit or two, and all others three.
_COUNTRY = lazy(r"[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3}")
_NORTH_AMERICAN = lazy(r"(?:1[ .-]?)?\(?\d{3}\)?[ .-]{1,2}\d{3}[ .-]\d{4}")
_NOT_A_DIGIT = lazy(r"\D")
_FEWEST_DIGITS = 7


def digits_of(text: str) -> str:
    return _NOT_A_DIGIT.sub("", text)


def without_country(digits: str) -> str:
    country = _COUNTRY.match(digits)
    return digits[country.end() if country else 0 :].lstrip("0")


def national_numbers(folded: str, *, certain: bool = False) -> list[str]:
    """What a phone number may be without its country code or trunk zero.

    There are none if the text is not written as a phone number, unless its field makes that `certain`.
    """
    if not (written := _WRITTEN.fullmatch(folded)):
        return []
    number = written["number"]
    digits = digits_of(number)
    if "+" in number or (digits.startswith("00") and len(digits) > 11):
        numbers = [without_country(digits.lstrip("0"))]
    elif _NORTH_AMERICAN.fullmatch(number) and digits[0] != "0":
        numbers = [digits[-10:]]
    elif digits[0] == "0":
        numbers = [digits[1:]] if certain or (digits[1] != "0" and 9 <= len(digits) <= 13) else []
    elif certain:  # A spreadsheet drops the plus sign.
        numbers = [digits, without_country(digits)] if len(digits) > 10 else [digits]
    else:
        numbers = []
    return [number for number in numbers if len(number) >= _FEWEST_DIGITS]
