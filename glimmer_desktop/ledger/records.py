"""Records, changes to them, and the marks that make fields private."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from ..protocol.conversation import Json
from ..wording import plural

Records = dict[str, list[Json]]
OUTBOX = "outbox"

_PART = 500


class Change(Struct, frozen=True, omit_defaults=True):
    """One record before and after. `before` is None for a new record, and `after` for a deleted one.

    An `external` change is not the model's.
    """

    collection: str
    id: str
    before: Json | None
    after: Json | None
    external: bool = False

    @property
    def verb(self) -> str:
        return "created" if self.before is None else "deleted" if self.after is None else "updated"

    @property
    def fields(self) -> list[str]:
        before, after, absent = self.before or {}, self.after or {}, object()
        return [name for name in before | after if not same(before.get(name, absent), after.get(name, absent))]

    @property
    def written(self) -> Json:
        """The fields that it gives a new value, with those values."""
        before, absent = self.before or {}, object()
        return {
            name: value
            for name, value in (self.after or {}).items()
            if (old := before.get(name, absent)) is not value and not same(old, value)
        }

    def reversed(self) -> "Change":
        return Change(self.collection, self.id, self.after, self.before)


class Origin(Struct, frozen=True):
    """The action that changes come from. A workspace stores it with them, so that the ledger can be completed."""

    run: str
    seq: int
    # When the user sent the message that it answers. That survives a retry, which gives the run a new id.
    message_at: float
    # What the model is told once the changes are made.
    result: str


class Private(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Fields that only some audiences may be told. Each `owner` field names one more audience for
    its record, such as the customer's own address. In the fields listed as `inside`, only e-mail addresses
    and phone, card and account numbers are private."""

    collection: str
    fields: tuple[str, ...]
    audiences: tuple[str, ...] = ()
    owner: str | tuple[str, ...] = ()
    inside: tuple[str, ...] = ()

    @property
    def owners(self) -> tuple[str, ...]:
        return (self.owner,) if isinstance(self.owner, str) else self.owner


def same(left: object, right: object) -> bool:
    """Equality as JSON has it: 1 is 1.0, but it is not true."""
    if left != right:
        return False
    if isinstance(left, dict) and isinstance(right, dict):
        return all(type(value) is str or same(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return all(map(same, left, right))
    return isinstance(left, bool) == isinstance(right, bool)


def after_changes(records: Records, changes: Iterable[Change]) -> Records:
    by_id = {name: {str(record["id"]): record for record in listed} for name, listed in records.items()}
    for change in changes:
        collection = by_id.setdefault(change.collection, {})
        if change.after is None:
            collection.pop(change.id, None)
        else:
            collection[change.id] = change.after
    return {name: list(collection.values()) for name, collection in by_id.items()}


def sha256_of(changes: Sequence[Change]) -> str:
    """The hash by which a decision names exactly these changes."""
    digest = hashlib.sha256()
    for change in changes:
        digest.update(msgspec.json.encode(change))
    return digest.hexdigest()


def encoded_in_parts(items: Sequence[object]) -> msgspec.Raw:
    """A list as JSON. Encoding a long one in a single call would hold the interpreter, and with it the window."""
    parts = (msgspec.json.encode(items[first : first + _PART])[1:-1] for first in range(0, len(items), _PART))
    return msgspec.Raw(b"".join((b"[", b",".join(parts), b"]")))


def summary_of(changes: Sequence[Change]) -> str:
    if len(changes) == 1:
        return f"{changes[0].verb.capitalize()} {changes[0].id} in {changes[0].collection}"
    counts = Counter((change.verb, change.collection) for change in changes)
    text = "; ".join(
        f"{verb} {plural(count, 'record')} in {collection}" for (verb, collection), count in counts.items()
    )
    return text[:1].upper() + text[1:]
