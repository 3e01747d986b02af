"""Builds a Patch for ControlStream.step from arrays or from a ROS OccupancyGrid."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ird.arrays import add_numbers
from ird.v1.mdp_pb2 import MapFrame, Pose
from ird.v1.perception_pb2 import Patch


def _signed_bytes(values: NDArray[Any], name: str, most: int) -> bytes:
    if values.dtype.kind not in "iu" or values.min() < -1 or values.max() > 255:
        raise ValueError(f"{name} must be whole numbers from 0 to {most}, or -1 where nothing was seen")
    return values.astype(np.uint8).tobytes()


def patch(origin: Pose | tuple[float, float], resolution: float, *, obstacles: ArrayLike | None = None,
          classes: Sequence[str] = (), labels: ArrayLike | None = None, probabilities: ArrayLike | None = None,
          lifetime: float | None = None) -> Patch:
    """A rectangle whose lower-left corner is at `origin`, with cells of `resolution` metres.

    Arrays are by (y, x), and row 0 is the lowest, as in a ROS OccupancyGrid. `obstacles` are booleans, or from 0 to
    100. `labels` index `classes`, and `probabilities` are by (y, x, class). -1, or NaN, is where nothing was seen.
    """
    corner = origin if isinstance(origin, Pose) else Pose(x=origin[0], y=origin[1])
    message = Patch(frame=MapFrame(resolution=resolution, origin=corner), classes=classes)
    given = {"obstacles": obstacles, "labels": labels, "probabilities": probabilities}
    arrays = {name: np.asarray(values) for name, values in given.items() if values is not None}
    if not arrays or next(iter(arrays.values())).ndim < 2:
        raise ValueError("a patch needs obstacles, labels or probabilities, with a row for each y")
    message.height, message.width = shape = next(iter(arrays.values())).shape[:2]
    for name, values in arrays.items():
        wanted = (*shape, len(classes)) if name == "probabilities" else shape
        if values.shape != wanted:
            raise ValueError(f"{name} has the shape {values.shape}, but must have {wanted}")
        if name == "probabilities":
            add_numbers(message, name, values)
        elif name == "labels":
            message.labels = _signed_bytes(values, name, 254)
        else:
            message.obstacles = _signed_bytes(100 * values if values.dtype == bool else values, name, 100)
    if lifetime is not None:
        message.lifetime = lifetime
    return message


def from_occupancy_grid(grid: Any, *, lifetime: float | None = None) -> Patch:
    """The obstacles of a nav_msgs/OccupancyGrid, or anything with its fields, whose frame is the map's."""
    corner, q = grid.info.origin.position, grid.info.origin.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z))
    return patch(Pose(x=corner.x, y=corner.y, yaw=yaw), grid.info.resolution, lifetime=lifetime,
                 obstacles=np.reshape(grid.data, (grid.info.height, grid.info.width)))
