"""A robot in the example workshop, with a spill on its way and a person who stands on its goal for a while."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

import ird

TICK, SPEED, RADIUS = 0.1, 1.0, 0.3  # In seconds and metres.
GRAIN, CELLS = 0.05, 80  # Of the square that it sees round itself.
SPILL, PERSON = (15.5, 4.5, 0.6), (22, 12, 0.3)  # Discs: x, y and radius.
PERSON_LEAVES = 40


class Robot:
    def __init__(self) -> None:
        self.pose, self.time = ird.Pose(x=2, y=2), 0.0
        self._driven, self._waited, self._clearance = 0.0, 0.0, math.inf

    def costmap(self) -> ird.Patch:
        """With ROS, this is ird.from_occupancy_grid(message)."""
        return ird.patch(self._corner(), GRAIN, obstacles=self._sees(PERSON) & (self.time < PERSON_LEAVES))

    def segmentation(self) -> ird.Patch:
        """This camera takes all dry ground for concrete, and the price list has no price for a spill."""
        spill = np.where(self._sees(SPILL), 0.9, 0.05)
        return ird.patch(self._corner(), GRAIN, classes=["concrete", "spill"],
                         probabilities=np.dstack([1 - spill, spill]))

    def follow(self, poses: Sequence[ird.Pose]) -> None:
        self.time += TICK
        left = SPEED * TICK
        for pose in poses:
            step = math.hypot(pose.x - self.pose.x, pose.y - self.pose.y)
            if step > 2 * left:  # It stops at the nearest waypoint.
                break
            self.pose, left = pose, left - step
            self._driven += step
            self._clearance = min(self._clearance, math.dist((pose.x, pose.y), SPILL[:2]) - SPILL[2] - RADIUS)

    def halt(self) -> None:
        self.time += TICK
        self._waited += TICK

    def summary(self) -> str:
        return (f"Arrived after {self._driven:.1f} m, clear of the spill by {self._clearance:.2f} m, "
                f"and waited {self._waited:.0f} s")

    def _corner(self) -> tuple[float, float]:
        return self.pose.x - GRAIN * CELLS / 2, self.pose.y - GRAIN * CELLS / 2

    def _sees(self, disc: tuple[float, float, float]) -> NDArray[np.bool_]:
        (left, bottom), offsets = self._corner(), GRAIN * (np.arange(CELLS) + 0.5)
        inside: NDArray[np.bool_] = np.hypot(left + offsets - disc[0], bottom + offsets[:, None] - disc[1]) < disc[2]
        return inside
