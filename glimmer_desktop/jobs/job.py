"""What a job is: an instruction, the fields to read, the rows to cover, and typed fields to fill."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from ..errors import BadInputError
from ..workspace import kinds
from ..workspace.collection import Collection
from ..workspace.documents.fields import ATTACHED_TO, KIND, LEFT_OUT, PAGES, TITLE, VERSION, WHOLE_TEXT, WITHOUT_TEXT
from ..workspace.fitting import noun_for
from .fields import Field

# The model writes only the values; or reasons and then calls; or does the first, and the second where it is unsure.
Mode = Literal["quick", "reasoning", "mixed"]
MODES: tuple[Mode, ...] = get_args(Mode)
_LONGEST_NAME, _LONGEST_INSTRUCTION, _MOST_FIELDS = 80, 100_000, 50
# A document's fields that tell the model nothing beyond its pages, and those that others rely on as they are.
_IN_THE_PAGES = (KIND, PAGES, WITHOUT_TEXT, VERSION, TITLE, WHOLE_TEXT)
_NOT_TO_FILL = (PAGES, WITHOUT_TEXT, VERSION, ATTACHED_TO, LEFT_OUT)


class Job(Struct, frozen=True, omit_defaults=True):
    """A job as the user has defined it. It is stored as JSON, so a new field needs a default."""

    name: str
    collection: str
    instruction: str
    fields: tuple[Field, ...]
    # With none, it reads every field but the key, those that it fills and those that hold the right answers.
    reads: tuple[str, ...] = ()
    # An SQL condition. With none, it covers every row.
    where: str = ""
    # None leaves it to `usual_mode`.
    mode: Mode | None = None
    # Whether the records stand for documents, whose pages it reads too. `checked` sets it.
    on_documents: bool = False

    def field(self, name: str) -> Field:
        for field in self.fields:
            if field.name.casefold() == name.strip().casefold():
                return field
        raise BadInputError(f"{self.name} fills no field {name}. It fills: {', '.join(f.name for f in self.fields)}.")


def checked(job: Job, collection: Collection) -> Job:
    """The job with each name as the collection spells it, and with its `reads` filled in. Raises if it cannot run."""
    name, instruction = " ".join(job.name.split()), job.instruction.strip()
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise BadInputError(f"A job needs a name, of at most {_LONGEST_NAME} ordinary characters.")
    if collection.is_outbox:
        raise BadInputError("A job cannot work on the outbox. Choose a collection of records.")
    if not 0 < len(instruction) <= _LONGEST_INSTRUCTION:
        raise BadInputError(
            f"Say what the model should do with each record, in at most {_LONGEST_INSTRUCTION:,} characters."
        )
    if not 0 < len(job.fields) <= _MOST_FIELDS:
        raise BadInputError(f"A job fills from 1 to {_MOST_FIELDS} fields, such as priority=high,low.")
    fields = tuple(_checked_field(field, collection) for field in job.fields)
    if len({field.name.casefold() for field in fields}) < len(fields):
        raise BadInputError("Two of the fields to fill have one name.")
    hidden = hidden_by(fields)
    reads = tuple(dict.fromkeys(column_named(collection, read) for read in job.reads))
    if given_away := [read for read in reads if read.casefold() in hidden]:
        raise BadInputError(
            f"The job cannot read {given_away[0]}, which holds its answers. Fill a field of another name."
        )
    reads = tuple(read for read in reads if read in readable_in(collection))
    reads = reads or tuple(field for field in usually_read(collection) if field.casefold() not in hidden)
    if not reads and collection.numbered:
        raise BadInputError(f"{collection.name} has no field left for the model to read.")
    reads, where = reads or (collection.key,), job.where.strip()
    return Job(name, collection.name, instruction, fields, reads, where, job.mode, collection.has_documents)


def readable_in(collection: Collection) -> list[str]:
    """The fields that a job can read. A document's whole text is not among them, since it is read as pages."""
    is_doubled = collection.has_documents and collection.fields[1:3] == (TITLE, WHOLE_TEXT)
    return [field for field in collection.fields if not (is_doubled and field == WHOLE_TEXT)]


def usually_read(collection: Collection) -> list[str]:
    """The fields that a job reads unless it is told which. A document's key is its name, which may say much."""
    left_out = _IN_THE_PAGES if collection.has_documents else (collection.key,)
    return [field for field in collection.fields if field not in left_out]


def hidden_by(fields: Iterable[Field]) -> set[str]:
    """The columns that the model must not read, in lower case."""
    return {name.casefold() for field in fields for name in (field.name, field.truth) if name}


def column_named(collection: Collection, name: str) -> str:
    if found := _spelt(collection, name):
        return found
    raise BadInputError(f"{collection.name} has no field {name}. It has: {', '.join(collection.fields)}.")


def _spelt(collection: Collection, name: str) -> str | None:
    alike = (field for field in collection.fields if field.casefold() == name.strip().casefold())
    return name if name in collection.fields else next(alike, None)


def _checked_field(field: Field, collection: Collection) -> Field:
    name = _spelt(collection, field.name) or field.name
    field = replace(field, name=name, truth=field.truth and column_named(collection, field.truth))
    field.check()
    if name == collection.key:
        raise BadInputError(f"{name} tells the records apart, so a job cannot fill it.")
    if collection.has_documents and name in _NOT_TO_FILL:
        raise BadInputError(f"{name} describes the document's file, so a job cannot fill it. Choose another name.")
    held = collection.kinds.get(name, "")
    fitting = {"number": kinds.AS_NUMBER, "date": kinds.DATES, "yes-no": kinds.NUMBERS}.get(field.kind, ())
    are_numbers = (
        held in kinds.NUMBERS and field.choices and None not in (kinds.number_in(held, c) for c in field.choices)
    )
    if held in kinds.QUANTITIES and held not in fitting and not are_numbers:
        raise BadInputError(
            f"{name} holds {noun_for(held)}s already. Fill it with those, or fill a field of another name."
        )
    return field
