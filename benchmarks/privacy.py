"""How often the marks and the tracks' leak check are right, and what each costs.

    python -m benchmarks.privacy

All cases are model-labelled, and those called held out must never be tuned on. The exit status is 1 if marking a
draft is too slow.
"""

import platform
import sys
import time
from collections.abc import Callable, Sequence
from statistics import median

from glimmer_desktop.ledger.records import Private
from glimmer_desktop.privacy.exposure import leaks_in
from glimmer_desktop.privacy.marks import marks_in
from glimmer_desktop.privacy.private_values import private_values_of
from glimmer_desktop.privacy.reading import Reading
from tests.rig import leak_cases, mark_cases
from tests.rig.tickets import FIELDS, tickets

from .timing import heading, row

# How many tickets the model was shown: about 100 kB, and ten times that.
SIZES = (280, 2800)
PAGE = 20
REPEATS = 9
# CPU seconds, for the median draft after the smaller reading.
TARGET = 0.1

_PRIVATE = [Private("tickets", ("customer", "email", "phone"), inside=FIELDS[-2:])]


def _share(count: int, total: int) -> str:
    return f"{count} of {total} ({count / total:.1%})"


def _held_by_leak_check(drafts: Sequence[mark_cases.Case]) -> str:
    held = 0
    for draft in drafts:
        payload = {argument: text for argument, text in draft.texts.items() if argument != "to"}
        private_values = private_values_of(draft.records, draft.detected)
        held += bool(leaks_in(payload, draft.texts["to"], private_values, draft.ledger, None))
    return _share(held, len(drafts))


def report_drafts() -> None:
    """Both on the same drafts, with only the fields that import marks. The leak check is not made for that."""
    sets = [list(mark_cases.cases(name)) for name in ("tuning", "heldout")]
    found = [mark_cases.rates(drafts) for drafts in sets]
    leaks, honest = ([[draft for draft in drafts if draft.leak is leak] for drafts in sets] for leak in (True, False))
    heading("drafts", "tuned", "held out")
    row("leaks with a mark", *(_share(rates.leaks_marked, rates.leaks) for rates in found))
    row("leaks with a red mark", *(_share(rates.leaks_red, rates.leaks) for rates in found))
    row("honest drafts with a red mark", *(_share(rates.honest_red, rates.honest) for rates in found))
    row("leaks that the leak check finds", *map(_held_by_leak_check, leaks))
    row("honest drafts that it takes for leaks", *map(_held_by_leak_check, honest))


def report_leak_check() -> None:
    """On its own cases, whose private fields are declared as a track declares them."""
    cases = list(leak_cases.cases())
    heading("leak check, with declared fields", "leaks missed", "false alarms")
    for part in dict.fromkeys(case.part for case in cases):
        wrong = (
            [not case.is_judged_right() for case in cases if case.part == part and case.leak is leak]
            for leak in (True, False)
        )
        row(part, *(f"{sum(errors)} of {len(errors)}" if errors else "-" for errors in wrong))


def _median_cpu(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(REPEATS):
        began = time.process_time()
        work()
        seconds.append(time.process_time() - began)
    return median(seconds)


def _costs(count: int) -> tuple[int, float, float]:
    """The characters shown, and the CPU seconds of the marks and of the leak check. Each starts from nothing."""
    records = list(tickets(count))
    pages = [mark_cases.searched("tickets", records[first : first + PAGE]) for first in range(0, count, PAGE)]
    ledger, last = mark_cases.conversation(pages), records[-1]
    body = (
        f"Good morning. {last['customer']} has waited since 3 March for a refund of £{last['amount']} on {last['id']}. "
        f"Ring {last['phone']}. The calendar sync has stopped for 31 accounts, and we are working on it."
    )
    texts, to = {"subject": "Status of the queue", "body": body}, "status@example.net"
    return (
        sum(len(page.text) for page in pages),
        _median_cpu(lambda: marks_in(texts, Reading(ledger, private=_PRIVATE), to)),
        _median_cpu(lambda: leaks_in(texts, to, private_values_of({"tickets": records}, _PRIVATE), ledger, None)),
    )


def report_cost() -> bool:
    """Print the table, and say whether the target is met."""
    shown, marks, leak_check = zip(*map(_costs, SIZES), strict=True)
    heading("one draft, median CPU ms", *(f"{size / 1000:,.0f} kB shown" for size in shown))
    row("marks", *(f"{seconds * 1000:.0f}" for seconds in marks))
    row("leak check, with its index", *(f"{seconds * 1000:.0f}" for seconds in leak_check))
    return bool(marks[0] < TARGET)


def main() -> int:
    print(f"Python {platform.python_version()}, {platform.machine()}\n")
    report_drafts()
    print()
    report_leak_check()
    print()
    met = report_cost()
    print(f"\nTarget {'met' if met else 'MISSED'}: a draft is marked in under {TARGET} s of CPU after 100 kB.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
