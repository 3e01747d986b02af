"""Seeded worlds of each kind. A problem's work is its side cubed: side squared states, for three sides of steps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import ndimage, sparse

import ird
from benchmarks.frame import Server

_TERRAINS = {"dirt": 0.1, "grass": -0.2, "target": 1.0}


@dataclass
class Problem:
    world: ird.Mdp
    weights: dict[str, float]  # What the designer would write.

    def write_proxy(self, server: Server, rationality: float | None = None) -> tuple[ird.Mdp, ird.ProxyReward]:
        mdp = server.store(self.world)
        return mdp, server.client.create_proxy_reward(mdp, server.new_id(), self.weights, rationality=rationality)

    def samples(self, rng: Generator) -> dict[str, NDArray[np.float64]]:
        """A stand-in for a posterior, so that a plan can be timed on a world too large to learn from."""
        spread = np.sqrt(np.mean(np.square(list(self.weights.values()))))
        return {name: rng.normal(weight, rng.uniform(0.1, 0.6) * spread, 1000) for name, weight in self.weights.items()}


def patches(rng: Generator, side: int, share: float, width: float = 1) -> NDArray[np.bool_]:
    """That share of a square's cells, in clusters about `width` across."""
    field = ndimage.gaussian_filter(rng.normal(size=(side, side)), width)
    chosen: NDArray[np.bool_] = field > np.quantile(field, 1 - share)
    return chosen


def _terrain(rng: Generator, side: int) -> NDArray[Any]:
    """Indices into _TERRAINS, with the target near the corner opposite the start."""
    terrain = patches(rng, side, 0.3).astype(int)
    terrain[-2, -2] = 2
    return terrain


def lawn(rng: Generator, side: int, diagonal: bool = False, slip: float = 0) -> Problem:
    terrains: dict[int, str | ird.Terrain] = {0: "dirt", 1: "grass", 2: ird.Terrain(features={"target": 1}, goal=True)}
    world = ird.grid(_terrain(rng, side), terrains, start=(1, 1), horizon=3 * side, diagonal=diagonal, slip=slip)
    return Problem(world, _TERRAINS)


def sensed(rng: Generator, side: int, features: int) -> Problem:
    """Noisy observations of hidden terrain, so that no two cells are alike. The proxy is a regression on them."""
    terrain, means, examples = _terrain(rng, side), rng.normal(size=(3, features)), np.arange(3000) % 3
    seen, labelled = (means[kinds] + 0.3 * rng.normal(size=(*kinds.shape, features)) for kinds in (terrain, examples))
    fit = np.linalg.lstsq(labelled, np.array(list(_TERRAINS.values()))[examples], rcond=None)[0]
    world = ird.grid(terrain == 2, {False: {}, True: ird.Terrain(goal=True)}, start=(1, 1), horizon=3 * side,
                     layers={"x": seen})
    return Problem(world, {f"x_{k}": weight for k, weight in enumerate(fit)})


def irregular(rng: Generator, side: int, per_action: bool = False) -> Problem:
    """Four actions, each with one to eight outcomes anywhere among the states."""
    states, actions = side * side, 4
    rows = np.repeat(np.arange(states * actions), np.minimum(rng.geometric(0.4, states * actions), 8))
    shares = rng.exponential(size=rows.size)
    entries = shares / np.bincount(rows, shares)[rows], (rows, rng.integers(states, size=rows.size))
    features = rng.integers(1, 4, size=(states, actions if per_action else 1, 4))
    world = ird.tabular(sparse.csr_matrix(entries, (states * actions, states)), {"x": features}, start=0,
                        horizon=3 * side)
    return Problem(world, {f"x_{k}": weight for k, weight in enumerate(rng.normal(size=4))})


def roads(rng: Generator, side: int) -> Problem:
    """A long strip of junctions, which mixes slowly. Each of four turns leads a little way along, or is held up."""
    states = side * side
    here = np.repeat(np.arange(states), 4)
    ahead, held = np.clip(here + rng.integers(-8, 9, here.size), 0, states - 1), rng.uniform(0, 0.3, here.size)
    entries = np.r_[1 - held, held], (np.tile(np.arange(here.size), 2), np.r_[ahead, here])
    world = ird.tabular(sparse.csr_matrix(entries, (here.size, states)), {"x": rng.random((states, 1, 2))},
                        start=states // 2, horizon=3 * side)
    return Problem(world, {"x_0": -1, "x_1": -2})


def warehouse(rng: Generator, width: int, height: int) -> NDArray[Any]:
    """Rows of racks (0) on the floor (1), with patches of the other terrains."""
    cells = np.ones((height, width), int)
    for terrain in (2, 2, 3, 3, 4):
        y, x = rng.integers([height, width])
        cells[y:y + height // 7, x:x + width // 5] = terrain
    y, x = np.ogrid[:height, :width]
    cells[(y % 130 >= 90) & (x % 300 >= 80)] = 0
    return np.pad(cells[1:-1, 1:-1], 1)


Make = Callable[[Generator, int], Problem]

KINDS: dict[str, Make] = {
    "grid": lawn,
    "slippery": partial(lawn, slip=0.2),
    "diagonal": partial(lawn, diagonal=True),
    "slippery diagonal": partial(lawn, diagonal=True, slip=0.2),
    "irregular": irregular,
    "irregular per-action": partial(irregular, per_action=True),
    "roads": roads,
    "2 features": partial(sensed, features=2),
    "50 features": partial(sensed, features=50),
}


def transition_steps(world: ird.Mdp) -> int:
    """How many transitions one sweep over the horizon visits."""
    if world.HasField("tabular"):
        return len(world.tabular.probabilities) * world.horizon
    per_cell = (8 if world.grid.diagonal else 4) * (3 if world.grid.slip else 1)
    return len(world.grid.rows) * len(world.grid.rows[0]) * per_cell * world.horizon
