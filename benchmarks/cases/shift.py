"""A shift in the example workshop: five robots among ten people, with noisy poses, lidar and segmentation."""

import statistics
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy import ndimage

import ird
from benchmarks.frame import Bench, timed
from benchmarks.peers import Array

_SITE = Path(__file__).parents[2] / "examples/site/site.yaml"
_PRICES = {"concrete": -1, "carpet": -2, "gravel": -3}
_CLASSES = [*_PRICES, "wet_floor", "oil", "cable"]
_ROBOTS, _PEOPLE, _SPILLS = 5, 10, 3
_TICK, _PATIENCE = 0.1, 120  # Seconds. A goal that takes longer than the second is given up.
_CELL, _RADIUS, _PERSON, _SPILL, _SPEED, _POSE_NOISE = 0.05, 0.3, 0.25, 0.5, 0.8, 0.03  # Metres.
_LIDAR_CELLS, _CAMERA_CELLS = 60, 25  # How far each sees.
_UNCLASSIFIED = 0.002  # The share of each frame's cells.

_ANGLES = np.linspace(0, 2 * np.pi, 360, endpoint=False)
_RAYS = np.rint(np.stack([np.sin(_ANGLES), np.cos(_ANGLES)])[:, :, None] * np.arange(_LIDAR_CELLS)).astype(int)


class _Floor:
    """What is really there. Arrays are by (y, x) from the lower left, with a border as wide as a lidar's range."""

    def __init__(self, site: ird.Mdp, rng: Generator) -> None:
        self.rng = rng
        symbols = np.array([list(row) for row in site.grid.rows])[::-1]
        classes, barred, walls = np.zeros(symbols.shape, int), np.zeros(symbols.shape, bool), symbols == "#"
        for terrain in site.grid.terrains:
            name, here = next(iter(terrain.features)), symbols == terrain.symbol
            classes[here] = _CLASSES.index(name) if name in _CLASSES else 0
            barred[here] = terrain.keep_out or name not in _PRICES
        self.walls, self.classes = (np.pad(cells, _LIDAR_CELLS, "edge") for cells in (walls, classes))
        barred = np.pad(barred, _LIDAR_CELLS, constant_values=True)
        self.to_wall = _CELL * (ndimage.distance_transform_edt(~self.walls) - 0.5)
        self._open = self._largest(barred, 1.6)
        self.spills = np.array([self.place() for _ in range(_SPILLS)])
        y, x = np.indices(barred.shape)
        for spill in self.spills:
            row, column = self.cell(spill)
            self.classes[np.hypot(y - row, x - column) * _CELL < _SPILL] = _CLASSES.index("oil")
        self._open = self._largest(barred | (self.classes == _CLASSES.index("oil")), 0.5)

    @staticmethod
    def _largest(barred: Array, room: float) -> Array:
        regions = ndimage.label(ndimage.distance_transform_edt(~barred) * _CELL > room)[0]
        return np.argwhere(regions == 1 + np.bincount(regions.ravel())[1:].argmax())

    def place(self) -> Array:
        return np.array((self.rng.choice(self._open)[::-1] - _LIDAR_CELLS + 0.5) * _CELL)

    @staticmethod
    def cell(place: Array) -> tuple[int, int]:
        return int(place[1] / _CELL) + _LIDAR_CELLS, int(place[0] / _CELL) + _LIDAR_CELLS

    def sense(self, place: Array, error: Array, others: Array) -> list[ird.Patch]:
        """A lidar scan and a segmentation, which are laid down where the robot believes that it is."""
        row, column = self.cell(place)
        ends = place[::-1, None, None] + _CELL * _RAYS
        hit = self.walls[row + _RAYS[0], column + _RAYS[1]]
        for other in others[np.linalg.norm(others - place, axis=1) < _CELL * _LIDAR_CELLS + _PERSON]:
            hit |= np.hypot(ends[0] - other[1], ends[1] - other[0]) < _PERSON
        scan, hits = np.full((2 * _LIDAR_CELLS + 1,) * 2, -1), np.cumsum(hit, axis=1)
        scan[tuple(_LIDAR_CELLS + _RAYS[:, hits == 0])] = 0
        scan[tuple(_LIDAR_CELLS + _RAYS[:, hit & (hits == 1)])] = 100

        truth = self.classes[row - _CAMERA_CELLS:row + _CAMERA_CELLS + 1,
                             column - _CAMERA_CELLS:column + _CAMERA_CELLS + 1]
        shares = 0.03 * self.rng.random((*truth.shape, len(_CLASSES))) + 0.9 * np.eye(len(_CLASSES))[truth]
        shares[self.rng.random(truth.shape) < _UNCLASSIFIED] *= 0.2
        x, y = np.floor(place / _CELL) * _CELL + error
        lidar, camera = _CELL * _LIDAR_CELLS, _CELL * _CAMERA_CELLS
        return [ird.patch((x - lidar, y - lidar), _CELL, obstacles=scan),
                ird.patch((x - camera, y - camera), _CELL, classes=_CLASSES, probabilities=shares)]


@dataclass
class _Robot:
    stream: ird.ControlStream
    set_out: float = 0
    goal: ird.Pose | None = None  # Until it has been sent.


def _pose(place: Array) -> ird.Pose:
    return ird.Pose(x=place[0], y=place[1])


def _towards(offset: Array, most: float) -> Array:
    return np.array(offset * min(1, most / max(float(np.linalg.norm(offset)), 1e-9)))


def _work(client: ird.Client, floor: _Floor, minutes: int) -> tuple[Counter[str], list[float]]:
    places = np.array([floor.place() for _ in range(_ROBOTS + _PEOPLE)])
    errands = [floor.place() for _ in places]
    robots = [_Robot(client.control_route("workshop", "workshop", _pose(floor.place()), robot_radius=_RADIUS))
              for _ in range(_ROBOTS)]
    tally, seconds = Counter[str](), []
    for now in np.arange(0, 60 * minutes, _TICK):
        for i in range(_ROBOTS, len(places)):  # People walk straight, and turn away at walls.
            ahead = places[i] + _towards(errands[i] - places[i], _TICK)
            if floor.to_wall[floor.cell(ahead)] < _PERSON or np.allclose(ahead, errands[i]):
                errands[i] = floor.place()
            else:
                places[i] = ahead
        for i, robot in enumerate(robots):
            error = floor.rng.normal(0, _POSE_NOISE, 2)
            patches = floor.sense(places[i], error, np.delete(places, i, axis=0))
            reply, taken = timed(lambda: robot.stream.step(_pose(places[i] + error), patches=patches, time=now,
                                                           goal=robot.goal, waypoint_count=6))
            seconds.append(taken)
            robot.goal = None
            if reply.HasField("move"):
                target = reply.move.poses[-1]
                places[i] += _towards(np.array([target.x, target.y]) - places[i] - error, _SPEED * _TICK)
            arrived = reply.stop.reason == ird.Stop.REASON_ARRIVED
            if arrived or now - robot.set_out > _PATIENCE:
                tally["reached" if arrived else "given up"] += 1
                robot.set_out, robot.goal = now, _pose(floor.place())
            tally["stopped"] += reply.HasField("stop")
            tally["in a wall"] += bool(floor.to_wall[floor.cell(places[i])] < _RADIUS)
            tally["in a spill"] += bool(np.linalg.norm(floor.spills - places[i], axis=1).min() < _SPILL + _RADIUS)
    for robot in robots:
        robot.stream.close()
    return tally, seconds


def run(bench: Bench) -> None:
    for minutes in bench.sizes(2, 10, 60):
        if not bench.wants(label := f"{minutes} minutes") or (minutes > 10 and not bench.full):
            continue
        with bench.server() as server:
            client, site = server.client, ird.read_world(_SITE)
            client.create_posterior("workshop", client.create_proxy_reward(client.create_mdp("workshop", site),
                                                                           "prices", _PRICES))
            tally, seconds = _work(client, _Floor(site, bench.rng(label)), minutes)
        bench.report(f"a step, in a shift of {label}", statistics.median(seconds),
                     f"{tally['reached']} of {tally['reached'] + tally['given up']} goals reached;",
                     f"of {len(seconds)} steps, {tally['stopped']} were stops, {tally['in a wall']} overlapped a wall",
                     f"and {tally['in a spill']} a spill")
