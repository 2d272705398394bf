"""The grounder's settings."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from tandem.extensions import names_a_class
from tandem.settings import Section


class GrounderSettings(Section):
    """Settings of perception."""

    detector: str = Field(default="google/owlvit-base-patch32", min_length=1)
    """A zero-shot detector that transformers loads, by id or folder; or your FILE.py:CLASS."""
    encoder: str = Field(default="google/siglip2-base-patch16-224", min_length=1)
    """The image-text model that re-scores crops, and tells colours and rooms."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """`auto` takes CUDA when present."""
    proposal_threshold: float = Field(default=0.025, gt=0, lt=1)
    """Boxes of the wanted category from this score up are re-scored on their crop."""
    landmark_threshold: float = Field(default=0.15, gt=0, lt=1)
    """Boxes of other categories are taken as they are, from this score up."""
    max_crops: int = Field(default=3, ge=1, le=32)
    """Crops re-scored in a frame. Each costs about a fifth of the detector's time."""
    key_frame_m: float = Field(default=0.45, gt=0, le=5)
    """A frame is new if no key frame was taken within this distance and `key_frame_deg`."""
    key_frame_deg: float = Field(default=42, gt=0, le=180)
    """See `key_frame_m`."""
    fastsam_weights: Path | None = None
    """A FastSAM `.pt` file, to find the floor for the grid and viewpoints in place of depth."""

    @property
    def models(self) -> list[str]:
        """What the detector is made of. The user's own has no use for the encoder."""
        return [self.detector] if names_a_class(self.detector) else [self.detector, self.encoder]
