"""The MaxEnt-Z posterior as a JAX user would sample it. Charged for its gradients only, not for compiling.

It runs under JAX_PYTHON, on the problem.npz in the folder that it is given, and writes result.npz there.
"""

import sys
import time

import jax
import jax.numpy as jnp
import numpy as np
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import MCMC, NUTS

jax.config.update("jax_enable_x64", True)
problem = dict(np.load(f"{sys.argv[1]}/problem.npz"))


def potential(w: jax.Array) -> jax.Array:
    reward = jnp.dot(problem["features"], w)
    value, _ = jax.lax.scan(lambda value, _: (reward + jax.nn.logsumexp(value[problem["successors"]], 1), None),
                            jnp.zeros(reward.size), None, length=int(problem["horizon"]))
    likelihood = problem["beta"] * (jnp.dot(w, problem["observed"]) - value[problem["start"]])
    return 0.5 * jnp.sum((w / problem["stddev"]) ** 2) - likelihood


def effective(chains: jax.Array) -> float:
    """The least over the features, and at most the number of draws."""
    sizes = effective_sample_size(chains)
    return float(min(sizes[sizes > 0].min(), chains.shape[0] * chains.shape[1]))


start, gradient = jnp.array(problem["proxy"]), jax.jit(jax.grad(potential))
gradient(start).block_until_ready()
began = time.process_time()
jax.block_until_ready([gradient(start) for _ in range(200)])
per_gradient = (time.process_time() - began) / 200

sampler = MCMC(NUTS(potential_fn=potential, dense_mass=start.size < 10), num_warmup=200, num_samples=400,
               progress_bar=False)
sampler.warmup(jax.random.PRNGKey(0), init_params=start, collect_warmup=True, extra_fields=("num_steps",))
gradients = int(sampler.get_extra_fields()["num_steps"].sum())
sampler.run(jax.random.PRNGKey(1), init_params=start, extra_fields=("num_steps",))
gradients += int(sampler.get_extra_fields()["num_steps"].sum())
draws = np.array(sampler.get_samples())
np.savez(f"{sys.argv[1]}/result.npz", draws=draws, seconds=gradients * per_gradient, effective=effective(draws[None]),
         our_effective=effective(problem["our_chains"]))
