"""Small scenes built by hand, and the robot's roles wired to them."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import shapely

from tandem.budget import Deadline
from tandem.geometry import Pose
from tandem.robot import Robot
from tandem_run.rig import Rig
from tandem_run.settings import Settings
from tandem_sim.body import SimulatedBody
from tandem_sim.episode import Episode, Target
from tandem_sim.labels import LabelDetector
from tandem_sim.placing import Placer
from tandem_sim.reach import Reach
from tandem_sim.scene import Opening, Room, Scene
from tandem_sim.world import World

ALL_ROUND = [n * math.tau / 7 for n in range(7)]


def one_room(length=6.0, width=4.0):
    return Scene("room", "home", [Room("living room", shapely.box(0, 0, length, width))], [])


def two_rooms(door_m=0.9):
    rooms = [Room("kitchen", shapely.box(0, 0, 4, 4)), Room("bedroom", shapely.box(4, 0, 8, 4))]
    return Scene("flat", "home", rooms, [Opening((4, 2 - door_m / 2), (4, 2 + door_m / 2))])


def put(scene, furniture, piece, x, y, yaw=0.0, size=None, **changes):
    item = Placer(scene, furniture, np.random.default_rng(0)).make(piece, size)
    scene.items.append(replace(item, pose=Pose(x, y, yaw), **changes))
    return len(scene.items) - 1


def body_in(scene, furniture, start, seed=0):
    return SimulatedBody(World(scene, furniture, Robot()), start, seed)


def rig_in(scene, furniture, start, seed=0):
    body = body_in(scene, furniture, start, seed)
    rig = Rig(body, partial(body.frame, 320, False), LabelDetector(body, seed), Settings())
    rig.grounder.watch_for("vase", ())
    return rig


def episode_of(body, index):
    reach = Reach(body.world)
    views = reach.successes(index)
    target = Target(index, views[0], reach.metres_to(views))
    name = body.world.scene.items[index].category
    return Episode(body.world, reach, 0, name, body.true_pose, target)


def plenty(rig):
    return Deadline(rig, rig.now_s() + 1000)
