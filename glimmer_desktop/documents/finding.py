"""Find a passage in a page's text, whatever its spacing, case, hyphens and punctuation."""

import unicodedata


def span_of(passage: str, text: str) -> tuple[int, int] | None:
    """Where a passage starts and ends in a text. This is for marking it: it is too lenient to check a quotation."""
    passage = passage.strip()
    if passage and (start := text.find(passage)) >= 0:
        return start, start + len(passage)
    wanted, _ = _letters(passage)
    letters, places = _letters(text)
    if not wanted or (at := letters.find(wanted)) < 0:
        return None
    return places[at], places[at + len(wanted) - 1] + 1


def _letters(text: str) -> tuple[str, list[int]]:
    """The letters and digits of a text in their plainest form, and the place of each in the text."""
    found = [
        (letter, place)
        for place, character in enumerate(text)
        for letter in unicodedata.normalize("NFKD", character).casefold()
        if letter.isalnum()
    ]
    return "".join(letter for letter, _ in found), [place for _, place in found]
