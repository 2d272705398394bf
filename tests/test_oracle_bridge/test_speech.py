import math
import shutil
from threading import Thread
from types import SimpleNamespace

import numpy as np
import pytest

from oracle_bridge.bridge import OracleBridge
from oracle_bridge.desk import Desk
from oracle_bridge.settings import OracleSettings
from oracle_bridge.speech.attendant import Attendant
from oracle_bridge.speech.channel import SpeechChannel
from oracle_bridge.speech.recogniser import Recogniser
from oracle_bridge.speech.sound import CHUNK, RATE_HZ, synthesise
from oracle_bridge.speech.voice import Voice
from oracle_bridge.understanding import understand
from tandem.budget import Deadline
from tandem.dialogue import Question

pytestmark = [
    pytest.mark.models,
    pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed"),
]
SETTINGS = OracleSettings()
FOREVER = Deadline(SimpleNamespace(now_s=lambda: 0.0), math.inf)
NOISE = np.random.default_rng(0).normal(0, 1, 4 * RATE_HZ).astype(np.float32)
TIME = np.arange(len(NOISE)) / RATE_HZ


class Room:
    """A sound card in a room where these sounds occur, a second apart. It can lag and echo."""

    def __init__(self, *sounds, echoes=False):
        self.played, self.echoes = [], echoes
        self.coming = [synthesise(s, "en-us+m3") if isinstance(s, str) else s for s in sounds]

    def play(self, samples):
        self.played.append(samples)
        if self.echoes:
            self.coming.insert(0, 0.5 * samples[len(samples) // 4 :])

    def record(self):
        while self.coming:
            sound = np.pad(self.coming.pop(0), RATE_HZ)
            sound = sound + 0.003 * np.resize(NOISE, len(sound))
            yield from sound[: len(sound) // CHUNK * CHUNK].reshape(-1, CHUNK)


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser(SETTINGS.recogniser)


def ask(recogniser, room, kind):
    bridge = OracleBridge(SpeechChannel(Voice(room, recogniser, SETTINGS), SETTINGS))
    return bridge.ask(Question(1, kind, "laptop", 0.1), FOREVER)


@pytest.mark.parametrize(
    ("kind", "said", "facts"),
    [
        ("appearance", "It is the yellow one", {"colour": "yellow"}),
        ("region", "It is in the kitchen, next to the table", {"room": "kitchen", "near": "table"}),
        ("route", "Take the door on your left", {"turn": "left"}),
        ("confirmation", "Yes, that is the one", {"yes": True}),
        ("confirmation", "Yes, this is the laptop that I mean", {"yes": True}),
        ("confirmation", "Yes", {"yes": True}),
        ("confirmation", "No, mine is the green one", {"yes": False, "colour": "green"}),
    ],
)
def test_speech_becomes_facts(recogniser, kind, said, facts):
    exchange = ask(recogniser, Room(said), kind)
    assert {key: getattr(exchange.reading, key) for key in facts} == facts, exchange.answer


@pytest.mark.parametrize(
    "sound",
    [
        0 * NOISE,
        0.2 * NOISE,
        0.3 * np.sin(math.tau * 220 * TIME),
        0.6 * NOISE * np.exp(-60 * (TIME % 0.5)),
    ],
    ids=["silence", "hiss", "hum", "footsteps"],
)
def test_silence_and_noise_are_not_answers(recogniser, sound):
    assert ask(recogniser, Room(sound.astype(np.float32)), "confirmation").answer is None


@pytest.mark.parametrize("kind", ["confirmation", "appearance", "region", "route"])
def test_its_own_voice_is_not_an_answer(recogniser, kind):
    assert ask(recogniser, Room(echoes=True), kind).answer is None


def test_the_person_is_heard_after_an_echo(recogniser):
    assert ask(recogniser, Room("Yes, that is the one", echoes=True), "confirmation").reading.yes


def test_goals_need_the_robots_name_and_stop_always_works(recogniser):
    room = Room(
        "I think we should find a new sofa", "Robot, find the yellow backpack", "Robot, stop moving"
    )
    goals, stops, posted = [], [], []
    desk = Desk(60, posted.append)
    attendant = Attendant(
        Voice(room, recogniser, SETTINGS), desk, goals.append, lambda: stops.append(True)
    )
    for _ in range(3):
        attendant.take_turn()
    assert [(r.category, r.colour) for r in (understand(goal, "goal") for goal in goals)] == [
        ("backpack", "yellow")
    ]
    assert stops == [True]

    answers = []
    asking = Thread(
        target=lambda: answers.append(
            desk.ask(Question(1, "route", "vase", 0), "Which way?", FOREVER)
        )
    )
    asking.start()
    while not posted:
        asking.join(0.01)
    room.coming.append(synthesise("Go straight ahead", "en-us+m3"))
    attendant.take_turn()
    asking.join()
    assert (len(room.played), understand(answers[0], "route").turn) == (1, "ahead")
