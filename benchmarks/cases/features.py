"""The fence, routes, deployments and scores at each size, three ways: the bare RPC, Python and the command line."""

import itertools
from pathlib import Path

import numpy as np

import ird
from benchmarks import worlds
from benchmarks.frame import Bench, Server
from benchmarks.table import Arguments, Table

_PRICES = {"floor": -1, "carpet": -2, "gravel": -3}  # The ramps have none.
_CELL, _RADIUS = 0.05, 0.25


def _site(bench: Bench, server: Server, width: int, height: int) -> None:
    client, table, new = server.client, Table(bench, server), server.new_id
    cells = worlds.warehouse(bench.rng("site"), width, height)
    cells[1:40, 1:40] = cells[-40:-1, -40:-1] = 1
    cells[1:height // 2, width // 2:width // 2 + 10] = 4
    terrains: dict[int, str | ird.Terrain] = {0: ird.Terrain(blocked=True), **dict(enumerate([*_PRICES, "ramp"], 1))}
    mdp = server.store(ird.grid(cells, terrains, diagonal=True, frame=ird.MapFrame(resolution=_CELL)))
    posterior = client.create_posterior(new(), client.create_proxy_reward(mdp, new(), _PRICES))
    hall = client.create_deployment(new(), mdp, posterior)
    start, goal = ird.Pose(x=1, y=height * _CELL - 1), ird.Pose(x=width * _CELL - 1, y=1)
    trip: Arguments = [f"--from={start.x},{start.y}", f"--to={goal.x},{goal.y}", f"--radius={_RADIUS}"]
    named: Arguments = [mdp.name, f"--posterior={posterior.name}"]
    deployed, prices, size = f"--deployment={hall.name}", itertools.count(2), f", {width} x {height}"

    table.row("drivable route" + size, lambda: client.plan_route(mdp, posterior, start, goal, robot_radius=_RADIUS),
              lambda: ["route", *named, *trip])
    table.row("explained route" + size,
              lambda: client.plan_route(mdp, posterior, start, goal, robot_radius=_RADIUS, explain=True),
              lambda: ["route", *named, *trip, "--explain"])
    table.row("route on a deployment" + size, lambda: client.plan_route(hall, None, start, goal, robot_radius=_RADIUS),
              lambda: ["route", deployed, *trip])
    table.row("mask" + size, lambda: client.rate_cells(mdp, posterior),
              lambda: ["mask", *named, "--out", bench.folder / "mask.yaml"])
    table.row("encounters" + size, lambda: client.list_encounters(hall), lambda: ["encounters", hall.name])
    table.row("robots" + size, lambda: client.list_robots(hall), lambda: ["robots", hall.name])
    table.row("price" + size, lambda: client.answer(posterior, mdp, prices={"ramp": -next(prices)}),
              lambda: ["ask", *named, f"--price=ramp=-{next(prices)}"])
    table.row("preview" + size, lambda: client.answer(deployment=hall, prices={"ramp": -2}, preview=True),
              lambda: ["ask", deployed, "--price=ramp=-2", "--json"])
    table.row("publish" + size, lambda: client.answer(deployment=hall, prices={"ramp": -next(prices)}),
              lambda: ["ask", deployed, f"--price=ramp=-{next(prices)}", "--yes"])
    table.row("zone" + size, lambda: client.add_zone(hall, [(3, 3), (5, 3), (5, 5)], keep_out=True),
              lambda: ["zone", "add", hall.name, "--box=3,3,5,5", "--keep-out"])
    table.row("rollback" + size, lambda: client.rollback_deployment(hall),
              lambda: ["deployment", "rollback", hall.name])


def _episodes(bench: Bench, server: Server, side: int, file: Path) -> None:
    client, table, size = server.client, Table(bench, server), f", {side} x {side}"
    posterior = client.create_posterior(server.new_id(), worlds.lawn(bench.rng(), 16).write_proxy(server)[1])
    cells = worlds.patches(bench.rng(size), side, 0.3).astype(int)
    cells[side // 3:side // 2, side // 3:side // 2], cells[-2, -2] = 2, 3
    terrains: dict[int, str | ird.Terrain] = {0: "dirt", 1: "grass", 2: "lava",
                                              3: ird.Terrain(features={"target": 1}, goal=True)}
    fenced, discounted = (server.store(ird.grid(cells, terrains, start=(1, 1), slip=0.1, horizon=3 * side,
                                                discount=discount)) for discount in (1, 0.99))
    wary, policy = f"--posterior={posterior.name}", bench.rng().integers(4, size=side * side)
    np.save(file, policy)
    table.row("fenced plan with slip" + size, lambda: client.plan(fenced, posterior),
              lambda: ["plan", fenced.name, wary])
    table.row("the same, discounted" + size, lambda: client.plan(discounted, posterior),
              lambda: ["plan", discounted.name, wary])
    table.row("fenced target" + size, lambda: client.plan_to_target(fenced, posterior, 0),
              lambda: ["target", fenced.name, wary, "--total=0"])
    table.row("score a policy" + size, lambda: client.score_policy(fenced, posterior, policy),
              lambda: ["score", fenced.name, wary, "--policy", file])


def run(bench: Bench) -> None:
    for width, height, side in bench.sizes((400, 400, 16), (1006, 1674, 64), (3200, 5200, 138)):
        with bench.server() as server:
            _site(bench, server, width, height)
            _episodes(bench, server, side, bench.folder / "policy.npy")
