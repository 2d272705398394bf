"""Readings that no healthy body gives."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from metric_executor.executor import MetricExecutor
from metric_executor.flooring import _cross
from metric_executor.settings import ExecutorSettings
from tandem.camera import OPTICAL_AXES, DepthView, Intrinsics
from tandem.errors import BadInput
from tandem.geometry import Pose, rigid, rotation
from tandem.robot import Robot


@pytest.fixture
def executor():
    executor = MetricExecutor(Robot(), ExecutorSettings(), None, SimpleNamespace(now_s=lambda: 0))
    executor.on_odometry(Pose(0, 0))
    return executor


@pytest.mark.parametrize(
    ("pose", "cause"),
    [(Pose(5e3, 5e3), "at most 50,000 square metres"), (Pose(1e30, 0), "not within 100,000 m")],
)
def test_a_far_jump_is_refused_and_changes_nothing(executor, pose, cause):
    grid = executor.map.grid
    with pytest.raises(BadInput, match=cause):
        executor.on_odometry(pose)
    assert (executor.map.grid, executor.pose(), executor.travelled_m()) == (grid, Pose(0, 0), 0)


@pytest.mark.parametrize("size", [(1, 1), (3, 3), (640, 1), (640, 8), (64, 48)])
def test_any_size_of_depth_is_mapped_even_from_straight_above(executor, size):
    rounded_up = rotation(0, math.pi / 2, 0) @ OPTICAL_AXES * (1 + 2e-16)
    depth_m, lens = np.full(size[::-1], 0.8, np.float32), Intrinsics.from_fov(70, 40, *size)
    executor.on_depth(DepthView(depth_m, lens, rigid(rounded_up, (0, 0, 0.8))))
    assert not executor.map.obstacles().any()


def test_a_mark_on_the_maps_rim_stays_in_its_layer():
    layers = np.zeros((3, 4, 4), bool)
    _cross(np.array([(3, 3), (0, 0)]), layers[1])
    assert not layers[[0, 2]].any()
