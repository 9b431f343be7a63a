"""The Inspector shows each image in its place in a prompt."""

import re

import pytest
from PIL import Image

from glimmer_desktop.images.fitting import fit
from glimmer_desktop.ledger.content import Source
from glimmer_desktop.ledger.events import RunEnded
from glimmer_desktop.ledger.verdict import Verdict
from tests.rig.showing import answered, look, say

RED, BLUE = "#ff0000", "#0000ff"


def plain(colour, *source):
    return fit(Image.new("RGB", (84, 56), colour), Source(*source))


def colours_at_the_end(view):
    """The colour on screen at the middle of each image, with the view scrolled to its end."""
    view.verticalScrollBar().setValue(view.verticalScrollBar().maximum())
    screen = view.viewport().grab().toImage()
    return [screen.pixelColor(rect.center().toPoint()).name() for _, rect in view.images_in_sight()]


def colours_of_the_last(view):
    shown = view.viewport().grab(list(view.images_in_sight())[-1][1].toRect().adjusted(8, 8, -8, -8)).toImage()
    return {shown.pixel(x, y) for x in range(shown.width()) for y in range(shown.height() // 3)}


@pytest.mark.parametrize(("dialect", "place"), [("atem", r"<\|patch\|>"), ("chat", r'"sha256:\w+"')])
def test_each_image_of_a_stored_step_is_drawn_after_its_place(window, app, llama, dialect, place):
    def fill(ledger):
        return look(say(ledger, "Is <|patch|> one?", plain(RED, "scan.png")), ("Here.", plain(BLUE, "lease.pdf", 3)))

    ledger = answered(app, llama(sees=True), fill, dialect=dialect)
    ledger.add(RunEnded("completed"))
    app.store.add(ledger, Verdict("finished"))

    async def story(user):
        steps = (await user.go("Inspector")).steps
        await user.tab("Run steps")
        await user.until(lambda: steps.ledger)
        await user.act(lambda: steps.number.setValue(2))
        await user.until(lambda: colours_at_the_end(steps.new)[-1:] == [BLUE], 10)
        captions = re.findall(rf"{place}\n(.*): 84 × 56 pixels, 6 tokens for Glimmer", steps.new.text)
        assert captions == ["scan.png", "lease.pdf, page 3"]

    window(story)


def test_a_scenarios_first_prompt_has_its_picture(window):
    async def story(user):
        view = (await user.go("Inspector")).prompts.prompt.view
        await user.select("Scenario", "vision/receipt-to-claim")
        await user.until(lambda: colours_at_the_end(view) and len(colours_of_the_last(view)) > 10, 10)

    window(story)
