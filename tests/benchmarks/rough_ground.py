"""Searches in generated homes under hazards or a rough gait. `--help` lists the options."""

import json
import math
import multiprocessing
import time
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from threading import Event

import click
import cv2
import numpy as np
import shapely

from hazards import CHAIR, Crossing, HazardousWorld, Prop, RoughBody, block, rectangle, stairwell
from tandem.geometry import Pose
from tandem.grid import descend, distances
from tandem.robot import Robot
from tandem_planner.belief_navigator import BeliefNavigator
from tandem_planner.mission import Mission
from tandem_run.rig import Rig
from tandem_run.scoring import episode_record
from tandem_run.settings import Settings
from tandem_sim.body import TICK_S, SimulatedBody
from tandem_sim.furniture import Furniture
from tandem_sim.labels import LabelDetector
from tandem_sim.oracle import SimulatedOracle
from tandem_sim.staging import stage

furniture = cache(Furniture)


class Hazards:
    """Puts all six in the robot's way: four at the start, and two as it walks."""

    def __init__(self, episode):
        self.world, self.start = HazardousWorld(episode.world), episode.start
        self.rng, self.crossing, self.due_m = np.random.default_rng(episode.seed), None, 1.0
        self.all, grid = [], episode.reach.grid
        way = descend(episode.target.metres_to, *grid.cells(episode.start.xy))
        self.route = shapely.LineString([episode.start.xy, *grid.centres(way)])
        self.spots = self.rng.permutation(episode.reach.roomy)
        self.spots = self.spots[
            np.argsort(
                shapely.distance(self.route, shapely.points(self.spots)) // 0.7, kind="stable"
            )
        ]
        openings = sorted(self.world.scene.openings, key=lambda o: self.route.distance(o.line))
        self.grid, self.cost, self.ends = grid, episode.reach.cost, episode.target.metres_to == 0
        doors = [self.across(opening, "closed door") for opening in openings if opening.door]
        self.place(filter(self.leaves_a_way, doors))
        wells = (stairwell(self.anywhere(spot, math.pi / 2)) for spot in self.spots[::7])
        boxes = (
            Prop("box", self.anywhere(spot), block(0.3, 0.3, 0.15)) for spot in self.spots[::7]
        )
        for props in (wells, boxes):
            self.place(p for p in props if self.free(p.footprint) and self.leaves_a_way(p))
        # In a quarter of the runs the glass may cut the target off.
        panes = self.glazed(openings)
        glass = self.place(filter(self.leaves_a_way, panes) if episode.seed % 4 else panes)
        self.solvable = glass is None or self.leaves_a_way(glass)
        self.chair = self.place(Prop("chair", self.anywhere(s), CHAIR) for s in self.spots[::-1])

    def leaves_a_way(self, prop):
        cost, centres = self.cost.copy(), self.grid.all_centres()
        for other in (*self.world.props, prop):
            cost[shapely.contains_xy(other.footprint.buffer(0.45), *centres.T).T] = np.inf
        return np.isfinite(distances(cost, self.grid.cells(self.start.xy))[self.ends]).any()

    def anywhere(self, spot, step_rad=0.1):
        return Pose(*spot, step_rad * self.rng.integers(64))

    def across(self, opening, name):
        (x0, y0), (x1, y1) = opening.start, opening.end
        pose = Pose((x0 + x1) / 2, (y0 + y1) / 2, math.atan2(y1 - y0, x1 - x0))
        return Prop(name, pose, block(opening.line.length, 0.04, 2.1))

    def glazed(self, openings):
        """In an opening, or in half of the runs from wall to wall across a room."""
        scene = self.world.scene
        for spot in self.spots[::15] if self.rng.random() < 0.5 else ():
            along = 20 * np.roll([1, 0], self.rng.integers(2))
            cut = shapely.LineString([spot - along, spot + along])
            cut = cut.intersection(scene.rooms[scene.room_at(spot)].outline)
            if cut.geom_type == "LineString" and cut.length and self.could_be_a_wall(cut):
                yield self.across(
                    replace(scene.openings[0], start=cut.coords[0], end=cut.coords[-1]), "glass"
                )
        yield from (self.across(opening, "glass") for opening in openings)

    def could_be_a_wall(self, cut):
        """It passes through no furniture or doorway, and leaves a room on either side."""
        scene = self.world.scene
        room = scene.rooms[scene.room_at(cut.centroid.coords[0])].outline
        inner = cut.intersection(room.buffer(-0.2))
        through = cut.centroid.buffer(1.2).difference(cut.buffer(0.6)).intersection(room)
        roomy = (
            through.geom_type == "MultiPolygon" and min(part.area for part in through.geoms) > 0.5
        )
        clear = not inner.is_empty and self.free(inner.buffer(0.03))
        return roomy and clear and all(cut.distance(o.line) > 0.1 for o in scene.openings)

    def place(self, props, robot=None):
        for prop in props:
            in_wall = prop.name in ("glass", "closed door")
            if (in_wall or self.free(prop.footprint)) and self.apart(prop, robot or self.start):
                self.world.props.append(prop)
                self.all.append(prop)
                return prop
        return None

    def apart(self, prop, robot):
        others = [other.footprint for other in self.world.props]
        away = prop.footprint.distance(self.world.body_at(robot)) > 0.5
        return away and not any(prop.footprint.intersects(other) for other in others)

    def free(self, shape):
        world = self.world
        window, grid = world.grid.around(shape.centroid.coords[0], shape.length / 3)
        solid = grid.centres(np.argwhere(world.solid[window]))
        return not shapely.contains_xy(shape, *solid.T).any()

    def step(self, body):
        if self.crossing and not self.crossing.step(TICK_S):
            self.world.props.remove(self.crossing.person)
            self.crossing = None
        if self.crossing or body.path_m < self.due_m or body.velocity.ahead_mps < 0.4:
            return
        ahead_m, side = self.rng.uniform(1.0, 1.8), self.rng.choice([-1, 1])
        if self.chair and self.rng.random() < 0.3:  # Onto floor that is mapped as free.
            chair = Prop("chair", body.true_pose.then(Pose(ahead_m, 0, ahead_m * 9)), CHAIR)
            if self.place([chair], body.true_pose):
                self.world.props.remove(self.chair)
                self.solvable = self.leaves_a_way(chair)
                self.chair, self.due_m = None, body.path_m + 2
        elif self.free(rectangle(body.true_pose, 0.4, 1.7, ahead_m, side * 0.7)):
            crossing = Crossing(body, ahead_m, side, self.rng.choice([0, 0, 3]))
            if self.place([crossing.person], body.true_pose):
                self.crossing, self.due_m = crossing, body.path_m + 5


class WatchedRig(Rig):
    """Moves the hazards, and counts open floor that the map takes for an obstacle."""

    hazards, ghosts = None, 0

    def sleep(self, duration_s):
        if self.hazards:
            self.hazards.step(self.body)
        super().sleep(duration_s)

    def share_map(self):
        super().share_map()
        body, occupancy = self.body, self.executor.map
        if not self.hazards:
            # Only cells that were hit lately, since drift displaces what was mapped long ago.
            window, grid = occupancy.grid.around(body.odometry.xy, 3.2)
            cells = grid.centres(
                np.argwhere(occupancy.obstacles(window) & (occupancy.tops_m()[window] < 0.2))
            )
            true = np.reshape([body.in_scene(cell) for cell in cells.tolist()], (-1, 2))
            self.ghosts = max(self.ghosts, int((self.room_m[body.world.grid.at(true)] > 0.5).sum()))

    @property
    def room_m(self):
        world = self.body.world
        if not hasattr(self, "_room_m"):
            free = (~world.solid).view(np.uint8)
            self._room_m = cv2.distanceTransform(free, cv2.DIST_L2, 3) * world.grid.cell_m
        return self._room_m


def prepared(condition, seed):
    episode = stage("home", seed, furniture(), Robot())
    hazards = Hazards(episode) if condition == "hazards" else None
    episode = replace(episode, world=hazards.world) if hazards else episode
    body = (RoughBody if condition == "rough" else SimulatedBody)(
        episode.world, episode.start, seed
    )
    rig = WatchedRig(body, partial(body.frame, 320, False), LabelDetector(body, seed), Settings())
    rig.hazards = hazards
    return episode, rig


def search(episode, rig):
    settings, body, began_s = Settings().planner, rig.body, time.process_time()
    mission = Mission(episode.goal, rig.roles(SimulatedOracle(episode, body, 0)), settings, Event())
    record = episode_record(episode, body, mission.run(BeliefNavigator(settings)))
    props = rig.hazards.all if rig.hazards else []
    touches = Counter(prop.name for prop in props for _ in prop.touches)
    touches["the scene"] = int("the scene" in body.world.touching) if props else body.collisions
    return record | {
        "cpu_s": time.process_time() - began_s,
        "touches": dict(+touches),
        "placed": sorted({prop.name for prop in props}),
        "met": sorted({prop.name for prop in props if prop.nearest_m < 1}),
        "solvable": not props or bool(rig.hazards.solvable),
        "ghost_cells": rig.ghosts,
    }


def run(condition, seed):
    return search(*prepared(condition, seed))


@click.command()
@click.argument("condition", type=click.Choice(["plain", "rough", "hazards"]))
@click.option("--runs", default=200)
@click.option("--seed", default=1000, help="Of the first run.")
@click.option("--jobs", default=multiprocessing.cpu_count())
def main(condition, runs, seed, jobs):
    """Print a JSON line for each run, and a last one that sums them up."""
    records = []
    with multiprocessing.Pool(jobs, maxtasksperchild=20) as pool:
        for record in pool.imap(partial(run, condition), range(seed, seed + runs)):
            print(json.dumps(record), flush=True)
            records.append(record)
    summary = {
        "success": 100 * np.mean([record["success"] for record in records if record["solvable"]]),
        "solvable": sum(record["solvable"] for record in records),
        "runs_with_floor_as_obstacle": sum(record["ghost_cells"] > 0 for record in records),
        "runs_with_a_second_touch_of_glass": sum(r["touches"].get("glass", 0) > 1 for r in records),
    }
    for key in ("placed", "met", "touches"):
        summary[key] = sum((Counter(record[key]) for record in records), Counter())
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
