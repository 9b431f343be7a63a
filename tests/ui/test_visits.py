"""A page is built over several turns of the loop, in which the user may go on."""

from glimmer_desktop.ui import theme


def test_of_pages_that_are_asked_for_while_others_are_built_the_last_is_shown(window):
    async def story(user):
        for name in ("Results", "Console", "Results", "Tracks", "Outbox"):
            user.state.go(name)
        await user.settle()
        assert [name for name, page in user.window.pages.items() if page.isVisible()] == ["Outbox"]
        assert user.window.sidebar.buttons["Outbox"].isChecked()
        user.state.go("Inspector")
        user.state.go("Tracks")
        await user.settle()
        assert user.page("Tracks").isVisible()

    window(story)


def test_a_page_that_is_built_later_wears_the_theme(window):
    async def story(user):
        await user.click("Theme")
        page = await user.go("Outbox")
        assert page.palette().windowText().color() == theme.colour("text")

    window(story)


def test_pages_out_of_sight_are_back_in_the_window_and_wear_the_new_theme(window):
    async def story(user):
        for name in ("Results", "Outbox", "Tracks"):
            await user.go(name)
        before = theme.look.name
        await user.click("Theme")
        user.state.go("Results")
        await user.settle()
        assert theme.look.name != before
        assert [name for name, page in user.window.pages.items() if page.isVisible()] == ["Results"]
        for page in user.window.pages.values():
            assert page.window() is user.window
        page = await user.go("Outbox")
        assert page.palette().windowText().color() == theme.colour("text")

    window(story)
