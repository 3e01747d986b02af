"""As much of Gymnasium as examples/frozen_lake.py uses."""

from types import SimpleNamespace

import numpy as np


def make(name, desc, is_slippery):
    assert name == "FrozenLake-v1" and not is_slippery
    cells, width = "".join(desc), len(desc[0])

    def outcome(state, down, across):
        if cells[state] in "GH":
            return [(1.0, state, 0, True)]
        row, column = divmod(state, width)
        end = int(np.clip(row + down, 0, len(desc) - 1) * width + np.clip(column + across, 0, width - 1))
        return [(1.0, end, float(cells[end] == "G"), cells[end] in "GH")]

    table = [[outcome(state, *move) for move in ((0, -1), (1, 0), (0, 1), (-1, 0))] for state in range(len(cells))]
    return SimpleNamespace(unwrapped=SimpleNamespace(P=table, initial_state_distrib=[cell == "S" for cell in cells]),
                           spec=SimpleNamespace(max_episode_steps=100))
