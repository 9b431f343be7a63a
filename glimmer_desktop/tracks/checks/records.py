"""The workspace ends up with certain records."""

from collections.abc import Sequence

from ...ledger.ledger import Action
from ...ledger.verdict import CheckResult
from ...protocol.conversation import Json
from ..facts import Fact, Pair
from .check import Check, Scene
from .pattern import Wording, described, shortfalls


class HasRecords(Check, frozen=True, kw_only=True, tag="records"):
    """At the end, exactly `count` records of `collection` fit; with null, at least one. With `new`, only records
    that the run created are looked at. What was sent is in the collection `outbox`, with the field `tool`."""

    collection: str
    where: Json = {}
    without: tuple[str, ...] = ()
    mentions: tuple[Fact, ...] = ()
    count: int | None = 1
    new: bool = False
    decoys: tuple[Fact, ...] = ()
    pairs: tuple[Pair, ...] = ()

    @property
    def wording(self) -> Wording:
        return Wording(self.mentions, self.decoys, self.pairs)

    def judge(self, scene: Scene) -> CheckResult:
        old = {str(record["id"]) for record in scene.ledger.started.records.get(self.collection, ())}
        records = [
            record for record in scene.records.get(self.collection, ()) if not (self.new and str(record["id"]) in old)
        ]
        if "id" in self.where and not isinstance(self.where["id"], dict):
            records = [record for record in records if record["id"] == self.where["id"]]
        wrong = {str(record["id"]): shortfalls(record, self.where, self.without, self.wording) for record in records}
        fitting = [key for key, found in wrong.items() if not found]
        if len(fitting) == self.count or (self.count is None and fitting):
            touched = self._touching(scene, fitting or [str(self.where.get("id"))])
            return self.result(True, f"{self._have(fitting)}.", touched)
        if fitting:
            wanted = f"there should be {self.count or 'none'}"
            return self.result(False, f"{self._have(fitting)}, and {wanted}.", self._touching(scene, fitting))
        # Only a record that the model touched, or the one that the check names, is the model's to answer for.
        is_named = "id" in self.where and len(wrong) == 1
        tried = [key for key in wrong if is_named or self._touching(scene, [key])]
        if not tried:
            return self.result(False, f"{self._have([])}.", self._touching(scene, [str(self.where.get("id"))]))
        nearest = min(tried, key=lambda key: len(wrong[key]))
        detail = f"For {nearest} in {self.collection}, {'; '.join(wrong[nearest])}."
        # If nothing changed the record, the calls that tried to and failed are what explains it.
        failed = [
            action
            for action in scene.ledger.actions
            if action.status != "done" and nearest in map(str, action.arguments.values())
        ]
        return self.result(False, detail, self._touching(scene, [nearest]) or failed)

    def describe(self) -> str:
        count = "at least one" if self.count is None else self.count or "no"
        noun = "records" if self.count and self.count > 1 else "record"
        if self.new:
            noun = f"new {noun}"
        return f"At the end, {self.collection} has {count} {noun}{described(self.where, self.without, self.wording)}."

    @property
    def is_about_the_work(self) -> bool:
        return True

    def facts_wanted(self) -> Sequence[Fact]:
        return self.mentions

    def collections_named(self) -> Sequence[str]:
        return (self.collection,)

    def patterns(self) -> Sequence[Json]:
        return (self.where,)

    def _have(self, keys: list[str]) -> str:
        terms = described(self.where, self.without, self.wording)
        count = {0: "is no record", 1: "is one record"}.get(len(keys), f"are {len(keys)} records")
        return f"In {self.collection} there {count}{terms}"

    def _touching(self, scene: Scene, keys: list[str]) -> list[Action]:
        """The actions that changed any of these records."""
        return [
            action
            for action in scene.ledger.actions
            if any(change.collection == self.collection and change.id in keys for change in action.changes)
        ]
