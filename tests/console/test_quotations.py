"""Whether a quotation is in a text, and how citations and quotations are found in an answer."""

import random
import time

import pytest

from glimmer_desktop.console.citations.matching import Quoted, Text
from glimmer_desktop.console.citations.written import citations_in, quotations_in

WORDS = ["tenant", "office", "staff", "final", "notice", "landlord's", "café", "Straße", "deposit", "sub-let", "within"]
NAMES = {"lease.pdf", "lease", "scan (2).png", "2025/Dock 4.pdf", "Dock 4.pdf", "in.mbox/Re: Rent"}


def match(quotation, text):
    return Quoted(quotation).match_in(Text(text))


def is_faithful(quotation, text):
    return bool((found := match(quotation, text)) and not found.dropped)


def sentence(chance):
    words = [chance.choice(WORDS) for _ in range(10)]
    words[3], words[6] = "not", chance.choice(["900", "1,250", "4.5", "30", "-12"])
    return words


def typeset(words, chance):
    """The words as a page may have them."""
    pieces = []
    for word in words:
        if word.isalpha() and len(word) > 5 and chance.random() < 0.3:
            word = word[:3] + chance.choice(["-\n", "\xad", "-\n  "]) + word[3:]
        if chance.random() < 0.5:
            word = word.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("'", "’").replace("é", "e\u0301")
        pieces += [word, chance.choice([" ", "  ", "\n", "\xa0", " \n\t"])]
    return "".join(pieces).strip()


@pytest.mark.parametrize("seed", range(5))
def test_layout_never_hides_a_quotation_and_a_changed_word_is_never_found(seed):
    chance = random.Random(seed)
    for _ in range(40):
        words = sentence(chance)
        page = f"Before it. {(printed := typeset(words, chance))}. After it."
        found = match(" ".join(words), page)
        assert (page[found.start : found.end], found.dropped) == (printed, "")
        number = words[6]
        others = {number + "0", number[:-1], "1" + number, number.strip("-").replace(",", "."), number.replace(".", "")}
        for other in others - {number}:
            assert not is_faithful(" ".join([*words[:6], other, *words[7:]]), page)
            assert not is_faithful(" ".join([*words[:6], other]), page)
        for without in ([*words[:3], *words[4:]], [*words[:3], "…", *words[4:]], words[4:], words[:3]):
            assert not is_faithful(" ".join(without), page)


@pytest.mark.parametrize(
    ("quotation", "text"),
    [
        ("the tenant shall pay,", "The tenant shall pay."),
        ("[t]he 'Premises' are let", "The “Premises” are let"),
        ("the **whole** rent", "the whole rent"),
        ("pages 10-12 - all of them", "pages 10–12—all of them"),
        ("a well-known fact", "a well-\nknown fact"),
        ("…the tenant [...] shall pay. . .", "So the tenant, who is named above, shall pay it"),
        ("costs €900 or 5%", "costs € 900 or 5 %"),
        ("He said 'no, thanks' twice", "He said “no, thanks” twice"),
        ("押金为三个月", "本合同的押金为\n三个月租金。"),
        ("Rent is due", "Clause No.\nRent is due"),
        ("900 a month", "- 900 a month"),
    ],
)
def test_what_only_looks_different_is_found(quotation, text):
    assert is_faithful(quotation, text)


@pytest.mark.parametrize(
    ("quotation", "text"),
    [
        ("refundable deposit", "a non-refundable deposit"),
        ("lawful use", "unlawful use"),
        ("lawful use", "un-\nlawful use"),
        ("the tenant can", "the tenant can't"),
        ("the tenant can", "the tenant cannot"),
        ("a fee of 1", "a fee of 1,500"),
        ("a fee of 15", "a fee of 15 000"),
        ("500 euros", "1.500 euros"),
        ("500 euros", "a balance of -500 euros"),
        ("$500 in all", "a balance of -$500 in all"),
        ("5 percent", "at .5 percent"),
        ("costs $900", "costs €900"),
        ("is 102 metres", "is 10² metres"),
        ("rooms 1012", "rooms 10-\n12"),
        ("rooms 4,5", "rooms 4, 5"),
        ("is 23 metres", "is 2*3 metres"),
        ("it is notable", "it is not able"),
        ("shall resign", "shall re-sign"),
        ("the rent is ... 500", "the rent is 900 and the deposit is 500"),
        ("shall [not] pay", "shall pay"),
        ("pets are allowed", "No pets are allowed"),
        ("可以转租", "租户不可以转租"),
        ("second … first", "first second"),
        ("first … last", "first " + "word " * 200 + "last"),
    ],
)
def test_what_says_something_else_is_not(quotation, text):
    assert not is_faithful(quotation, text)


@pytest.mark.parametrize(
    ("answer", "cited"),
    [
        ("So [lease.pdf, page 3].", [("lease.pdf", (3,))]),
        ("So (lease.pdf, p. 4).", [("lease.pdf", (4,))]),
        ("So (see **lease.pdf**, pp. 4–5, 8).", [("lease.pdf", (4, 5, 8))]),
        ("So [lease.pdf p.4; other.docx, pages 1 and 2]", [("lease.pdf", (4,)), ("other.docx", (1, 2))]),
        ("Page 2 of `lease.pdf` says so.", [("lease.pdf", (2,))]),
        ("In lease.pdf (page 2), so.", [("lease.pdf", (2,))]),
        ("In lease.pdf, page 3, 30 days are given.", [("lease.pdf", (3,))]),
        ("So【lease.pdf†page 2】", [("lease.pdf", (2,))]),
        ("[it](lease.pdf#page=7)", [("lease.pdf", (7,))]),
        ("So [lease.pdf, section 4.2, page 3]", [("lease.pdf", (3,))]),
        ("So (Lease, p. 2) and (p. 3) (clause 4, p. 5)", [("Lease", (2,)), ("", (3,)), ("", (5,))]),
        ("So [scan (2).png] [2025/Dock 4.pdf, page 1]", [("scan (2).png", ()), ("2025/Dock 4.pdf", (1,))]),
        ("So [in.mbox/Re: Rent, page 1]", [("in.mbox/Re: Rent", (1,))]),
        ("So [old lease.pdf, page 1] [Source: lease.pdf, page 2]", [("old lease.pdf", (1,)), ("lease.pdf", (2,))]),
        ("So (sub-lease.pdf, pp. 112-14)", [("sub-lease.pdf", (112, 113, 114))]),
        ("Open lease.pdf (Smith 2020, p. 4), a page 2 story, at 5 p. m.\n```\n[lease.pdf, page 1]\n```", []),
    ],
)
def test_the_forms_of_a_citation(answer, cited):
    assert [(each.name, each.pages) for each in citations_in(answer, NAMES) if not each.is_mention] == cited


@pytest.mark.parametrize(
    ("answer", "quoted"),
    [
        ('"One." [a.pdf, p. 1] And “two” (a.pdf, p. 2).', [("One.", [1], "beside"), ("two", [2], "beside")]),
        (
            'Page 1 of a.pdf says "one". Page 2 of a.pdf says "two".',
            [("one", [1], "sentence"), ("two", [2], "sentence")],
        ),
        ('It says "One. Two" of rent [a.pdf, p. 1].', [("One. Two", [1], "sentence")]),
        ('It says "one". That is all [a.pdf, p. 1].', [("one", [1], "paragraph")]),
        ('- "one"\n- "two" [a.pdf, p. 2]', [("one", [], "none"), ("two", [2], "beside")]),
        ('> The "Tenant"\n> pays.\n> — a.pdf, page 2', [('The "Tenant"\npays.', [2], "beside")]),
        ('> "One" [a.pdf, p. 1]', [("One", [1], "beside")]),
        ("> One.\n\n(a.pdf, p. 3)", [("One.", [3], "beside")]),
        ("It says (a.pdf, p. 3):\n\n> One.\n\nNext [a.pdf, p. 4].", [("One.", [3], "sentence")]),
        (
            "The tenant's 'own door' isn't „eins“ or «deux»",
            [(words, [], "none") for words in ("own door", "eins", "deux")],
        ),
        ('A 5" pipe, a 6" pipe, `"code"` and "a.pdf".', []),
    ],
)
def test_a_quotation_goes_with_the_citation_that_is_nearest(answer, quoted):
    found = quotations_in(answer, citations_in(answer, ()))
    assert [(each.words, [cited.pages[0] for cited in each.citations], each.nearness) for each in found] == quoted


def test_any_answer_is_parsed_into_spans_of_itself():
    bits = [
        *"\"“”'[]()>\n`;,.…-* ",
        "\n\n",
        "lease.pdf",
        " page 3",
        "pp. 9-1",
        "p. 1-9999999",
        "word",
        "😀",
        "```",
        "\n> ",
    ]
    chance = random.Random(1)
    for _ in range(1500):
        answer = "".join(chance.choices(bits, k=chance.randrange(30)))
        citations = citations_in(answer, NAMES)
        for found in (*citations, *quotations_in(answer, citations)):
            assert 0 <= found.span[0] < found.span[1] <= len(answer), answer


@pytest.mark.parametrize("bit", ['"a ', "“a ", "[", "'a ", "a.", "(p. 1) ", '"a" [a.pdf, p. 1] ', "> a\n", "> a\n\n"])
def test_an_answer_that_repeats_itself_is_parsed_quickly(bit):
    answer, began = bit * (3000 // len(bit)), time.process_time()
    quotations_in(answer, citations_in(answer, NAMES))
    assert time.process_time() - began < 1
