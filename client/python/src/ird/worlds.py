"""Builds worlds from what Python users have: arrays, sparse matrices, Gymnasium environments and files."""

from __future__ import annotations

import os
import subprocess
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Union

import numpy as np
from google.protobuf import json_format
from numpy.typing import ArrayLike, NDArray

from ird.arrays import add_numbers
from ird.v1.mdp_pb2 import Cell, MapFrame, Mdp, Tabular, Terrain

TerrainLike = Union[str, Mapping[str, float], Terrain]

_SYMBOLS = np.arange(ord("!"), ord("~") + 1, dtype=np.uint8)


def _add_features(target: Any, features: Mapping[str, ArrayLike], shapes: list[tuple[int, ...]]) -> None:
    for name, values in features.items():
        array = np.asarray(values)
        stacked = array.ndim == 3
        if (array.shape[:-1] if stacked else array.shape) not in shapes:
            raise ValueError(f"feature {name!r} has the shape {array.shape}; one feature is "
                             f"{' or '.join(map(str, shapes))}, and a third axis stacks several")
        columns = {f"{name}_{k}": array[..., k] for k in range(array.shape[-1])} if stacked else {name: array}
        for column_name, column in columns.items():
            add_numbers(target.add(name=column_name), "values", column)


def _draw(labels: NDArray[Any], keys: list[Any]) -> tuple[list[str], list[str]]:
    """Rows of symbols for an array of labels, and the symbol that each key got."""
    if labels.ndim != 2:
        raise ValueError(f"cells has the shape {labels.shape}, and must be (height, width)")
    if len(keys) > len(_SYMBOLS):
        raise ValueError(f"a grid may have at most {len(_SYMBOLS)} terrains, not {len(keys)}; give the rest as layers")
    own = all(isinstance(key, str) and len(key) == 1 and key.isascii() for key in keys)
    symbols = keys if own else [chr(code) for code in _SYMBOLS[:len(keys)]]
    codes = np.zeros(labels.shape, np.uint8)
    for key, symbol in zip(keys, symbols):
        codes[labels == key] = ord(symbol)
    if not codes.all():
        y, x = np.argwhere(codes == 0)[0]
        raise ValueError(f"cells[{y}, {x}] is {labels[y, x]}, which terrains does not have")
    return [row.tobytes().decode() for row in codes], symbols


def grid(cells: str | Sequence[str] | NDArray[Any], terrains: Mapping[Any, TerrainLike], *,
         start: Cell | tuple[int, int] | None = None, horizon: int = 0,
         layers: Mapping[str, ArrayLike] | None = None, diagonal: bool = False, slip: float = 0,
         frame: MapFrame | None = None, discount: float | None = None) -> Mdp:
    """A grid world. Row 0 is the top, and `start` is (x, y).

    `cells` is rows of symbols, or an array of labels of any type. `terrains` gives each symbol or label a
    feature's name, features with values, or a Terrain. A layer has the shape (height, width), or
    (height, width, K) for the features NAME_0 to NAME_K-1.
    """
    if isinstance(cells, np.ndarray):
        rows, symbols = _draw(cells, list(terrains))
    else:
        rows, symbols = cells.split() if isinstance(cells, str) else list(cells), list(terrains)
    mdp = Mdp(horizon=horizon, discount=discount, grid={"rows": rows, "diagonal": diagonal, "slip": slip})
    for symbol, terrain in zip(symbols, terrains.values()):
        if not isinstance(terrain, Terrain):
            terrain = Terrain(features={terrain: 1} if isinstance(terrain, str) else terrain)
        mdp.grid.terrains.append(terrain)
        mdp.grid.terrains[-1].symbol = symbol
    if start is not None:
        mdp.grid.start.CopyFrom(start if isinstance(start, Cell) else Cell(x=start[0], y=start[1]))
    if frame is not None:
        mdp.grid.frame.CopyFrom(frame)
    height, width = len(rows), len(rows[0]) if rows else 0
    _add_features(mdp.grid.layers, layers or {}, [(height, width), (height * width,)])
    return mdp


def _is_sparse(matrix: object) -> bool:
    return hasattr(matrix, "tocoo")  # So that SciPy need not be installed.


def _entries(transitions: Any) -> tuple[int, int, list[NDArray[Any]]]:
    """The counts of states and actions, then the states, actions, next states and probabilities."""
    if _is_sparse(transitions):
        pairs, state_count = transitions.shape
        if state_count == 0 or pairs % state_count:
            raise ValueError(f"transitions has the shape {transitions.shape}, not (states * actions, states)")
        action_count, matrix = pairs // state_count, transitions.tocoo()
        return state_count, action_count, [*np.divmod(matrix.row, action_count), matrix.col, matrix.data]
    if isinstance(transitions, Sequence) and transitions and all(map(_is_sparse, transitions)):
        state_count, parts = transitions[0].shape[0], []
        for action, matrix in enumerate(sparse.tocoo() for sparse in transitions):
            if matrix.shape != (state_count, state_count):
                raise ValueError(f"transitions[{action}] has the shape {matrix.shape}, not (states, states)")
            parts.append((matrix.row, np.full(matrix.nnz, action), matrix.col, matrix.data))
        return state_count, len(parts), [np.concatenate(column) for column in zip(*parts)]
    dense = np.asarray(transitions, dtype=float)
    if dense.ndim != 3 or dense.shape[0] != dense.shape[2]:
        raise ValueError(f"transitions has the shape {dense.shape}, not (states, actions, states)")
    indices = dense.nonzero()
    return dense.shape[0], dense.shape[1], [*indices, dense[indices]]


def tabular(transitions: Any, features: Mapping[str, ArrayLike], *, start: int | ArrayLike, horizon: int = 0,
            discount: float | None = None, goals: Iterable[int] = (), terminals: Iterable[int] = ()) -> Mdp:
    """A world of numbered states and actions. `start` is a state, or a probability for each.

    `transitions` is an array of (states, actions, next states), a SciPy sparse matrix of (states * actions,
    next states) with the action varying fastest, or a list with a sparse (states, next states) for each action.
    A feature has the shape (states,) or (states, actions); (states, 1, K) and (states, actions, K) give the
    features NAME_0 to NAME_K-1.
    """
    states, actions, (origins, taken, destinations, probabilities) = _entries(transitions)
    mdp = Mdp(horizon=horizon, discount=discount,
              tabular=Tabular(state_count=states, action_count=actions, goals=goals, terminals=terminals))
    add_numbers(mdp.tabular, "states", origins)
    add_numbers(mdp.tabular, "actions", taken)
    add_numbers(mdp.tabular, "next_states", destinations)
    add_numbers(mdp.tabular, "probabilities", probabilities)
    initial = np.asarray(start)
    if initial.ndim == 0:
        initial = np.arange(states) == initial
        if not initial.any():
            raise ValueError(f"start is {start!r}, and the states are 0 to {states - 1}")
    add_numbers(mdp.tabular, "initial_distribution", initial)
    _add_features(mdp.tabular.features, features, [(states,), (states, 1), (states, actions), (states * actions,)])
    return mdp


def _live_states(table: Any, initial: ArrayLike) -> set[int]:
    """The states that an episode can be in before it ends."""
    live: set[int] = set()
    newest = set(np.flatnonzero(initial).tolist())
    while newest:
        live |= newest
        newest = {int(destination) for state in newest for action in range(len(table[state]))
                  for chance, destination, _, terminated in table[state][action] if chance and not terminated} - live
    return live


def from_gymnasium(env: Any, *, horizon: int | None = None, features: Mapping[str, ArrayLike] | None = None,
                   discount: float | None = None, include_reward: bool = True) -> Mdp:
    """A Gymnasium environment that has a table `P`, such as FrozenLake. `horizon` defaults to its step limit.

    Its expected reward is the feature `reward`, unless that is left out; `features` adds others, shaped as for
    `tabular`. A terminating transition makes its next state terminal. If an episode can also continue from that
    state, the transition goes instead to an added last state, where every feature is 0. Terminal states that are only
    ever entered with the highest terminating reward are goals.
    """
    if not hasattr(env.unwrapped, "P"):
        raise ValueError(f"{env.unwrapped} has no transition table P; only tabular environments have one")
    if getattr(env.unwrapped, "fickle_passenger", False):
        raise ValueError("with fickle_passenger=True the destination changes outside P, so P is another MDP")
    horizon = horizon if horizon is not None else getattr(env.spec, "max_episode_steps", None)
    table, initial = env.unwrapped.P, env.unwrapped.initial_state_distrib
    added, actions, live = len(table), len(table[0]), _live_states(table, initial)
    mdp = Mdp(horizon=horizon, discount=discount, tabular=Tabular(state_count=added + 1, action_count=actions))
    world, rewards = mdp.tabular, np.zeros((added + 1, actions))
    ends: dict[int, list[float]] = {}  # For each terminal state, the rewards for entering it.
    for state, action in np.ndindex(added + 1, actions):
        for chance, destination, reward, terminated in table[state][action] if state < added else [(1, 0, 0, True)]:
            destination = added if terminated and (destination in live or state not in live) else destination
            world.states.append(state)
            world.actions.append(action)
            world.next_states.append(destination)
            world.probabilities.append(chance)
            rewards[state, action] += chance * reward
            if terminated and chance and state in live:
                ends.setdefault(int(destination), []).append(reward)
    if horizon is None and discount is None and not ends:
        raise ValueError("the environment has no step limit and never ends; give a horizon or a discount")
    world.terminals.extend(sorted(ends))
    world.goals.extend(state for state in sorted(ends) if min(ends[state]) == max(max(each) for each in ends.values()))
    rewards[sorted(ends)] = 0
    add_numbers(world, "initial_distribution", np.append(initial, 0))
    for group in ({"reward": rewards[:added]} if include_reward else {}, features or {}):
        _add_features(world.features, group, [(added,), (added, 1), (added, actions)])
    for feature in world.features:
        feature.values.extend([0] * (len(feature.values) // added))
    return mdp


def read_world(path: str | os.PathLike[str], *, horizon: int | None = None, allow_unknown: bool = False) -> Mdp:
    """Any file that `ird convert` reads, by running it: `ird` must be on the PATH. Its notes become warnings."""
    flags = [f"--horizon={horizon}"] * (horizon is not None) + ["--allow-unknown"] * allow_unknown
    done = subprocess.run(["ird", "convert", *flags, os.path.abspath(path)], capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise ValueError(done.stderr.strip())
    for note in done.stderr.splitlines():
        warnings.warn(note.removeprefix("note: "), stacklevel=2)
    mdp = Mdp()
    json_format.Parse(done.stdout, mdp)
    return mdp
