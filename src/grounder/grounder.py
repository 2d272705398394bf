"""The grounder role."""

from collections.abc import Sequence

from grounder.album import Album
from grounder.illustrator import Illustrator
from grounder.key_frames import KeyFrames
from grounder.lifting import lift
from grounder.segments import FastSamFloor
from grounder.settings import GrounderSettings
from tandem.arrays import Array
from tandem.geometry import Pose
from tandem.illustrations import Illustration, Likeness, Order
from tandem.robot import Robot
from tandem.roles import Detector, Recogniser
from tandem.sensing import LIFTING_WIDTH_PX, Frame, Observation, Watch
from tandem.vocabulary import EVERYDAY

_COARSE_WIDTH_PX = 80
_GO2 = Robot()


class FrameGrounder:
    """Runs a detector on key frames, and lifts what it finds to 3D."""

    def __init__(
        self, detector: Detector, settings: GrounderSettings, body_height_m: float = _GO2.height_m
    ) -> None:
        self._detector, self._settings = detector, settings
        self._watch = Watch(None, EVERYDAY)
        self._key_frames, self._album = KeyFrames(settings), Album()
        weights = settings.fastsam_weights
        floor = FastSamFloor(weights.expanduser(), settings.device) if weights else None
        self._illustrator = Illustrator(self._album, body_height_m, floor)

    def watch_for(self, wanted: str, landmarks: Sequence[str], afresh: bool = False) -> None:
        """Look for these besides the everyday categories. `afresh` makes every view new."""
        if afresh:
            self._key_frames = KeyFrames(self._settings)
        self._watch = Watch(wanted, tuple(dict.fromkeys((*EVERYDAY, wanted, *landmarks))))

    def start_over(self) -> None:
        """Forget the frames of an odometry frame that is gone, and keep watching."""
        self._key_frames = KeyFrames(self._settings)
        self._album.clear()

    def wants(self, stamp_s: float, pose: Pose) -> bool:
        """Whether the frame with this stamp and pose should be observed. None is before a goal."""
        return self._key_frames.wants(stamp_s, pose) and self._watch.wanted is not None

    def observe(self, frame: Frame) -> Observation:
        watch = self._watch
        self._key_frames.take(frame.pose)
        percept = self._detector.detect(frame, watch)
        view = frame.view.shrunk(LIFTING_WIDTH_PX).smoothed()
        self._album.add(frame, view)
        scale = view.intrinsics.width / frame.rgb.shape[1]
        sightings = tuple(filter(None, (lift(found, view, scale) for found in percept.detections)))
        coarse = view.shrunk(_COARSE_WIDTH_PX)
        return Observation(frame.stamp_s, frame.pose, coarse, watch, sightings, percept.rooms)

    def illustrate(self, order: Order) -> Illustration | None:
        return self._illustrator.draw(order)

    def recognise(self, rgb: Array) -> Likeness:
        return recognised(self._detector, rgb)


def recognised(detector: Detector | None, rgb: Array) -> Likeness:
    """What a detector makes of a picture of an object: nothing, unless it runs on pixels."""
    return detector.recognise(rgb) if isinstance(detector, Recogniser) else Likeness()
