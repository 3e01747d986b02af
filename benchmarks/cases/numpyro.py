"""CPU time per 1000 effective samples, beside NumPyro's NUTS on the same density. It needs JAX_PYTHON."""

import os
import subprocess
from pathlib import Path

import numpy as np

import ird
from benchmarks import worlds
from benchmarks.frame import Bench
from benchmarks.peers import Model


def _compare(bench: Bench, label: str, problem: worlds.Problem) -> None:
    names, beta = list(problem.weights), 30.0
    model = Model(problem.world, names)
    stddev = 1 / np.sqrt((model.features**2).sum(-1).mean())
    options = ird.InferenceOptions(beta=beta, prior=ird.Prior(stddev=dict.fromkeys(names, stddev)), seed=bench.seed)
    with bench.server() as server:
        _, proxy = problem.write_proxy(server, rationality=1)
        began = server.cpu_seconds()
        posterior = server.client.create_posterior(server.new_id(), proxy, options=options)
        seconds = server.cpu_seconds() - began
    ours = ird.samples_array(posterior)[:, [list(posterior.samples.feature_names).index(name) for name in names]]

    np.savez(bench.folder / "problem.npz", features=model.features[:, 0], start=model.initial.argmax(), beta=beta,
             successors=np.column_stack([step.indices for step in model.steps]), horizon=model.horizon, stddev=stddev,
             observed=[proxy.expected_features[name] for name in names], proxy=list(problem.weights.values()),
             our_chains=ours.reshape(posterior.samples.chain_count, -1, len(names)))
    subprocess.run([os.environ["JAX_PYTHON"], Path(__file__).parents[1] / "numpyro_peer.py", bench.folder], check=True)
    peer = np.load(bench.folder / "result.npz")
    theirs = peer["draws"]
    assert np.abs((ours.mean(0) - theirs.mean(0)) / theirs.std(0)).max() < 0.5, "the means differ from NumPyro's"
    assert np.abs(np.log(ours.std(0) / theirs.std(0))).max() < 0.4, "the deviations differ from NumPyro's"
    bench.report(label, 1000 * seconds / peer["our_effective"],
                 peer=("NumPyro", 1000 * peer["seconds"] / peer["effective"]))


def run(bench: Bench) -> None:
    if "JAX_PYTHON" not in os.environ:
        bench.report("skipped", None, "set JAX_PYTHON to an interpreter that has numpyro")
        return
    for kind in ("grid", "50 features") if bench.full else ("grid",):
        if bench.wants(label := f"{kind}, 16 x 16"):
            _compare(bench, label, worlds.KINDS[kind](bench.rng(kind), 16))
