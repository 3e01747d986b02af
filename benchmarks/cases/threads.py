"""One posterior on one thread and on two, in elapsed time. It needs two idle cores."""

from functools import partial

import ird
from benchmarks import worlds
from benchmarks.frame import Bench, Server, duration, median_of


def _infer(server: Server, proxy: ird.ProxyReward) -> float:
    server.client.create_posterior(server.new_id(), proxy)
    return server.client.seconds


def run(bench: Bench) -> None:
    for kind, side in (("grid", 16), ("grid", 35), ("slippery", 16), ("50 features", 16)):
        if not bench.wants(label := f"{kind}, {side} x {side}"):
            continue
        problem, seconds = worlds.KINDS[kind](bench.rng(kind), side), []
        for threads in (1, 2):
            with bench.server(f"--threads={threads}") as server:
                seconds.append(median_of(partial(_infer, server, problem.write_proxy(server)[1]), budget=1))
        bench.report(label, seconds[1], f"{seconds[0] / seconds[1]:.2f} times one thread ({duration(seconds[0])})")
