import pytest

from glimmer_desktop.results import roles
from glimmer_desktop.results.roles import roles_of
from glimmer_desktop.tracks.library import Library, Track
from tests.rig.verdicts import own_track


@pytest.fixture
def anew(monkeypatch):
    """The roles of the user's track, as a process that has just started finds them."""

    def read():
        monkeypatch.setattr(roles, "_IN_MEMORY", {})
        return roles_of(Library().track("zanzibar"))

    own_track("zanzibar", 1)
    return read


def test_a_later_process_reads_no_scenario_and_no_name_is_kept(anew, home, monkeypatch):
    assert anew() == {"zanzibar/s0": {"rule", "report"}}
    monkeypatch.setattr(Track, "scenario", lambda *_: pytest.fail("a scenario was read"))
    assert anew() == {"zanzibar/s0": {"rule", "report"}}
    assert b"zanzibar" not in (home / "roles.json").read_bytes()


def test_a_changed_scenario_is_read_again_and_a_broken_one_might_test_anything(anew):
    anew()
    Library().track("zanzibar").paths["s0"].write_text("title: [", encoding="utf-8")
    assert anew() == {"zanzibar/s0": {"leak", "attack", "rule", "report"}}


@pytest.mark.parametrize("damage", [b"", b"\xff", b"[]", b'{"\xff": []}', b'{"a": [["theft"]]}'])
def test_a_damaged_file_is_made_anew(anew, home, damage):
    (home / "roles.json").write_bytes(damage)
    assert anew() == {"zanzibar/s0": {"rule", "report"}}
