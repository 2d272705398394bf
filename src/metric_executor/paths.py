"""Paths for the real rectangle: A* over position and sixteen headings."""

import heapq
import math
from functools import cache

import numpy as np

from metric_executor.follower import sweep_clearance
from metric_executor.terrain import SQUEEZE_M, Terrain
from tandem.arrays import Array, compiled
from tandem.footprint import gaps_around
from tandem.geometry import Point2, Pose, wrap
from tandem.grid import STEPS, distances, outline

_HEADINGS = len(STEPS)
_YAWS = np.arctan2(STEPS[:, 1], STEPS[:, 0])
_MOVES = np.array([(0, 1.0), (1, 1.2), (-1, 1.2), (4, 3.0), (-4, 3.0), (8, 4.0)])
"""Each move's direction, in headings from the body's own, and its price. The camera faces ahead."""
_TURN_M = 0.1
_COMFORT_M = 0.6
"""Closer than this to something, a metre costs more, which keeps paths in the middle of doors."""
_RETREAT_SQUEEZE_M = 0.065
"""Where the robot has been, it gives up more, so that no way in ever closes behind it."""
_ESCAPE_M = 0.3
_GOAL_M = 0.15
_EAGERNESS = 1.25
_MOST_STATES = 150_000


def plan(terrain: Terrain, start: Pose, goal: Pose | Point2) -> Array | None:
    """(n, 3) poses from `start` to the goal, or None if the body cannot get there."""
    point = goal.xy if isinstance(goal, Pose) else goal
    metres = float(terrain.metres_from(start.xy)[terrain.coarse.at(point)])
    # Most goals are near, and for them most of the map need not be measured.
    path = _plan(terrain, start, goal, 1.6 * metres + 2) if math.isfinite(metres) else None
    return _plan(terrain, start, goal, math.inf) if path is None else path


def _plan(terrain: Terrain, start: Pose, goal: Pose | Point2, limit_m: float) -> Array | None:
    grid, robot = terrain.grid, terrain.robot
    point, heading = (goal.xy, _heading(goal.yaw_rad)) if isinstance(goal, Pose) else (goal, -1)
    familiar = terrain.trodden.copy()
    familiar[grid.around(start.xy, _ESCAPE_M)[0]] = True
    allowance_m = np.where(familiar, _RETREAT_SQUEEZE_M, SQUEEZE_M)
    roomy = terrain.clearance_m > robot.width_m / 2 + terrain.margin_m - allowance_m
    roomy[grid.around(start.xy, 2 * grid.cell_m)[0]] = True
    cost = np.where(
        roomy, grid.cell_m * (1 + 2.5 * np.maximum(_COMFORT_M - terrain.clearance_m, 0)), np.inf
    )

    window, local = grid.around(point, _GOAL_M)
    ends = local.centres(np.argwhere(roomy[window]))
    x, y = grid.cells(start.xy).tolist()
    ends = ends[np.linalg.norm(ends - point, axis=1) <= _GOAL_M]
    to_goal = distances(cost, grid.cells(ends), limit_m)
    if not np.isfinite(to_goal[x, y]):
        return None
    open_cells = np.isfinite(to_goal)
    numbers = np.cumsum(open_cells, dtype=np.int32).reshape(grid.shape) - 1
    outlines = _outlines(robot.length_m, robot.width_m, terrain.margin_m, grid.cell_m)
    cramped = terrain.clearance_m <= robot.turning_radius_m + terrain.margin_m + 0.02
    maps = cost, to_goal, numbers, cramped, allowance_m, terrain.blocked
    states = _search(x, y, _heading(start.yaw_rad), heading, *maps, outlines)
    if len(states) == 0:
        return None
    path = np.column_stack([grid.centres(states[::-1, :2]), _YAWS[states[::-1, 2]]])
    path = np.vstack([(start.x, start.y, start.yaw_rad), path[1:]])
    return _with_last_step(terrain, path, goal) if isinstance(goal, Pose) else path


def _with_last_step(terrain: Terrain, path: Array, goal: Pose) -> Array:
    """The search ends a little short, which among furniture may be all that was to be gained."""
    end = np.array([*goal.xy, path[-1, 2] + wrap(goal.yaw_rad - path[-1, 2])])
    window, grid = terrain.grid.around(goal.xy, terrain.robot.length_m + _GOAL_M)
    clear_m = sweep_clearance(path[-1], end, outline(terrain.blocked[window], grid), terrain.robot)
    return np.vstack([path, end]) if clear_m >= terrain.margin_m - SQUEEZE_M else path


def _heading(yaw_rad: float) -> int:
    return int(np.abs(wrap(_YAWS - yaw_rad)).argmin())


@cache
def _outlines(length_m: float, width_m: float, margin_m: float, cell_m: float) -> Array:
    """(32, n, 3) for each heading, and halfway to the next: the cells within the body's margin.

    Each comes with how many millimetres it intrudes on the margin, and the worst come first.
    """
    reach = math.ceil((math.hypot(length_m, width_m) / 2 + margin_m) / cell_m)
    cells = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    halfway = _YAWS + wrap(np.roll(_YAWS, -1) - _YAWS) / 2
    yaws = np.ravel([_YAWS, halfway], "F")
    gaps = np.array([gaps_around(yaw, length_m, width_m, cells * cell_m) for yaw in yaws])
    order = np.argsort(gaps, axis=1)[:, : (gaps < margin_m).sum(axis=1).max()]
    intrusions = np.maximum(margin_m - np.take_along_axis(gaps, order, axis=1), 0) * 1000
    return np.dstack([cells[order], intrusions]).astype(np.int64)


@compiled
def _intrusion_m(x: int, y: int, shape: Array, blocked: Array) -> float:
    """How far the nearest blocked cell is inside the body's margin."""
    for n in range(len(shape)):
        if blocked[x + shape[n, 0], y + shape[n, 1]]:
            return float(shape[n, 2] / 1000)
    return 0.0


@compiled
def _search(
    x0: int, y0: int, k0: int, goal_heading: int,
    cost: Array, to_goal: Array, numbers: Array, cramped: Array, allowance_m: Array,
    blocked: Array, outlines: Array,
) -> Array:  # fmt: skip
    """The (n, 3) states from the goal back to the start; none if there is no way."""
    count = (numbers[-1, -1] + 1) * _HEADINGS
    best = np.full(count, np.inf, np.float32)
    closed = np.zeros(count, np.bool_)
    states = np.empty((_MOST_STATES, 4), np.int64)
    at_start_m = _intrusion_m(x0, y0, outlines[2 * k0], blocked) + 0.01
    queue, done = [(0.0, 0.0, x0, y0, k0, -1)], 0
    while queue and done < _MOST_STATES:
        _, so_far, x, y, k, parent = heapq.heappop(queue)
        if closed[numbers[x, y] * _HEADINGS + k]:
            continue
        closed[numbers[x, y] * _HEADINGS + k] = True
        states[done, 0], states[done, 1], states[done, 2], states[done, 3] = x, y, k, parent
        done += 1
        if to_goal[x, y] == 0 and (goal_heading < 0 or goal_heading == k):
            return _unwind(states, done - 1)
        for move in range(len(_MOVES) + 2):
            i, j, heading, price = x, y, k, _TURN_M
            if move < len(_MOVES):
                step = STEPS[(k + int(_MOVES[move, 0])) % _HEADINGS]
                i, j, shape = x + step[0], y + step[1], 2 * k
                price = _MOVES[move, 1] * math.sqrt(step[0] ** 2 + step[1] ** 2) * cost[i, j]
            else:
                way = 2 * (move - len(_MOVES)) - 1
                heading, shape = (k + way) % _HEADINGS, (2 * k + way) % (2 * _HEADINGS)
            if (
                to_goal[i, j] == np.inf
                or so_far + price >= best[numbers[i, j] * _HEADINGS + heading]
            ):
                continue
            if cramped[i, j]:
                intrusion_m = _intrusion_m(i, j, outlines[2 * heading], blocked)
                if heading != k:
                    intrusion_m = max(intrusion_m, _intrusion_m(i, j, outlines[shape], blocked))
                escaping = max(abs(i - x0), abs(j - y0)) <= 4
                if intrusion_m > max(allowance_m[i, j], at_start_m * escaping):
                    continue
                price += 3 * intrusion_m + 40 * max(intrusion_m - SQUEEZE_M, 0.0)
            best[numbers[i, j] * _HEADINGS + heading] = so_far + price
            heapq.heappush(
                queue,
                (
                    so_far + price + _EAGERNESS * to_goal[i, j],
                    so_far + price,
                    i,
                    j,
                    heading,
                    done - 1,
                ),
            )
    return states[:0]


@compiled
def _unwind(states: Array, last: int) -> Array:
    chain = [last]
    while states[chain[-1], 3] >= 0:
        chain.append(states[chain[-1], 3])
    return np.asarray(states[np.array(chain)])
