"""One suite for both client libraries: against a server that fails on cue, and against real ones."""

import math
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.protobuf.empty_pb2 import Empty

import ird
from ird.v1 import resources_pb2 as resources
from ird.v1.control_pb2 import ControlRequest, ControlResponse, Move
from ird.v1.error_pb2 import Error, Status
from ird.v1.reward_pb2 import Reward, RewardTable, Weights
from ird.v1.route_pb2 import PlanRouteRequest
from processes import FULL_SIZE, SANITIZED, eventually, mebibytes, stalled

Code = grpc.StatusCode
DOWN = Code.UNAVAILABLE, Error()
BUSY = Code.RESOURCE_EXHAUSTED, Error(reason="BUSY", retry_delay=0.001)
TASK = PlanRouteRequest(mdp="mdps/depot")
HALL = ird.grid("..... ..... .....", {".": "floor"}, frame=ird.MapFrame(resolution=1))
PRICES = Reward(weights=Weights(values={"floor": -1}))
SLOW = 99  # The step whose reply waits to be released.


class Scripted:
    """`script` is how the next requests fail. Once it runs out, they succeed."""

    def __init__(self):
        self.script, self.received, self.memory, self.release = [], [], {}, threading.Event()
        kinds = {"Control": (grpc.stream_stream_rpc_method_handler, ControlRequest, self.control),
                 "GetMdp": (grpc.unary_unary_rpc_method_handler, resources.GetMdpRequest, lambda *_: ird.Mdp(uid="u1")),
                 "ListMdps": (grpc.unary_unary_rpc_method_handler, resources.ListMdpsRequest, self.list),
                 "DeleteMdp": (grpc.unary_unary_rpc_method_handler, resources.DeleteMdpRequest, self.delete)}
        handlers = {name: kind(handle, request.FromString, lambda reply: reply.SerializeToString())
                    for name, (kind, request, handle) in kinds.items()}
        self.server = grpc.server(ThreadPoolExecutor(4),
                                  [grpc.method_handlers_generic_handler("ird.v1.IrdService", handlers)],
                                  options=[("grpc.max_receive_message_length", -1)])
        self.address = f"127.0.0.1:{self.server.add_insecure_port('127.0.0.1:0')}"
        self.server.start()

    def receive(self, request, context):
        self.received.append(request)
        self.metadata = dict(context.invocation_metadata())
        if self.script:
            code, error = self.script.pop(0)
            detail = Status.Detail(type_url="type.googleapis.com/ird.v1.Error", value=error.SerializeToString())
            context.set_trailing_metadata([("grpc-status-details-bin", Status(details=[detail]).SerializeToString())])
            context.abort(code, "try again later, changes[0]: words decide nothing")

    def delete(self, request, context):
        self.receive(request, context)
        return Empty()

    def list(self, request, _):
        token = request.page_token + "x"  # A page may be empty and not the last.
        return resources.ListMdpsResponse(mdps=[ird.Mdp(name=token)] * (token != "xx"),
                                          next_page_token=token * (token != "xxx"))

    def control(self, requests, context):
        for request in requests:
            self.receive(request, context)
            if request.step == SLOW:
                self.release.wait()
            memory, self.memory = self.memory, {}
            yield ControlResponse(move=Move(action=request.step), memory=memory)


@pytest.fixture
def scripted():
    server = Scripted()
    yield server
    server.release.set()
    server.server.stop(0).wait()


def wall(x, y, blocked=True):
    return ird.CellChange(cell=ird.Cell(x=x, y=y), blocked=blocked)


def crossing(reward=PRICES):
    return ControlRequest(route=PlanRouteRequest(inline_mdp=HALL, reward=reward, start=ird.Cell(), goal=ird.Cell(x=4)))


def answered(step):
    try:
        return step()
    except ird.IrdError as error:
        assert error.code == Code.DEADLINE_EXCEEDED


def test_outages_and_overload_are_retried_for_the_same_uid(scripted, connect):
    scripted.script = [DOWN, BUSY, DOWN, (Code.NOT_FOUND, Error())]  # An earlier attempt had done it.
    connect(scripted.address).delete("mdps/a")
    assert [request.uid for request in scripted.received] == ["u1"] * 4


def test_a_refusal_is_not_retried_and_keeps_its_details(scripted, connect):
    detail = Error(reason="TOO_LARGE", field="a.b", features=["wet"], cell=ird.Cell(x=3))
    scripted.script = [(Code.RESOURCE_EXHAUSTED, detail)]
    with pytest.raises(ird.IrdError, match="words decide nothing") as refusal:
        connect(scripted.address).delete("mdps/a")
    error = refusal.value
    assert (error.reason, error.field, error.features, error.cell.x) == ("TOO_LARGE", "a.b", ["wet"], 3)
    assert error.retry_delay is None and len(scripted.received) == 1


def test_retries_can_be_turned_off(scripted, connect):
    scripted.script = [BUSY]
    with pytest.raises(ird.IrdError) as refusal:
        connect(scripted.address, retry_for=0).delete("mdps/a")
    assert (refusal.value.reason, refusal.value.retry_delay) == ("BUSY", 0.001)


def test_the_token_is_sent_as_a_bearer(scripted, connect, monkeypatch):
    monkeypatch.setenv("IRD_TOKEN", " secret\r\n")
    connect(scripted.address).delete("mdps/a")
    assert scripted.metadata["authorization"] == "Bearer secret"


def test_lists_follow_every_page(scripted, connect):
    assert connect(scripted.address).names() == ["x", "xxx"]


@pytest.mark.parametrize("failure", [DOWN, BUSY])
def test_a_broken_stream_sends_the_task_the_memory_and_its_whereabouts(scripted, connect, failure):
    library = connect(scripted.address)
    library.open(ControlRequest(route=TASK))
    scripted.memory = {1: b"one", 2: b"two"}
    assert not library.step(changes=[wall(1, 0)]).memory
    scripted.memory = {1: b"", 3: b"three"}
    library.step(ird.Cell(y=5), step=4)
    scripted.script = [failure]
    library.step(changes=[wall(2, 0)])
    last = dict(cell=ird.Cell(y=5), step=4, changes=[wall(2, 0)], waypoint_count=1)
    assert library.resumptions == 1
    assert scripted.received[2:] == [
        ControlRequest(**last), ControlRequest(**last, route=TASK, send_memory=True, memory={2: b"two", 3: b"three"})]


def test_a_step_after_a_timeout_keeps_the_stream_and_what_was_sensed(scripted, connect):
    library = connect(scripted.address)
    library.open(ControlRequest(route=TASK), timeout=0.05)
    assert answered(lambda: library.step(step=SLOW)) is None
    assert answered(lambda: library.step(step=5, changes=[wall(1, 1)])) is None
    scripted.release.set()
    assert eventually(lambda: answered(lambda: library.step(step=7))).move.action == 7
    assert [request.HasField("route") for request in scripted.received].count(True) == 1
    assert list(scripted.received[1].earlier_reports) == [ControlRequest(changes=[wall(1, 1)])]


def test_unanswered_obstacles_give_way_to_hazards(scripted, connect):
    library = connect(scripted.address, retry_for=0)
    library.open(ControlRequest(route=TASK))
    scan = ird.patch((0, 0), 1, obstacles=[[False] * 1000] * 1000)
    spill = ird.CellChange(cell=ird.Cell(), features={"spill": 1})
    scripted.script = [BUSY] * 9
    for report in [dict(changes=[spill])] + [dict(patches=[scan])] * 8:
        with pytest.raises(ird.IrdError):
            library.step(**report)
    library.step()
    assert [len(report.changes) for report in scripted.received[-1].earlier_reports] == [1, 0, 0, 0, 0]


def test_bad_changes_are_named_and_the_rest_apply(server, connect):
    library = connect(server.address)
    library.open(crossing())
    lost = ird.CellChange(pose=ird.Pose(x=math.nan), blocked=True)
    reply = library.step(changes=[lost, wall(2, 0), lost])
    assert [error.field for error in reply.rejected] == ["changes[0].pose.x", "changes[2].pose.x"]
    assert reply.stop.reason == ird.Stop.REASON_BAD_REPORT
    reply = library.step(changes=[wall(100 + i, 0) for i in range(20)])
    assert len(reply.rejected) == 20
    reply = library.step()
    assert not reply.rejected and reply.move.remaining_cost == pytest.approx(6) and library.resumptions == 0


def test_features_under_a_table_stop_the_robot_for_one_step(server, connect):
    library = connect(server.address)
    library.open(crossing(Reward(table=RewardTable(values=[-1] * 15))))
    reply = library.step(changes=[ird.CellChange(cell=ird.Cell(x=1), features={"wet": 1})])
    assert reply.stop.reason == ird.Stop.REASON_BAD_REPORT and reply.rejected[0].field == "changes[0].features"
    assert library.step().move.remaining_cost == pytest.approx(4)


def test_a_stream_resumes_on_another_server_with_its_goal_and_all_that_it_sensed(connect):
    with ird.LocalServer() as first, ird.LocalServer() as second:
        second.close()
        library = connect(f"ipv4:{first.address},{second.address}")
        library.open(crossing())
        assert library.step(changes=[wall(2, 0), wall(2, 2)]).move.remaining_cost == pytest.approx(6)
        library.step(ird.Cell(x=1), [wall(2, 2, blocked=False), wall(2, 1)], goal=ird.Goal(place={"cell": {"x": 3}}))
        with ird.LocalServer(f"--listen={second.address}"):
            first.close()
            assert library.step().move.remaining_cost == pytest.approx(6)
            assert library.resumptions == 1
            assert library.step(changes=[wall(2, 2)]).stop.reason == ird.Stop.REASON_NO_WAY


def test_keepalive_finds_a_frozen_server(server, connect):
    library = connect(server.address, retry_for=0, keepalive=1)
    library.open(crossing(), timeout=40)  # Recent gRPC would wait a minute, unless it is told otherwise.
    library.step()
    with stalled(server), pytest.raises(ird.IrdError) as failure:
        library.step()
    assert failure.value.reason == "NO_SERVER"


def test_a_noisy_robot_keeps_flat_memory_and_can_resume(connect, tmp_path):
    steps, noise = 20_000 if FULL_SIZE else 400, random.Random(1)
    scans = [[ird.CellChange(pose=ird.Pose(x=noise.gauss(5, 0.03), y=2 + i / 100 + noise.gauss(0, 0.03)), blocked=True)
              for i in range(500)] for _ in range(20)]
    with ird.LocalServer(f"--store={tmp_path}/ird.db") as server, ird.Client(server.address) as client:
        client.create_mdp("hall", ird.grid(["." * 200] * 200, {".": "floor"}, frame=ird.MapFrame(resolution=0.05),
                                           diagonal=True))
        library = connect(server.address)
        library.open(ControlRequest(route=PlanRouteRequest(
            mdp="mdps/hall", reward=PRICES, goal_pose=ird.Pose(x=9, y=4), robot_radius=0.25)))
        for step in range(steps):
            scan = scans[step % len(scans)]
            for change in scan[::7]:
                change.pose.x = noise.gauss(5, 0.03)
            cost = library.step(ird.Pose(x=1, y=4), scan, time=step / 20).move.remaining_cost
            if step == steps // 8:
                before = [mebibytes(pid) for pid in (library.pid, server.process.pid)]
        growth = [mebibytes(pid) - early for pid, early in zip((library.pid, server.process.pid), before)]
        server.close()
        with ird.LocalServer(f"--store={tmp_path}/ird.db", f"--listen={server.address}"):
            library.names()  # Connects.
            began = time.perf_counter()
            assert library.step().move.remaining_cost == pytest.approx(cost, rel=0.05)
            seconds = time.perf_counter() - began
    print(f"{steps} steps: client and server grew by {growth} MiB; it resumed in {1000 * seconds:.1f} ms")
    assert library.resumptions == 1 and cost > 8.5 / 0.05
    assert SANITIZED or max(growth) < 4
    assert seconds < 0.1 or not FULL_SIZE
