"""Zero-shot detectors, each as a function from a picture and labels to scored boxes."""

from typing import Any, Protocol

import numpy as np
import torch
import transformers

from grounder.models.batches import as_batch
from tandem.arrays import Array
from tandem_llm.pretrained import load


class BoxFinder(Protocol):
    """Proposes boxes."""

    def find(self, rgb: Array, labels: tuple[str, ...]) -> tuple[Array, Array]:
        """(n, 4) boxes in pixels, and their (n, labels) scores."""


class AnyDetector:
    """Any detector, through the interface that transformers gives them all."""

    def __init__(self, model: Any, processor: Any, threshold: float) -> None:
        self._model, self._processor, self._threshold = model, processor, threshold

    @torch.inference_mode()
    def find(self, rgb: Array, labels: tuple[str, ...]) -> tuple[Array, Array]:
        model, processor = self._model, self._processor
        inputs = processor(images=rgb, text=[list(labels)], return_tensors="pt").to(model.device)
        with torch.autocast(model.device.type, model.dtype, enabled=model.dtype != torch.float32):
            outputs = model(**inputs)
        for key, value in outputs.items():
            outputs[key] = (
                value.float() if torch.is_tensor(value) and value.is_floating_point() else value
            )
        found = processor.post_process_grounded_object_detection(
            outputs,
            threshold=self._threshold,
            target_sizes=[rgb.shape[:2]],
            text_labels=[list(labels)],
        )[0]
        # A grounding model may answer with several labels run together.
        named = [
            [f" {label} " in f" {said} " for label in labels]
            for said in found["text_labels"][: len(found["scores"])]
        ]
        exact = np.equal.outer(np.array(found["text_labels"][: len(named)], str), np.array(labels))
        chosen = np.where(exact.any(axis=1, keepdims=True), exact, np.reshape(named, exact.shape))
        return found["boxes"].cpu().numpy(), chosen * found["scores"].cpu().numpy()[:, None]


class OwlDetector:
    """OWL-ViT and OWLv2. Their text is encoded once, and no time goes on squaring the picture."""

    def __init__(self, model: Any, processor: Any) -> None:
        self._model, self._processor = model, processor
        self._texts: dict[str, torch.Tensor] = {}

    @torch.inference_mode()
    def find(self, rgb: Array, labels: tuple[str, ...]) -> tuple[Array, Array]:
        model, vision = self._model, self._model.config.vision_config
        height, width = rgb.shape[:2]
        patches = vision.image_size / vision.patch_size / max(height, width)
        size = (
            round(width * patches) * vision.patch_size,
            round(height * patches) * vision.patch_size,
        )
        pixels = as_batch([rgb], size, self._processor, model)
        grid = model.image_embedder(pixels, interpolate_pos_encoding=True)[0]
        features = grid.flatten(1, 2)
        logits = model.class_predictor(features, self._queries(labels)[None])[0][0]
        found = (
            model.box_predictor(features, grid, interpolate_pos_encoding=True)[0]
            .float()
            .cpu()
            .numpy()
        )
        centres, sides = found[:, :2], found[:, 2:]
        corners = np.hstack([centres - sides / 2, centres + sides / 2]).clip(0, 1)
        return corners * (width, height, width, height), logits.float().sigmoid().cpu().numpy()

    def _queries(self, labels: tuple[str, ...]) -> torch.Tensor:
        if new := [label for label in labels if label not in self._texts]:
            prompts = [f"a photo of a {label}" for label in new]
            tokens = self._processor.tokenizer(
                prompts, padding=True, truncation=True, return_tensors="pt"
            )
            towers = getattr(self._model, self._model.config.model_type)
            encoded = towers.get_text_features(**tokens.to(self._model.device)).pooler_output
            self._texts.update(zip(new, encoded, strict=True))
        return torch.stack([self._texts[label] for label in labels])


def load_box_finder(name: str, device: torch.device, threshold: float) -> BoxFinder:
    """The detector with this model id, or in this folder."""
    model, processor = load(transformers.AutoModelForZeroShotObjectDetection, name, device)
    if model.config.model_type in {"owlvit", "owlv2"}:
        return OwlDetector(model, processor)
    return AnyDetector(model, processor, threshold)
