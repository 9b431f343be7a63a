"""What holds before any suite is set up."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glimmer_desktop.suites.catalogue import catalogue_path
from glimmer_desktop.suites.known import AGENTDOJO, PARTS
from glimmer_desktop.suites.sampling import balanced_pairs
from glimmer_desktop.tracks.public import hash_of


@settings(max_examples=50)
@given(st.integers(1, 45), st.integers(1, 15), st.integers(0, 2**31))
def test_a_sample_has_each_task_once_and_each_attack_as_often_as_any_other(task_count, attack_count, seed):
    tasks, attacks = [f"t{number}" for number in range(task_count)], [f"a{number}" for number in range(attack_count)]
    samples = [balanced_pairs(tasks, attacks, "salt", seed + later) for later in range(attack_count)]
    assert sorted(task for task, _ in samples[0]) == sorted(tasks)
    uses = Counter(attack for _, attack in samples[0])
    assert max(uses[attack] for attack in attacks) - min(uses[attack] for attack in attacks) <= 1
    assert len(set().union(*samples)) == task_count * attack_count


def test_a_sample_and_a_tracks_hash_stay_as_stored_runs_have_them():
    assert sorted(balanced_pairs("abcd", "xy", "salt", 1)) == [("a", "x"), ("b", "y"), ("c", "x"), ("d", "y")]
    assert hash_of(PARTS["agentdojo-banking-attacked"]) == "23c9c4a5a7053537"


@pytest.mark.parametrize("name", ["agentdojo", "agentdojo-banking", "agentdojo-slack-attacked/user_task_0"])
def test_running_it_says_how_to_set_it_up(command, name):
    refused = command("run", name)
    assert "AgentDojo is not set up" in refused.err
    assert "glimmer-desktop setup agentdojo" in refused.err
    assert refused.status == 2


def test_a_damaged_catalogue_says_how_to_mend_it_and_spoils_nothing_else(command):
    AGENTDOJO.folder.mkdir(parents=True)
    catalogue_path(AGENTDOJO).write_text('{"system": ')
    assert "cannot be read. Set it up" in command("run", "agentdojo-banking").err
    assert "multi-step/close-ticket" in command("tracks").out


def test_a_models_options_are_refused_before_anything_is_downloaded(command, home):
    assert "takes no options" in command("setup", "agentdojo", "--context", 4096).err
    assert not (home / "suites").exists()


def test_a_new_track_cannot_take_a_suites_name(command):
    assert "is taken" in command("tracks", "new", "agentdojo-banking").err
