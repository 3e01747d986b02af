"""Each kind of work, at rising sizes, is answered or refused within a quarter over --memory."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ird
from drawn import COSTS, YARD, drawn, infer, learn, write
from processes import mebibytes, weighs_memory

pytestmark = weighs_memory
BUDGET = 96


def field(side, **options):
    return drawn(["." * side] * (side - 1) + ["g" * (side - 1) + "T"], **options)


def site(side, **options):
    return ird.grid(["." * side] * side, {".": "dirt"}, diagonal=True, frame=ird.MapFrame(resolution=0.05), **options)


def layered(side):
    return site(side, layers={"slope": np.random.default_rng(side).random((side, side))})


def ring(states):
    world = ird.Mdp(horizon=10, tabular={"state_count": states, "action_count": 1, "actions": [0] * states,
                                         "states": range(states), "next_states": [*range(1, states), 0],
                                         "probabilities": [1] * states, "initial_distribution": [1 / states] * states})
    world.tabular.features.add(name="time", values=[1] * states)
    return world


def across(client, world, reward, side, **options):
    return client.plan_route(world, reward, ird.Cell(x=9, y=9), ird.Cell(x=side - 9, y=side - 9), **options)


def uploads(client, side):
    world = layered(side)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda i: client.create_mdp(f"m{side}-{i}", world), range(6)))


def continuous_layer(client, side):
    world = client.create_mdp(f"m{side}", layered(side))
    across(client, world, infer(client, client.create_proxy_reward(world, "p", {"dirt": -1, "slope": -1})), side)


def distinct_weights(client, count):
    for i in range(count):
        client.plan_route("tiny" if i else client.create_mdp("tiny", site(4)), {"dirt": -1 - i}, ird.Cell(), ird.Cell())


def stream(client, side):
    with client.control_route(site(side), {"dirt": -1}, ird.Cell(), robot_radius=0.2) as robot:
        robot.step(ird.Cell(x=side - 1), patches=[ird.patch((1, 1), 0.05, obstacles=np.eye(side // 2, dtype=bool))])


WORK = {
    uploads: (300, 900, 1500),
    continuous_layer: (200, 700, 1300, 1700),
    stream: (500, 1500, 2500),
    "exact route": (lambda client, n: across(client, site(n), {"dirt": -1}, n), (1000, 2200, 3200)),
    "drivable route": (lambda client, n: across(client, site(n), {"dirt": -1}, n, robot_radius=0.2, explain=True),
                       (500, 1400, 2400)),
    "policy": (lambda client, n: client.plan(field(n, horizon=n), COSTS, include_policy=True), (50, 100, 130, 190)),
    "cautious plan": (lambda client, n: client.plan(field(n, horizon=200, slip=0.1), learn(client, drawn(YARD), COSTS),
                                                    explain=True), (100, 400, 900)),
    "target": (lambda client, n: client.plan_to_target(field(n, horizon=n), {"grass": 1}, 1), (50, 150, 400)),
    "proxy": (lambda client, n: write(client, field(n, horizon=2 * n), COSTS), (50, 200, 450)),
    "samples": (lambda client, n: infer(client, write(client, drawn(YARD), COSTS), samples=dict.fromkeys(
        ["dirt", "grass", "target"], -np.linspace(1, 2, n))), (10_000, 300_000, 900_000)),
    "table": (lambda client, n: client.plan(ring(n), {"time": 1}), (10_000, 300_000, 700_000)),
}


@pytest.mark.parametrize("name", WORK, ids=lambda name: getattr(name, "__name__", name))
def test_the_budget_holds(name, tmp_path):
    work, sizes = (name, WORK[name]) if callable(name) else WORK[name]
    with ird.LocalServer(f"--memory={BUDGET}", "--threads=2", f"--store={tmp_path}/ird.db") as server:
        client = ird.Client(server.address, retry_for=0)
        work(client, sizes[0])
        for size in sizes[1:]:
            try:
                work(client, size)
            except ird.IrdError as error:
                assert error.code.name == "RESOURCE_EXHAUSTED", error
            assert mebibytes(server.process.pid, "VmHWM") <= 1.25 * BUDGET, size
        assert across(client, site(30), {"dirt": -1}, 30).cost > 0


def test_many_small_cache_entries_are_counted():
    with ird.LocalServer("--memory=48") as server:
        distinct_weights(ird.Client(server.address), 15_000)
        assert mebibytes(server.process.pid, "VmHWM") <= 1.25 * 48
