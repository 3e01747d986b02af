"""Step-scope plans through the RPC, beside SciPy's value iteration; the server's peak memory."""

from functools import partial

import numpy as np

from benchmarks import worlds
from benchmarks.frame import Bench, duration, timed
from benchmarks.peers import Model
from benchmarks.plans import Plans


def _compare(bench: Bench, label: str, make: worlds.Make, side: int) -> None:
    with bench.server() as server:
        plans = Plans(server, make, side, bench.rng(label))
        world = plans.problem.world
        cold, warm, inline = plans.once("STEP"), plans.median("STEP"), plans.median("STEP", world)
        megabytes, peer = server.megabytes(), None
    if side <= 128 or bench.full:
        best, seconds = timed(partial(Model(world, list(plans.samples)).step_cvar, plans.samples, plans.alpha))
        np.testing.assert_allclose(plans.objective, best, rtol=1e-5)
        peer = ("SciPy", seconds)
    bench.report(label, warm, f"first {duration(cold)}, inline {duration(inline)}", peer=peer, megabytes=megabytes,
                 transitions=worlds.transition_steps(world))


def _weigh(bench: Bench, label: str) -> None:
    """A user's plan: learnt in a small world, with every default."""
    with bench.server() as server:
        _, proxy = worlds.lawn(bench.rng(), 16).write_proxy(server)
        posterior = server.client.create_posterior(server.new_id(), proxy)
        server.client.plan(server.store(worlds.lawn(bench.rng(label), 256).world), posterior)
        bench.report(label, server.client.seconds, megabytes=server.megabytes())


def run(bench: Bench) -> None:
    kinds = worlds.KINDS | {"500 features": lambda rng, side: worlds.sensed(rng, side, 500)}
    for side in bench.sizes(16, 128, 276):
        for kind, make in kinds.items():
            label = f"{kind}, {side} x {side}"
            if bench.wants(label) and (kind != "500 features" or side <= 128):  # Beyond that, 300 MB a message.
                _compare(bench, label, make, side)
    if bench.wants(label := "defaults, 256 x 256, horizon 768"):
        _weigh(bench, label)
