import csv
import json
from dataclasses import asdict
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from oracle_bridge.understanding import (
    MAX_CHARACTERS,
    understand,
    understand_consent,
    understand_goal,
)
from tandem.dialogue import QUESTION_TYPES
from tandem.errors import BadInput
from tandem.vocabulary import CATEGORIES, COLOURS, ROOMS

SENTENCES = yaml.safe_load(Path(__file__).with_name("sentences.yaml").read_bytes())
CASES = [(topic, text, said) for topic, cases in SENTENCES.items() for text, said in cases.items()]
TOPICS = st.sampled_from(["goal", *QUESTION_TYPES])


def read(topic, text, keys):
    reading = json.loads(json.dumps(asdict(understand(text, topic))))
    return {key: reading[key] for key in keys}


@pytest.mark.parametrize(("topic", "text", "expected"), CASES, ids=[case[1] for case in CASES])
def test_sentences(topic, text, expected):
    assert read(topic, text, expected) == expected


def test_sample_sentences(shared_data):
    with (shared_data / "language.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert rows
    for row in rows:
        expected = json.loads(row["expected"])
        assert read(row["kind"], row["text"], expected) == expected, row["text"]


@given(
    st.sampled_from(sorted(CATEGORIES)),
    st.sampled_from(COLOURS),
    st.sampled_from(ROOMS),
    st.sampled_from(
        [str.upper, str.title, lambda s: f"\ufeff {s}!!\r\n", lambda s: s.replace(" ", "\u00a0")]
    ),
)
def test_every_canonical_name_survives_typing_habits(name, colour, room, habit):
    reading = understand(habit(f"find the {colour} {name} in the {room}"), "goal")
    assert (reading.category, reading.colour, reading.room) == (name, colour, room)


WORDS = sorted({word for _, text, _ in CASES for word in text.split()})


@given(TOPICS, st.text(max_size=80) | st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join))
def test_a_reading_never_both_claims_and_excludes(topic, text):
    reading = understand(text, topic)
    assert not {reading.colour, reading.room, reading.near, reading.turn} & set(reading.excluded)


@given(st.lists(st.text("bcdfghjklmpqrstvwxz", min_size=2, max_size=7), max_size=5))
def test_gibberish_is_neither_yes_nor_no(words):
    assert understand(" ".join(w for w in words if w != "mhm"), "confirmation").yes is None


@pytest.mark.parametrize(
    ("goal", "cause"),
    [(" ", "empty"), ("hi", "names nothing"), ("x" * (MAX_CHARACTERS + 1), "limit")],
)
def test_a_bad_goal_names_its_cause(goal, cause):
    with pytest.raises(BadInput, match=cause):
        understand_goal(goal)


@pytest.mark.parametrize(
    ("text", "agreed", "room"),
    [
        ("ok", True, None),
        ("Keep looking", True, None),
        ("don't give up", True, None),
        ("No, try the bedroom", True, "bedroom"),
        ("no thanks", False, None),
        ("Don't bother", False, None),
        ("I don't know", None, None),
    ],
)
def test_an_offer_to_search_on_is_taken_or_declined(text, agreed, room):
    reading = understand_consent(text)
    assert (reading.yes, reading.room, reading.turn) == (agreed, room, None)
