"""Risk-averse plans of a stored problem, asked so that no cache can answer them."""

from __future__ import annotations

from numpy.random import Generator

import ird
from benchmarks.frame import Server, median_of
from benchmarks.worlds import Make


class Plans:
    """Without a baseline or the fence, so that a peer computes the same objective."""

    def __init__(self, server: Server, make: Make, side: int, rng: Generator) -> None:
        self._server, self.problem = server, make(rng, side)
        self.mdp, self.samples = server.store(self.problem.world), self.problem.samples(rng)
        _, proxy = make(rng, 8).write_proxy(server)
        self._posterior = server.client.create_posterior(server.new_id(), proxy, samples=self.samples)
        self.alpha, self.objective = 0.8, 0.0  # Of the latest plan.

    def once(self, scope: str, world: ird.Mdp | None = None) -> float:
        self.alpha += 0.001
        risk = ird.Risk(alpha=self.alpha, scope=f"RISK_SCOPE_{scope}", baseline="BASELINE_NONE", disable_fence=True)
        self.objective = self._server.client.plan(world or self.mdp, self._posterior, risk=risk).objective
        return self._server.client.seconds

    def median(self, scope: str, world: ird.Mdp | None = None) -> float:
        return median_of(lambda: self.once(scope, world))
