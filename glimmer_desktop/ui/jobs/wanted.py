"""What another page can ask of the Jobs page."""

from typing import NamedTuple

from ...jobs.job import Job


class NewJob(NamedTuple):
    """A job to fill the form with. Nothing is saved until the user saves it."""

    workspace: str
    job: Job
