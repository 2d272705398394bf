"""Every expected figure here was worked out from the formulas, not taken from the code."""

import pytest
from pytest import approx  # noqa: PT013

from tandem_bench import intervals, metrics
from tandem_bench.metrics import measured
from tandem_bench.suites.instance import SUITE, rules
from tandem_bench.summary import calibration


def record(scene, verdict, named, distance_m, closest_m, path_m, questions, confidence=None):
    return {
        "scene": scene,
        "verdict": verdict,
        "named_target": named,
        "right_verdict": named,
        "distance_m": distance_m,
        "closest_m": closest_m,
        "path_m": path_m,
        "shortest_m": 10.0,
        "questions": questions,
        "confidence": confidence,
        "sim_time_s": 4 * path_m,
        "collisions": int(not named),
        "cpu_s": 1.0,
    }


FIVE = [
    record("a", "found", True, 0.4, 0.4, 20, ["region", "confirmation"], 0.9),
    record("b", "found", True, 1.5, 1.5, 9, [], 1.0),
    record("c", "found", True, 2.0, 1.0, 12, ["route", "route"], 0.94),
    record("d", "found", False, 0.3, 0.3, 30, ["appearance"], 0.86),
    record("e", "gave_up", False, 5.8, 4.0, 59, []),
]


def test_the_table_of_five_episodes():
    means = {name: figure["mean"] for name, figure in measured(FIVE, SUITE.measures).items()}
    assert means == approx(
        {
            "SR@0.5": 20,  # The wrong object at 0.3 m does not count.
            "SR@1.5": 40,
            "SR@3": 60,
            "OSR@1.5": 80,
            "NE": 2.0,
            "TL": 26,
            "Time": 104,
            "Questions": 1.0,
            "WSR@1.5": 35.344,  # (exp(-0.265) + 1) / 5
            "WSR@3": 47.720,  # and exp(-0.48), since a repeat is charged again
            "SPL": 0.3,  # (10 / 20 + 1) / 5
            "Wrong": 20,
            "Collisions": 0.4,
            "CPU": 1,
        },
        abs=1e-3,
    )
    assert metrics.questions_of("route").over(FIVE).mean == approx(0.4)


def test_calibration_bands():
    below, top = calibration(FIVE)
    assert (below["said"], below["right"]["mean"]) == approx((90, 200 / 3))
    assert (top["said"], top["right"]["mean"], top["right"]["count"]) == approx((100, 100, 1))


@pytest.mark.parametrize(
    ("hits", "low", "high"), [(8, 0.4902, 0.9433), (10, 0.7225, 1), (0, 0, 0.2775)]
)
def test_wilsons_interval_for_ten_trials(hits, low, high):
    estimate = intervals.rate([1] * hits + [0] * (10 - hits), list("abcdefghij"))
    assert (estimate.low, estimate.high) == approx((low, high), abs=1e-4)


def test_students_interval():
    estimate = intervals.mean([2, 4, 6, 8], list("abcd"))  # 3.1824 * sqrt(20 / 3) / 2 = 4.1085
    assert (estimate.mean, estimate.low, estimate.high) == approx((5, 0.8915, 9.1085), abs=1e-4)
    assert intervals.mean([2], ["a"]).low is None


def test_episodes_that_agree_within_their_scene_count_as_one():
    """The design effect is (4/3 * 4 * 2.5**2 / 400) / (5 / 19 / 20) = 19 / 3."""
    hits, scenes = [1] * 10 + [0] * 10, [name for name in "abcd" for _ in range(5)]
    estimate = intervals.rate(hits, scenes)
    assert estimate.high - 0.5 == approx(0.98 / (60 / 19 + 3.8415) ** 0.5, abs=1e-4)
    mixed = intervals.rate([1, 0] * 10, [name for name in "abcde" for _ in range(4)])
    assert mixed.high == approx(0.7007, abs=1e-4)  # Never narrower than for 20 alone.


def test_a_ratio_is_paired():
    exact = intervals.ratio([2, 4, 8], [1, 2, 4], list("abc"))
    assert (exact.low, exact.high) == approx((2, 2))
    loose = intervals.ratio([9, 10, 11], [2, 2, 2], list("abc"))  # 4.3027 * 0.5 / sqrt(3)
    assert (loose.mean, loose.high) == approx((5, 6.2421), abs=1e-4)
    assert intervals.ratio([1, 1], [0, 0], list("ab")) is None


def test_the_rules_tell_a_sound_set_of_episodes_from_a_poor_one():
    sound = [
        {
            "category": n % 25,
            "distractors": 2 + n % 2,
            "shortest_m": 8,
            "on_furniture": n % 5 == 0,
            "difficulty": "easy" if n < 30 else "medium" if n < 70 else "hard",
        }
        for n in range(100)
    ]
    poor = [sound[2] | {"shortest_m": 7.9}] * 100
    assert [rule.met for rule in rules(sound)] == [True] * 6
    assert [rule.met for rule in rules(poor)] == [False] * 6
