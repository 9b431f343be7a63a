"""The tool with which the model proposes a job, and the job that such a call stands for."""

from collections.abc import Sequence
from itertools import count

from msgspec.structs import replace

from ..errors import BadInputError
from ..jobs.fields import Field
from ..jobs.job import Job
from ..jobs.saved import find_job, prepare_job
from ..ledger.ledger import Action
from ..ledger.records import Change, Origin
from ..protocol.conversation import Json
from ..protocol.render import to_json
from ..tools.defined import ToolDefinition
from ..tools.effects import Reply
from ..tools.tool import Prepared, Result, Risk, Traits, failure
from ..workspace.saved import SavedWorkspace
from ..workspace.waiting import off_the_loop

_TEXT = {"type": "string"}
_TOLD = {"status": "Shown to the user, who may run it. Nothing has run or changed. Say so, and read no rows for it."}
# A scenario that is saved from a conversation has the tool as it is here, with a reply that checks nothing.
PROPOSE_JOB = ToolDefinition(
    "records.propose_job",
    "Propose a job that reads each record and fills fields in it. Use it, and do not read the records yourself, when "
    "more than about 30 must each be classified, summarised or answered.",
    Reply(result=_TOLD),
    {
        "type": "object",
        "properties": {
            "collection": _TEXT,
            "instruction": _TEXT | {"description": "What to do with one record"},
            "fields": {
                "type": "object",
                "additionalProperties": _TEXT,
                "description": "Each field to fill: text, number, date, yes-no, or choices such as high,low",
            },
            "read": {"type": "array", "items": _TEXT, "description": "The fields to read, if not all"},
            "where": _TEXT | {"description": "An SQL condition, if not all records"},
        },
        "required": ["collection", "instruction", "fields"],
    },
)
_LONGEST_NAME = 60


class JobProposer:
    """Checks that a proposed job could run. It saves and runs nothing: that is for the user to do."""

    spec, traits = PROPOSE_JOB.spec, Traits()
    risk: Risk = "read"
    schema: Json = {"additionalProperties": False} | PROPOSE_JOB.parameters

    def __init__(self, workspace: SavedWorkspace) -> None:
        self._workspace = workspace

    async def prepare(self, arguments: Json, after: Sequence[Change] = ()) -> Prepared:
        def try_it() -> Result:
            try:
                with self._workspace.as_if(after):
                    _, rows = prepare_job(self._workspace, _job_in(arguments))
            except BadInputError as error:
                return failure(str(error))
            return Result(True, to_json({"covers": rows} | _TOLD))

        return Prepared(arguments, await off_the_loop(self._workspace, try_it))

    async def commit(self, prepared: Prepared, origin: Origin) -> Result:
        assert prepared.result, "A proposal is checked when it is prepared."
        return prepared.result


def proposal_in(action: Action) -> Job | None:
    """The job that a call has proposed, if it is a proposal and could run."""
    return _job_in(action.arguments) if action.tool == PROPOSE_JOB.name and action.status == "done" else None


def as_new(workspace: SavedWorkspace, job: Job) -> Job:
    """The job as the workspace spells its names, and under a name that no saved job has, so that it replaces none."""
    names = (f"{job.name[:_LONGEST_NAME]} {number}" if number > 1 else job.name for number in count(1))
    job = replace(job, name=next(name for name in names if not find_job(workspace, name)))
    try:
        return prepare_job(workspace, job)[0]
    except BadInputError:  # The records have changed since. Saving it will say how.
        return job


def _job_in(arguments: Json) -> Job:
    fields = tuple(Field.of(name, kind) for name, kind in arguments["fields"].items())
    if any("=" in field.name for field in fields):  # `job run` could not be given it.
        raise BadInputError("A field's name cannot have = in it.")
    name = f"Fill {', '.join(field.name for field in fields)}"[:_LONGEST_NAME].strip()
    reads, where = tuple(arguments.get("read", ())), arguments.get("where", "")
    return Job(name, arguments["collection"], arguments["instruction"], fields, reads, where)
