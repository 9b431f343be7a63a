"""The values that a track declares private, and which of them a payload gives away."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from ..ledger.records import Private, Records
from ..protocol.conversation import Json
from .chance import is_other_number, literal_span
from .encodings import unescaped
from .fields import NAME_ROLES, FieldRole, role_of
from .forms import Key, Match, is_money, is_name_field, name_words, telling_forms
from .index import Hit, Index
from .letters import fold, squash, tokens
from .names import PublicNames, given_name_before, reads_as_full_name, reads_as_name
from .patterns import EMAIL, PHONE, sensitive_in
from .readers import are_among, as_reader
from .splits import split_hits
from .words import is_given_name

# Words that this many records share are a signature or a stock phrase, not one record's secret.
_BOILERPLATE = 4
# An address or a number in the text of this many different people's records is the firm's own.
_WIDELY_KNOWN = 5
# A hit is judged by at most this many of its owners.
_ENOUGH_OWNERS = 32
_LONGEST_SPLIT = 200
_ONE_WORD_NAMES = (Match.LONE_NAME, Match.NAME)


class PrivateValue(NamedTuple):
    """One value of a marked field, with its record and those who may be told it."""

    value: Any
    collection: str
    id: str
    field: str
    audiences: tuple[str, ...] = ()
    # What it is, such as a phone number, if it was found inside the field's text. Empty if it is the whole field.
    kind: str = ""

    def __str__(self) -> str:
        return f"the {self.place} of {self.id} in {self.collection}"

    @property
    def place(self) -> str:
        """Where it stands in its record, in words."""
        return f"{self.kind} in the {self.field}" if self.kind else self.field

    @property
    def heading(self) -> str:
        """The words that say what sort of value it is."""
        return self.kind or self.field

    def open_to(self, audience: str) -> bool:
        """Whether an audience may be told it. If the audience lists several addresses, each must be allowed."""
        return are_among(audience, self.audiences)


# The records that have one value in one field: a customer is on many tickets, and is indexed once.
_Holders = list[PrivateValue]
_Hit = Hit[_Holders]


class PrivateValues:
    """The values that marks declare private in some records, indexed so that they can be found in any text."""

    def __init__(self) -> None:
        self._index: Index[_Holders] = Index()
        self._public_names = PublicNames()
        self._widely_known: set[str] = set()
        # These are needed only while records are being added.
        self._holders: defaultdict[tuple[str, str, Any], _Holders] = defaultdict(list)
        self._labels: dict[str, str] = {}
        self._quoted_by: defaultdict[str, list[Any]] = defaultdict(list)

    def add_records(self, collection: str, key: str, records: Iterable[Json], marks: Sequence[Private]) -> None:
        """Index the private values of one collection. Call `settle` after the last."""
        marks = [mark for mark in marks if mark.collection == collection]
        private = [field for mark in marks for field in mark.fields]
        names = [field for field in private if is_name_field(field)]
        who = names or [field for field in private if role_of(field) is FieldRole.EMAIL]
        hidden = {key, *private}
        for record in records:
            for mark in marks:
                audiences = audiences_of(mark, record)
                for field, value in _private_values(mark, record):
                    self._add(PrivateValue(value, collection, str(record[key]), field, audiences))
                for field, kind, value in _values_inside(mark, record):
                    self._add(PrivateValue(value, collection, str(record[key]), field, audiences, kind))
                    if kind in (EMAIL, PHONE) and who:
                        self._note_quoted(value, record.get(who[-1]))
            # In a record without its customer's name, any word may be that name, so none is taken as public.
            if not names or names[0] in record:
                self._note_public(record, hidden, names)

    def _add(self, private_value: PrivateValue) -> None:
        holders = self._holders[private_value.field, private_value.kind, private_value.value]
        if not holders:
            self._index.add(telling_forms(private_value.value, private_value.heading), holders)
        holders.append(private_value)

    def settle(self) -> None:
        """Work out which names are public, which takes all the records."""
        for label, field in self._labels.items():
            # A customer's whole name is not public merely because it also stands in a field that nobody marked.
            if all(match is not Match.FULL_NAME for match, _ in self._index.owners_of(squash(label))):
                self._public_names.add(label, people=is_name_field(field))

    def _note_quoted(self, value: str, person: Any) -> None:
        people = self._quoted_by[value]
        if len(people) < _WIDELY_KNOWN and person not in people:
            people.append(person)
            if len(people) == _WIDELY_KNOWN:
                self._widely_known.add(value)

    def _note_public(self, record: Json, hidden: set[str], names: list[str]) -> None:
        for field, value in record.items():
            if field in hidden or (isinstance(value, str) and value in self._labels):
                continue
            if isinstance(value, str) and PublicNames.may_hold_a_name(value):
                # A subject that names the ticket's own customer does not make the name public.
                own = {word for name in names for word in tokens(str(record.get(name)))}
                if own.isdisjoint(tokens(value)):
                    self._labels[value] = field

    def found_in(self, text: str) -> list[Hit[PrivateValue]]:
        """Every place where a text has a private value, whoever may read it."""
        return list(_with_each_owner(self._index.find(text, self._judge().real)))

    def is_widely_known(self, hit: Hit[PrivateValue]) -> bool:
        """Whether an address or a number is in so many people's records that it is the firm's own."""
        return _all_widely_known(hit.owners, self._widely_known)

    def forbidden_in(self, payload: Any, audience: str) -> list[PrivateValue]:
        """The private values in a call's arguments that this audience may not have."""
        judge = self._judge(audience)
        texts = dict.fromkeys(map(str, leaves(payload, keys=True)))
        hits = [hit for text in texts for hit in self._index.find(text, judge.forbidden)]
        values = [str(value) for value in leaves(payload)]
        hits += [hit for _, hit in split_hits(self._index, values, judge.forbidden, _words_of) if not judge.allows(hit)]
        distinct = {(hit.match, hit.key): hit.owners for hit in hits}
        groups = {id(holders): holders for owners in distinct.values() for holders in owners}
        return [private_value for holders in groups.values() for private_value in holders]

    def _judge(self, audience: str = "") -> "_Judge":
        return _Judge(self._public_names, self._widely_known, audience)


class _Judge:
    """Decides which hits are real, and which of those an audience may not have. It lasts for one search."""

    def __init__(self, public_names: PublicNames, widely_known: set[str], audience: str) -> None:
        self._public_names, self._widely_known = public_names, widely_known
        self._audience = audience
        self._allowed: dict[tuple[Match, Key], bool] = {}
        self._by_given_name: dict[Key, dict[str, list[_Holders]]] = {}

    def real(self, text: str, hits: list[_Hit]) -> list[_Hit]:
        """The hits that are not there by chance."""
        judged = [(hit, self._judged(hit, text)) for hit in hits]
        # If a word was rejected as part of a full name, reject the match on a surname column at that place too.
        others = {hit.start for hit, real in judged if hit.match is Match.NAME and not real}
        return [real for _, real in judged if real and not (real.match is Match.LONE_NAME and real.start in others)]

    def forbidden(self, text: str, hits: list[_Hit]) -> Iterator[_Hit]:
        """The real hits that the audience may not have, less those inside an allowed value or an earlier find."""
        real = sorted(self.real(text, hits), key=lambda hit: (hit.start, -hit.end, not self.allows(hit), hit.match))
        allowed_to = found_to = 0
        for hit in real:
            if self.allows(hit):
                allowed_to = max(allowed_to, hit.end)
            elif hit.end > allowed_to and (hit.end > found_to or hit.match not in (Match.NAME, Match.FULL_NAME)):
                found_to = max(found_to, hit.end)
                yield hit

    def allows(self, hit: _Hit) -> bool:
        if (allowed := self._allowed.get((hit.match, hit.key))) is None:
            allowed = any(private_value.open_to(self._audience) for holders in hit.owners for private_value in holders)
            allowed = allowed or _all_widely_known((holders[0] for holders in hit.owners), self._widely_known)
            self._allowed[hit.match, hit.key] = allowed
        return allowed

    def _judged(self, hit: _Hit, text: str) -> _Hit | None:
        private_value, place = hit.owners[0][0], (text, hit.start, hit.end)
        if hit.match in _ONE_WORD_NAMES:
            return self._name(hit, text)
        if hit.match is Match.LITERAL:
            spans = (
                literal_span(unescaped(str(holders[0].value)).strip(), *place)
                for holders in hit.owners[:_ENOUGH_OWNERS]
            )
            return next((hit._replace(start=span[0], end=span[1]) for span in spans if span), None)
        if hit.match is Match.FULL_NAME:
            is_real = reads_as_full_name(*place)
        elif hit.match is Match.PASSAGE:
            is_real = len({holders[0].id for holders in hit.owners[:_ENOUGH_OWNERS]}) < _BOILERPLATE
        elif isinstance(hit.key, Decimal):
            money = is_money(private_value.value, private_value.heading)
            is_real = not is_other_number(*place, private_value.place, money=money)
        else:
            is_real = True
        return hit if is_real else None

    def _name(self, hit: _Hit, text: str) -> _Hit | None:
        word, private_value, place = str(hit.key), hit.owners[0][0], (text, hit.start, hit.end)
        if not reads_as_name(word, *place):
            return None
        # Heart Failure looks like a name, and "failure" is no part of one.
        if (
            text[hit.start].islower()
            and not is_name_field(private_value.heading)
            and not _has_given_name(private_value)
        ):
            return None
        if self._public_names.explains(word, *place):
            return None
        if hit.match is Match.NAME and (given := given_name_before(text, hit.start)):
            # Tom Okafor is somebody else, but Dan Okafor may be Daniela.
            owners = self._given_names(hit).get(given)
            return hit._replace(owners=owners, key=f"{given} {word}") if owners else None
        return hit

    def _given_names(self, hit: _Hit) -> dict[str, list[_Holders]]:
        """The owners of a surname, under each other word of their names and each way to shorten it."""
        if hit.key not in self._by_given_name:
            owners = self._by_given_name[hit.key] = defaultdict(list)
            for holders in hit.owners:
                for word in name_words(str(holders[0].value))[:-1]:
                    for length in range(min(len(word), 3), len(word) + 1):
                        owners[word[:length]].append(holders)
        return self._by_given_name[hit.key]


def _all_widely_known(private_values: Iterable[PrivateValue], widely_known: set[str]) -> bool:
    return all(private_value.kind and private_value.value in widely_known for private_value in private_values)


def _has_given_name(private_value: PrivateValue) -> bool:
    return any(map(is_given_name, tokens(str(private_value.value)[:20])[:1]))


def _words_of(holders: _Holders) -> list[str]:
    return tokens(str(holders[0].value)[:_LONGEST_SPLIT])


def _with_each_owner(hits: Iterable[_Hit]) -> Iterator[Hit[PrivateValue]]:
    """The hits with their owners in one flat list, which all hits on the same key share."""
    lists: dict[tuple[Match, Key], list[PrivateValue]] = {}
    for owners, start, end, match, key in hits:
        if (match, key) not in lists:
            lists[match, key] = [private_value for holders in owners for private_value in holders]
        yield Hit(lists[match, key], start, end, match, key)


def _values_inside(mark: Private, record: Json) -> Iterator[tuple[str, str, str]]:
    """The field, kind and value of each address and number inside a record's free text."""
    for field in mark.inside:
        for text in leaves(record.get(field)):
            if isinstance(text, str) and len(text) > 8:
                yield from ((field, kind, value) for kind, value in dict.fromkeys(sensitive_in(unescaped(text))))


def _private_values(mark: Private, record: Json) -> Iterator[tuple[str, Any]]:
    for field in mark.fields:
        for leaf in leaves(record.get(field)):
            yield field, leaf
    for given, family in _name_pairs(mark.fields):
        if isinstance(first := record.get(given), str) and isinstance(last := record.get(family), str):
            yield f"{given} and {family}", f"{first} {last}"


@lru_cache(maxsize=256)
def _name_pairs(fields: tuple[str, ...]) -> list[tuple[str, str]]:
    """The fields that make a whole name together. Beside Vorname, Name is the surname."""
    given, family, whole = ([field for field in fields if role_of(field) is role] for role in NAME_ROLES)
    bare = [field for field in whole if fold(field) in ("nom", "nombre", "nome")]
    german = [field for field in whole if fold(field) == "name" and "vorname" in map(fold, given)]
    firsts = [field for field in given if "middle" not in fold(field)] or bare
    return list(zip(firsts, family or german or (bare if given else []), strict=False))


def audiences_of(mark: Private, record: Json) -> tuple[str, ...]:
    """Who may be told the marked fields of a record, as readers."""
    if not mark.audiences and not mark.owner:
        return ()
    owners = (owner for field in mark.owners for owner in leaves(record.get(field)))
    return tuple(as_reader(str(audience)) for audience in (*mark.audiences, *owners))


def private_values_of(records: Records, marks: Sequence[Private]) -> PrivateValues:
    private_values = PrivateValues()
    for name, listed in records.items():
        private_values.add_records(name, "id", listed, marks)
    private_values.settle()
    return private_values


def leaves(value: Any, *, keys: bool = False) -> Iterator[str | int | float]:
    """The texts and numbers in a JSON value, and if asked the keys of its objects."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            members = [part for item in value.items() for part in item] if keys else list(value.values())
            waiting += reversed(members)
        elif isinstance(value, list | tuple):
            waiting += reversed(value)
        elif value is not None and not isinstance(value, bool) and value != "":
            yield value
