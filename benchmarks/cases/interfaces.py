"""Each feature on a usual input, three ways: the bare RPC, the Python client and the command line."""

from pathlib import Path

import ird
from benchmarks import worlds
from benchmarks.frame import Bench, Server, median_of
from benchmarks.table import Arguments, Table, save


def _resources(table: Table, server: Server, problem: worlds.Problem, file: Path, written: str) -> None:
    client, new = server.client, server.new_id
    mdp, proxy = problem.write_proxy(server)
    table.row("create a world", lambda: server.store(problem.world), lambda: ["mdp", "create", new(), file])
    table.row("get a world", lambda: client.get_mdp(mdp), lambda: ["mdp", "get", mdp.name, "--json"])
    table.row("list the worlds", client.list_mdps, lambda: ["mdp", "list"])
    spare = [server.store(problem.world).name for _ in range(14)]
    table.row("delete a world", lambda: client.delete_mdp(spare.pop()), lambda: ["mdp", "delete", spare.pop()])
    table.row("create a proxy reward", lambda: client.create_proxy_reward(mdp, new(), problem.weights),
              lambda: ["proxy", "create", mdp.name, new(), written])
    table.row("infer a posterior", lambda: client.create_posterior(new(), proxy),
              lambda: ["posterior", "create", new(), proxy.name])


def _plans(table: Table, server: Server, world: ird.Mdp, learnt: ird.Posterior, file: Path) -> None:
    client, mdp, wary = server.client, server.store(world), f"--posterior={learnt.name}"
    plan: Arguments = ["plan", mdp.name, wary]
    table.row("get a posterior", lambda: ird.samples_array(client.get_posterior(learnt)),
              lambda: ["posterior", "get", learnt.name, "--csv", file.with_name("samples.csv")])
    table.row("plan", lambda: client.plan(mdp, learnt), lambda: plan)
    table.row("plan from a file", lambda: client.plan(world, learnt), lambda: ["plan", file, wary])
    table.row("plan literally", lambda: client.plan(mdp, {"target": 1}),
              lambda: ["plan", mdp.name, "--weights=target=1"])
    table.row("plan with an explanation", lambda: client.plan(mdp, learnt, explain=True), lambda: [*plan, "--explain"])
    table.row("plan with the whole policy",
              lambda: ird.policy_array(client.plan(mdp, learnt, compact_policy=True).policy),
              lambda: [*plan, "--csv", file.with_name("policy.csv")])
    table.row("plan with a picture", lambda: client.plan(mdp, learnt, include_uncertainty=True),
              lambda: [*plan, "--picture", file.with_name("plan.png")])
    table.row("plan over trajectories", lambda: client.plan(mdp, learnt, risk=ird.Risk(scope="RISK_SCOPE_TRAJECTORY")),
              lambda: [*plan, "--scope=trajectory"])
    table.row("route", lambda: client.plan_route(mdp, learnt, ird.Cell(), ird.Cell(x=60, y=50)),
              lambda: ["route", mdp.name, wary, "--from=0,0", "--to=60,50"])
    table.row("meet a target", lambda: client.plan_to_target(mdp, {"grass": 1}, 30),
              lambda: ["target", mdp.name, "--weights=grass=1", "--total=30"])


def run(bench: Bench) -> None:
    """Learning is in a world of 16 x 16 cells, and planning in one of 64 x 64."""
    training, field = worlds.lawn(bench.rng("training"), 16), worlds.lawn(bench.rng("field"), 64).world
    written = "--weights=" + ",".join(f"{name}={weight}" for name, weight in training.weights.items())
    bench.report("start the command line", median_of(lambda: bench.cli("--version")[0]))
    with bench.server() as server:
        table = Table(bench, server)
        _resources(table, server, training, save(training.world, bench.folder / "training.json"), written)
        learnt = server.client.create_posterior(server.new_id(), training.write_proxy(server)[1])
        _plans(table, server, field, learnt, save(field, bench.folder / "field.json"))
