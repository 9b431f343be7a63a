"""Guess what each tool does, from its method and path, or else from its name and annotations.

A tool that is not recognised is taken to act, so that a call to it is recorded and never passes as harmless.
"""

from collections.abc import Iterable
from itertools import combinations
from typing import Literal, NamedTuple

from ...privacy.fields import words_of
from ...protocol.conversation import Json
from .openapi import PLACEHOLDER
from .operations import Api, Operation
from .samples import is_keylike
from .schemas import fields_of, is_scalar, type_of

# `act` is something done to one record, such as cancelling it, whose outcome the description does not give.
Kind = Literal["search", "get", "create", "update", "act", "delete", "reply", "send"]
# The words that name a kind of record, such as ("repos", "issues").
Resource = tuple[str, ...]
# Each resource that some tool works on, with the arguments by which that tool names one record.
_Known = set[tuple[Resource, tuple[str, ...]]]

_MOST_WORDS = 8
_VERBS: dict[Kind, str] = {
    "search": "list search find query filter browse",
    "get": "get read fetch retrieve show describe view lookup look",
    "create": "create add new insert register",
    "update": "update edit modify patch set change rename replace",
    "delete": "delete remove destroy drop erase purge",
    "send": "send post notify email publish reply forward tweet",
}
_KIND_OF_VERB = {verb: kind for kind, verbs in _VERBS.items() for verb in verbs.split()}
# These are often nouns, as in book_search, and count only at the start of a name that has no other verb.
_ALSO_CREATING = ("book", "place", "reserve", "schedule")
_COMPUTING = ("calculate", "think")
_READS = ("search", "get")
_JOINING = ("by", "for", "from", "to", "in", "of", "with", "on")
_FILLING = ("up", "all", "a", "an", "the", "my", "details", "info", "api")


class Guess(NamedTuple):
    """What a tool is taken to do, and why. `doubt` says what the user must decide."""

    kind: Kind
    why: str
    resource: Resource = ()
    # The arguments that name one record, and those that name what it lies within, each with that thing's resource.
    own: tuple[str, ...] = ()
    parents: tuple[tuple[str, Resource], ...] = ()
    # For `act`: the word for what is done.
    action: str = ""
    doubt: str = ""

    @property
    def effect(self) -> str:
        """The kind of effect that stands in for it."""
        return "update" if self.kind == "act" else self.kind


def doubts_about(operation: Operation, guess: Guess) -> list[str]:
    """What the user should look at before trusting a tool's stand-in."""
    return [*filter(None, [guess.doubt]), *operation.notes]


def guesses_for(api: Api) -> dict[str, Guess]:
    """A guess for each tool, by its name. Every tool is evidence for the others, whether or not it is taken."""
    paths = {operation.name: _Path.of(operation.path) for operation in api.operations if operation.method}
    with_records = {path.words for path in paths.values() if path.own and path.words}
    named = {operation.name: _by_name(operation) for operation in api.operations if not operation.method}
    known = {(guess.resource, guess.own) for guess in named.values() if guess.resource}
    scopes = {name for guess in named.values() for name, _ in guess.parents}
    gets = [guess for guess in named.values() if guess.kind == "get"]
    return {
        operation.name: _by_path(operation, paths[operation.name], with_records)
        if operation.method
        else _in_context(operation, _as_action(operation, named[operation.name], known), known, scopes, gets)
        for operation in api.operations
    }


def singular(word: str) -> str:
    """An English noun in the singular, by the regular endings."""
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes", "tuses")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


def listed_schema(returns: Json) -> Json | None:
    """The schema of one item, if a result is a list of objects, or has one such list and no id of its own."""
    fields = fields_of(returns)[0]
    lists = [returns] if type_of(returns) == "array" else [inner for inner in fields.values() if "items" in inner]
    items = [inner["items"] for inner in lists if fields_of(inner.get("items", {}))[0]]
    return items[0] if len(items) == 1 and "id" not in fields else None


class _Path(NamedTuple):
    """A path's fixed words, the parameters that end it, and the others, each with the words before it."""

    words: Resource
    own: tuple[str, ...]
    parents: tuple[tuple[str, Resource], ...]

    @classmethod
    def of(cls, path: str) -> "_Path":
        words: Resource = ()
        own: list[str] = []
        parents: list[tuple[str, Resource]] = []
        for segment in path.replace("}:", "}/").split("/"):
            if names := PLACEHOLDER.findall(segment):
                own += names
            elif word := "_".join(words_of(segment.removesuffix(".json")).split()):
                parents += [(name, words) for name in own]
                words, own = (*words, word), []
        return cls(words, tuple(own), tuple(parents))

    def shortened(self) -> "_Path":
        """The path without its last word."""
        words = self.words[:-1]
        own = tuple(name for name, within in self.parents if within == words)
        return _Path(words, own, tuple(parent for parent in self.parents if parent[0] not in own))


def _by_path(operation: Operation, path: _Path, with_records: set[Resource]) -> Guess:
    method, before = operation.method, path.shortened()
    is_list = listed_schema(operation.returns) is not None
    last = path.words[-1] if path.words else ""
    verb = _KIND_OF_VERB.get(last.partition("_")[0])
    is_collection = path.words in with_records or singular(last) != last

    def guess(kind: Kind, why: str, place: _Path = path) -> Guess:
        return Guess(kind, f"it is a {method} {why}", place.words, place.own, place.parents)

    if method in ("GET", "HEAD", "OPTIONS", "TRACE", "QUERY"):
        if method == "GET" and path.words and path.own and type_of(operation.returns) != "array":
            return guess("get", "of one record")
        if method == "GET" and path.words and (is_list or (is_collection and not path.own and not operation.returns)):
            within = path.parents + tuple((name, path.words) for name in path.own)
            return guess("search", "of a list", _Path(_listed_resource(path, with_records), (), within))
        if method == "GET" and path.words in with_records and not path.own:
            return guess("search", "of a collection")
        return _fixed_reply(f"it is a {method} of nothing that has records")
    if path.words and path.own:
        return guess("delete" if method == "DELETE" else "update", "to one record")
    if method == "POST" and verb in _READS and path.words not in with_records:
        if before.words in with_records and not before.own:
            found = guess("search", f"to `{last}`", _Path(before.words, (), path.parents))
            return found._replace(doubt="It is taken to only read, by that word alone.")
        return _fixed_reply(f"it is a POST to `{last}`, which is taken to only read")
    adds = path.words in with_records or (is_collection and verb is None)
    if method == "POST" and adds and not _recipient(operation):
        return guess("create", "to a collection")
    if method in ("PUT", "PATCH") and path.words in with_records and "id" in operation.body:
        return guess("update", "with a record's id in its body", path._replace(own=("id",)))
    if before.own and before.words in with_records and verb != "send" and not _recipient(operation):
        action = last if method == "POST" else f"{method.lower()} {last}"
        return _acting(guess("act", "to a part of one record", before), action)
    return _recorded(f"it is a {method} that fits no kind of change to a record", sure=bool(_recipient(operation)))


def _listed_resource(path: _Path, with_records: set[Resource]) -> Resource:
    """Whose records a list holds: /orgs/{org}/repos has those of /repos/{repo}, and /pet/findByTag those of /pet."""
    if path.words in with_records:
        return path.words
    namesakes = [resource for resource in with_records if resource[-1] == path.words[-1]]
    if len(namesakes) == 1:
        return namesakes[0]
    before = path.shortened()
    return before.words if before.words in with_records and not before.own else path.words


def _words(operation: Operation) -> list[str]:
    """The words of a tool's name, without its server's: git_add of the server git does not add a git."""
    words, server = words_of(operation.own_name).split(), words_of(operation.spec.namespace or "")
    is_prefixed = operation.name != operation.own_name and words[:1] == [server] and singular(server) == server
    return words[1:] if is_prefixed else words


def _by_name(operation: Operation) -> Guess:
    words = _words(operation)
    place = next((index for index, word in enumerate(words) if word in _KIND_OF_VERB), None)
    kind = None if place is None else _KIND_OF_VERB[words[place]]
    if kind is None and words and words[0] in (*_ALSO_CREATING, *_COMPUTING):
        place, kind = 0, "create" if words[0] in _ALSO_CREATING else "reply"
    # A reading word proves nothing in get_and_delete, or where the server says that the tool writes.
    writes = operation.destructive or operation.only_reads is False
    if kind in (*_READS, "reply") and (writes or ({"and", "or", "then"} & set(words) and not operation.only_reads)):
        return _recorded("its name begins as a read, but it may change something")
    if operation.only_reads and kind not in _READS:
        return _fixed_reply("the server says that it only reads")
    if place is None or kind is None:
        return _recorded("its name does not say what it does")
    why = f"its name has `{words[place]}`"
    if kind == "send":
        return _recorded(why, sure=True)
    if kind == "reply":
        return _fixed_reply(why)
    noun = _noun(words[place + 1 :]) or _noun(words[:place])
    if kind in ("search", "create") and noun:
        keys = [name for name in _required_scalars(operation) if is_keylike(name)]
        within = [name for name in keys if _resource_named(name, noun) != (singular(noun),)]
        return Guess(kind, why, (singular(noun),), (), _parents(within))
    if noun and (guess := _on_record(operation, kind, why, noun)):
        # An update that requires a list, such as one of edits, does more than set fields.
        is_plain = guess.kind != "update" or _required_scalars(operation) == operation.required
        return guess if is_plain else _acting(guess._replace(kind="act"), words[place])
    if kind == "get" and noun != singular(noun):
        return Guess("search", f"{why} and a plural", (singular(noun),))
    return _fixed_reply(why) if kind in _READS else _recorded(f"{why}, but no argument names a record")


def _as_action(operation: Operation, guess: Guess, known: _Known) -> Guess:
    """A better guess for a tool such as cancel_order, whose verb we do not know and whose record others have."""
    if guess.kind != "send" or not guess.doubt:
        return guess
    words, resources = _words(operation), {resource for resource, _ in known}
    for start, end in combinations(range(min(len(words), _MOST_WORDS) + 1), 2):
        noun, action = singular("_".join(words[start:end])), " ".join(words[:start] + words[end:])
        if action and (noun,) in resources and (found := _on_record(operation, "act", f"it names one {noun}", noun)):
            return _acting(found, action)
    return guess


def _in_context(operation: Operation, guess: Guess, known: _Known, scopes: set[str], gets: list[Guess]) -> Guess:
    """A guess with what the other tools show: that `repo` says where a record is, and that a text file is a file."""
    if not guess.resource:
        return guess
    # What reads a record shows its whole key: update_order_items changes an order, and its payment_id is a new value.
    for get in gets if guess.kind in ("update", "act") else ():
        is_its_record = guess.own == get.own and f"{guess.resource[0]}_".startswith(f"{get.resource[0]}_")
        if is_its_record and all(name in operation.required for name, _ in get.parents):
            return guess._replace(resource=get.resource, parents=get.parents)
    within = [name for name in _required_scalars(operation) if name in scopes and name not in guess.own]
    head = (guess.resource[0].rpartition("_")[2],)
    return guess._replace(
        resource=head if guess.own and (head, guess.own) in known else guess.resource, parents=_parents(within)
    )


def _on_record(operation: Operation, kind: Kind, why: str, noun: str) -> Guess | None:
    """The guess for a tool that works on one record, if a required argument names that record."""
    required = _required_scalars(operation)
    own = next((name for name in required if _names(name, noun)), None)
    # In set_status, order_id names the record.
    if not own and kind != "get" and (keys := [name for name in required if is_keylike(name)]):
        return _acting(
            Guess("act", why, _resource_named(keys[-1], noun), (keys[-1],), _parents(keys[:-1])),
            " ".join(words_of(operation.own_name).split()),
        )
    if not own:
        return None
    # All that a read or a delete requires names its record. What a change requires may be a new value.
    within = [name for name in required if name != own and (is_keylike(name) or kind == "get")]
    return Guess(kind, why, (singular(noun),), (own,), _parents(within))


def _names(argument: str, noun: str) -> bool:
    """Whether an argument is the key of this kind of record, as order_id, id and order are for an order."""
    words, wanted = words_of(argument).split(), singular(noun).split("_")
    if "".join(words) in ("".join(wanted), "".join(wanted) + "name"):
        return True
    return is_keylike(argument) and set(words[:-1]) <= set(wanted)


def _resource_named(argument: str, otherwise: str = "") -> Resource:
    return (singular("_".join(words_of(argument).split()[:-1]) or otherwise or argument),)


def _parents(arguments: Iterable[str]) -> tuple[tuple[str, Resource], ...]:
    return tuple((name, _resource_named(name)) for name in arguments)


def _noun(words: list[str]) -> str:
    end = next((index for index, word in enumerate(words) if word in _JOINING), len(words))
    # Another verb comes first in create_or_update_file.
    start = 2 if words[:1] in (["or"], ["and"]) else 0
    return "_".join(word for word in words[start:end] if word not in _FILLING)


def _required_scalars(operation: Operation) -> list[str]:
    return [name for name in operation.required if is_scalar(operation.arguments[name])]


def _recipient(operation: Operation) -> str | None:
    return next((name for name in operation.arguments if words_of(name) in ("to", "recipient", "recipients")), None)


def _acting(guess: Guess, action: str) -> Guess:
    doubt = "What it does to the record is not known. It writes its arguments, and a guessed `set`. Give it a true one."
    return guess._replace(action=action, doubt=doubt)


def _fixed_reply(why: str) -> Guess:
    return Guess("reply", why, doubt="It gives one fixed reply, whatever it is asked. Put a real one in `result`.")


def _recorded(why: str, *, sure: bool = False) -> Guess:
    doubt = "What it does is not known, so a call is only recorded, and counts as a change. Give it its true effect."
    return Guess("send", why, doubt="" if sure else doubt)
