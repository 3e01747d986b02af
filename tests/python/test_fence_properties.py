"""What must hold of the fence and the prior on any world, tried on seeded ones."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import ird
from drawn import drawn, learn

SEEDS = range(6)
SIDE = 9


def patchwork(rng, symbols=".gm"):
    cells = np.array(list(symbols))[gaussian_filter(rng.normal(size=(len(symbols), SIDE, SIDE)), (0, 1, 1)).argmax(0)]
    cells[0, :len(symbols)], cells[-1, -1] = list(symbols), "T"
    return cells


def world_of(cells, layers, units=1, **options):
    return drawn(["".join(row) for row in cells], {".": {"dirt": units}},
                 layers={"slope": units * layers[0], "heat": layers[1]}, **options)


class Designer:
    """Trained on three terrains and two layers. The world that follows has lava, cliffs, holes and hot spots."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.rng, self.training = rng, (patchwork(rng), rng.uniform(0, 1, (2, SIDE, SIDE)))
        self.weights = dict(zip(["dirt", "grass", "mud", "slope", "heat"], -np.exp(rng.uniform(-1, 2, 5))))
        self.cells, self.layers = patchwork(rng, ".gmL"), rng.uniform(0, 1, (2, SIDE, SIDE))
        self.layers[:, 1:-1] *= rng.choice([1, 1.4, 3, -1, np.nan], (2, SIDE - 2, SIDE), p=[0.8] + [0.05] * 4)

    def learn(self, client, site=False, size=1, units=1):
        weights = {name: size * weight / (units if name in ("dirt", "slope") else 1)
                   for name, weight in self.weights.items()}
        cells, layers = self.training
        return learn(client, world_of(np.where(site & (cells == "T"), ".", cells), layers, units), weights)


def fenced(client, world, posterior):
    return set(client.plan(world, posterior, include_uncertainty=True).uncertainty.unfamiliar_states)


@pytest.mark.parametrize("site", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_verdict_depends_on_no_other_cell_no_reward_and_no_unit(client, seed, site):
    designer = Designer(seed)
    cells, layers, posterior = designer.cells, designer.layers, designer.learn(client, site)
    verdicts = fenced(client, world_of(cells, layers), posterior)
    assert set(np.flatnonzero(cells == "L")) < verdicts and len(verdicts) < 0.7 * cells.size

    kept = designer.rng.random(cells.shape) < 0.5
    others = fenced(client, world_of(cells, np.where(kept, layers, 1e6)), posterior)
    assert others == verdicts | set(np.flatnonzero(~kept))
    designer.weights["mud"] *= 300
    assert fenced(client, world_of(cells, layers), designer.learn(client, site, size=1e-4)) == verdicts
    assert fenced(client, world_of(cells, layers, units=1000), designer.learn(client, site, units=1000)) == verdicts


@pytest.mark.parametrize("seed", SEEDS)
def test_plans_routes_targets_and_streams_agree(client, seed):
    designer = Designer(seed)
    posterior = designer.learn(client)
    verdicts = fenced(client, world_of(designer.cells, designer.layers), posterior)
    w = designer.weights
    aim = 30 * (w["slope"] + w["heat"]) / 2 + 15 * w["dirt"]  # Half of the episode at the goal.
    for state in designer.rng.choice(SIDE * SIDE - 1, 12, replace=False):
        symbol, values = designer.cells.flat[state], designer.layers.reshape(2, -1)[:, state]
        layers = np.full((2, 1, 3), 0.5)
        plain = world_of([".", ".", "T"], layers.transpose(0, 2, 1), horizon=30)
        layers[:, 0, 1] = values
        corridor = world_of([".", symbol, "T"], layers.transpose(0, 2, 1), horizon=30)
        start, goal = ird.Cell(), ird.Cell(y=2)
        refusals = [client.plan(corridor, posterior).fence.stopped,
                    client.plan_route(corridor, posterior, start, goal, allow_partial=True).partial]
        try:
            refusals.append(client.plan_to_target(corridor, posterior, aim).fence.unfamiliar_state_count > 0)
        except ird.IrdError as error:
            refusals.append("unfamiliar" in str(error))
        terrain = next(one.features for one in corridor.grid.terrains if one.symbol == symbol)
        sensed = ird.CellChange(cell=ird.Cell(y=1),
                                features={"dirt": 0, **terrain, "slope": values[0], "heat": values[1]})
        streams = [(client.control_route(corridor, posterior, goal), []),
                   (client.control_plan(corridor, posterior), [])]
        if np.isfinite(values).all():
            streams += [(stream, [sensed]) for stream in (client.control_route(plain, posterior, goal),
                                                          client.control_plan(plain, posterior),
                                                          client.control_target(plain, posterior, aim))]
        for stream, changes in streams:
            with stream:
                refusals.append(stream.step(start, changes).stop.reason == ird.Stop.REASON_UNFAMILIAR)
        assert set(refusals) == {state in verdicts}


@pytest.mark.parametrize("options", [{}, {"slip": 0.2}, {"diagonal": True}])
@pytest.mark.parametrize("seed", SEEDS)
def test_on_familiar_worlds_the_plan_is_within_two_percent_of_the_literal_one(client, seed, options):
    designer = Designer(seed)
    designer.weights["target"] = designer.rng.choice([0, 10, 1000])
    posterior = learn(client, world_of(*designer.training), designer.weights)
    earned = np.zeros((2, 2))  # By the literal plan and the cautious one: in all, and on the way.
    for _ in range(8):
        world = world_of(patchwork(designer.rng), designer.rng.uniform(0, 1, (2, SIDE, SIDE)), horizon=60, **options)
        for row, reward in zip(earned, (designer.weights, posterior)):
            totals = client.plan(world, reward).expected_features
            parts = {name: weight * totals[name] for name, weight in designer.weights.items()}
            row += sum(parts.values()), sum(parts.values()) - parts["target"]
    assert earned[0, 0] - earned[1, 0] <= 0.02 * -earned[0, 1]
