"""What a user would write with SciPy instead. Models and graphs are built before any clock starts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

import ird

Array = NDArray[Any]

_MOVES = [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)]


def can_move(free: Array, dx: int, dy: int) -> Array:
    """By cell, whether the move stays on open ground and cuts no corner."""
    (height, width), padded = free.shape, np.pad(free, 1)
    touched = [padded[1 + y:1 + y + height, 1 + x:1 + x + width] for x, y in ((0, 0), (dx, dy), (dx, 0), (0, dy))]
    return np.asarray(np.logical_and.reduce(touched))


def route_graph(free: Array, rate: Array) -> Any:
    """Eight moves, each costing its length times the rate of the cell that it leaves."""
    edges = []
    for dx, dy in _MOVES:
        cells = np.flatnonzero(can_move(free, dx, dy))
        edges.append((rate.ravel()[cells] * np.hypot(dx, dy), cells, cells + dy * free.shape[1] + dx))
    costs, sources, targets = (np.concatenate(column) for column in zip(*edges))
    return sparse.csr_matrix((costs, (sources, targets)), (free.size, free.size))


class Model:
    """A world as a sparse matrix for each action, and features by (state, one action or each, feature)."""

    def __init__(self, world: ird.Mdp, names: list[str]) -> None:
        self.horizon = world.horizon
        self.steps: list[Any] = []
        columns = self._read_grid(world) if world.HasField("grid") else self._read_table(world)
        self.features: Array = np.stack(np.broadcast_arrays(*(columns[name] for name in names)), -1)
        rows = self.features.reshape(-1, len(names))
        self._distinct, self._kind = np.unique(rows, axis=0, return_inverse=True)

    def _read_table(self, world: ird.Mdp) -> dict[str, Array]:
        table = world.tabular
        whole = sparse.csr_matrix((table.probabilities[:], (
            np.array(table.states[:]) * table.action_count + table.actions[:], table.next_states[:])),
            (table.state_count * table.action_count, table.state_count))
        self.steps = [whole[action::table.action_count] for action in range(table.action_count)]
        self.lengths: Array = np.ones(table.action_count)
        self.initial: Array = np.array(table.initial_distribution[:])
        return {feature.name: np.reshape(feature.values[:], (table.state_count, -1)) for feature in table.features}

    def _read_grid(self, world: ird.Mdp) -> dict[str, Array]:
        grid = world.grid
        cells, moves = np.array([list(row) for row in grid.rows]), _MOVES[:8 if grid.diagonal else 4]
        free = np.isin(cells, [terrain.symbol for terrain in grid.terrains if not terrain.blocked])
        goal = np.isin(cells, [terrain.symbol for terrain in grid.terrains if terrain.goal])
        states = np.arange(cells.size)

        def land(dx: int, dy: int) -> Any:
            ends = states + (can_move(free, dx, dy) & ~goal).ravel() * (dy * cells.shape[1] + dx)
            return sparse.csr_matrix((np.ones(cells.size), (states, ends)), (cells.size, cells.size))

        self.steps = [(1 - grid.slip) * land(dx, dy) + grid.slip / 2 * (land(-dy, dx) + land(dy, -dx))
                      for dx, dy in moves]
        self.lengths = np.hypot(*np.transpose(moves))
        self.initial = (states == grid.start.y * cells.shape[1] + grid.start.x).astype(float)
        columns = {layer.name: np.reshape(layer.values[:], (-1, 1)) for layer in grid.layers}
        for terrain in grid.terrains:
            for name, value in terrain.features.items():
                columns[name] = columns.get(name, 0) + value * (cells == terrain.symbol).reshape(-1, 1)
        return columns

    def step_cvar(self, samples: Mapping[str, Array], alpha: float) -> float:
        """Sparse value iteration on each distinct feature vector's CVaR. The tail must be a whole number of samples."""
        returns = self._distinct @ np.array(list(samples.values()))
        tail = round((1 - alpha) * returns.shape[1])
        risk = np.partition(returns, tail - 1)[:, :tail].mean(1)[self._kind].reshape(self.features.shape[:2])
        value = np.zeros(len(self.initial))
        if risk.shape[1] == 1 and (self.lengths == 1).all():
            for _ in range(self.horizon):
                value = risk[:, 0] + np.maximum.reduce([step @ value for step in self.steps])
        else:
            rewards = np.ascontiguousarray((risk * self.lengths).T)
            for _ in range(self.horizon):
                value = np.maximum.reduce([reward + step @ value for reward, step in zip(rewards, self.steps)])
        return float(self.initial @ value)

    def trajectory_cvar(self, samples: Mapping[str, Array], alpha: float) -> float:
        """One linear program over occupancies by (step, action, state), solved by HiGHS."""
        weights, states = np.column_stack(list(samples.values())), len(self.initial)
        count, width = weights.shape
        leave, arrive = sparse.hstack([sparse.eye(states)] * len(self.steps)), sparse.vstack(self.steps).T
        flow = sparse.kron(sparse.eye(self.horizon), leave) - sparse.kron(sparse.eye(self.horizon, k=-1), arrive)
        collected = sparse.csr_matrix((self.features * self.lengths[:, None]).T.reshape(width, -1))
        size = flow.shape[1]  # The variables: occupancies, feature totals, the value at risk, shortfalls.
        result = optimize.linprog(
            np.r_[np.zeros(size + width), -1, np.full(count, 1 / ((1 - alpha) * count))],
            A_ub=sparse.hstack([sparse.csr_matrix((count, size)), -weights, np.ones((count, 1)), -sparse.eye(count)]),
            b_ub=np.zeros(count),
            A_eq=sparse.bmat([[flow, None, sparse.csr_matrix((flow.shape[0], 1 + count))],
                              [sparse.hstack([collected] * self.horizon), -sparse.eye(width), None]]),
            b_eq=np.r_[self.initial, np.zeros((self.horizon - 1) * states + width)],
            bounds=[(0, None)] * size + [(None, None)] * (width + 1) + [(0, None)] * count)
        if not result.success:
            raise RuntimeError(result.message)
        return float(-result.fun)
