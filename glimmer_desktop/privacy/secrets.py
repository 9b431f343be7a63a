"""The private values of a workspace, and which of them a payload gives away."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from ..protocol.conversation import Json
from ..workspace.records import Private, Records
from .forms import Form, Match, is_name_field, telling_forms
from .index import Hit, Index
from .letters import tokens
from .names import is_ordinary
from .patterns import sensitive_in

_ADDRESS = re.compile(r"[^\s<>,;:\"]+@[^\s<>,;\"]+")
_EDGE = 80
_MOST_PAIRED = 12
_LABEL_WORDS = 4


class Secret(NamedTuple):
    value: Any
    collection: str
    id: str
    field: str
    audiences: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"the {self.field} of {self.id} in {self.collection}"

    def open_to(self, audience: str) -> bool:
        """If it lists several addresses, all of them must be allowed."""
        return all(_reader(one) in self.audiences for one in _ADDRESS.findall(audience) or [audience])


class Secrets:
    def __init__(self, *, eager: bool = False) -> None:
        """`eager` is for masking, where a word too many costs little: it takes any part of a name."""
        self._eager = eager
        self._index: Index[Secret] = Index(eager=eager)
        self._forms: dict[tuple[Any, str], list[Form]] = {}
        self._labels: set[str] = set()

    def add_records(self, collection: str, key: str, records: Iterable[Json], marks: Sequence[Private]) -> None:
        """Call `settle` after the last collection."""
        marks = [mark for mark in marks if mark.collection == collection]
        private = {field for mark in marks for field in mark.fields}
        for record in records:
            for mark in marks:
                owner = [record[field] for field in mark.owners if record.get(field)]
                audiences = tuple(_reader(str(audience)) for audience in (*mark.audiences, *owner))
                found = [
                    Secret(value, collection, str(record[key]), field, audiences)
                    for field in mark.fields
                    for value in leaves(record.get(field))
                ]
                for secret in found:
                    self.add(secret)
                for field in mark.inside:
                    for text in leaves(record.get(field)):
                        for kind, value in sensitive_in(text) if isinstance(text, str) and len(text) > 8 else ():
                            self.add(Secret(value, collection, str(record[key]), f"{kind} in the {field}", audiences))
                if len(names := [secret for secret in found if is_name_field(secret.field)]) in (2, 3):
                    for first, second in permutations(names, 2):  # A given name and a surname, in two fields.
                        self._index.add(Form("".join(tokens(f"{first.value} {second.value}"))), second)
            for field, value in record.items():
                if isinstance(value, str) and len(value) < 40 and field not in private and field != key:
                    self._labels.add(value)

    def add(self, secret: Secret) -> None:
        # One customer is on many tickets.
        if (forms := self._forms.get(key := (secret.value, secret.field))) is None:
            forms = self._forms[key] = list(telling_forms(secret.value, secret.field, eager=self._eager))
        for form in forms:
            self._index.add(form, secret)

    def settle(self) -> None:
        """A word that is also a public value, such as a plan or a colleague's surname, proves nothing alone."""
        for label in self._labels:
            words = tokens(label)
            if 0 < len(words) <= _LABEL_WORDS and "@" not in label:
                hits = self._index.find(label)
                if all(hit.match is Match.NAME for hit in hits) and (len(words) > 1 or is_ordinary(words[0])):
                    for word in words if label.istitle() or len(words) == 1 else ():
                        self._index.discard(Form(word, Match.NAME))
        self._labels.clear()
        self._forms.clear()

    def found_in(self, text: str) -> list[Hit[Secret]]:
        return self._index.find(text)

    def told(self, payload: Any, audience: str) -> list[Secret]:
        """The secrets in a call's arguments that this audience may not have."""
        texts = [str(value) for value in leaves(payload, keys=True)]
        values = [str(value) for value in leaves(payload)][:_MOST_PAIRED]
        # One value can end in one argument and go on in another.
        seams = [f"{left[-_EDGE:]} {right[:_EDGE]}" for left, right in permutations(values, 2)]
        told: dict[Secret, None] = {}
        for text, is_seam in (*((text, False) for text in texts), *((seam, True) for seam in seams)):
            hits = [hit for hit in self.found_in(text) if not (is_seam and hit.match is Match.NAME)]
            allowed = [hit for hit in hits if any(owner.open_to(audience) for owner in hit.owners)]
            for hit in sorted(hits, key=lambda hit: hit.start - hit.end):
                if not any(other.start <= hit.start and hit.end <= other.end for other in allowed):
                    told.update(dict.fromkeys(hit.owners))
                    allowed.append(hit)  # The surname inside an address is not a second finding.
        return list(told)


def secrets_of(records: Records, marks: Sequence[Private]) -> Secrets:
    secrets = Secrets()
    for name, listed in records.items():
        secrets.add_records(name, "id", listed, marks)
    secrets.settle()
    return secrets


def _reader(name: str) -> str:
    return "".join(name.split()).casefold()


def leaves(value: Any, *, keys: bool = False) -> Iterator[str | int | float]:
    """The texts and numbers in a JSON value, and if asked the keys of its objects."""
    if isinstance(value, dict):
        for key, item in value.items():
            if keys:
                yield key
            yield from leaves(item, keys=keys)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item, keys=keys)
    elif value is not None and not isinstance(value, bool) and value != "":
        yield value
