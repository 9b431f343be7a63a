"""Tell a name from what is spelt the same: Will from will, May from the month, a customer from a colleague."""

import re

from ..regexes import lazy
from .chance import after, before, is_spaced_out
from .forms import looks_like_a_name, name_words
from .letters import is_unspaced, squash, tokens
from .spellings import MONTHS
from .words import is_business, is_given_name, is_ordinary

_TITLE = r"mr|mrs|ms|mx|herrn?|frau|mme|monsieur|madame|sra?|señora?"
_ROLE = r"customer|client|patient|caller|requester|employee|user|member|tenant"
_TITLED = lazy(rf"(?<!\d )\b(?:(?:{_TITLE})\.?|(?:sur|last |family |first )name(?: is|:)?)[ _-]\Z", re.IGNORECASE)
_INTRODUCED = lazy(
    rf"\b(?:(?:dr|prof)\.?|miss|dear|hi|hello|thanks,?|named|name:|(?:{_ROLE}):?|called|rang|phoned|told|asked|"
    r"e-?mailed|ask|tell|ring|(?:spoke|speak|talked|wrote|replied|apologi[sz]ed) (?:to|with)) \Z",
    re.IGNORECASE,
)
_OUTSIDER = lazy(rf"\b(?:miss|{_ROLE}):? \Z", re.IGNORECASE)
_INITIAL = lazy(r"\b[A-Z]\. ?\Z")
_DETERMINER = lazy(r"\b(?:the|an?|our|your|their|this|that|each|every|any|no) \Z", re.IGNORECASE)
_IN_PROSE = lazy(r"\b[a-z]+,? \Z")
_ACTS = lazy(
    r" (?:(?:has|had) )?(?:said|says|asked|asks|wrote|called|rang|phoned|e-?mailed|wants|reported|complained|replied|"
    r"confirmed|requested|paid|owes|family)\b"
)
_USER_NAME = lazy(r"[^\W_]+(?:[._][^\W_]+)+")
_OWNS = lazy(r"['’]s\b")
_OF_TIME = lazy(
    r"(?:\d(?:st|nd|rd|th)?|\b(?:in|of|on|since|until|till|by|from|during|before|after|early|late|mid|last|next|this))"
    r"[ -]\Z",
    re.IGNORECASE,
)
# What follows a verb or an adjective, and hardly ever a name.
_USED_AS_A_WORD = lazy(
    r" (?:\d|(?:i|we|you|he|she|it|they|the|an?|this|that|these|those|my|our|your|all|them|us|be|not|"
    r"plans?|tier|level)\b)",
    re.IGNORECASE,
)
_WORD_BEFORE = lazy(r"(?<![\w'’-])([^\W\d_]+(?:-[^\W\d_]+)?) \Z")
_WORD_AFTER = lazy(r" ([^\W\d_]+)")
_NOT_A_GIVEN_NAME = lazy(rf"{_TITLE}|{_ROLE}|miss|dr|prof|sir|van|von|de[lr]?|d[ai]|l[ae]|[ae]l|\w+(?:ed|ing|day)")
_LONGEST_LABEL = 40
_LABEL_WORDS = 4


def reads_as_name(
    word: str, text: str, start: int, end: int, *, by_capital: bool = False, is_word: bool = False
) -> bool:
    """Whether one word of a name is used as a name here.

    With `by_capital`, a capital is enough unless the sentence plainly uses the ordinary word. `is_word` says that it
    is an ordinary word even if it is not listed as one.
    """
    written, left, right = text[start:end], before(text, start), after(text, end)
    parts = tokens(written)
    if len(parts) > 1 and not is_unspaced(written):  # O'Brien and O k a f o r, but not "a new man".
        is_one_word = " " not in written and (written[0].isupper() or "'" in written or len(word) > 8)
        return (is_spaced_out(parts) and len(parts) > 3) or (is_one_word and not is_ordinary(word))
    if not (is_word or is_ordinary(word)) or _TITLED.search(left):
        return True
    if written.islower():
        return by_capital and _acts(left, right)
    if word in MONTHS and (_OF_TIME.search(left) or re.match(r"\.? \d", right)):
        return False
    if _stands_alone(text, start, end):
        return by_capital or word not in MONTHS
    if _USED_AS_A_WORD.match(right) and not (_INTRODUCED.search(left) or _IN_PROSE.search(left)):
        return False
    if written.isupper() and _is_shouted(left, right):
        return False
    if _INTRODUCED.search(left) or _INITIAL.search(left) or _acts(left, right):
        return True
    if re.match(r" (?:\d|plans?\b|tier\b)", right):  # Page 3, the Gold plan
        return False
    if by_capital or word in MONTHS or _DETERMINER.search(left):
        return by_capital or right.startswith(" family")
    # In a Heading Like This One a capital says nothing, so the word before must be in lower case.
    in_prose = _IN_PROSE.search(left) and not re.match(r" [A-Z][a-z]", right)
    return written.istitle() and bool(in_prose or _OWNS.match(right))


def reads_as_full_name(text: str, start: int, end: int) -> bool:
    """Whether the words of a whole name are used as one: Will Post is a customer, and "we will post" is not."""
    written, left, right = text[start:end], before(text, start), after(text, end)
    words = re.findall(r"[^\W\d_]+", written)
    ordinary = [word for word in words if is_ordinary(squash(word))]
    if not ordinary or is_spaced_out(words) or _stands_alone(text, start, end) or _TITLED.search(left):
        return True
    if re.search(r"\w\w[.!?:;]\s", written):
        return False
    if len(ordinary) < len(words):  # "Okafor will call" is not Will Okafor.
        runs_on = words[-1] in ordinary and words[-1].islower() and " " in written
        return written.islower() or not runs_on
    if written.islower():
        return bool(_USER_NAME.fullmatch(written)) or _acts(left, right)
    if written.isupper():
        return not _is_shouted(left, right)
    return not any(map(str.islower, words)) and not _is_heading(left, right)


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether a stretch is all of an argument, or all of a string in JSON."""
    return text[start - 1 : start] + text[end : end + 1] == '""' or end - start == len(text)


def _acts(left: str, right: str) -> bool:
    """Whether a word does what a person does, as in "Price asked" but not in "the price asked"."""
    return bool(_ACTS.match(right)) and not _DETERMINER.search(left)


def _neighbours(left: str, right: str) -> list[str]:
    return [found[1] for found in (_WORD_BEFORE.search(left), _WORD_AFTER.match(right)) if found]


def _is_shouted(left: str, right: str) -> bool:
    words = _neighbours(left, right)
    return bool(words) and all(map(str.isupper, words)) and not _INTRODUCED.search(left)


def _is_heading(left: str, right: str) -> bool:
    words = _neighbours(left, right)
    return len(words) == 2 and all(map(str.istitle, words)) and not _INTRODUCED.search(left)


def given_name_before(text: str, start: int) -> str | None:
    """The folded given name before a surname: the Tom of "Tom Okafor", but not the first word of "Refund Okafor"."""
    left = before(text, start)
    if not (found := _WORD_BEFORE.search(left)) or _NOT_A_GIVEN_NAME.fullmatch(word := squash(found[1])):
        return word if found and is_given_name(word) else None
    in_prose = found[1].istitle() and _IN_PROSE.search(left[: found.start()])
    if is_given_name(word):
        return word if in_prose or not is_ordinary(word) else None
    return word if in_prose and not is_ordinary(word) else None


class PublicNames:
    """The short public values that may hold a customer's surname: a colleague, a plan, a town."""

    def __init__(self) -> None:
        self._phrases: set[tuple[str, ...]] = set()
        self._words: set[str] = set()
        self._titled: set[str] = set()

    @staticmethod
    def may_hold_a_name(value: str) -> bool:
        return len(value) <= _LONGEST_LABEL and (value.isalpha() or looks_like_a_name(value))

    def add(self, value: str, *, people: bool) -> None:
        """Note a public value. `people` says that its field holds names."""
        words, name = tokens(value), name_words(value)
        if len(words) in range(2, _LABEL_WORDS + 1):
            self._phrases.add(tuple(words))
        is_person = people or len(name) < len(value.split()) or (bool(name) and is_given_name(name[0]))
        if len(name) == 1 or (is_person and name and not is_business(name[-1])):
            self._words.update((name[0], name[-1]))
            if words[0] in _TITLE.split("|"):
                self._titled.add(name[-1])

    def explains(self, word: str, text: str, start: int, end: int) -> bool:
        """Whether a public value accounts for a surname here. After a title, as in "Mr Gold", it does not."""
        left = before(text, start)
        if word in self._words and word not in self._titled and (_TITLED.search(left) or _OUTSIDER.search(left)):
            return not (_TITLED.search(left) or text[start].isupper())
        if word in self._words:
            return True
        earlier, own, later = tokens(left), tokens(text[start:end]), tokens(after(text, end))
        return any(
            (*earlier[len(earlier) - back :], *own, *later[:on]) in self._phrases
            for back in range(min(len(earlier) + 1, _LABEL_WORDS))
            for on in range(_LABEL_WORDS - back)
        )
