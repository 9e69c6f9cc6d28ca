import gc
import weakref

from mnemo.tui import garbage


class Ring:
    def __init__(self):
        self.itself = self


def test_what_was_set_aside_is_collected_once_the_person_rests(monkeypatch):
    collector, ring = garbage.Collector(), Ring()
    alive = weakref.ref(ring)
    with collector:
        collector.note_input()
        del ring
        collector.tidy_if_idle()
        gc.collect()
        assert alive() is not None
        monkeypatch.setattr(garbage, "_IDLE_SECONDS", -1)
        collector.tidy_if_idle()
        assert alive() is None
    gc.unfreeze()
