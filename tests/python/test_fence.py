"""Ways to get a robot onto ground that its designer never saw, or to stop it for no reason."""

import numpy as np
import pytest

import ird
from drawn import COSTS, YARD, drawn, infer, learn, ramp, rate, walked, write

VOLCANO = [".LT", ".L.", "..."]


@pytest.fixture
def outdoor(client):
    return learn(client, drawn(YARD), COSTS | {"target": 1})


@pytest.fixture
def hills(client):
    return write(client, drawn(["......mm"] * 8, layers={"slope": ramp(8, 8, 11)}),
                 {"dirt": -1, "slope": -0.1, "mud": -200})


def test_ground_with_no_class_is_fenced_and_never_cheaper(client, outdoor):
    assert rate(client, outdoor, {}) is None
    assert rate(client, outdoor, {"dirt": 0.4}) is None
    assert rate(client, outdoor, {"dirt": -1}, under={"dirt": 1}) is None
    for name in COSTS:
        assert rate(client, outdoor, {name: 0.6}) == pytest.approx(rate(client, outdoor, {name: 1}))
    assert rate(client, outdoor, {"dirt": 1, "grass": -0.04}) == pytest.approx(rate(client, outdoor, {"dirt": 1}))


def test_a_goal_may_be_blank_or_ordinary_but_not_new(client, outdoor):
    for features, arrives in (({}, True), ({"target": 1}, True), ({"target": 1, "lava": 0.01}, False)):
        world = drawn(["..T"], {"T": ird.Terrain(features=features, goal=True)})
        assert client.plan(world, outdoor).goal_probability == arrives
    plain = drawn(["..T"], {"T": ird.Terrain(features={"dirt": 1}, goal=True)})
    assert client.plan(plain, outdoor).fence.unfamiliar_state_count == 0


@pytest.mark.parametrize("terrains", [2, 12])
def test_a_slope_is_familiar_only_near_its_range_however_many_terrains_there_are(client, terrains):
    rows = ["".join(chr(ord("A") + (x + y) % terrains) for x in range(12)) for y in range(12)]
    legend = {symbol: f"kind {symbol}" for symbol in sorted(set(rows[0]))}
    site = ird.grid(rows, legend, layers={"slope": ramp(12, 12, 11)})
    posterior = learn(client, site, dict.fromkeys(legend.values(), -1) | {"slope": -0.1})
    assert rate(client, posterior, {"kind A": 1, "slope": 12}) == pytest.approx(2.2, rel=0.03)
    assert rate(client, posterior, {"kind A": 1, "slope": 17}) is None
    assert rate(client, posterior, {"kind A": 1, "slope": -3}) is None


def test_limits_replace_the_range_in_either_direction_and_are_shown(client, hills):
    def familiar(posterior):
        return {weight.feature: weight.familiar for weight in posterior.weights if weight.HasField("familiar")}

    assert 11 < familiar(infer(client, hills))["slope"].max < 15
    for most in (5, 40):
        limited = infer(client, hills, limits={"slope": (None, most)}, forbid=["mud", "spill"])
        assert familiar(limited)["slope"].max == most and "mud" not in familiar(limited)
        assert rate(client, limited, {"dirt": 1, "slope": most}) is not None
        assert rate(client, limited, {"dirt": 1, "slope": most + 0.01}) is None
        assert rate(client, limited, {"dirt": 0.99, "mud": 0.01}) is None
    for rules, words in (({"forbid": ["slop"]}, '"slope"'), ({"limits": {"heat": (0, 1)}}, "price it first"),
                         ({"limits": {"slope": (3, 2)}}, "above")):
        with pytest.raises(ird.IrdError, match=words):
            infer(client, hills, **rules)


def test_a_map_that_lacks_a_layer_is_refused_but_one_that_lacks_a_terrain_is_not(client, hills):
    posterior, flat, ends = infer(client, hills), drawn(["..T"]), (ird.Cell(x=0), ird.Cell(x=1))
    for ask in (lambda **risk: client.plan_route(flat, posterior, *ends, **risk),
                lambda **risk: client.plan(flat, posterior, **risk)):
        with pytest.raises(ird.IrdError, match='lacks the layer "slope"'):
            ask()
        ask(risk=ird.Risk(zero_layers=["slope"]))
    with pytest.raises(ird.IrdError, match='lacks the layer "slope"'):
        client.plan_to_target(flat, posterior, -1)
    client.plan_route(drawn([".."], layers={"slope": [[0, 1]]}), posterior, *ends)


def test_a_hole_in_a_layer_is_unfamiliar_until_it_is_sensed(client, hills):
    posterior, holed = infer(client, hills), drawn(["..."], layers={"slope": [[1, np.nan, 1]]})
    with client.control_route(holed, posterior, ird.Cell(x=2)) as stream:
        assert "no data for slope" in stream.step(ird.Cell(x=0)).stop.message
        assert stream.step(changes=[ird.CellChange(cell=ird.Cell(x=1), features={"dirt": 1})]).HasField("stop")
        assert stream.step(changes=[ird.CellChange(cell=ird.Cell(x=1), features={"slope": 2})]).HasField("move")
    with pytest.raises(ird.IrdError, match="no data"):
        client.plan_route(holed, {"dirt": -1, "slope": -1}, ird.Cell(x=0), ird.Cell(x=2))


def test_a_feature_with_no_weight_stays_unfamiliar_unless_it_is_called_zero(client):
    silent = write(client, drawn(VOLCANO), {"dirt": -1, "target": 1})
    assert silent.unpriced_features == ["lava"]
    assert walked(drawn(VOLCANO), client.plan(drawn(VOLCANO), infer(client, silent))) == "......T"
    zero = write(client, drawn(VOLCANO), {"dirt": -1, "target": 1}, unnamed_are_zero=True)
    assert walked(drawn(VOLCANO), client.plan(drawn(VOLCANO), infer(client, zero))) == ".LT"
    table = ird.tabular([[[0, 1]], [[0, 1]]], {"time": [1, 1], "harm": [0, 1]}, start=0, horizon=3)
    for world, name in ((drawn([".LT"]), "lava"), (table, "harm")):
        with pytest.raises(ird.IrdError, match=f"no weight for {name}.*write 0.*unnamed_are_zero"):
            write(client, world, {"dirt" if name == "lava" else "time": -1})


def test_proxies_that_contradict_each_other_are_refused_and_others_pooled(client):
    def proxies(*weights):
        return [write(client, drawn(["..L..T", "......"]), {"dirt": dirt, "lava": lava}) for dirt, lava in weights]

    lenient = proxies((-1, -1000), (-1, -1000), (-1, -2))
    with pytest.raises(ird.IrdError, match=f"{lenient[0].name} gives lava.*{lenient[2].name}"):
        infer(client, *lenient)
    infer(client, *lenient, options=ird.InferenceOptions(prior=ird.Prior(kind=ird.Prior.KIND_ZERO_MEAN)))
    in_cents_and_dollars = infer(client, *proxies((-1, -20), (-100, -2400)))
    assert 15 < rate(client, in_cents_and_dollars, {"lava": 1}) < 35


def test_two_sensors_that_part_ways_are_fenced_on_a_site_too(client):
    def sensed(first, second):
        return {f"first {first}": 1, f"second {second}": 1}

    site = ird.grid(["..gg"], {".": sensed("dirt", "dirt"), "g": sensed("grass", "grass")})
    posterior = learn(client, site, dict.fromkeys(sensed("dirt", "dirt") | sensed("grass", "grass"), -1))
    assert rate(client, posterior, sensed("grass", "grass")) is not None
    assert rate(client, posterior, sensed("dirt", "grass")) is None


def test_an_action_that_is_unfamiliar_counts_its_state(client):
    def lever(**features):
        return ird.tabular(np.ones((1, 2, 1)), {"work": [[0, 1]], **features}, start=0, horizon=3)

    plan = client.plan(lever(lava=[[0, 1]]), learn(client, lever(), {"work": 1}), include_uncertainty=True)
    assert (plan.fence.features, plan.fence.unfamiliar_state_count) == (["lava"], 1)
    assert (plan.uncertainty.unfamiliar_states, plan.expected_features["lava"]) == ([0], 0)


@pytest.mark.parametrize("slip", [0, 0.1])
@pytest.mark.parametrize("how", [{}, {"default_action": 3}, {"learning": ird.Learning(episode_count=300)}])
def test_a_target_is_met_behind_the_fence(client, outdoor, slip, how):
    world = drawn([".....", "....T", ".....", ".LL.."], horizon=20, slip=slip)
    for total in (-15, 0):
        reply = client.plan_to_target(world, outdoor, total, **how)
        assert reply.fence.expected_touches <= 0.001 and reply.expected_features["lava"] <= 0.001
        assert "learning" in how or reply.expected_total == pytest.approx(total, abs=1e-6)
    with pytest.raises(ird.IrdError, match="keeping off unfamiliar ground: lava"):
        client.plan_to_target(drawn([".LT"], horizon=20), outdoor, 0, **how)


def test_every_kind_of_stream_leads_off_a_spill_and_stops_before_it(client, outdoor):
    world = drawn(["." * 11 + "T"], horizon=60)
    changes = [ird.CellChange(cell=ird.Cell(x=x), features={"cable" if x < 6 else "spill": 1}) for x in range(2, 7)]
    for stream in (client.control_route(world, outdoor, ird.Cell(x=11)), client.control_plan(world, outdoor),
                   client.control_target(world, outdoor, 10)):
        with stream:
            x, reply = 5, stream.step(ird.Cell(x=5), changes)
            while reply.HasField("move"):
                assert reply.move.escaping and reply.move.action == 2
                x -= 1
                reply = stream.step(ird.Cell(x=x))
        assert (x, reply.stop.reason) == (1, ird.Stop.REASON_UNFAMILIAR)
        assert sorted(reply.stop.unfamiliar_features) == ["cable", "spill"]


def test_a_plans_stream_judges_from_where_the_robot_is(client, outdoor):
    with client.control_plan(drawn(["T..L.#."], start=(1, 0)), outdoor) as stream:
        assert not stream.step(ird.Cell(x=2)).HasField("stop")
        assert stream.step(ird.Cell(x=4)).stop.reason == ird.Stop.REASON_UNFAMILIAR
        assert stream.step(ird.Cell(x=6)).stop.reason == ird.Stop.REASON_NO_WAY
        assert stream.step(ird.Cell(x=2)).move.action == 2


def test_one_pick_lifts_no_fence_and_several_lift_only_what_they_were_about(client):
    meadow = drawn([".v.T", ".v..", ".v..", "...L"], horizon=24)
    written = write(client, drawn(YARD), COSTS)

    def picks(count, gravel, *others):
        choices = [{"dirt": -4, "gravel": weight, "lava": -400} for weight in (gravel, *others)]
        return [write(client, meadow, choices[0], rationality=1, rejected=choices[1:]) for _ in range(count)]

    assert rate(client, infer(client, written, *picks(1, -4, 8, -100)), {"gravel": 1}) is None
    assert rate(client, infer(client, written, *picks(6, -100, 8, -4)), {"gravel": 1}) is None
    settled = infer(client, written, *picks(4, -4, 8, -100), *picks(1, 8, -4, -100))
    assert 0.5 < rate(client, settled, {"gravel": 1}) < 10
    assert rate(client, settled, {"gravel": 1}, under={"dirt": 1}) is not None
    assert rate(client, settled, {"lava": 1}) is None


def test_exported_samples_are_the_same_posterior_when_imported(client):
    written = write(client, drawn(YARD), {"dirt": -0.01, "grass": -0.03, "target": 0.05})
    first = infer(client, written)
    again = infer(client, written, samples=dict(zip(first.samples.feature_names, ird.samples_array(first).T)))
    assert first.weights == again.weights
    assert client.plan(drawn(VOLCANO), first) == client.plan(drawn(VOLCANO), again)
    assert client.plan_to_target(drawn(VOLCANO), first, 0) == client.plan_to_target(drawn(VOLCANO), again, 0)
    huge = infer(client, written, samples={"dirt": [1e50, -1e50], "grass": [0, 1], "target": [0, 0]})
    assert np.isfinite(client.plan(drawn(YARD), huge, include_uncertainty=True).uncertainty.deviations).all()


def test_a_field_that_would_be_ignored_is_refused(client, outdoor):
    world, ends = drawn(YARD), (ird.Cell(), ird.Cell(x=1))
    stream = ird.ControlStream(client, ird.v1.control_pb2.ControlRequest(
        plan={"inline_mdp": world, "reward": {"posterior": outdoor.name}, "explain": True}))
    for field, ask in (("risk.alpha", lambda: client.plan(world, COSTS, risk=ird.Risk(alpha=0.5))),
                       ("risk.baseline", lambda: client.plan_route(world, outdoor, *ends, risk=ird.Risk(baseline=4))),
                       ("risk.alpha", lambda: client.plan_to_target(world, outdoor, 0, risk=ird.Risk(alpha=1))),
                       ("plan.explain", stream.step)):
        with pytest.raises(ird.IrdError, match=f"{field}: "):
            ask()


def test_a_goal_with_no_yaw_is_reached_facing_the_way_on(client):
    world = drawn(["..."] * 3, frame=ird.MapFrame(resolution=1))
    for goal, yaw in ((ird.Pose(x=0.5, y=2.5), np.pi / 2), (ird.Pose(x=0.5, y=2.5, yaw=0), 0)):
        assert client.plan_route(world, {"dirt": -1}, ird.Pose(x=0.5, y=0.5), goal).poses[-1].yaw == pytest.approx(yaw)


def test_ground_that_is_nearly_as_good_as_the_goal_does_not_hold_the_robot(client):
    rows = [".g...."] + ["......"] * 13 + [".....T"]  # The goal is too far to be worth it here.
    posterior = learn(client, drawn(rows, horizon=30), {"dirt": -9.4, "grass": -1.1, "target": 0})
    assert client.plan(drawn([".g...T"], horizon=80), posterior).goal_probability == 1
