from hypothesis import given
from hypothesis import strategies as st

from glimmer_desktop.privacy.encodings import decodings
from glimmer_desktop.privacy.letters import Letters, fold, tokens


def test_case_accents_and_width_drop_out():
    assert tokens("Ｚｏë DĄBROWSKI-Straße, ٤٢b") == ["zoe", "dabrowski", "strasse", "42", "b"]


def test_vowel_signs_tell_indian_names_apart():
    assert tokens("शर्मा") != tokens("शर्म")


def test_a_span_takes_in_the_accent_after_its_last_letter():
    letters = Letters("ﬁne Jose\u0301!")
    assert letters.span(letters.starts[4], letters.ends[8]) == (4, 9)


@given(st.text(max_size=30))
def test_each_token_maps_back_to_text_that_folds_to_it(text):
    letters = Letters(text)
    for start, end in zip(letters.starts.values(), letters.ends.values(), strict=True):
        assert letters.folded[start:end] in fold(text[slice(*letters.span(start, end))])


def test_a_decoded_stretch_maps_back_to_its_escapes():
    text = "to=ann%2540example.com&amp;x"
    decoded = next(decodings(text))
    assert decoded.text == "to=ann@example.com&x"
    assert text[slice(*decoded.place(3, 18))] == "ann%2540example.com"
