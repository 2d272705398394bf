"""What the robot makes of one real RGB-D frame."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from grounder.drawing import annotate
from grounder.floor import CameraMount, fit_floor, floor_mask
from grounder.grounder import FrameGrounder
from grounder.loading import load_detector
from grounder.proposals import FloorView
from oracle_bridge.understanding import understand_goal
from tandem.camera import DepthView, Intrinsics
from tandem.folders import prepare
from tandem.geometry import Pose
from tandem.roles import Detector
from tandem.sensing import Frame, Sighting
from tandem.vocabulary import likeliest
from tandem_run.images import read_rgbd
from tandem_run.settings import Settings

_NO_FLOOR = CameraMount(100.0, 0.0, 0.0)
"""Without a floor in the picture, nothing may be taken for it."""
_LEAST_SCORE = 0.3


def look(
    colour: Path,
    depth: Path,
    intrinsics: tuple[float, float, float, float],
    *,
    find: str | None = None,
    out: Path | None = None,
    depth_unit_m: float = 0.001,
    settings: Settings | None = None,
    detector: Detector | None = None,
) -> dict[str, Any]:
    """Fit the floor, detect objects, and write `look.png` and `look.json`. Returns the latter."""
    settings = settings or Settings()
    rgb, depth_m = read_rgbd(colour, depth, depth_unit_m)
    lens = Intrinsics(*intrinsics, rgb.shape[1], rgb.shape[0]).checked()
    wanted = understand_goal(find).category if find is not None else None
    grounder = FrameGrounder(detector or load_detector(settings.grounder), settings.grounder)
    if wanted:
        grounder.watch_for(wanted, ())

    mount = fit_floor(depth_m, lens)
    view = DepthView(depth_m, lens, (mount or _NO_FLOOR).pose)
    observation = grounder.observe(Frame(0.0, Pose(0, 0), rgb, view))
    sightings = [s for s in observation.sightings if s.detection.score >= _LEAST_SCORE]
    floor = FloorView(view.shrunk(240), settings.robot.height_m)
    cells, viewpoints = floor.grid(), floor.viewpoints()

    folder = prepare(out, ("look.png", "look.json"))
    result = {
        "camera_height_m": mount and round(mount.height_m, 3),
        "camera_pitch_deg": mount and round(math.degrees(mount.pitch_rad), 1),
        "camera_roll_deg": mount and round(math.degrees(mount.roll_rad), 1),
        "room": likeliest(observation.rooms),
        "wanted": wanted,
        "sightings": [_described(sighting, placed=mount is not None) for sighting in sightings],
        "walkable_cells": [cell.name for cell in cells if cell.walkable],
        "viewpoints": np.round(viewpoints, 2).tolist(),
        "picture": str(folder / "look.png"),
    }
    Image.fromarray(
        annotate(rgb, view, floor_mask(view), cells, viewpoints, sightings, wanted)
    ).save(folder / "look.png")
    (folder / "look.json").write_text(json.dumps(result, indent=1), encoding="utf-8")
    return result


def _described(sighting: Sighting, placed: bool) -> dict[str, Any]:
    found = sighting.detection
    return {
        "category": found.category,
        "score": round(found.score, 2),
        "colour": likeliest(found.colours),
        "box": [round(edge) for edge in found.box],
        "range_m": round(sighting.range_m, 2),
        "position": np.round(sighting.extent.centre, 2).tolist() if placed else None,
    }
