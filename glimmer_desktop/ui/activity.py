"""The things that can be using the model, one at a time."""

from enum import Enum


class Activity(Enum):
    """What is using the model. Code compares the members; `label` is only for showing."""

    SCENARIO = "A scenario"
    SWEEP = "A sweep"
    CONSOLE = "The console"
    JOB = "A job"
    FORK = "A fork"
    SETUP = "Set-up"
    DOCTOR = "The doctor"

    @property
    def label(self) -> str:
        return self.value
