import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounder.floor import CameraMount, fit_floor
from grounder.key_frames import KeyFrames
from grounder.lifting import lift
from grounder.proposals import FloorView
from grounder.settings import GrounderSettings
from stages import body_in, one_room, put
from tandem.camera import DepthView
from tandem.geometry import Pose, rigid
from tandem.sensing import Detection
from tandem_sim import sensors

LENS = sensors.lens(160)


@pytest.fixture(scope="module")
def body(furniture):
    scene = one_room(5, 5)
    put(scene, furniture, "table", 3.2, 1.7, size=(0.8, 1.2, 0.72))
    put(scene, furniture, "laptop", 3.1, 1.9, math.pi, base_m=0.72)
    put(scene, furniture, "stool", 3.4, 3.2)
    return body_in(scene, furniture, Pose(0.6, 2.5))


@given(st.floats(0.3, 1.1), st.floats(8, 35), st.floats(-15, 15))
def test_the_mount_is_recovered_from_noisy_depth(body, height, pitch, roll):
    mount = CameraMount(height, math.radians(pitch), math.radians(roll))
    depth = body.world.depth(rigid(np.eye(3), (0.6, 2.5, 0)) @ mount.pose, LENS)
    fitted = fit_floor(sensors.noisy_depth(depth, np.random.default_rng(0)), LENS)
    assert fitted.height_m == pytest.approx(height, abs=0.03)
    assert (fitted.pitch_rad, fitted.roll_rad) == pytest.approx(
        (mount.pitch_rad, mount.roll_rad), abs=0.02
    )


@pytest.mark.parametrize("depth", [0.0, 1.0], ids=["no depth", "a wall"])
def test_no_floor_is_invented(depth):
    assert fit_floor(np.full((90, 160), depth, np.float32), LENS) is None


@pytest.mark.parametrize("index", [1, 2], ids=["on a table", "mostly holes"])
def test_a_box_is_lifted_onto_its_object(body, index):
    frame, item = body.frame(160, False), body.world.scene.items[index]
    rows, columns = np.nonzero(body.exposures[-1].picture.items == index)
    found = Detection(
        item.category, 0.5, (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
    )
    centre = lift(found, frame.view.smoothed(), 1).extent.centre
    assert math.dist((*body.in_scene(centre[:2]), centre[2]), item.centre) < 0.2
    assert lift(found, DepthView(0 * frame.view.depth_m, LENS, frame.view.camera_pose), 1) is None


def test_proposals_lie_on_open_floor(body):
    floor = FloorView(body.depth().smoothed(), 0.95)
    cells, table = floor.grid(), body.world.scene.items[0]
    points = [*floor.viewpoints(), *(cell.centre for cell in cells if cell.walkable)]
    assert len({cell.name for cell in cells}) == 64
    assert 20 < len(points) < 64
    assert all(
        table.distance_to(body.in_scene(point)) > 0 and body.in_scene(point)[0] < 5
        for point in points
    )


def test_key_frames_are_new_views_and_first_looks_at_rest():
    frames = KeyFrames(GrounderSettings(key_frame_m=0.7))

    def taken(*poses):
        chosen = []
        for stamp, pose in enumerate(poses):
            if frames.wants(stamp, pose):
                frames.take(pose)
                chosen.append(pose.x)
        return chosen

    assert taken(*(Pose(x / 2, 0) for x in (0, 1, 2, 3, 4, 3, 1, 1, 1, 1))) == [0, 1, 2, 0.5]
