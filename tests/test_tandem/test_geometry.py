import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tandem.camera import DepthView, Intrinsics
from tandem.footprint import clearances
from tandem.geometry import Pose, rigid, rotation, wrap
from tandem.grid import Grid, descend, distances, distances_between, pooled
from tandem.robot import Robot

metres, angles = st.floats(-20, 20), st.floats(-10, 10)
poses = st.builds(Pose, metres, metres, angles)


@given(angles)
def test_wrapping_keeps_the_direction(angle):
    assert -math.pi <= wrap(angle) <= math.pi
    assert np.exp(1j * wrap(angle)) == pytest.approx(np.exp(1j * angle))


@given(poses, poses)
def test_a_step_to_a_pose_arrives_there(start, end):
    reached = start.then(start.step_to(end))
    assert reached.xy == pytest.approx(end.xy, abs=1e-9)
    assert wrap(reached.yaw_rad - end.yaw_rad) == pytest.approx(0, abs=1e-9)


@given(poses, st.floats(0.3, 6), st.integers(8, 64))
def test_pixels_lifted_to_space_project_back_at_any_resolution(pose, depth, width):
    camera = rigid(rotation(0, 0, pose.yaw_rad), (*pose.xy, 0)) @ Robot().camera_mount
    lens = Intrinsics.from_fov(69, 42, 64, 36)
    view = DepthView(np.full((36, 64), depth, np.float32), lens, camera)
    step = 64 // width
    pixels, depths = view.project(view.shrunk(width).points[1, 2][None])
    assert pixels[0] == pytest.approx((2 * step + step // 2, step + step // 2), abs=0.01)
    assert depths[0] == pytest.approx(depth, abs=1e-4)


def test_unknown_depth_says_nothing_about_a_point():
    view = DepthView(np.zeros((36, 64), np.float32), Intrinsics.from_fov(69, 42, 64, 36), np.eye(4))
    assert np.isnan(view.clearance_behind(np.array([[0, 0, 2.0], [0, 0, -2.0]]))).all()


@given(poses, metres, metres)
def test_clearance_is_the_distance_to_the_rectangle(pose, x, y):
    corners = [
        pose.to_world((0.35 * a, 0.155 * b)) for a, b in ((1, 1), (1, -1), (-1, -1), (-1, 1))
    ]
    gap = clearances(np.array([[*pose.xy, pose.yaw_rad]]), np.array([[x, y]]), 0.7, 0.31)[0]
    assert max(gap, 0) == pytest.approx(
        shapely.Polygon(corners).distance(shapely.Point(x, y)), abs=1e-9
    )


@given(st.integers(0, 39), st.integers(0, 39))
def test_distances_in_the_open_are_nearly_straight(x, y):
    field = distances(np.ones((40, 40)), (0, 0))
    assert math.hypot(x, y) - 1e-9 <= field[x, y] <= 1.03 * math.hypot(x, y)
    assert descend(field, x, y)[-1].tolist() == [0, 0]


@given(st.integers(0, 1000))
def test_distances_between_cells_are_exactly_those_of_whole_fields(seed):
    rng = np.random.default_rng(seed)
    cost = np.where(rng.random((30, 20)) < 0.3, np.inf, rng.uniform(0.1, 0.9, (30, 20)))
    cells = rng.integers(0, 20, (seed % 5, 2))
    whole = [distances(cost, cell)[tuple(cells.T)].tolist() for cell in cells]
    assert distances_between(cost, cells).tolist() == whole


def test_no_move_jumps_a_wall_one_cell_thick():
    cost = np.ones((9, 9))
    cost[4] = np.inf
    assert np.isinf(distances(cost, (0, 0))[4:]).all()


def test_values_stay_in_place_when_a_grid_grows_or_is_pooled():
    small, large = Grid(1.0, 2.0, 0.5, (2, 2)), Grid(-1.0, 0.0, 0.5, (8, 8))
    grown = large.carried_over(np.array([[False, True], [False, False]]), small)
    assert large.centres(np.argwhere(grown)).tolist() == [[1.25, 2.75]]
    assert pooled(grown, 4).tolist() == [[0, 0], [0, 1]]
