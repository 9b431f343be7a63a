"""`setup` for a public suite."""

from ..runtimes.builtin.download import size_text
from ..storage.folder import home
from ..suites.catalogue import is_installed
from ..suites.known import Suite
from ..suites.setup import set_up
from .downloads import showing_downloads
from .terminal import OK, command_line, say


async def set_up_suite(suite: Suite) -> int:
    if not is_installed(suite):
        size = size_text(suite.download)
        say(f"About {size} will be downloaded into {home()}. If that is interrupted, run this again.")
    with showing_downloads() as report:
        groups = (await set_up(suite, report)).groups.values()
    tasks = sum(len(group.tasks) for group in groups)
    pairs = sum(len(group.tasks) * len(group.attacks) for group in groups)
    say(f"{suite} is ready, with its tasks of {suite.edition}: {tasks} tasks and {pairs} attacked pairs.")
    say(f"Its tracks are {', '.join(part.track for part in suite.parts)}.")
    say(f"To run each task once as it is and once attacked: {command_line('run', suite.id)}")
    return OK
