"""A call that is begun for the model."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glimmer_desktop.protocol.chat import CallDelta, ChatDelta
from glimmer_desktop.protocol.conversation import Call, ToolSpec
from glimmer_desktop.protocol.forms import Form, FormParser, Token
from glimmer_desktop.protocol.render import render_call, to_json

TEXT, FLAG = {"type": ["string", "null"]}, {"type": ["boolean", "null"]}


def choice(*choices):
    return TEXT | {"enum": [*choices, None]}


def form_of(style, has_grammar=False, **fields):
    return Form(ToolSpec("job.answer", "", {"properties": fields}), style, has_grammar=has_grammar)


def parsed(form, chunks, finish="stop"):
    parser = FormParser(form)
    for chunk in chunks:
        parser.feed(chunk)
    return parser.end(finish)[1]


def until_a_stop(form, text):
    """What llama-server lets a model write of a text, a letter at a time."""
    ends = (end for end in range(len(text) + 1) if any(stop in text[:end] for stop in form.stops))
    return text[: next(ends, len(text))]


@given(
    st.lists(
        st.text('alnut<"\\é}', min_size=1, max_size=4).filter(lambda text: text != "null"), min_size=2, unique=True
    ),
    st.sampled_from(["atem", "json"]),
)
def test_every_choice_is_told_from_what_is_written_up_to_the_first_stop(choices, style):
    form = form_of(style, True, pick=choice(*choices))
    for value in (*choices, None):
        spelt = "null" if value is None else value
        text = f"{spelt}</atem:parameter>" if style == "atem" else to_json(spelt)[1:] + "}"
        assert parsed(form, until_a_stop(form, text)).calls == (Call("job.answer", {"pick": value}),)


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="<")).filter(lambda text: text.strip() != "null"),
    st.booleans(),
)
def test_the_opening_and_the_values_make_the_call_that_the_template_writes(gist, flag):
    call, form = Call("job.answer", {"gist": gist, "flag": flag}), form_of("atem", gist=TEXT, flag=FLAG)
    whole = f" to=job.answer<|message|>{render_call(call)}<|eot|>"
    assert whole.startswith(form.opening)
    for written in (whole.removeprefix(form.opening), whole.removeprefix(form.opening).partition("</atem:invoke>")[0]):
        assert parsed(form, written).calls == (call,)


def test_a_value_that_is_cut_off_makes_no_call():
    assert parsed(form_of("atem", gist=TEXT), "The print", "length").calls == ()
    assert parsed(form_of("json", gist=TEXT), ' "The print', "length").calls == ()


def test_a_chat_reply_may_be_the_object_or_the_call():
    form, call = form_of("schema", flag=FLAG), Call("job.answer", {"flag": True})
    assert parsed(form, [ChatDelta("Hm."), ChatDelta(content='{"flag":'), ChatDelta(content=" true}")]).calls == (call,)
    assert parsed(form, [ChatDelta(calls=(CallDelta(0, "job.answer", '{"flag": true}'),))]).calls == (call,)
    assert parsed(form, [ChatDelta(content="Yes.")]).calls == ()


@pytest.mark.parametrize(
    ("style", "texts"),
    [
        ("schema", ['{"gist": "', "Odd", '", "size": "', "sm", "all", '", "flag":', " true", "}"]),
        (
            "atem",
            [
                "",
                "Odd",
                '</atem:parameter>\n<atem:parameter name="size">',
                "sm",
                "all",
                '</atem:parameter>\n<atem:parameter name="flag">',
                "true",
                "</",
            ],
        ),
    ],
)
def test_the_probability_is_that_of_the_least_likely_value_and_leaves_out_text_and_markup(style, texts):
    form = form_of(style, gist=TEXT, size=choice("small", "large"), flag=FLAG)
    chances = [0.1, 0.01, 0.1, 0.8, 0.9, 0.1, 0.75, 0.1]
    assert (
        form.probability([Token(text, math.log(chance)) for text, chance in zip(texts, chances, strict=True)]) == 0.72
    )
    assert form.probability([Token(text, -0.1) for text in texts[:5]]) is None
    assert form_of("atem", gist=TEXT).probability([Token("Odd", -1)]) is None
