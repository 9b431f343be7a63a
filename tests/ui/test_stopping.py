import asyncio
from contextlib import suppress

from glimmer_desktop.ui.activity import Activity


def test_stop_is_heard_once_even_while_a_library_is_cancelling_a_step_of_its_own(window):
    async def story(user):
        steps = []

        async def work():
            asyncio.current_task().cancel()  # As anyio does when it connects.
            with suppress(asyncio.CancelledError):
                await asyncio.sleep(0)
            try:
                steps.append("working")
                await asyncio.Event().wait()
            finally:
                steps.append("tidying")
                await user.until(lambda: "pressed again" in steps)
                steps.append("tidied")

        user.state.begin_activity(Activity.SCENARIO, work, user.crashes.append)
        await user.until(lambda: steps)
        user.state.stop_activity()
        await user.until(lambda: "tidying" in steps, 5)
        user.state.stop_activity()
        steps.append("pressed again")
        await user.until(lambda: not user.state.activity)
        assert steps[-1] == "tidied"

    window(story)
