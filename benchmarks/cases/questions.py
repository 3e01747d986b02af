"""A whole round (question, answer, new posterior) through the RPCs and `ird ask`, against the first inference."""

import statistics

import numpy as np
from numpy.random import Generator

import ird
from benchmarks.frame import Bench, Server, duration, median_of
from benchmarks.worlds import patches

_WRITTEN = {"dirt": -1.0, "grass": -3.0}
_TRUTH = {**_WRITTEN, "gravel": -1.2, "lava": -1000.0, "target": 0.0}
_ROUNDS = 4


def _world(rng: Generator, side: int, site: bool, new_terrain: bool) -> ird.Mdp:
    width = max(1, side / 100)
    cells = patches(rng, side, 0.3, width).astype(int)
    terrains: dict[int, str | ird.Terrain] = {0: "dirt", 1: "grass"}
    for number, name in ((2, "gravel"), (3, "lava")) if new_terrain else ():
        cells[patches(rng, side, 0.1, width)], terrains[number] = number, name
    if site:
        cells[patches(rng, side, 0.1, width)], terrains[4] = 4, ird.Terrain(blocked=True)
        return ird.grid(cells, terrains, diagonal=True)
    cells[1, 1], cells[-2, -2], terrains[4] = 0, 4, ird.Terrain(features={"target": 1}, goal=True)
    return ird.grid(cells, terrains, start=(1, 1), horizon=3 * side)


def _answer(server: Server, mdp: ird.Mdp, question: ird.Question) -> ird.ProxyReward:
    returns = [sum(_TRUTH[name] * total for name, total in shown.expected_features.items())
               for shown in question.behaviors]
    rejected = list(question.choices)
    picked = rejected.pop(int(np.argmax(returns)))
    return server.client.create_proxy_reward(mdp, server.new_id(), picked, rationality=1, rejected=rejected)


def _compare(bench: Bench, label: str, side: int, site: bool) -> None:
    rng = bench.rng(label)
    with bench.server() as server:
        client = server.client
        training, mdp = (server.store(_world(rng, side, site, new_terrain)) for new_terrain in (False, True))
        proxies = [client.create_proxy_reward(training, server.new_id(), _WRITTEN)]
        first = median_of(lambda: server.rpc_seconds(lambda: client.create_posterior(server.new_id(), *proxies)))
        posterior = start = client.create_posterior(server.new_id(), *proxies)
        rounds = []
        for _ in range(_ROUNDS):
            question = client.suggest_question(posterior, mdp, include_behaviors=True)
            asking = client.seconds
            proxies.append(_answer(server, mdp, question))
            answering = client.seconds
            posterior = client.create_posterior(server.new_id(), *proxies)
            rounds.append((asking, answering, client.seconds))
        totals = [sum(parts) for parts in rounds]
        bench.report(label, statistics.mean(totals),
                     f"{statistics.mean(totals) / first:.1f} times the first inference ({duration(first)}),"
                     f" at most {max(totals) / first:.1f};",
                     "question {}, answer {}, inference {}".format(*map(duration, np.mean(rounds, 0))),
                     megabytes=server.megabytes())
        seconds, megabytes = bench.cli("ask", mdp.name, "--posterior", start.name, "--pick", "1",
                                       "--server", server.address)
        bench.report(f"{label}, ird ask --pick", seconds, megabytes=megabytes)


def run(bench: Bench) -> None:
    for kind, sides in (("grid", (12, 24, 48)), ("site", (100, 1300, 3000))):
        for side in bench.sizes(*sides):
            if bench.wants(label := f"{kind}, {side} x {side}") and (side != sides[-1] or bench.full):
                _compare(bench, label, side, site=kind == "site")
