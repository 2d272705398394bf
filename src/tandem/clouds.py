"""Reads the points of a PointCloud2, be it ROS's or the Unitree SDK's."""

from typing import Any

import numpy as np

from tandem.arrays import Array
from tandem.errors import BadInput

_FLOATS = {7: "f4", 8: "f8"}


def read_points(cloud: Any) -> Array:
    """(n, 3) float32 returns. Lidars pad with zero points and NaN, which are dropped."""
    fields = {field.name: field for field in cloud.fields if field.datatype in _FLOATS}
    if not fields.keys() >= set("xyz"):
        raise BadInput("the lidar's cloud has no floating-point x, y and z")
    order, data = ">" if cloud.is_bigendian else "<", bytes(cloud.data)
    if not cloud.width * cloud.height:
        return np.empty((0, 3), np.float32)
    try:
        columns = [
            np.ndarray(
                (cloud.height, cloud.width),
                order + _FLOATS[fields[axis].datatype],
                data,
                fields[axis].offset,
                (cloud.row_step, cloud.point_step),
            ).ravel()
            for axis in "xyz"
        ]
    except (TypeError, ValueError) as error:
        raise BadInput("the lidar's cloud is shorter than its header says") from error
    points = np.column_stack(columns).astype(np.float32)
    return np.asarray(points[np.isfinite(points).all(axis=1) & points.any(axis=1)])
