"""A warehouse from its price list to a fleet's control streams; the server's peak memory."""

import os
import statistics
import subprocess
import time
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial

import numpy as np
from google.protobuf.internal.encoder import _VarintBytes
from numpy.random import Generator
from scipy import ndimage

import ird
from benchmarks.frame import Bench, Server, duration
from benchmarks.peers import Array
from benchmarks.worlds import warehouse
from ird.v1.control_pb2 import ControlRequest
from ird.v1.reward_pb2 import Reward
from ird.v1.route_pb2 import PlanRouteRequest

_PRICES = {"floor": -1, "carpet": -2, "gravel": -3, "ramp": -5}
_RESOLUTION, _RADIUS = 0.03, 0.25


class _Site:
    def __init__(self, server: Server, rng: Generator, cells: Array) -> None:
        self.server, self.client, self._rng = server, server.client, rng
        terrains: dict[int, str | ird.Terrain] = {0: ird.Terrain(blocked=True), **dict(enumerate(_PRICES, 1))}
        self.mdp = server.store(ird.grid(cells, terrains, diagonal=True, frame=ird.MapFrame(resolution=_RESOLUTION)))
        self._clear = np.argwhere(ndimage.distance_transform_edt(cells) > _RADIUS / _RESOLUTION + 2)
        proxy = self.client.create_proxy_reward(self.mdp, "prices", _PRICES)
        self.learning_seconds = self.client.seconds
        self.posterior = self.client.create_posterior(server.new_id(), proxy)
        self.learning_seconds += self.client.seconds

    def places(self, count: int) -> list[ird.Cell]:
        return [ird.Cell(x=x, y=y) for y, x in self._rng.choice(self._clear, count)]

    def route(self, start: ird.Cell, goal: ird.Cell, literal: bool = False) -> ird.PlanRouteResponse:
        return self.client.plan_route(self.mdp, _PRICES if literal else self.posterior, start, goal,
                                      robot_radius=_RADIUS)

    def route_seconds(self, trips: list[tuple[ird.Cell, ird.Cell]], literal: bool = False) -> float:
        """Once warm: after a first round, and whatever that sets going in the background."""
        for trip in trips:
            self.route(*trip, literal)
        busy = -1.0
        while self.server.cpu_seconds() > busy + 0.002:
            busy = self.server.cpu_seconds()
            time.sleep(0.3)
        return statistics.median(self.server.rpc_seconds(partial(self.route, *trip, literal)) for trip in trips)

    def time_steps(self, start: ird.Cell, goal: ird.Cell, steps: Iterable[ControlRequest]) -> Array:
        """By step, the columns that stream-timer prints."""
        task = PlanRouteRequest(mdp=self.mdp.name, reward=Reward(posterior=self.posterior.name), goal=goal,
                                robot_radius=_RADIUS)
        script = b"".join(_VarintBytes(request.ByteSize()) + request.SerializeToString()
                          for request in [ControlRequest(route=task, cell=start), *steps])
        with subprocess.Popen(["stream-timer"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as echo:
            assert echo.stdout is not None
            printed = subprocess.check_output(["stream-timer", self.server.address, echo.stdout.readline().strip()],
                                              input=script)
        return np.array(printed.split(), float).reshape(-1, 3)


def _steps(bench: Bench, cells: Array) -> None:
    """All on one core. Otherwise the figure is mostly of which server the scheduler puts beside the client."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        with bench.server() as server:
            site = _Site(server, bench.rng(), cells)
            start, goal = site.places(2)
            along = [*site.route(start, goal).cells[:-1]]
            seconds = np.concatenate([site.time_steps(start, goal, (ControlRequest(cell=cell) for cell in along))
                                      for _ in range(10)])
    finally:
        os.sched_setaffinity(0, cores)
    step, echo, _ = np.median(seconds[1:], axis=0)
    bench.report("step along the route", step, f"{step / echo:.2f} bare echoes ({duration(echo)})")


def _replans(bench: Bench, site: _Site, trips: list[tuple[ird.Cell, ird.Cell]]) -> None:
    """A spill of 15 x 15 cells, 1.5 m ahead, a third of the way along."""
    seconds = []
    for start, goal in trips:
        cells = site.route(start, goal).cells
        if len(cells) > 200:
            here, ahead = cells[len(cells) // 3], cells[len(cells) // 3 + 50]
            spill = [ird.CellChange(cell=ird.Cell(x=ahead.x + dx, y=ahead.y + dy), features={"spill": 1})
                     for dx in range(-7, 8) for dy in range(-7, 8)]
            seconds.append(site.time_steps(start, goal, [ControlRequest(cell=here, changes=spill)]))
    opening, (replan, _, fresh) = np.median(seconds, axis=0)
    bench.report("open a stream to a new goal", opening[0])
    bench.report("replan round a spill", replan, f"{replan / fresh:.2f} fresh routes ({duration(fresh)})")


def _patches(bench: Bench, site: _Site, trips: list[tuple[ird.Cell, ird.Cell]]) -> None:
    """2 x 2 m of probabilities at 5 cm, 1.5 m ahead, a third of the way along, with a spill in the middle."""
    seconds, rng = [], bench.rng("patches")
    for start, goal in trips:
        route = site.route(start, goal)
        if len(route.cells) > 200:
            here, ahead = route.cells[len(route.cells) // 3], route.poses[len(route.cells) // 3 + 50]
            shares = 0.03 * rng.random((40, 40, 5)) + [0.9, 0, 0, 0, 0]
            shares[16:24, 16:24] = shares[16:24, 16:24, ::-1]
            patch = ird.patch((ahead.x - 1, ahead.y - 1), 0.05, classes=[*_PRICES, "spill"], probabilities=shares)
            seconds.append(site.time_steps(start, goal, [ControlRequest(cell=here, patches=[patch])])[1])
    step, _, fresh = np.median(seconds, axis=0)
    bench.report("take a patch and replan", step, f"{step / fresh:.2f} fresh routes ({duration(fresh)})")


def _fleet(bench: Bench, site: _Site) -> None:
    before, (goal, *starts) = site.server.megabytes("VmRSS"), site.places(101)
    with ExitStack() as streams:
        for start, obstacle in zip(starts, site.places(100)):
            stream = streams.enter_context(site.client.control_route(site.mdp, site.posterior, goal,
                                                                     robot_radius=_RADIUS))
            stream.step(start, [ird.CellChange(cell=obstacle, blocked=True)])
        bench.report("100 streams to one goal, each with a change", None, "more",
                     megabytes=site.server.megabytes("VmRSS") - before)


def run(bench: Bench) -> None:
    for width, height in bench.sizes((400, 400), (1006, 1674), (3200, 5200)):
        if not bench.wants(label := f"{width} x {height}") or (width > 2000 and not bench.full):
            continue
        cells = warehouse(bench.rng(label), width, height)
        with bench.server() as server:
            site = _Site(server, bench.rng(label), cells)
            bench.report(f"learn from a price list, {label}", site.learning_seconds)
            trips = list(zip(site.places(21), site.places(21)))
            cautious = site.route_seconds(trips)
            megabytes = server.megabytes()
            _fleet(bench, site)
            literal = site.route_seconds(trips, literal=True)
            bench.report("route from the posterior", cautious,
                         f"{cautious / literal:.2f} literal routes ({duration(literal)})", megabytes=megabytes)
            _replans(bench, site, trips)
            _patches(bench, site, trips)
        _steps(bench, cells)
