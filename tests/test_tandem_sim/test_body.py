import math

import numpy as np
import pytest

from stages import body_in, one_room, put
from tandem.geometry import Pose
from tandem.robot import Velocity
from tandem.sensing import Watch
from tandem.vocabulary import EVERYDAY, likeliest
from tandem_sim import sensors
from tandem_sim.body import SimulatedBody
from tandem_sim.labels import LabelDetector


def walk(body, velocity, seconds):
    body.command(velocity)
    for _ in range(round(seconds * 10)):
        body.tick()


@pytest.mark.parametrize(("velocity", "half_m"), [(Velocity(2, 0), 0.35), (Velocity(0, 2), 0.155)])
def test_a_wall_stops_the_real_footprint_and_counts_once(furniture, velocity, half_m):
    body = body_in(one_room(4, 4), furniture, Pose(2, 2))
    walk(body, velocity, 2)
    assert body.path_m <= 2 * 0.5
    walk(body, velocity, 5)
    assert max(body.true_pose.xy) == pytest.approx(3.95 - half_m, abs=0.03)
    assert body.collisions == 1


def test_the_mast_does_not_fit_under_a_table(furniture):
    scene = one_room()
    put(scene, furniture, "table", 3, 2, size=(0.9, 1.6, 0.75))
    body = body_in(scene, furniture, Pose(1, 2))
    walk(body, Velocity(0.5), 8)
    assert (body.collisions, body.true_pose.x) == (1, pytest.approx(2.2, abs=0.05))


def test_odometry_drifts_as_the_benchmark_says(furniture):
    world, errors = body_in(one_room(13, 4), furniture, Pose(1, 2)).world, []
    for seed in range(60):
        body = SimulatedBody(world, Pose(1, 2), seed)
        walk(body, Velocity(0.5), 20.1)
        errors.append((body.odometry.x - body.path_m, math.degrees(body.odometry.yaw_rad)))
    assert np.std(errors, axis=0) == pytest.approx((0.03, 0.5), rel=0.3)


@pytest.mark.parametrize(("range_m", "share"), [(2.0, 0.02), (5.0, 0.05)])
def test_depth_noise_grows_with_range_and_has_holes(range_m, share):
    depth = sensors.noisy_depth(np.full((90, 160), range_m, np.float32), np.random.default_rng(0))
    assert depth[depth > 0].std() / range_m == pytest.approx(share, rel=0.05)
    assert 0 < (depth == 0).mean() < 0.05


def test_the_lidar_finds_floor_and_walls_where_they_are(furniture):
    points = body_in(one_room(4, 4), furniture, Pose(2, 2)).scan().points
    on_floor, on_wall = (
        np.abs(points[:, 2]) < 0.06,
        np.abs(np.abs(points[:, :2]).max(axis=1) - 1.95) < 0.06,
    )
    assert (on_floor | on_wall).all()
    assert (on_wall & ~on_floor).sum() > 20


def test_the_labels_detector_errs_at_the_benchmarks_rates(furniture):
    scene = one_room()
    put(scene, furniture, "backpack", 3, 2, math.pi, colour="red")
    body = body_in(scene, furniture, Pose(1, 2))
    frame, watch = body.frame(320, False), Watch("backpack", EVERYDAY)
    percepts = [LabelDetector(body, seed).detect(frame, watch) for seed in range(1500)]
    rows, columns = np.nonzero(body.exposures[-1].picture.items == 0)
    whole = (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
    boxes = [found for percept in percepts for found in percept.detections]
    real = [found for found in boxes if found.box == whole]
    right = [found for found in real if found.category == "backpack"]

    assert len(real) / 1500 == pytest.approx(0.9 * 0.75 + 0.1 * 0.25, abs=0.04)
    assert 1 - len(right) / len(real) == pytest.approx(0.12 * 0.5 + 0.88 * 0.07, abs=0.03)
    assert (len(boxes) - len(real)) / 1500 == pytest.approx(0.4, abs=0.04)
    assert np.mean([found.score for found in right]) == pytest.approx(5 / 8, abs=0.02)
    assert np.mean([likeliest(found.colours) == "red" for found in real]) == pytest.approx(
        0.9, abs=0.03
    )
    assert np.mean([likeliest(p.rooms) == "living room" for p in percepts]) == pytest.approx(
        0.56, abs=0.04
    )

    stare = [LabelDetector(body, 0).detect(body.frame(320, False), watch) for _ in range(5)]
    assert len({tuple(found.score for found in percept.detections) for percept in stare}) == 1
