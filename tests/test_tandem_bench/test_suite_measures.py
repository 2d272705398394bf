"""The not-found and sequence suites' figures, against cases worked out on paper."""

from pytest import approx  # noqa: PT013

from tandem_bench.metrics import measured
from tandem_bench.suites import not_found, sequence
from tandem_bench.summary import _ratio


def means(records, measures):
    return {name: f and f["mean"] for name, f in measured(records, measures).items()}


def verdict(feasible, said, right, distance_m=None, rev_spl=0.0):
    named = feasible and right
    record = {"scene": "a", "feasible": feasible, "verdict": said, "right_verdict": right}
    record |= {"named_target": named, "distance_m": distance_m, "path_m": 20, "shortest_m": 10}
    return record | {"rev_spl": None if feasible else rev_spl}


def test_the_verdicts_of_ten_episodes():
    records = [
        *[verdict(True, "found", True, 1.0)] * 2,
        verdict(True, "found", True, 2.0),
        verdict(True, "found", False, 1.0),
        verdict(True, "not_found", False, 4.0),
        verdict(True, "gave_up", False, 4.0),
        verdict(False, "not_found", True, rev_spl=0.5),
        verdict(False, "not_found", True, rev_spl=0.3),
        verdict(False, "found", False),
        verdict(False, "gave_up", False),
    ]
    assert means(records, not_found.SUITE.measures[:8]) == approx(
        {
            "Right": 50,
            "Wrong": 30,
            "Gave up": 20,
            "False NOT FOUND": 100 / 6,
            "False FOUND": 25,
            "REV-SPL": 20,
            "SR@1.5": 100 / 3,
            "SPL": 1 / 6,
        }
    )


def test_the_not_found_rules():
    sound = [
        {"feasible": n % 2 == 0, "distractors": n % 4 == 1, "rooms_named": 1 + (n % 3 == 0)}
        | {"shortest_m": None if n % 2 else 8}
        for n in range(12)
    ]
    assert [rule.met for rule in not_found.rules(sound)] == [True] * 4
    assert [rule.met for rule in not_found.rules([sound[1]])] == [False] * 4


def goal(episode, index, path_m, distance_m=1.0, said="found"):
    record = {"scene": str(episode), "episode": episode, "goal_index": index, "path_m": path_m}
    return record | {"verdict": said, "named_target": said == "found", "distance_m": distance_m}


REMEMBERS = [
    *[goal(0, 0, 40), goal(0, 1, 10), goal(0, 2, 6, distance_m=4)],
    *[goal(1, 0, 200, said="gave_up"), goal(1, 1, 20), goal(1, 2, 12)],
]
FORGETS = [
    *[goal(0, 0, 40), goal(0, 1, 100, said="gave_up"), goal(0, 2, 30)],
    *[goal(1, 0, 60), goal(1, 1, 50), goal(1, 2, 30)],
]


def test_success_and_distance_for_each_goal():
    (by_dynavlm,) = sequence.SUITE.details.values()
    close, far = (list(means(REMEMBERS, m).values()) for m in (sequence.SUITE.headline, by_dynavlm))
    assert close == approx([50, 100, 50, 40, 15, 12, 14])
    assert far == approx([50, 100, 100, 40, 15, 9, 12])


def test_agents_are_compared_on_the_goals_that_both_reached():
    first, *_, later = (_ratio(m, REMEMBERS, FORGETS) for m in sequence.SUITE.headline[3:])
    assert (first["mean"], first["count"]) == (1, 1)
    assert (later["mean"], later["count"]) == approx((32 / 80, 2))


def test_the_sequence_rules():
    sound = {"fitting": 3, "building": "office", "shortest_m": 8}
    poor = {"fitting": 4, "building": "home", "shortest_m": 7}
    assert [rule.met for rule in sequence.rules([sound])] == [True] * 3
    assert [rule.met for rule in sequence.rules([sound, poor])] == [False] * 3
