"""Places, patches and surroundings as flat arrays, since hundreds of messages would be slow."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from itertools import chain, count, islice
from typing import Any

from tandem_msgs.msg import ShareRows

from tandem.geometry import Extent
from tandem.places import Patch, Place, Surroundings
from tandem_ros.convert import to_message
from tandem_ros.spatial import from_coordinates

_flat = chain.from_iterable
_OF_A_PATCH = [field.name for field in fields(Patch)[1:]]


def to_places(places: Sequence[Place]) -> dict[str, Any]:
    """The fields of a FindPlaces response. The executor's places have one heading each."""
    return {
        "positions": _flat(place.position for place in places),
        "headings_rad": _flat(place.headings_rad for place in places),
        "focuses": _flat(place.focus for place in places),
        "unsearched_m2": [place.unsearched_m2 for place in places],
        "unexplored_m2": [place.unexplored_m2 for place in places],
    }


def from_places(response: Any) -> list[Place]:
    """Those in a FindPlaces response."""
    rows = zip(
        from_coordinates(response.positions, 2),
        zip(response.headings_rad),
        from_coordinates(response.focuses, 2),
        response.unsearched_m2,
        response.unexplored_m2,
        strict=True,
    )
    return [Place(*row) for row in rows]


def to_patches(patches: Sequence[Patch]) -> dict[str, Any]:
    """The fields of a FindPatches response."""
    rest = {name: [getattr(patch, name) for patch in patches] for name in _OF_A_PATCH}
    return {"centres": _flat(patch.centre for patch in patches), **rest}


def from_patches(response: Any) -> list[Patch]:
    """Those in a FindPatches response."""
    rest = (getattr(response, name) for name in _OF_A_PATCH)
    return list(map(Patch, from_coordinates(response.centres, 2), *rest))


def to_extents(extents: Sequence[Extent]) -> dict[str, Any]:
    """The fields of a GetSurroundings request."""
    return {"corners": _flat((*extent.low, *extent.high) for extent in extents)}


def from_extents(request: Any) -> list[Extent]:
    """Those in a GetSurroundings request."""
    return [Extent(box[:3], box[3:]) for box in from_coordinates(request.corners, 6)]


def to_surroundings(around: Sequence[Surroundings]) -> dict[str, Any]:
    """The fields of a GetSurroundings response."""
    return {
        "rooms": _to_rows([one.rooms for one in around]),
        "near": _to_rows([one.near for one in around]),
    }


def from_surroundings(response: Any) -> list[Surroundings]:
    """Those in a GetSurroundings response."""
    return list(map(Surroundings, _from_rows(response.rooms), _from_rows(response.near)))


def _to_rows(rows: Sequence[Mapping[str, float]]) -> Any:
    keys = dict(zip(dict.fromkeys(_flat(rows)), count()))
    return to_message(
        ShareRows,
        names=list(keys),
        lengths=map(len, rows),
        keys=map(keys.get, _flat(rows)),
        probabilities=_flat(row.values() for row in rows),
    )


def _from_rows(rows: Any) -> list[dict[str, float]]:
    shares = zip(map(rows.names.__getitem__, rows.keys), rows.probabilities, strict=True)
    return [dict(islice(shares, length)) for length in rows.lengths]
