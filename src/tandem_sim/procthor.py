"""Imports ProcTHOR homes, with each asset replaced by a piece of furniture of the same size.

ProcTHOR is left-handed with y up: its (x, z) is our (x, y), and it turns clockwise from +z.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, TypeVar

import shapely
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from tandem.errors import BadInput
from tandem.files import read_json_text
from tandem.geometry import Point2, Point3, Pose
from tandem_sim.placing import Placer
from tandem_sim.scene import HALF_WALL_M, MAX_SPAN_M, Item, Opening, Room, Scene

MAX_OBJECTS = 2000

_ROOMS = {
    "LivingRoom": "living room",
    "Bedroom": "bedroom",
    "Kitchen": "kitchen",
    "Bathroom": "bathroom",
}
_PIECES = {
    "ArmChair": "armchair", "BaseballBat": "umbrella", "BasketBall": "ball", "Bed": "bed",
    "Boots": "shoes", "Bottle": "bottle", "Bowl": "bowl", "Box": "box", "Cart": "bookshelf",
    "Chair": "chair", "ClothesDryer": "washing machine", "CoffeeMachine": "coffee maker",
    "CoffeeTable": "coffee table", "CounterTop": "counter", "Desk": "desk", "DeskLamp": "lamp",
    "Desktop": "computer", "DiningTable": "table", "DogBed": "dog bed", "Dresser": "dresser",
    "FloorLamp": "floor lamp", "Footstool": "stool", "Fridge": "fridge", "GarbageBag": "bean bag",
    "GarbageCan": "trash can", "HousePlant": "plant", "Kettle": "kettle", "Laptop": "laptop",
    "LaundryHamper": "basket", "Microwave": "microwave", "Mug": "mug", "Ottoman": "bean bag",
    "Painting": "painting", "Pillow": "pillow", "Plunger": "toilet brush", "Pot": "pot",
    "Safe": "safe", "ShelvingUnit": "bookshelf", "SideTable": "nightstand", "Sink": "sink",
    "Sofa": "sofa", "Stool": "stool", "TVStand": "tv stand", "TeddyBear": "teddy bear",
    "Television": "tv", "Toaster": "toaster", "Toilet": "toilet", "Vase": "vase",
    "WashingMachine": "washing machine", "WineBottle": "bottle",
}  # fmt: skip
_COUNTER_DEPTH_M = 0.62

_Length = Annotated[float, Field(ge=-MAX_SPAN_M, le=MAX_SPAN_M)]
_Parsed = TypeVar("_Parsed")


class _Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False)


class _Vector(_Record):
    x: _Length
    y: _Length
    z: _Length


class _Rotation(_Record):
    y: float


class _Room(_Record):
    room_type: str
    floor_polygon: list[_Vector] = Field(min_length=3)


class _Wall(_Record):
    id: str
    polygon: list[_Vector] = Field(min_length=2)
    empty: bool = False

    def along(self, distance_m: float, inwards_m: float = 0.0) -> Pose:
        """A pose on the wall that faces into its room."""
        a, b = self.polygon[:2]
        start = Pose(a.x, a.z, math.atan2(b.z - a.z, b.x - a.x))
        return start.then(Pose(distance_m, -inwards_m, -math.pi / 2))

    @property
    def length_m(self) -> float:
        a, b = self.polygon[:2]
        return math.hypot(b.x - a.x, b.z - a.z)


class _Hole(_Record):
    wall: str = Field(alias="wall0")
    other_wall: str = Field("", alias="wall1")
    hole_polygon: tuple[_Vector, _Vector]


class _Object(_Record):
    asset_id: str
    position: _Vector
    rotation: _Rotation
    children: list["_Object"] = []


class House(_Record):
    """The parts of a ProcTHOR house that the simulator uses."""

    rooms: list[_Room] = Field(min_length=1, max_length=200)
    walls: list[_Wall]
    doors: list[_Hole] = []
    windows: list[_Hole] = []
    objects: list[_Object] = Field([], max_length=MAX_OBJECTS)


class _Asset(_Record):
    asset_id: str
    bounding_box: _Vector


def house_texts(path: Path) -> list[str]:
    """The JSON of each house in a file."""
    text = read_json_text(path, "a scene file")
    lines = [line for line in text.split("\n") if line.strip()] if ".jsonl" in path.name else [text]
    if not lines:
        raise BadInput(f"{path} holds no houses")
    return lines


def read_house(path: Path, number: int) -> tuple[House, int]:
    """One house of a file and its index: `number`, counted round the file's houses."""
    lines = house_texts(path)
    index = number % len(lines)
    return _parse(TypeAdapter(House), lines[index], f"{path}, house {index},"), index


def floor_plan(house: House, name: str) -> Scene:
    """The rooms and the ways between them."""
    rooms = []
    for room in house.rooms:
        outline = shapely.Polygon([(p.x, p.z) for p in room.floor_polygon]).simplify(1e-3)
        if room.room_type not in _ROOMS:
            raise BadInput(
                f"{name}: unknown roomType '{room.room_type}' (choose from {', '.join(_ROOMS)})"
            )
        rooms.append(Room(_ROOMS[room.room_type], outline))
        if (
            not outline.is_valid
            or rooms[-1].floor.is_empty
            or rooms[-1].floor.geom_type != "Polygon"
        ):
            raise BadInput(f"{name}: a {room.room_type}'s floorPolygon does not enclose one room")
    openings = [
        Opening(wall.along(HALF_WALL_M).xy, wall.along(wall.length_m - HALF_WALL_M).xy, door=False)
        for wall in house.walls
        if wall.empty
    ]
    for door in house.doors:
        if "exterior" not in door.other_wall:
            start, end = (_wall(house, door, name).along(p.x).xy for p in door.hole_polygon)
            openings.append(Opening(start, end))
    return Scene(name, "home", rooms, openings, imported=True)


def add_objects(house: House, database: Path, placer: Placer) -> None:
    """Add the house's furniture, front door and windows to the placer's scene."""
    assets, scene = _assets(database), placer.scene
    outer = [("door", door) for door in house.doors if "exterior" in door.other_wall]
    for piece, hole in outer + [("window", window) for window in house.windows]:
        low, high = hole.hole_polygon
        item = placer.make(piece, (0.05, max(high.x - low.x, 0.1), max(high.y - low.y, 0.1)))
        pose = _wall(house, hole, scene.name).along((low.x + high.x) / 2, HALF_WALL_M + 0.025)
        scene.items.append(replace(item, pose=pose, base_m=low.y))

    def add(thing: _Object, support: Item | None) -> None:
        if thing.asset_id not in assets:
            raise BadInput(f"{scene.name}: asset '{thing.asset_id}' is not in {database}")
        kind, size = assets[thing.asset_id]
        pose = Pose(thing.position.x, thing.position.z, math.radians(90 - thing.rotation.y))
        base_m, first = max(thing.position.y - size[2] / 2, 0.0), len(scene.items)
        if support and kind in _PIECES:  # Our furniture has other surfaces than the original's.
            placer.on_top(placer.make(_PIECES[kind]), support)
        elif kind == "CounterTop":
            scene.items += _counters(placer, pose, size, bent="_I" not in thing.asset_id)
        elif not support and (kind in _PIECES or base_m < 0.1):  # Whatever it is, it is in the way.
            piece = "wall tv" if kind == "Television" else _PIECES.get(kind, "box")
            scene.items.append(replace(placer.make(piece, size), pose=pose, base_m=base_m))
        for child in thing.children if len(scene.items) > first else ():
            add(child, scene.items[first])

    for thing in house.objects:
        add(thing, None)


def _counters(placer: Placer, pose: Pose, size_m: Point3, bent: bool) -> Iterator[Item]:
    """Cabinets along the back of a counter's box and, for an L or a C, along its walled sides."""
    depth, width, height = size_m
    runs = [(Pose(-depth / 2, 0), width, _COUNTER_DEPTH_M if bent else depth)]
    floor = placer.scene.rooms[placer.scene.room_at(pose.xy)].floor
    for side in (1, -1) if bent else ():
        back: Point2 = (_COUNTER_DEPTH_M / 2, side * width / 2)
        if floor.exterior.distance(shapely.Point(pose.to_world(back))) < 0.15:
            runs.append(
                (Pose(*back, -side * math.pi / 2), depth - _COUNTER_DEPTH_M, _COUNTER_DEPTH_M)
            )
    for back_middle, length, deep in runs:
        count = max(1, round(length / 0.9))
        for n in range(count if length > 0.2 else 0):
            unit = placer.make("counter", (deep, length / count, height))
            step = Pose(deep / 2, ((n + 0.5) / count - 0.5) * length)
            yield replace(unit, pose=pose.then(back_middle).then(step))


def _wall(house: House, hole: _Hole, name: str) -> _Wall:
    for wall in house.walls:
        if wall.id == hole.wall:
            return wall
    raise BadInput(f"{name}: a door or window is in wall '{hole.wall}', which does not exist")


@lru_cache(maxsize=2)
def _assets(path: Path) -> dict[str, tuple[str, Point3]]:
    """Each asset's type, and its depth, width and height."""
    kinds = _parse(
        TypeAdapter(dict[str, list[_Asset]]), read_json_text(path, "a scene file"), str(path)
    )
    return {
        asset.asset_id: (kind, (max(box.z, 0.01), max(box.x, 0.01), max(box.y, 0.01)))
        for kind, assets in kinds.items()
        for asset in assets
        for box in [asset.bounding_box]
    }


def _parse(kind: TypeAdapter[_Parsed], text: str, source: str) -> _Parsed:
    try:
        return kind.validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "top level"
        raise BadInput(f"{source} is not ProcTHOR's format: {where}: {problem['msg']}") from error
