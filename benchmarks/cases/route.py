"""Routes between random cells through the RPC, beside SciPy's Dijkstra on a ready graph."""

import statistics
from functools import partial

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

import ird
from benchmarks.frame import Bench, duration, timed
from benchmarks.peers import route_graph
from benchmarks.worlds import patches

_PRICES = {"floor": -1, "gravel": -3}
# The share of walls, the width of their clusters, and whether every cell has a cost of its own.
_KINDS = {"open": (0.15, 6, False), "cluttered": (0.3, 2, False), "sloping": (0.15, 6, True)}


def _compare(bench: Bench, label: str, side: int, walls: float, width: float, sloping: bool) -> None:
    rng = bench.rng(label)
    free, gravel = ~patches(rng, side, walls, width), patches(rng, side, 0.3, 6)
    layers = {"slope": rng.random((side, side))} if sloping else {}
    world = ird.grid(free * (1 + gravel), {0: ird.Terrain(blocked=True), 1: "floor", 2: "gravel"}, diagonal=True,
                     layers=layers)
    prices = {**_PRICES, **dict.fromkeys(layers, -1)}
    pieces = ndimage.label(free)[0]
    trips = rng.choice(np.flatnonzero(pieces == np.bincount(pieces[free]).argmax()), (15, 2))
    ends = [[ird.Cell(x=state % side, y=state // side) for state in trip] for trip in trips]
    with bench.server() as server:
        mdp, costs, seconds = server.store(world), [], []
        for start, goal in ends:
            costs.append(server.client.plan_route(mdp, prices, start, goal).cost)
            seconds.append(server.client.seconds)
        inline = server.rpc_seconds(lambda: server.client.plan_route(world, prices, *ends[0]))
        megabytes = server.megabytes()
    graph, theirs = route_graph(free, 1 + 2 * gravel + layers.get("slope", 0)), []
    for (start, goal), cost in zip(trips[:3 if side <= 1000 else 1], costs):  # It takes as long for any trip.
        distances, peer_seconds = timed(partial(dijkstra, graph, indices=start))
        np.testing.assert_allclose(cost, distances[goal], rtol=1e-5)
        theirs.append(peer_seconds)
    bench.report(label, statistics.median(seconds), f"first {duration(seconds[0])}, inline {duration(inline)}",
                 peer=("SciPy", statistics.median(theirs)), megabytes=megabytes)


def run(bench: Bench) -> None:
    for side in bench.sizes(100, 1000, 3162):
        for kind, shape in _KINDS.items():
            if bench.wants(label := f"{kind}, {side} x {side}") and (side <= 1000 or kind == "open" or bench.full):
                _compare(bench, label, side, *shape)
