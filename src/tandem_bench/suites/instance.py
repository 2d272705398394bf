"""The `instance` suite: "Find a laptop", where the person means one of several."""

from collections import Counter
from collections.abc import Sequence
from operator import itemgetter
from statistics import fmean

from tandem_bench import metrics
from tandem_bench.suite import Rule, Suite, far_enough
from tandem_run.scoring import Record

_DIFFICULTIES = {"easy": 0.3, "medium": 0.4, "hard": 0.3}
_DIFFICULTY_SLACK = 0.05


def rules(episodes: Sequence[Record]) -> list[Rule]:
    """The rules for a set of episodes. The generator holds those for a single one."""
    distractors, raised = (
        fmean(episode[key] for episode in episodes) for key in ("distractors", "on_furniture")
    )
    categories = Counter(episode["category"] for episode in episodes)
    commonest = max(categories.values()) / len(episodes)
    shares = {name: fmean(e["difficulty"] == name for e in episodes) for name in _DIFFICULTIES}
    return [
        Rule("At least 2.5 distractors on average", f"{distractors:.2f}", distractors >= 2.5),
        Rule("At least 25 categories", str(len(categories)), len(categories) >= 25),
        Rule("No category over 10%", f"{commonest:.1%}", commonest <= 0.1),
        Rule("At least a fifth of targets on furniture", f"{raised:.1%}", raised >= 0.2),
        far_enough(episodes),
        Rule(
            "Easy, medium and hard as 30:40:30, within 5 points",
            ":".join(f"{100 * share:.0f}" for share in shares.values()),
            all(
                abs(shares[name] - due) <= _DIFFICULTY_SLACK for name, due in _DIFFICULTIES.items()
            ),
        ),
    ]


SUITE = Suite(
    measures=(
        metrics.SR,
        metrics.OSR,
        metrics.success_rate(0.5),
        metrics.success_rate(3),
        metrics.NE,
        metrics.QUESTIONS,
        metrics.WSR,
        metrics.weighted_success_rate(3),
        metrics.SPL,
        metrics.TL,
        metrics.TIME,
        metrics.WRONG,
        metrics.COLLISIONS,
        metrics.CPU,
    ),
    headline=(metrics.SR, metrics.WSR, metrics.SPL),
    rules=rules,
    splits={"Difficulty": itemgetter("difficulty"), "Category": itemgetter("category")},
    split_measures=(metrics.SR, metrics.WSR),
)
