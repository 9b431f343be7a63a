"""When the cycle collector runs, and in which thread."""

import gc
import threading
import weakref

import pytest

from glimmer_desktop import garbage


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture(autouse=True)
def collector(monkeypatch):
    """The collector as a new process has it, even if a window of an earlier test still collects by hand."""
    enabled = gc.isenabled()
    monkeypatch.setattr(garbage, "_by_hand", False)
    gc.collect()
    gc.enable()
    yield
    gc.unfreeze()
    if not enabled:
        gc.disable()


def leave_cycles(count, freed_in):
    """Make garbage that only the collector can free, and note which threads free it."""
    for _ in range(count):
        weakref.finalize(Cycle(), lambda: freed_in.add(threading.current_thread()))


def test_by_hand_frees_another_threads_cycles_in_the_thread_that_asks():
    freed_in = set()
    with garbage.by_hand() as collect:
        worker = threading.Thread(target=leave_cycles, args=(6000, freed_in))
        worker.start()
        worker.join()
        assert freed_in == set()
        collect()
        assert freed_in == {threading.current_thread()}


def test_by_hand_waits_until_there_is_much_to_free_and_frees_the_rest_at_its_end():
    freed_in = set()
    with garbage.by_hand() as collect:
        leave_cycles(10, freed_in)
        collect()
        assert not freed_in
    assert freed_in
    assert gc.isenabled()


def test_nothing_is_collected_by_hand_during_a_pause_and_nothing_by_itself_after_it():
    freed_in = set()
    with garbage.by_hand() as collect:
        with garbage.paused():
            leave_cycles(3000, freed_in)
            collect()
            assert not freed_in
        assert not gc.isenabled()
        collect()
        assert freed_in


@pytest.mark.parametrize("first", [garbage.paused, garbage.by_hand])
def test_the_collector_stays_off_until_the_last_pause_ends(first):
    later = garbage.paused()
    with first():
        later.__enter__()
    still_off = not gc.isenabled()
    later.__exit__(None, None, None)
    assert still_off
    assert gc.isenabled()


def test_an_error_ends_a_pause():
    with pytest.raises(KeyError), garbage.paused():
        raise KeyError
    assert gc.isenabled()


@pytest.mark.parametrize(("count", "walked"), [(100, True), (30_000, False)])
def test_what_a_pause_leaves_behind_is_not_walked_again_if_it_is_much(count, walked):
    with garbage.paused():
        kept = [[] for _ in range(count)]
    assert any(tracked is kept for tracked in gc.get_objects()) == walked
