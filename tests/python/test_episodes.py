"""Episodes that end or are discounted, and scored policies, against published values and plain NumPy."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.special import logsumexp

import ird
from drawn import COSTS, YARD, drawn, infer, learn, write

EXAMPLES = Path(__file__).parents[2] / "examples"
STATES, ACTIONS = 7, 3


def random_world(seed, **options):
    """Its arrays too. A goal stays put, and a terminal state leads nowhere."""
    random = np.random.default_rng(seed)
    moves = random.dirichlet(np.full(STATES, 0.3), (STATES, ACTIONS))
    features = random.normal(size=(STATES, ACTIONS, 2))
    world = ird.tabular(moves, {"f": features}, start=0, **options)
    for goal in options.get("goals", ()):
        moves[goal] = np.eye(STATES)[goal]
    moves[list(options.get("terminals", ()))] = 0
    return world, moves, features


def best_value(moves, reward, discount, steps=3000):
    values = np.zeros(STATES)
    for _ in range(steps):
        values = (reward + discount * moves @ values).max(axis=1)
    return values[0]


def visits(moves, policy, discount):
    flow = np.einsum("sa,san->sn", policy, moves)
    return np.linalg.solve(np.eye(STATES) - discount * flow.T, np.eye(STATES)[0])[:, None] * policy


def test_russell_and_norvigs_world_has_their_utilities(client, tmp_path):
    utilities = {(0, 2): 0.705, (0, 0): 0.812, (1, 0): 0.868, (2, 0): 0.918, (2, 1): 0.660, (3, 2): 0.388}
    text = (EXAMPLES / "four_by_three.yaml").read_text()
    for (x, y), utility in utilities.items():
        (tmp_path / "w.yaml").write_text(text.replace("{x: 0, y: 2}", f"{{x: {x}, y: {y}}}"))
        plan = client.plan(ird.read_world(tmp_path / "w.yaml"), {"step": -0.04, "win": 1, "loss": -1})
        assert plan.objective == pytest.approx(utility, abs=5e-4)
        assert plan.expected_features["win"] == pytest.approx(plan.goal_probability)
        assert plan.expected_features["win"] + plan.expected_features["loss"] == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("options", [{"discount": 0.9}, {"discount": 0.5, "horizon": 4},
                                     {"discount": 0.97, "goals": [5]},
                                     {"discount": 0.8, "terminals": [3, 6]}, {"terminals": [6], "horizon": 9}])
def test_plans_and_targets_match_value_iteration(client, seed, options):
    world, moves, features = random_world(seed, **options)
    reward, duration = features @ [1, -2], (options.get("discount", 1), options.get("horizon", 3000))
    weights = {"f_0": 1, "f_1": -2}
    best, worst = best_value(moves, reward, *duration), -best_value(moves, -reward, *duration)
    plan = client.plan(world, weights)
    assert plan.objective == pytest.approx(best, abs=1e-5)
    assert plan.expected_features["f_0"] - 2 * plan.expected_features["f_1"] == pytest.approx(best, abs=1e-5)
    for default_action in (None, 0):
        met = client.plan_to_target(world, weights, (best + 2 * worst) / 3, default_action=default_action,
                                    include_policy=True)
        assert (met.lowest_total, met.highest_total) == pytest.approx((worst, best), abs=1e-5)
        assert client.score_policy(world, weights, met.policy).cvar == pytest.approx((best + 2 * worst) / 3, abs=1e-5)


def test_a_discounted_grid_is_its_table(client):
    rows, slip, steps = ["..g", "g#.", "..T"], 0.2, [(-1, 0), (1, 0), (0, -1), (0, 1)]
    moves = np.zeros((9, 4, 9))
    for (y, x), action in ((place, action) for place in np.ndindex(3, 3) for action in range(4)):
        for move, chance in ((action, 1 - slip), (2 - action // 2 * 2, slip / 2), (3 - action // 2 * 2, slip / 2)):
            row, column = y + steps[move][0], x + steps[move][1]
            is_open = 0 <= row < 3 and 0 <= column < 3 and rows[row][column] != "#"
            moves[3 * y + x, action, 3 * row + column if is_open else 3 * y + x] += chance
    cells = np.array(list("".join(rows)))
    features = {"dirt": cells == ".", "grass": cells == "g", "target": cells == "T"}
    ending = {"T": ird.Terrain(features={"target": 1}, terminal=True)}
    weights = COSTS | {"target": 5}
    for terrains, ends in ((None, {"goals": [8]}), (ending, {"terminals": [8]})):
        worlds = (drawn(rows, terrains, slip=slip, discount=0.9),
                  ird.tabular(moves, features, start=0, discount=0.9, **ends))
        grid, table = (client.plan(world, weights).objective for world in worlds)
        assert grid == pytest.approx(table)
        grid, table = (write(client, world, weights, rationality=1) for world in worlds)
        assert dict(grid.expected_features) == pytest.approx(dict(table.expected_features), abs=1e-6)


def test_a_discounted_posterior_matches_quadrature(client):
    world, moves, features = random_world(5, discount=0.8)
    axis = np.linspace(-6, 6, 121)
    weights = np.vstack([[1, -0.5], np.stack(np.meshgrid(axis, axis), -1).reshape(-1, 2)])
    values = np.zeros((len(weights), STATES))
    for _ in range(90):
        later = (values @ moves.reshape(-1, STATES).T).reshape(-1, STATES, ACTIONS)
        q = np.einsum("saf,wf->wsa", features, weights) + 0.8 * later
        values = logsumexp(q, axis=2)
    totals = np.einsum("sa,saf->f", visits(moves, np.exp(q[0] - values[0, :, None]), 0.8), features)
    weights, log_z = weights[1:], values[1:, 0]
    density = np.exp(2 * (weights @ totals - log_z) - (weights**2).sum(axis=1) / 2)
    mean = density @ weights / density.sum()
    deviation = np.sqrt(density @ (weights - mean)**2 / density.sum())

    proxy = write(client, world, {"f_0": 1, "f_1": -0.5}, rationality=1)
    assert [proxy.expected_features[name] for name in ("f_0", "f_1")] == pytest.approx(totals, abs=1e-6)
    options = ird.InferenceOptions(beta=2, sample_count=20000, prior=ird.Prior(stddev={"f_0": 1, "f_1": 1}))
    samples = ird.samples_array(infer(client, proxy, options=options))
    assert np.abs((samples.mean(axis=0) - mean) / deviation).max() < 0.04
    assert samples.std(axis=0) == pytest.approx(deviation, rel=0.04)


@pytest.mark.parametrize("seed", range(3))
def test_samples_need_no_proxy_and_any_policy_is_scored_under_them(client, seed):
    world, moves, features = random_world(seed, discount=0.85)
    random = np.random.default_rng(seed)
    samples = random.normal([1, -1], 1, (50, 2))
    posterior = infer(client, samples={"f_0": samples[:, 0], "f_1": samples[:, 1]})
    cautious = client.plan(world, posterior, risk=ird.Risk(scope="RISK_SCOPE_TRAJECTORY"), include_policy=True)
    assert client.score_policy(world, posterior, cautious.policy).cvar == pytest.approx(cautious.objective, abs=1e-6)
    worst_fifth = np.sort(features @ samples.T)[..., :10].mean(axis=2)
    assert client.plan(world, posterior).objective == pytest.approx(best_value(moves, worst_fifth, 0.85), abs=1e-5)

    actions = random.integers(ACTIONS, size=STATES)
    chances = random.dirichlet(np.ones(ACTIONS), STATES)
    for given, policy in ((actions, np.eye(ACTIONS)[actions]), (chances, chances)):
        totals = np.einsum("sa,saf->f", visits(moves, policy, 0.85), features)
        returns, score = np.sort(samples @ totals), client.score_policy(world, posterior, given)
        assert (score.returns.mean, score.cvar) == pytest.approx((returns.mean(), returns[:10].mean()), abs=1e-5)
        assert score.expected_features["f_1"] == pytest.approx(totals[1], abs=1e-5)
        assert score.cvar <= cautious.objective + 1e-6 and not score.HasField("fence")


def test_the_price_of_caution_is_in_view_and_a_score_counts_touches(client, server, tmp_path):
    posterior, volcano = learn(client, drawn(YARD), COSTS | {"target": 1}), drawn([".LL.T", "....."], horizon=10)
    cautious, literal = (client.plan(volcano, reward, compact_policy=True)
                         for reward in (posterior, {"dirt": -1, "target": 1}))
    assert (cautious.written.plan, cautious.written.literal) == pytest.approx((-6 + 4, -2 + 6))
    score = client.score_policy(volcano, posterior, literal.policy)
    assert (score.fence.expected_touches, score.written_return, score.goal_probability) == pytest.approx((2, 4, 1))
    assert score.cvar < client.score_policy(volcano, posterior, cautious.policy).cvar

    def ird_command(*words):
        return subprocess.run(["ird", *words, "--server", server.address], capture_output=True, text=True, cwd=tmp_path)

    client.create_mdp("volcano", volcano)
    ird_command("plan", "volcano", "--weights", "dirt=-1,target=1", "--csv", "plan.csv")
    np.save(tmp_path / "actions.npy", np.full((2, 5), 3))
    np.savetxt(tmp_path / "chances.csv", np.eye(4)[[3] * 10], delimiter=",")
    (tmp_path / "typed.csv").write_bytes(b"\xef\xbb\xbfState,Action\r\n" + b"".join(b"%d,3\r\n" % s for s in range(10)))
    for file in ("plan.csv", "actions.npy", "chances.csv", "typed.csv"):
        done = ird_command("score", "volcano", "--posterior", posterior.name, "--policy", file, "--json")
        assert json.loads(done.stdout)["fence"]["expected_touches"] == 2, done.stderr
    for policy, words in (([3] * 9, "has 9 entries"), ([4] * 10, "not an action"), (np.ones((10, 4)), "sum to 4")):
        with pytest.raises(ird.IrdError, match=words):
            client.score_policy(volcano, posterior, policy)


def test_a_table_has_goals_so_a_frozen_robot_says_so(client):
    def corridor(**features):
        moves = np.stack([np.eye(4), np.eye(4)[[1, 2, 3, 3]]], axis=1)
        return ird.tabular(moves, {"step": [1, 1, 1, 0]} | features, start=0, goals=[3])

    posterior = learn(client, corridor(), {"step": -1})
    assert client.plan(corridor(), posterior).goal_probability == 1
    frozen = client.plan(corridor(ice=[0, 0, 1, 0]), posterior)
    assert (frozen.goal_probability, frozen.fence.stopped, frozen.fence.features) == (0, True, ["ice"])
    with client.control_plan(corridor(), posterior) as stream:
        assert stream.step().move.action == 1
        assert stream.step(3, step=3).stop.reason == ird.Stop.REASON_ARRIVED


def test_a_stream_keeps_its_discount_after_a_change_and_ends_in_a_terminal_state(client):
    terrains = {"a": ird.Terrain(features={"coin": 1}, terminal=True),
                "b": ird.Terrain(features={"coin": 2}, terminal=True)}
    for discount, action in ((0.5, 2), (0.99, 3)):
        world = drawn(["a......b", "........"], terrains, start=(1, 0), discount=discount)
        with client.control_plan(world, {"coin": 1}) as stream:
            assert stream.step().move.action == action
            assert stream.step(changes=[ird.CellChange(cell=ird.Cell(x=4, y=1), blocked=True)]).move.action == action
            assert stream.step(ird.Cell(x=0), step=1).stop.reason == ird.Stop.REASON_EPISODE_OVER


def test_the_gymnasium_example_scores_its_policies():
    """Debian has no Gymnasium, so there a stand-in makes the table. ./dev test-grpcio uses the real one."""
    path = "" if importlib.util.find_spec("gymnasium") else str(Path(__file__).parent / "stand_ins")
    done = subprocess.run([sys.executable, EXAMPLES / "frozen_lake.py"], capture_output=True, text=True,
                          env=os.environ | {"PYTHONPATH": path})
    assert done.returncode == 0, done.stderr
    literal, cautious = ([float(word) for word in line.split()[1:]] for line in done.stdout.splitlines()[1:])
    assert literal[1] > 0.5 and cautious[1] < 0.01 and cautious[0] > literal[0] and cautious[2] > 0.9


def test_a_target_can_be_met_by_the_lengths_of_moves_alone(client):
    field = ird.grid(["....."] * 5, {".": "dirt"}, start=ird.Cell(x=2, y=2), diagonal=True, horizon=10)
    assert client.plan_to_target(field, {"dirt": -1}, -12).expected_total == pytest.approx(-12)
