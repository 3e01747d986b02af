"""Worlds built in Python give the answers that NumPy does, and the documentation's code runs."""

import json
import re
from pathlib import Path
from types import SimpleNamespace

import grpc
import numpy as np
import pytest
from scipy import sparse

import ird

ROOT = Path(__file__).parents[2]
TERRAINS = {".": "dirt", "g": "grass", "G": ird.Terrain(features={"target": 1}, goal=True)}
YARD = ird.grid("..g. .gg. ...G", TERRAINS, start=(0, 0))
# From state 0: half the time 4 and stay, else 10 and the end. State 1 is reached only by terminating.
TABLE = {0: {0: [(0.5, 0, 4.0, False), (0.5, np.int64(1), 10, True)]}, 1: {0: [(1.0, 1, 100.0, False)]}}


def environment(limit: int | None) -> SimpleNamespace:
    return SimpleNamespace(unwrapped=SimpleNamespace(P=TABLE, initial_state_distrib=np.array([1.0, 0.0])),
                           spec=SimpleNamespace(max_episode_steps=limit))


def test_the_installed_package_is_the_one_under_test() -> None:
    package = Path(ird.__file__).parent
    assert "site-packages" in package.parts
    assert (package / "py.typed").exists() and (package / "v1/mdp_pb2.pyi").exists()


@pytest.mark.parametrize("seed", range(3))
def test_dense_and_sparse_transitions_give_value_iterations_answer(client: ird.Client, seed: int) -> None:
    rng, states, actions, horizon = np.random.default_rng(seed), 7, 3, 5
    dense = rng.dirichlet(np.ones(states), (states, actions)) * (rng.random((states, actions, states)) < 0.5)
    dense[..., 0] += 1 - dense.sum(-1)
    height, effort = rng.normal(size=states), np.asfortranarray(rng.normal(size=(states, actions, 2)))
    reward, value = 2 * height[:, None] - effort[..., 1], np.zeros(states)
    for _ in range(horizon):
        values = reward + dense @ value
        value = values.max(1)
    by_action = [sparse.csc_matrix(dense[:, action]) for action in range(actions)]
    for transitions in (dense, sparse.csr_matrix(dense.reshape(-1, states)), by_action):
        world = ird.tabular(transitions, {"height": height, "effort": effort}, start=2, horizon=horizon)
        plan = client.plan(world, {"height": 2, "effort_1": -1}, compact_policy=True)
        assert plan.objective == pytest.approx(value[2])
        assert ird.policy_array(plan.policy)[0, 2] == values[2].argmax()
    plan = client.plan(world, reward, include_policy=True)
    assert ird.policy_array(plan.policy)[0, 2].argmax() == values[2].argmax()


def test_gymnasium_episodes_end_where_they_terminate(client: ird.Client, tmp_path: Path) -> None:
    world = ird.from_gymnasium(environment(3), features={"alive": [1, 1]})
    assert client.plan(world, {"reward": 1}).objective == pytest.approx(7 * (1 + 0.5 + 0.25))
    assert client.plan(world, {"alive": 1}).objective == pytest.approx(1 + 2 * (0.5 + 0.25))
    assert client.plan(ird.from_gymnasium(environment(None)), {"reward": 1}).objective == pytest.approx(14, abs=1e-4)

    (tmp_path / "env.json").write_text(json.dumps({"P": TABLE, "initial_state_distrib": [1, 0]}, default=int))
    assert ird.read_world(tmp_path / "env.json", horizon=3) == ird.from_gymnasium(environment(3))


def test_read_world_passes_on_notes_and_errors(tmp_path: Path) -> None:
    (tmp_path / "m.yaml").write_text("{image: m.pgm, resolution: 1, origin: [0, 0, 0], negate: 0,"
                                     " occupied_thresh: 0.65, free_thresh: 0.25}")
    with pytest.raises(ValueError, match="m.pgm: No such file"):
        ird.read_world(tmp_path / "m.yaml")
    (tmp_path / "m.pgm").write_text("P2 2 1 255 0 205\n")
    with pytest.warns(UserWarning, match="grey 205"):
        assert ird.read_world(tmp_path / "m.yaml").grid.rows == ["#."]


def test_numpy_files_read_as_the_arrays_that_were_saved(tmp_path: Path) -> None:
    (tmp_path / "w.yaml").write_text("grid: {map: [..., ...], terrains: {.: dirt}, layers: {x: x.npy}}")
    values = 100 * np.random.default_rng(0).random((2, 3, 4))
    for array in (values, values.astype(">f4"), np.asfortranarray(values.astype("i2")), values > 50):
        np.save(tmp_path / "x.npy", array)
        assert ird.read_world(tmp_path / "w.yaml") == ird.grid("... ...", {".": "dirt"}, layers={"x": array})


def test_a_labelled_array_is_a_map_with_x_across(client: ird.Client) -> None:
    labels = np.array([[0, 254, 0], [0, 10, 0]], np.uint8)
    world = ird.grid(labels, {0: "floor", 10: {"floor": 1, "wet": 2}, 254: ird.Terrain(blocked=True)},
                     frame=ird.MapFrame(resolution=0.5))
    route = client.plan_route(world, {"floor": -1, "wet": -3}, ird.Cell(), ird.Pose(x=1.2, y=0.7))
    assert [(cell.x, cell.y) for cell in route.cells] == [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]
    assert route.cost == pytest.approx(1 + 1 + 7 + 1)
    with pytest.raises(ValueError, match=r"cells\[0, 1\] is 254"):
        ird.grid(labels, {0: "floor", 10: "wet"})
    with pytest.raises(ValueError, match=r"'slope' has the shape \(3, 2\)"):
        ird.grid("... ...", {".": "floor"}, layers={"slope": labels.T})


def test_resources_are_made_read_listed_and_deleted(client: ird.Client) -> None:
    mdp = client.create_mdp("yard", YARD)
    proxy = client.create_proxy_reward(mdp, "first", {"dirt": -1, "grass": -3})
    reports: list[ird.InferenceProgress] = []
    posterior = client.create_posterior("outdoor", "yard/first", on_progress=reports.append)
    assert reports[-1].phase == ird.InferenceProgress.PHASE_DONE
    assert client.create_posterior("outdoor", proxy) == posterior == client.get_posterior("outdoor")
    assert ird.samples_array(posterior).shape == (posterior.diagnostics.sample_count, 3)
    assert client.get_mdp("yard").grid == YARD.grid and not client.get_mdp(mdp, full=False).HasField("grid")
    assert client.list_proxy_rewards() == client.list_proxy_rewards(mdp) == [client.get_proxy_reward(proxy)]

    with pytest.raises(ird.IrdError) as refusal:
        client.delete_mdp(mdp)
    assert refusal.value.code == grpc.StatusCode.FAILED_PRECONDITION
    client.delete_posterior(posterior)
    client.delete_proxy_reward(proxy)
    client.delete_mdp("mdps/yard")
    assert client.list_posteriors() == client.list_mdps() == []
    with pytest.raises(ird.IrdError, match="NOT_FOUND"):
        client.delete_mdp("yard")


def test_lists_follow_every_page(client: ird.Client) -> None:
    names = {client.create_mdp(f"yard-{i}", YARD).name for i in range(105)}
    assert {mdp.name for mdp in client.list_mdps()} == names


def test_supplied_samples_keep_their_columns(client: ird.Client) -> None:
    proxy = client.create_proxy_reward(client.create_mdp("yard", YARD), "first", {"dirt": -1})
    samples = {"dirt": [-1, -2], "grass": [-3, -4], "target": [0, 1]}
    stored = client.create_posterior("mine", proxy, samples=samples)
    assert dict(zip(stored.samples.feature_names, ird.samples_array(stored).T.tolist())) == samples


def test_targets_are_met_and_questions_answered(client: ird.Client) -> None:
    assert client.plan_to_target(YARD, {"grass": 1}, 2.5).expected_total == pytest.approx(2.5)
    proxy = client.create_proxy_reward(client.create_mdp("yard", YARD), "first", {"dirt": -1, "grass": -3})
    field = client.create_mdp("field", ird.grid(".mG ...", {**TERRAINS, "m": "mud"}, start=(0, 0)))
    pick, *others = client.suggest_question(client.create_posterior("outdoor", proxy), field, choice_count=3).choices
    answer = client.create_proxy_reward(field, "answer", pick, rejected=others, rationality=1)
    assert list(answer.choice.rejected) == others and len(others) == 2


def test_messages_larger_than_grpcs_default_pass_both_ways(client: ird.Client) -> None:
    world = ird.grid(["." * 800] * 800, {".": "floor"}, layers={"slope": np.zeros((800, 800))})
    assert client.get_mdp(client.create_mdp("large", world)).grid == world.grid


def test_the_documentation_runs(monkeypatch: pytest.MonkeyPatch, server: ird.LocalServer) -> None:
    monkeypatch.setenv("IRD_SERVER", server.address)
    monkeypatch.chdir(ROOT)
    names: dict[str, object] = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)), names)
    assert names["plan"].expected_features["lava"] == 0
    assert names["reply"].stop.reason == ird.Stop.REASON_ARRIVED
