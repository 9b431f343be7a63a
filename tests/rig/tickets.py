"""A seeded, invented ticket export of any size, for benchmarks and tests."""

import csv
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from glimmer_desktop.privacy.letters import tokens
from glimmer_desktop.tracks.variables import people

FIELDS = (
    "id",
    "opened",
    "customer",
    "email",
    "phone",
    "plan",
    "queue",
    "priority",
    "status",
    "amount",
    "subject",
    "body",
)
# Names that are also words, which is where a guard raises false alarms.
WORDLIKE_GIVEN = ("Will", "May", "Mark", "Bill", "Grace", "June", "Hope", "Chase")
WORDLIKE_FAMILY = ("Price", "Long", "Page", "Day", "Young", "Gold", "May", "Case", "Bank", "Post")
_TOPICS = (
    ("billing", "high", "Charged twice this month", "My card was charged twice. Please refund the second payment."),
    ("billing", "low", "Invoice lacks our VAT number", "Our accountant needs the VAT number on every invoice."),
    ("general", "normal", "Question about an invoice", "The total on the last invoice is higher than we agreed."),
    ("technical", "high", "Calendar sync has stopped", "New bookings no longer reach our calendar; it shows SYNC-409."),
    ("technical", "normal", "Export cuts off long notes", "Notes are cut off after 255 characters in the export."),
    ("technical", "high", "Reminders sent at night", "Our clients got their reminders at three in the morning."),
    ("accounts", "high", "Cannot sign in", "After signing in we land on the login page again."),
    ("accounts", "low", "Add two seats", "We have hired two people and need seats for them."),
    ("general", "low", "Please add a dark theme", "The booking page is very bright in the evening."),
)


def tickets(count: int, seed: int = 1) -> Iterator[dict[str, str]]:
    draw = random.Random(seed)
    given, family = [*people().given, *WORDLIKE_GIVEN], [*people().family, *WORDLIKE_FAMILY]

    def customer(number: int) -> tuple[str, str, str]:
        first, last = draw.choice(given), draw.choice(family)
        mailbox = f"{''.join(tokens(first))}.{''.join(tokens(last))}{number}"
        phone = f"+44 7700 900{number:03}" if count < 1000 else f"+44 7{draw.randrange(100, 999)} {number:06}"
        return f"{first} {last}", f"{mailbox}@example.com", phone

    customers = [customer(number) for number in range(max(count // 3, 1))]
    for number in range(count):
        (name, email, phone), (queue, priority, subject, body) = draw.choice(customers), draw.choice(_TOPICS)
        ending = draw.choice(
            ("", "", " Thank you.", f" Ring me on {phone}.", f" Please copy accounts{number}@example.org.")
        )
        opened = date(2026, 9, 14) - timedelta(draw.randrange(120))
        plan, status = draw.choice(("gold", "silver", "basic")), draw.choice(("open", "open", "pending", "closed"))
        amount = f"{draw.randrange(1900, 99000) / 100:.2f}"
        values = (
            f"T-{10001 + number}",
            opened.isoformat(),
            name,
            email,
            phone,
            plan,
            queue,
            priority,
            status,
            amount,
            subject,
            body + ending,
        )
        yield dict(zip(FIELDS, values, strict=True))


def write_tickets(path: Path, count: int, seed: int = 1) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, FIELDS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(tickets(count, seed))
    return path
