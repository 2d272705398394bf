"""Makes the detector that the settings name."""

from grounder.settings import GrounderSettings
from tandem.extensions import load_class, names_a_class
from tandem.roles import Detector


def load_detector(settings: GrounderSettings) -> Detector:
    """The user's own class, or else the one on pretrained models."""
    if names_a_class(settings.detector):
        own: Detector = load_class("detector", settings.detector, Detector, "settings")(settings)
        return own
    from grounder.models.detector import PixelDetector  # Nothing else here needs torch.

    return PixelDetector(settings)
