"""Deployments on one server. tests/fleet has the replicas, the kills and the load."""

import queue
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest

import ird
from drawn import COSTS, YARD, drawn, infer, learn, ramp, write
from ird.v1.control_pb2 import ControlRequest, ControlResponse
from ird.v1.deployment_pb2 import RollbackDeploymentRequest
from ird.v1.route_pb2 import PlanRouteRequest
from processes import eventually

# The short way east is by the top row, and the long way by the bottom one.
HALL = [".......", ".#####.", ".#####.", "......."]
START, GOAL, SHORT, LONG = ird.Cell(), ird.Cell(x=6), 6, 12


def deploy(client, rows=HALL, name="hall", prices=None, risk=None, **options):
    prices = write(client, drawn(rows, **options), prices or {"dirt": -1})
    return client.create_deployment(name, prices.name.split("/")[1], infer(client, prices), risk=risk)


def sensed(feature, x, y):
    return ird.CellChange(cell=ird.Cell(x=x, y=y), features={feature: 1, "dirt": 0})


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def length(client, **options):
    return client.plan_route("hall", start=START, goal=GOAL, **options).length


def test_a_stream_follows_each_revision_and_keeps_what_it_sensed(client, server, connect):
    deploy(client)
    robot = connect(server.address)
    robot.open(ControlRequest(route=PlanRouteRequest(deployment="deployments/hall", goal=GOAL, robot="r1")))
    reply = robot.step(START, [sensed("spill", 3, 0), ird.CellChange(cell=ird.Cell(x=3, y=3), blocked=True)])
    assert (reply.stop.reason, reply.revision) == (ird.Stop.REASON_UNFAMILIAR, 1)
    [status] = client.list_robots("hall")
    assert (status.robot, status.cell, status.stop.unfamiliar_features) == ("r1", START, ["spill"])

    answer = client.answer(deployment="hall", prices={"spill": (20, "dirt")})
    assert (answer.newly_familiar_features, len(answer.closed_encounters)) == (["spill"], 1)
    reply = robot.step()  # The long way would be cheaper, were the obstacle forgotten.
    assert (reply.revision, reply.move.remaining_cost) == (2, pytest.approx(25, rel=0.03))
    assert not client.list_encounters("hall")

    client.rollback_deployment("hall")
    assert robot.step().stop.reason == ird.Stop.REASON_UNFAMILIAR
    assert [one.state for one in client.list_encounters("hall")] == [ird.Encounter.STATE_OPEN]
    client.delete_deployment("hall")
    assert robot.step().stop.reason == ird.Stop.REASON_DEPLOYMENT
    deploy(client, prices={"dirt": -1, "spill": -2})
    assert robot.step().move.remaining_cost == pytest.approx(7, rel=0.03) and robot.resumptions == 0


def test_a_new_map_keeps_a_robot_and_its_hazards_where_they_are(client):
    hall = deploy(client, frame=ird.MapFrame(resolution=1))
    stream = client.control_route(hall, goal=ird.Pose(x=6.5, y=3.5))
    assert stream.step(ird.Pose(x=0.5, y=3.5), [sensed("spill", 3, 0)]).move.poses[0].y == 2.5
    moved = drawn(["##" + row for row in HALL], frame=ird.MapFrame(resolution=1, origin=ird.Pose(x=-2)))
    hall.mdp = client.create_mdp("wider", moved).name
    hall = client.update_deployment(hall)
    for _ in range(2):  # On the open stream, and then from what the client remembers.
        reply = stream.step()
        assert (reply.revision, reply.move.cells[0].x, reply.move.poses[0].y) == (2, 2, 2.5)
        stream.close()
    stream.step()
    hall.mdp = client.create_mdp("unframed", drawn(HALL)).name
    client.update_deployment(hall)
    assert stream.step(START).HasField("stop")


def test_encounters_merge_and_count_each_trip_once(client):
    deploy(client)
    for name, cells in (("a", [3]), ("b", [4]), ("c", [3, 4])):
        with client.control_route("hall", goal=GOAL, robot=name) as stream:
            for x in cells:
                assert stream.step(START, [sensed("spill", x, 0)]).move.cells[0].y == 1
                client.list_encounters("hall")
    with client.control_route("hall", goal=GOAL, robot="d") as stream:
        stream.step(START, [sensed("spill", 3, 0), sensed("glass", 3, 3)])
    [spill] = [one for one in client.list_encounters("hall") if one.features == ["spill"]]
    assert [(corner.x, corner.y) for corner in spill.polygon] == box(3, 0, 5, 1)
    assert (spill.stop_count, spill.detour_count, spill.detour_length) == (1, 3, 3 * (LONG - SHORT))
    assert [visit.robot for visit in spill.visits] == list("abcd") and spill.sensed

    client.add_zone("hall", encounter=spill)
    assert length(client) == LONG
    client.answer(deployment="hall", prices={"spill": "dirt"})
    assert length(client) == SHORT


def test_no_robot_can_fill_the_store_or_push_out_anothers_encounter(client):
    deploy(client)
    for number in range(230):
        with client.control_route("hall", goal=GOAL, robot="noisy" if number else "quiet") as stream:
            stream.step(START, [sensed(f"thing_{number}", 3, 0)])
        if number % 20 == 0:
            client.list_encounters("hall")
    encounters = client.list_encounters("hall")
    assert len(encounters) == 200 and encounters[-1].features == ["thing_0"]


def test_an_encounter_closes_only_once_all_of_it_is_familiar(client):
    posterior = learn(client, drawn(YARD, layers={"slope": ramp(6, 5, 10)}), COSTS | {"slope": -0.1})
    hill = client.create_mdp("hill", drawn(["....T"], layers={"slope": [[0, 20, 30, 0, 0]]}))
    client.create_deployment("hall", hill, posterior)
    assert client.plan("hall", robot="planner").fence.stopped
    for most, is_open in ((25, True), (35, False)):
        client.answer(deployment="hall", limits={"slope": (None, most)})
        assert len(client.list_encounters("hall")) == is_open
    [closed] = client.list_encounters("hall", include_closed=True)
    assert (closed.features, closed.stop_count, closed.sensed) == (["slope"], 1, False)


def test_plans_and_targets_follow_a_deployment_too(client):
    world = client.create_mdp("field", drawn([".L.T", "...."]))
    client.create_deployment("hall", world, learn(client, drawn(YARD), COSTS))
    streams = client.control_plan("hall"), client.control_target("hall", None, -8)
    assert streams[0].step().move.action == 1 and streams[1].step().move.action != 3
    [lava] = client.list_encounters("hall")
    assert (lava.features, lava.detour_length) == (["lava"], 2)
    client.answer(deployment="hall", prices={"lava": "dirt"})
    replies = [stream.step() for stream in streams]
    assert [reply.revision for reply in replies] == [2, 2] and replies[0].move.action == 3
    assert client.rate_cells("hall").revision == client.score_policy("hall", None, [3] * 8).revision == 2


def test_a_preview_shows_what_would_change_and_stores_nothing(client):
    deploy(client)
    with client.control_route("hall", goal=GOAL) as stream:
        stream.step(START, [sensed("spill", 3, 0)])
    client.plan_route("hall", start=START, goal=ird.Cell(y=3))
    before = client.list_posteriors(), client.list_proxy_rewards(), client.list_revisions("hall")
    preview = client.answer(deployment="hall", prices={"spill": -2}, preview=True)
    [change] = preview.trip_changes
    assert (preview.trip_count, change.before.length, change.after.length) == (2, LONG, SHORT)
    assert preview.newly_familiar_features == ["spill"]
    assert before == (client.list_posteriors(), client.list_proxy_rewards(), client.list_revisions("hall"))

    client.add_zone("hall", box(0, 3, 1, 4), keep_out=True)
    with pytest.raises(ird.IrdError, match="has changed since it was read.*added zone-2"):
        client.answer(deployment="hall", prices={"spill": -2}, etag=preview.deployment.etag)


def test_an_answer_names_its_parent_and_is_found_again(client):
    first = client.create_posterior("odd-v7", write(client, drawn(HALL), {"dirt": -1}))
    world = first.proxy_rewards[0].split("/")[1]
    child, again, sibling = (client.answer(first, world, prices={"mud": price}).posterior for price in (-2, -2, -3))
    assert child == again and (child.name, child.parent) == ("posteriors/odd-v7-v2", first.name)
    assert (sibling.version, sibling.parent) == (3, first.name)
    grandchild = client.answer(child, forbid="mud").posterior
    assert (grandchild.name, grandchild.parent, grandchild.origin) == ("posteriors/odd-v7-v4", child.name, first.name)
    assert client.answer(grandchild, forbid="mud").posterior == grandchild
    client.delete_posterior(first)


def test_a_zone_holds_until_it_expires_on_open_streams_too(client):
    deploy(client)
    stream = client.control_route("hall", start=START, goal=GOAL)
    client.add_zone("hall", [(3.4, 0), (3.5, 0), (3.5, 0.1)], keep_out=True, zone_id="thin")
    assert stream.step().move.cells[0].y == 1 and length(client) == LONG
    client.delete_zone("hall", "thin")
    assert stream.step().move.cells[0].x == 1
    client.add_zone("hall", box(3, 0, 4, 1), keep_out=True, lifetime=3)
    began = time.monotonic()
    assert stream.step().move.cells[0].y == 1
    eventually(lambda: stream.step().move.cells[0].x == 1)
    assert time.monotonic() - began > 2 and length(client) == SHORT
    for zone, words in (({"polygon": box(9, 9, 10, 10), "keep_out": True}, "covers no cell"),
                        ({"polygon": box(0, 0, 1, 1)}, "would do nothing"),
                        ({"polygon": box(0, 0, np.nan, 1), "keep_out": True}, "zone.polygon"),
                        ({"encounter": "none"}, "has no encounter")):
        with pytest.raises(ird.IrdError, match=words):
            client.add_zone("hall", **zone)


def test_a_robot_may_be_more_cautious_than_its_deployment_but_not_less(client):
    hall = deploy(client, ["...L...", *HALL[1:]], risk=ird.Risk(alpha=0.9))
    assert length(client, risk=ird.Risk(alpha=1)) == LONG
    for options in ({"risk": ird.Risk(alpha=0.8)}, {"risk": ird.Risk(disable_fence=True)}, {"allow_unfamiliar": True},
                    {"risk": ird.Risk(zero_layers=["slope"])}, {"perception": ird.Perception(unpriced_share=0.9)},
                    {"perception": ird.Perception(classified_share=0.1)}):
        with pytest.raises(ird.IrdError) as refusal:
            client.control_route("hall", start=START, goal=GOAL, **options).step()
        assert refusal.value.reason == "LOOSER_THAN_DEPLOYMENT"

    hall.risk.disable_fence = True
    hall = client.update_deployment(hall)
    bold = client.control_route("hall", start=START, goal=GOAL, allow_unfamiliar=True)
    assert bold.step(changes=[sensed("spill", 3, 3)]).HasField("move")
    hall.risk.disable_fence = False
    client.update_deployment(hall)
    assert bold.step().stop.reason == ird.Stop.REASON_UNFAMILIAR


def test_operators_who_act_at_once_lose_nothing_in_silence(client):
    hall = deploy(client)

    def update(alpha):
        mine = ird.Deployment()
        mine.CopyFrom(hall)
        mine.risk.alpha = alpha
        try:
            return client.update_deployment(mine).risk.alpha
        except ird.IrdError as error:
            assert error.code == grpc.StatusCode.ABORTED

    with ThreadPoolExecutor(6) as pool:
        [winner] = filter(None, pool.map(update, [0.81, 0.82, 0.83, 0.84, 0.85, 0.86]))
        zones = pool.map(lambda x: client.add_zone("hall", box(x, 3, x + 1, 4), keep_out=True), range(3))
        answers = pool.map(lambda name: client.answer(deployment="hall", prices={name: -2}), ["oil", "sand", "paint"])
        assert len(list(zones)) == len(list(answers)) == 3
    hall = client.get_deployment("hall")
    assert (hall.revision, hall.risk.alpha, len(hall.zones)) == (8, winner, 3)
    assert {"oil", "sand", "paint"} <= {weight.feature for weight in client.get_posterior(hall.posterior).weights}


def test_rollbacks_go_further_back_and_what_is_in_use_stays(client):
    first = deploy(client)
    with pytest.raises(ird.IrdError, match="nothing to roll back"):
        client.rollback_deployment("hall")
    for name in ("oil", "sand"):
        client.answer(deployment="hall", prices={name: -2})
    for delete in (lambda: client.delete_mdp(first.mdp), lambda: client.delete_posterior(first.posterior + "-v3")):
        with pytest.raises(ird.IrdError, match="deployments/hall"):
            delete()
    request = RollbackDeploymentRequest(name=first.name, request_id="sent twice")
    assert [client._call("RollbackDeployment", request, ird.Deployment).revision for _ in range(2)] == [4, 4]
    assert client.rollback_deployment("hall").posterior == first.posterior
    assert [one.restored_revision for one in client.list_revisions("hall")] == [1, 2, 0, 0, 0]
    client.delete_posterior(first.posterior + "-v3")
    with pytest.raises(ird.IrdError, match="has been deleted"):
        client.rollback_deployment("hall", 3)


def test_an_encounter_is_logged_and_counted(capfd):
    flags = "--log-level=info", "--metrics-listen=127.0.0.1:0"
    with ird.LocalServer(*flags) as server, ird.Client(server.address) as client:
        deploy(client, [".L."])
        stream = client.control_route("hall", start=START, goal=ird.Cell(x=2), robot='r"1')
        stream.step()
        log = []
        eventually(lambda: log.append(capfd.readouterr().err) or '"event":"encounter"' in "".join(log))
        assert r'"robot":"r\"1","outcome":"stopped","message":"lava"' in "".join(log)
        address = server.process.stdout.readline().split()[-1]
        metrics = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://{address}/metrics").read()
        for series in (b"ird_encounters_total", b"ird_robots_fenced"):
            assert series + b'{deployment="deployments/hall"} 1' in metrics


def test_a_camera_that_sees_plain_ground_does_not_lift_a_zone(client):
    deploy(client, ["......."], frame=ird.MapFrame(resolution=1))
    plain = ird.patch((0, 0), 1, classes=["dirt", "gravel"], labels=[[0] * 7])
    with client.control_route("hall", goal=GOAL) as stream:
        assert stream.step(START, patches=[plain]).HasField("move")
        client.add_zone("hall", box(3, 0, 4, 1), features={"oil": 1})
        assert stream.step(START, patches=[plain]).stop.unfamiliar_features == ["oil"]
        other = ird.patch((3, 0), 1, classes=["dirt", "gravel"], labels=[[1]])
        assert stream.step(START, patches=[other]).stop.unfamiliar_features == ["gravel"]
        assert stream.step(START, patches=[plain]).stop.unfamiliar_features == ["oil"]


def test_the_order_of_zones_can_be_changed(client):
    deploy(client, ["......."])
    client.add_zone("hall", box(3, 0, 4, 1), features={"dirt": 1})
    hall = client.add_zone("hall", box(3, 0, 4, 1), features={"oil": 1})
    assert client.plan_route("hall", start=START, goal=GOAL, allow_partial=True).partial
    hall.zones.sort(key=lambda zone: zone.id, reverse=True)
    client.update_deployment(hall)
    assert length(client) == SHORT


def test_an_obstacle_that_has_expired_does_not_trouble_the_next_revision(client, server):
    deploy(client)
    requests = queue.SimpleQueue()
    with grpc.insecure_channel(server.address) as channel:
        replies = channel.stream_stream("/ird.v1.IrdService/Control", ControlRequest.SerializeToString,
                                        ControlResponse.FromString)(iter(requests.get, None))
        requests.put(ControlRequest(route=PlanRouteRequest(deployment="deployments/hall", goal=GOAL), cell=START,
                                    time=0, changes=[ird.CellChange(cell=ird.Cell(x=3), blocked=True, lifetime=1)]))
        requests.put(ControlRequest(time=5))
        assert next(replies).HasField("move") and next(replies).HasField("move")
        client.add_zone("hall", box(3, 3, 4, 4), keep_out=True)
        requests.put(ControlRequest(time=6))
        requests.put(None)
        reply = next(replies)
    assert reply.HasField("move") and reply.revision == 2 and not reply.rejected


def test_an_answer_is_not_taken_from_a_deleted_posterior_of_the_same_name(client):
    prices = write(client, drawn(HALL), {"dirt": -1})
    for cost in -1.0, -7.0:
        first = client.create_posterior("own", prices, samples={"dirt": [cost] * 10})
        child = client.answer(first, forbid=["oil"]).posterior
        assert set(client.get_posterior(child).samples.weights) == {cost}
        client.delete_posterior(first)


def test_each_trip_of_a_shuttle_counts(client):
    deploy(client)
    with client.control_route("hall", goal=GOAL) as stream:
        for here, there in [(START, GOAL), (GOAL, START)] * 2:
            stream.step(here, [sensed("spill", 3, 0)], goal=there)
            stream.step(here, goal=there)
    assert [one.detour_count for one in client.list_encounters("hall")] == [4]
