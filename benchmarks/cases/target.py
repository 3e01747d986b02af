"""Exact target plans through the RPC, in the server's CPU time and in backward and forward sweeps."""

import itertools
from functools import partial

import ird
from benchmarks.frame import Bench, Server, duration, median_of
from benchmarks.worlds import KINDS, Problem, transition_steps

_SHARES = (0.1, 0.5, 0.9)  # Of the way from the lowest total to the highest.


def _sweep_seconds(server: Server, mdp: ird.Mdp, problem: Problem) -> float:
    """Storing a choice takes one more sweep for each eight rejected proxies, which share it."""
    def create(sweeps: int) -> float:
        began = server.cpu_seconds()
        server.client.create_proxy_reward(mdp, server.new_id(), problem.weights, rationality=1,
                                          rejected=[problem.weights] * 8 * sweeps)
        return server.cpu_seconds() - began

    more = max(4, min(100, 10**8 // transition_steps(problem.world)))
    return (median_of(partial(create, 1 + more), 0.2) - median_of(partial(create, 1), 0.2)) / more


def _compare(bench: Bench, label: str, problem: Problem) -> None:
    with bench.server("--threads=1") as server:
        mdp = server.store(problem.world)
        sweep = _sweep_seconds(server, mdp, problem)
        highest = server.client.plan(mdp, problem.weights).objective
        lowest = -server.client.plan(mdp, {name: -weight for name, weight in problem.weights.items()}).objective

        def plan(target: float, default_action: int | None) -> float:
            began = server.cpu_seconds()
            reply = server.client.plan_to_target(mdp, problem.weights, target, default_action=default_action)
            if abs(reply.expected_total - target) > 1e-9 * (highest - lowest):
                raise AssertionError(f"{label}: the total is {reply.expected_total}, not {target}")
            return server.cpu_seconds() - began

        for name, default_action in (("entropy", None), ("departures", 0)):
            slowest = max(median_of(partial(plan, lowest + share * (highest - lowest), default_action), 0.1)
                          for share in _SHARES)
            bench.report(f"{label}, {name}", slowest, f"{slowest / sweep:4.1f} sweeps of {duration(sweep)}",
                         megabytes=server.megabytes())


def run(bench: Bench) -> None:
    for side, kind in itertools.product(bench.sizes(16, 48, 128), KINDS):
        if bench.wants(label := f"{kind}, {side} x {side}") and (side < 128 or kind == "grid" or bench.full):
            _compare(bench, label, KINDS[kind](bench.rng(label), side))
