"""The `pixels` detector: a zero-shot detector proposes boxes, and an encoder checks them."""

import cv2
import numpy as np
from scipy.special import expit, logit

from grounder.colours import colour_shares
from grounder.models.boxes import load_box_finder
from grounder.models.encoder import Encoder
from grounder.settings import GrounderSettings
from tandem.arrays import Array
from tandem.illustrations import Likeness
from tandem.sensing import Detection, Frame, Percept, Watch, nested
from tandem.vocabulary import CATEGORIES, COLOURS, EVERYDAY, ROOMS, as_shares, category
from tandem_llm.pretrained import choose_device

_SCENERY = ("wall", "floor", "door", "window", "corner of a room", "table leg")
"""What a false box usually shows."""
_SYNONYM_SIMILARITY = 0.933
_CROP_MARGIN = 0.1
_SAME_BOX_IOU = 0.4
_OUTSCORED = 0.2
"""A box is no proposal if it scores under this share of another label's score for it."""
_CHECKED = (0.8, 0.48, 0.72)
"""A checked box's log odds: a constant, and weights for those of the detector and the encoder."""
_UNCHECKED_BIAS = 0.3
_LEAST_SCORE = 0.12
_ROOM_TEMPERATURE = 1.5
_RECOGNISED = 0.55
_COLOUR_CAPTIONS = [f"the color {colour}." for colour in COLOURS]


class PixelDetector:
    """A `Detector` on real models."""

    def __init__(self, settings: GrounderSettings) -> None:
        device, self._settings = choose_device(settings.device), settings
        self._boxes = load_box_finder(settings.detector, device, settings.proposal_threshold)
        self._encoder = Encoder(settings.encoder, device)

    def detect(self, frame: Frame, watch: Watch) -> Percept:
        settings, names = self._settings, watch.categories
        boxes, scores = self._boxes.find(frame.rgb, tuple(category(name).caption for name in names))
        best, labels = scores.max(axis=1), scores.argmax(axis=1)
        detections = [
            Detection(
                names[labels[n]],
                float(expit(_UNCHECKED_BIAS + logit(best[n]))),
                tuple(boxes[n].tolist()),
            )
            for n in _distinct(boxes, best, settings.landmark_threshold)
            if names[labels[n]] != watch.wanted
        ]
        own = scores[:, names.index(watch.wanted)] if watch.wanted else np.zeros(len(boxes))
        proposals: list[int] = []
        for n in _distinct(boxes, own * (own >= _OUTSCORED * best), settings.proposal_threshold):
            if len(proposals) < settings.max_crops and not any(
                nested(boxes[n], boxes[m]) for m in proposals
            ):
                proposals.append(n)
        whole, *crops = self._encoder.embed(
            [frame.rgb, *(_crop(frame.rgb, boxes[n]) for n in proposals)]
        )
        for n, embedding in zip(proposals, crops, strict=True):
            checked = self._check(watch.wanted or "", own[n], frame.rgb, boxes[n], embedding)
            detections += [checked] if checked.score >= _LEAST_SCORE else []
        rooms = self._encoder.choose(
            whole, [f"a photo of a {room}." for room in ROOMS], _ROOM_TEMPERATURE
        )
        return Percept(tuple(detections), as_shares(rooms, ROOMS))

    def recognise(self, rgb: Array) -> Likeness:
        """It has words only for a picture of one thing in the vocabulary."""
        (embedding,) = self._encoder.embed([rgb])
        names = self._encoder.choose(
            embedding, [_caption(name) for name in (*CATEGORIES, *_SCENERY)]
        )
        if names.argmax() >= len(CATEGORIES) or names.max() < _RECOGNISED:
            return Likeness(None, embedding)
        colours = self._encoder.choose(embedding, _COLOUR_CAPTIONS)
        colour = [COLOURS[colours.argmax()]] if colours.max() > _RECOGNISED else []
        return Likeness(" ".join(["the", *colour, list(CATEGORIES)[names.argmax()]]), embedding)

    def _check(
        self, wanted: str, score: float, rgb: Array, box: Array, embedding: Array
    ) -> Detection:
        captions = [_caption(name) for name in dict.fromkeys((wanted, *EVERYDAY, *_SCENERY))]
        if wanted not in EVERYDAY:  # "Mug" must not take the score of "cup".
            alike = self._encoder.captions(captions[1:]) @ self._encoder.captions(captions[:1])[0]
            captions[1:] = [
                c for c, sim in zip(captions[1:], alike, strict=True) if sim < _SYNONYM_SIMILARITY
            ]
        agreement = self._encoder.choose(embedding, captions)[0]
        log_odds = np.dot(_CHECKED, (1, *logit(np.clip((score, agreement), 1e-4, 0.995))))
        # The encoder is swayed by colours next to the object, and pixels by shade and light.
        named = self._encoder.choose(embedding, _COLOUR_CAPTIONS)
        colours = as_shares((named + 0.02) * (colour_shares(rgb, box) + 0.04), COLOURS)
        return Detection(wanted, float(expit(log_odds)), tuple(box.tolist()), colours, embedding)


def _caption(name: str) -> str:
    return f"a photo of a {category(name).caption}."


def _distinct(boxes: Array, scores: Array, threshold: float) -> list[int]:
    """The boxes above a threshold that no better one covers, best first."""
    sized = np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]])
    usable = scores * (sized[:, 2:].min(axis=1, initial=np.inf) >= 4)
    return [
        int(n) for n in cv2.dnn.NMSBoxes(sized.tolist(), usable.tolist(), threshold, _SAME_BOX_IOU)
    ]


def _crop(rgb: Array, box: Array) -> Array:
    """A box with a little of what is around it, and never too narrow to recognise."""
    sides = (box[2:] - box[:2]) * (1 + 2 * _CROP_MARGIN)
    sides = np.maximum(sides, max(sides.max() * 0.6, 16))
    low = np.maximum((box[:2] + box[2:] - sides) / 2, 0).astype(int)
    high = np.ceil((box[:2] + box[2:] + sides) / 2).astype(int)
    return rgb[low[1] : high[1], low[0] : high[0]]
