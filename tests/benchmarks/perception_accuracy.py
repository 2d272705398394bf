"""What the shortcuts of `PixelDetector` lose, against the truth of the same rendered key frames.

`fast` is the detector as it ships, and `fp32` is the same in single precision on the CPU. `plain`
is in fp32 too, but takes one picture at a time as each model's processor prepares it, and encodes
the detector's text in every frame.
"""

import copy
import json
import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice
from unittest import mock

import click
import numpy as np
import torch
from scipy import ndimage

from grounder.models.detector import PixelDetector
from grounder.settings import GrounderSettings
from tandem.geometry import Pose
from tandem.robot import Robot
from tandem.sensing import Frame, PixelBox, Watch, nested
from tandem.vocabulary import EVERYDAY, likeliest
from tandem_sim.body import SimulatedBody, standing_camera
from tandem_sim.furniture import Furniture
from tandem_sim.labels import LabelDetector
from tandem_sim.reach import pixels_in_view
from tandem_sim.scene import Item
from tandem_sim.scenes import load_scene
from tandem_sim.venue import MIN_PIXELS, Venue

SAME_IOU = 0.5


@dataclass(frozen=True)
class View:
    frame: Frame
    wanted: str
    room: str
    shown: list[tuple[Item, PixelBox]]
    visible: list[tuple[Item, PixelBox]]
    """Those of `shown` that are of an everyday category, and large enough for a target."""


def views(seed, furniture):
    """From random poses that show something that could be a target, which is then wanted."""
    venue = Venue(load_scene("home", seed, furniture), seed, furniture, Robot())
    scene, rng = venue.world.scene, np.random.default_rng(seed)
    while True:
        pose = Pose(*rng.choice(venue.reach.roomy).tolist(), rng.uniform(-math.pi, math.pi))
        pixels = pixels_in_view(venue.world, standing_camera(pose, venue.world.robot))
        large = [
            int(n)
            for n in np.flatnonzero(pixels >= MIN_PIXELS)
            if scene.items[n].category in EVERYDAY
        ]
        if not (targets := [n for n in large if scene.items[n].painted]):
            continue
        body = SimulatedBody(venue.world, pose, seed)
        frame, exposure = body.frame(640), body.exposures[-1]
        shown = {
            n: (scene.items[n], (at[1].start, at[0].start, at[1].stop, at[0].stop))
            for n, at in enumerate(ndimage.find_objects(exposure.picture.items + 1))
            if at
        }
        room = scene.rooms[LabelDetector(body, seed)._room_shown(exposure)].kind
        wanted = scene.items[rng.choice(targets)].category
        yield View(frame, wanted, room, list(shown.values()), [shown[n] for n in large])


def plainly(detector):
    """A detector on the same models, which are called as their cards show."""
    boxes, encoder = detector._boxes, detector._encoder

    @torch.inference_mode()
    def find(rgb, labels):
        text = [[f"a photo of a {label}" for label in labels]]
        found = boxes._model(**boxes._processor(images=rgb, text=text, return_tensors="pt"))
        centres, sides = np.split(found.pred_boxes[0].numpy(), 2, axis=1)
        corners = np.hstack([centres - sides / 2, centres + sides / 2]).clip(0, 1)
        return corners * np.tile(rgb.shape[1::-1], 2), found.logits[0].sigmoid().numpy()

    @torch.inference_mode()
    def embed(images):
        singles = (encoder._processor(images=image, return_tensors="pt") for image in images)
        found = [encoder._model.get_image_features(**one).pooler_output for one in singles]
        return torch.nn.functional.normalize(torch.cat(found)).numpy()

    plain = copy.copy(detector)
    plain._boxes, plain._encoder = copy.copy(boxes), copy.copy(encoder)
    plain._boxes.find, plain._encoder.embed = find, embed
    return plain


class Peak:
    """The largest output of any layer. Half precision on CUDA overflows at 65,504."""

    def __init__(self, *models):
        self.value = 0.0
        for model in models:
            for layer in model.modules():
                layer.register_forward_hook(self._note)

    def _note(self, layer, inputs, output):
        if torch.is_tensor(output) and output.is_floating_point():
            self.value = max(self.value, *(abs(float(end)) for end in output.aminmax()))


def iou(one, other):
    shared = math.prod(
        max(min(one[i + 2], other[i + 2]) - max(one[i], other[i]), 0) for i in (0, 1)
    )
    return shared / (sum((b[2] - b[0]) * (b[3] - b[1]) for b in (one, other)) - shared)


def match(percept, name, box):
    """The best detection of a category at a box, if there is one."""
    there = [d for d in percept.detections if d.category == name and iou(d.box, box) >= SAME_IOU]
    return max(there, key=lambda d: d.score, default=None)


def against_truth(view, percept):
    """Each measure's name, with whether it holds, once for each case."""
    for item, box in view.visible:
        found = match(percept, item.category, box)
        yield "wanted found" if item.category == view.wanted else "others found", bool(found)
        if found and found.colours and item.painted:
            yield "colour right", likeliest(found.colours) == item.colour
    for found in percept.detections:
        on_one = any(i.category == found.category and nested(found.box, b) for i, b in view.shown)
        yield f"{'wanted' if found.category == view.wanted else 'other'} boxes false", not on_one
    yield "room right", likeliest(percept.rooms) == view.room


def against_other(view, fast, other):
    """As `against_truth`. A box that both have is one case."""
    for item, box in view.visible:
        here, there = (bool(match(percept, item.category, box)) for percept in (fast, other))
        yield "objects found only by fast", here and not there
        yield "objects missed only by fast", there and not here
    for found in fast.detections:
        twin = match(other, found.category, found.box)
        yield "boxes in both", bool(twin)
        if twin:
            yield "scores within 0.05", abs(found.score - twin.score) <= 0.05
        if twin and found.colours:
            yield "same colour", likeliest(found.colours) == likeliest(twin.colours)
    for found in other.detections:
        if not match(fast, found.category, found.box):
            yield "boxes in both", False
    yield "same room", likeliest(fast.rooms) == likeliest(other.rooms)


@click.command()
@click.option("--homes", default=6)
@click.option("--frames", default=8, help="From each home.")
@click.option("--seed", default=9100, help="That of the first home.")
@click.option("--device", default="auto", help="For `fast`.")
def main(homes, frames, seed, device):
    fast = PixelDetector(GrounderSettings(device=device))
    with mock.patch("tandem_llm.pretrained.fastest_dtype", return_value=torch.float32):
        single = PixelDetector(GrounderSettings(device="cpu"))
    detectors = {"fast": fast, "fp32": single, "plain": plainly(single)}
    peak, furniture = Peak(single._boxes._model, single._encoder._model), Furniture()
    cases = defaultdict(Counter)
    for home in range(seed, seed + homes):
        for view in islice(views(home, furniture), frames):
            watch = Watch(view.wanted, EVERYDAY)
            percepts = {name: one.detect(view.frame, watch) for name, one in detectors.items()}
            for name, percept in percepts.items():
                cases[name].update(against_truth(view, percept))
                if name != "fast":
                    pairs = against_other(view, percepts["fast"], percept)
                    cases[f"fast and {name}"].update(pairs)
        click.echo(f"Home {home} is done", err=True)
    table = {
        name: {m: f"{n[m, True]} of {n[m, True] + n[m, False]}" for m, _ in sorted(n)}
        for name, n in cases.items()
    }
    model = fast._boxes._model
    facts = {"fast ran in": f"{model.dtype} on {model.device}", "peak in fp32": round(peak.value)}
    click.echo(json.dumps(facts | table, indent=2))


if __name__ == "__main__":
    main()
