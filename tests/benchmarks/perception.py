"""A key frame through `PixelDetector`, and through the same models called plainly in fp32."""

import json
import math
import time

import click
import numpy as np
import torch
import transformers

from grounder.models.detector import PixelDetector
from grounder.settings import GrounderSettings
from tandem.geometry import Pose
from tandem.robot import Robot
from tandem.sensing import Watch
from tandem.vocabulary import EVERYDAY, ROOMS, category
from tandem_sim.body import SimulatedBody
from tandem_sim.furniture import Furniture
from tandem_sim.staging import stage


class Plain:
    """As the models' cards show. The encoder sees as many crops as `PixelDetector` checked."""

    def __init__(self, settings):
        load = transformers.AutoProcessor.from_pretrained
        self.boxes = transformers.AutoModelForZeroShotObjectDetection.from_pretrained(
            settings.detector, dtype=torch.float32
        )
        self.encoder = transformers.AutoModel.from_pretrained(settings.encoder, dtype=torch.float32)
        self.for_boxes, self.for_encoder = load(settings.detector), load(settings.encoder)
        self.labels = [f"a photo of a {category(name).caption}" for name in EVERYDAY]

    @torch.inference_mode()
    def detect(self, rgb, crops):
        self.boxes(**self.for_boxes(images=rgb, text=[self.labels], return_tensors="pt"))
        texts = [f"a photo of a {room}" for room in ROOMS] + self.labels * bool(crops)
        padding = {"padding": "max_length", "max_length": 64, "return_tensors": "pt"}
        self.encoder(**self.for_encoder(images=[rgb] * (1 + crops), text=texts, **padding))

    @torch.inference_mode()
    def pictures_only(self, rgb, crops):
        """Without any text, which is the least that a program with its own cache would do."""
        self.boxes.image_embedder(**self.for_boxes(images=rgb, return_tensors="pt"))
        pictures = self.for_encoder(images=[rgb] * (1 + crops), return_tensors="pt")
        self.encoder.get_image_features(**pictures)


@click.command()
@click.option("--frames", default=6)
@click.option("--seed", default=1000)
def main(frames, seed):
    episode, settings = stage("home", seed, Furniture(), Robot()), GrounderSettings(device="cpu")
    body = SimulatedBody(episode.world, episode.start, seed)
    ours, plain, watch = PixelDetector(settings), Plain(settings), Watch("chair", EVERYDAY)
    taken_s, batches, embed = {}, [], ours._encoder.embed
    ours._encoder.embed = lambda images: batches.append(len(images)) or embed(images)

    def timed(name, call, *arguments):
        began_s = time.process_time()
        call(*arguments)
        taken_s.setdefault(name, []).append(time.process_time() - began_s)

    for number in range(frames + 1):
        body.true_pose = episode.start.then(Pose(0, 0, number * math.tau / frames))
        frame = body.frame(640)
        ours.detect(frame, watch)  # This fills the caches of text.
        timed("tandem", ours.detect, frame, watch)
        timed("plain", plain.detect, frame.rgb, batches[-1] - 1)
        timed("plain, pictures only", plain.pictures_only, frame.rgb, batches[-1] - 1)
    click.echo(json.dumps({name: round(np.mean(s[1:]), 2) for name, s in taken_s.items()}))


if __name__ == "__main__":
    main()
