"""Worlds drawn in text, and short ways to learn from them and to see where a robot goes."""

import itertools

import numpy as np

import ird

NAMES = {".": "dirt", "g": "grass", "m": "mud", "v": "gravel", "L": "lava", "c": "carpet", "w": "wet"}
YARD = ["..g...", ".gg.g.", "......", ".g..g.", "...g.T"]
COSTS = {"dirt": -1, "grass": -3}
_ids = (f"item-{number}" for number in itertools.count())


def drawn(rows, terrains=None, **options):
    """It starts at the top left if it has a goal T, and names only what it holds."""
    legend = NAMES | {"T": ird.Terrain(features={"target": 1}, goal=True), "#": ird.Terrain(blocked=True)}
    legend |= terrains or {}
    symbols = sorted(set("".join(rows)))
    if "T" in symbols:
        options.setdefault("start", (0, 0))
    return ird.grid(rows, {symbol: legend[symbol] for symbol in symbols}, **options)


def write(client, world, weights, **options):
    return client.create_proxy_reward(client.create_mdp(next(_ids), world), next(_ids), weights, **options)


def infer(client, *proxies, **options):
    return client.create_posterior(next(_ids), *proxies, **options)


def learn(client, world, weights, **options):
    return infer(client, write(client, world, weights), **options)


def walked(world, plan):
    return "".join("".join("".join(world.grid.rows)[state] for state in plan.states).partition("T")[:2])


def rate(client, posterior, features, under=None):
    """What a cell costs on a route; None if it is unfamiliar. With `under`, it is sensed over such a cell."""
    names = {weight.feature for weight in posterior.weights} | set(features)
    cell = dict.fromkeys(names, 0) | (under or features)
    world = ird.grid([".."], {".": cell})
    changes = [ird.CellChange(cell=ird.Cell(x=x), features=features) for x in (0, 1)] if under else []
    with client.control_route(world, posterior, ird.Cell(x=1)) as stream:
        reply = stream.step(ird.Cell(x=0), changes)
    return None if reply.HasField("stop") else reply.move.remaining_cost


def ramp(width, height, top):
    return np.linspace(0, top, width * height).reshape(height, width)
