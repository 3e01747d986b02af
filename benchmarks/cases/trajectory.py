"""Trajectory-scope plans through the RPC, beside step-scope ones and the whole linear program in HiGHS."""

from functools import partial

import numpy as np

from benchmarks import worlds
from benchmarks.frame import Bench, timed
from benchmarks.peers import Model
from benchmarks.plans import Plans


def run(bench: Bench) -> None:
    for side in bench.sizes(16, 128, 276):
        for kind, make in worlds.KINDS.items():
            label = f"{kind}, {side} x {side}"
            if not bench.wants(label) or (side > 128 and kind != "grid" and not bench.full):
                continue
            with bench.server() as server:
                plans, peer = Plans(server, make, side, bench.rng(label)), None
                step, whole, megabytes = plans.median("STEP"), plans.median("TRAJECTORY"), server.megabytes()
            if side <= 16 and (kind == "grid" or (bench.full and kind == "diagonal")):
                model = Model(plans.problem.world, list(plans.samples))
                best, seconds = timed(partial(model.trajectory_cvar, plans.samples, plans.alpha))
                np.testing.assert_allclose(plans.objective, best, rtol=1e-5)
                peer = ("HiGHS", seconds)
            bench.report(label, whole, f"{whole / step:.1f} step-scope plans", peer=peer, megabytes=megabytes)
