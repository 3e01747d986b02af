"""Storing a proxy reward, which solves its maximum-entropy agent, through the RPC; the server's peak memory."""

from benchmarks import worlds
from benchmarks.frame import Bench


def run(bench: Bench) -> None:
    for side in bench.sizes(16, 64, 138):
        for kind, make in worlds.KINDS.items():
            if bench.wants(label := f"{kind}, {side} x {side}"):
                problem = make(bench.rng(label), side)
                with bench.server() as server:
                    problem.write_proxy(server)
                    bench.report(label, server.client.seconds, transitions=worlds.transition_steps(problem.world),
                                 megabytes=server.megabytes())
