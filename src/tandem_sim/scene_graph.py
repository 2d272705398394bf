"""A scene as a person would describe it: rooms, their objects, and what each is near."""

from typing import Any

from tandem.vocabulary import category
from tandem_sim.scene import Scene


def landmarks(scene: Scene, index: int) -> list[str]:
    """The categories of the three pieces of furniture nearest to an item, in its room."""
    item = scene.items[index]
    room = scene.room_at(item.pose.xy)
    pieces = [
        other
        for other in scene.items
        if other is not item
        and category(other.category).furniture
        and scene.room_at(other.pose.xy) == room
    ]
    pieces.sort(key=lambda other: other.footprint.distance(item.footprint))
    return [piece.category for piece in pieces[:3]]


def graph_of(scene: Scene) -> dict[str, Any]:
    """The rooms, their objects and how those stand: what the simulated person answers from."""
    rooms: list[dict[str, Any]] = [
        {"type": room.kind, "area_m2": room.outline.area, "objects": []} for room in scene.rooms
    ]
    for index, item in enumerate(scene.items):
        rooms[scene.room_at(item.pose.xy)]["objects"].append(
            {"category": item.category, "colour": item.colour, "position": item.centre}
            | {"on_furniture": item.on_furniture, "near": landmarks(scene, index)}
        )
    return {"scene": scene.name, "kind": scene.kind, "rooms": rooms}
