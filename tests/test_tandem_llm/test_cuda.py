"""The default models on CUDA, against the same in single precision on the CPU."""

from unittest import mock

import numpy as np
import pytest
import torch

from grounder.models.detector import PixelDetector
from grounder.settings import GrounderSettings
from oracle_bridge.settings import OracleSettings
from oracle_bridge.speech.recogniser import Recogniser
from oracle_bridge.speech.sound import RATE_HZ
from tandem.camera import DepthView, Intrinsics
from tandem.geometry import Pose
from tandem.sensing import Frame, Watch
from tandem.vocabulary import EVERYDAY

pytestmark = [
    pytest.mark.models,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device"),
]
TILES = np.random.default_rng(0).integers(0, 256, (9, 16, 3), np.uint8)
RGB = TILES.repeat(40, axis=0).repeat(40, axis=1)


def on_both(make):
    with (
        mock.patch("torch.cuda.is_available", return_value=False),
        mock.patch("tandem_llm.pretrained.fastest_dtype", return_value=torch.float32),
    ):
        reference = make()
    return make(), reference


@pytest.fixture(scope="module")
def detectors():
    return on_both(lambda: PixelDetector(GrounderSettings()))


def test_boxes_and_their_scores_agree(detectors):
    assert [one._boxes._model.device.type for one in detectors] == ["cuda", "cpu"]
    for labels in (("chair", "cup"), ("saxophone", "chair")):
        (boxes, scores), (true_boxes, true_scores) = (
            one._boxes.find(RGB, labels) for one in detectors
        )
        assert np.median(np.abs(boxes - true_boxes)) < 1
        assert scores == pytest.approx(true_scores, abs=0.03)


@pytest.mark.parametrize("wanted", [None, "chair", "saxophone"])
def test_a_frame_gives_the_same_room_and_finite_detections(detectors, wanted):
    view = DepthView(np.ones(RGB.shape[:2]), Intrinsics.from_fov(69, 42, 640, 360), np.eye(4))
    frame, watch = Frame(0, Pose(0, 0), RGB, view), Watch(wanted, (*EVERYDAY, "saxophone"))
    percept, reference = (one.detect(frame, watch) for one in detectors)
    assert percept.rooms == pytest.approx(reference.rooms, abs=0.03)
    for found in percept.detections:
        assert np.isfinite([found.score, *found.box, *found.colours.values()]).all()


def test_a_goal_picture_embedded_on_one_device_matches_on_the_other(detectors):
    likeness, reference = (one.recognise(RGB) for one in detectors)
    assert likeness.embedding.dtype == np.float32
    assert likeness.embedding @ reference.embedding > 0.999


def test_speech_gives_the_same_words():
    recognisers = on_both(lambda: Recogniser(OracleSettings().recogniser))
    assert [one._model.device.type for one in recognisers] == ["cuda", "cpu"]
    heard, reference = (
        one.transcribe(np.zeros(RATE_HZ, np.float32), "goal") for one in recognisers
    )
    assert heard == reference
