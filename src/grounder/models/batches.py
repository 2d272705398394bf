"""Prepares pictures for a model."""

from typing import Any

import cv2
import numpy as np
import torch

from tandem.arrays import Array


def as_batch(
    images: list[Array], size: tuple[int, int], processor: Any, model: Any
) -> torch.Tensor:
    """RGB images, resized to (width, height) and normalised as the processor would, but sooner."""
    resized = [
        cv2.resize(
            image,
            size,
            interpolation=cv2.INTER_AREA if image.shape[0] > size[1] else cv2.INTER_CUBIC,
        )
        for image in images
    ]
    mean, deviation = processor.image_processor.image_mean, processor.image_processor.image_std
    batch = (np.array(resized, np.float32) / 255 - np.float32(mean)) / np.float32(deviation)
    return torch.from_numpy(batch).permute(0, 3, 1, 2).to(model.device, model.dtype)
