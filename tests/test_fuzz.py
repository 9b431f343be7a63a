"""The first inputs of each of the fuzzer's targets."""

import random
from contextlib import suppress

import pytest

from glimmer_desktop.errors import BadInputError
from tests.rig.fuzz.targets import TARGETS

_INPUTS = 24


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("target", TARGETS)
def test_a_changed_sample_is_read_whole_or_refused_with_a_clear_error(target):
    read = 0
    for seed in range(_INPUTS):
        with suppress(BadInputError):
            TARGETS[target](random.Random(seed))[2]()
            read += 1
    assert read > _INPUTS / 4
