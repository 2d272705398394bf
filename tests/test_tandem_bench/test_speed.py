from stages import write_flat
from tandem_bench.speed.stages import time_stages
from tandem_bench.speed.stopwatch import Stopwatch
from tandem_run.settings import Settings


def test_a_timed_method_still_answers_and_is_counted():
    watch, doubler = Stopwatch(), type("Doubler", (), {"of": lambda _, n: 2 * n})()
    watch.attach("doubling", doubler, "of")
    assert [doubler.of(n) for n in range(3)] == [0, 2, 4]
    (timing,) = watch.timings("Python", "home")
    assert (timing.stage, timing.calls) == ("doubling", 3)


def test_every_stage_of_a_search_is_reached(tmp_path):
    calls = {t.stage: t.calls for t in time_stages(write_flat(tmp_path), 1, None, Settings())}
    assert calls["decision"] <= calls["places and frontiers"] < calls["safety gate"]
    assert calls["fusion of a key frame"] == calls["coverage of a key frame"] >= 7
    assert len(calls) == 8
