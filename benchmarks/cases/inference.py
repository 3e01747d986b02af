"""Posteriors with default options through the RPC: CPU time, and that per transition of each gradient."""

from functools import partial

import ird
from benchmarks import worlds
from benchmarks.frame import Bench, duration


def _infer(bench: Bench, label: str, problems: list[worlds.Problem], rationality: float | None = None,
           normalizer: str = "MAXENT") -> None:
    if not bench.wants(label):
        return
    with bench.server() as server:
        proxies = [problem.write_proxy(server, rationality)[1] for problem in problems]
        options = ird.InferenceOptions(normalizer=f"NORMALIZER_{normalizer}", seed=bench.seed)
        began = server.cpu_seconds()
        try:
            found = server.client.create_posterior(server.new_id(), *proxies, options=options,
                                                   timeout=None if bench.full else 30).diagnostics
        except ird.IrdError as error:
            bench.report(label, None, str(error))
            return
        sweep = sum(worlds.transition_steps(problem.world) for problem in problems)
        bench.report(label, server.cpu_seconds() - began,
                     f"{duration(server.client.seconds)} elapsed, {found.gradient_count} gradients, "
                     f"{found.min_effective_sample_size:.0f} effective samples",
                     transitions=sweep * found.gradient_count, megabytes=server.megabytes())


def run(bench: Bench) -> None:
    for side in bench.sizes(8, 16, 35):
        size = f"{side} x {side}"
        for kind, make in worlds.KINDS.items():
            if side <= 16 or bench.full or kind in ("grid", "slippery", "diagonal"):
                _infer(bench, f"{kind}, {size}", [make(bench.rng(kind), side)])
        lawn = partial(worlds.lawn, bench.rng(size), side)
        _infer(bench, f"three worlds, {size}", [lawn(), lawn(), lawn()])
        if side <= 16 or bench.full:
            _infer(bench, f"Sample-Z, {size}", [lawn()], normalizer="SAMPLE")
            _infer(bench, f"rewards of 1000, {size}", [lawn()], rationality=1000)
        if side == 16 or bench.full:
            _infer(bench, f"500 features, {size}", [worlds.sensed(bench.rng(size), side, 500)])
