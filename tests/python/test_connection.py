"""Credentials, deadlines, retries and the control stream, against servers that stall, die and come back."""

import os
import signal
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

import ird
from ird.credentials import is_loopback

HALL = ird.grid("..... ..... .....", {".": "floor"})
PRICES = {"floor": -1}


@pytest.fixture(scope="module")
def secrets(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("credentials")
    subprocess.run([Path(__file__).parents[2] / "tools/credentials.sh", folder], check=True)
    return folder


@contextmanager
def stalled(server: ird.LocalServer) -> Iterator[None]:
    server.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, server.process.pid, os.WSTOPPED)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)


def wall(x: int, y: int, blocked: bool = True) -> ird.CellChange:
    return ird.CellChange(cell=ird.Cell(x=x, y=y), blocked=blocked)


def test_tokens_and_certificates_give_their_roles(secrets: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    with ird.LocalServer(f"--credentials={secrets}") as server:
        monkeypatch.setenv("IRD_SERVER", server.address)
        with pytest.raises(ird.IrdError, match="UNAVAILABLE"):  # The system's authorities do not vouch for it.
            ird.Client(tls=True, retry_for=0).list_mdps()
        monkeypatch.setenv("IRD_CA_FILE", str(secrets / "ca.pem"))
        for stranger in (ird.Client(), ird.Client(token="wrong")):
            with pytest.raises(ird.IrdError, match="UNAUTHENTICATED"):
                stranger.list_mdps()
        ird.Client(cert_file=secrets / "designer.pem", key_file=secrets / "designer.key").create_mdp("hall", HALL)

        monkeypatch.setenv("IRD_TOKEN_FILE", str(secrets / "robot.token"))
        with ird.Client() as robot, robot.control_route("hall", PRICES, ird.Cell(x=4)) as stream:
            assert stream.step(ird.Cell()).move.remaining_cost == pytest.approx(4)
            with pytest.raises(ird.IrdError, match="PERMISSION_DENIED"):
                robot.delete_mdp("hall")
        ird.Client(token=(secrets / "designer.token").read_text()).delete_mdp("hall")


def test_a_token_never_travels_in_the_clear() -> None:
    for address in ("127.0.0.1:1", "localhost:1", "[::1]:1", "dns:///localhost:1", "ipv4:127.0.0.1:1,127.0.0.2:1"):
        assert is_loopback(address)
    for address in ("192.0.2.1:1", "localhost.invalid:1", "ipv4:127.0.0.1:1,192.0.2.1:1", "dns://localhost/a.invalid"):
        assert not is_loopback(address)
    with pytest.raises(ValueError, match="in the clear"):  # Refused before any channel exists.
        ird.Client("robot.invalid:1", token="secret")
    with pytest.raises(ValueError, match="printable ASCII") as refusal:
        ird.Client(token="secret\nx-other: 1")
    assert "secret" not in str(refusal.value)


def test_a_call_waits_for_a_server_to_come_back(server: ird.LocalServer, client: ird.Client) -> None:
    client.list_mdps()
    server.close()
    with pytest.raises(ird.IrdError, match=f"no ird-server answers at {server.address}"):
        ird.Client(server.address, retry_for=0.05).list_mdps()
    successors = []
    restart = threading.Timer(0.1, lambda: successors.append(ird.LocalServer(f"--listen={server.address}")))
    restart.start()
    client.retry_for = 100
    assert client.list_mdps() == []
    restart.join()
    successors[0].close()


def test_a_stalled_server_meets_the_deadline(server: ird.LocalServer, client: ird.Client) -> None:
    client.list_mdps()
    with stalled(server), pytest.raises(ird.IrdError, match="DEADLINE_EXCEEDED"):
        client.plan_route(HALL, PRICES, ird.Cell(), ird.Cell(x=1), timeout=0.05)


def test_keepalive_finds_a_half_dead_connection(server: ird.LocalServer) -> None:
    with ird.Client(server.address, keepalive=0.5, retry_for=100) as client:
        client.list_mdps()
        client.retry_for = 0
        with stalled(server), pytest.raises(ird.IrdError, match="UNAVAILABLE"):
            client.list_mdps()


def test_a_stream_resumes_on_another_server_with_all_its_changes() -> None:
    with ird.LocalServer() as first, ird.LocalServer() as second:
        second.close()
        with ird.Client(f"ipv4:{first.address},{second.address}", retry_for=100) as client:
            stream = client.control_route(HALL, PRICES, ird.Cell(x=4), start=ird.Cell())
            assert stream.step(changes=[wall(2, 0), wall(2, 2)]).move.remaining_cost == pytest.approx(6)
            stream.step(ird.Cell(x=1), [wall(2, 2, blocked=False), wall(2, 1)])
            with ird.LocalServer(f"--listen={second.address}"):
                first.close()
                assert stream.step().move.remaining_cost == pytest.approx(7)
                assert stream.resumptions == 1
                assert stream.step(changes=[wall(2, 2)]).stop.reason == ird.Stop.REASON_NO_WAY


def test_only_refused_changes_are_forgotten(server: ird.LocalServer, client: ird.Client) -> None:
    with client.control_route(HALL, PRICES, ird.Cell(x=4)) as stream:
        stream.step(ird.Cell())
        bad = [ird.CellChange(cell=ird.Cell(x=x), features={"wet": float("nan")}) for x in (0, 1)]
        for changes in ([bad[0], wall(2, 0), bad[1]], []):
            with pytest.raises(ird.IrdError, match="INVALID_ARGUMENT"):
                stream.step(changes=changes)
        assert stream.step().move.remaining_cost == pytest.approx(6)
        assert stream.step(changes=[wall(2, 0, blocked=False)]).move.remaining_cost == pytest.approx(4)
        with stalled(server), pytest.raises(ird.IrdError, match="DEADLINE_EXCEEDED"):
            stream.step(changes=[wall(2, 0)], timeout=0.05)
        assert stream.step(ird.Cell(x=1)).move.remaining_cost == pytest.approx(5)


def test_plans_and_targets_are_followed_step_by_step(client: ird.Client) -> None:
    world = ird.grid("..G", {".": "dirt", "G": ird.Terrain(goal=True)}, start=(0, 0), horizon=4)
    right = 3
    with client.control_plan(world, {"dirt": -1}) as stream:
        assert stream.step().move.action == stream.step(1, step=1).move.action == right
        assert stream.step(0, step=4).stop.reason == ird.Stop.REASON_EPISODE_OVER
    with client.control_target(world, {"dirt": 1}, 2) as stream:
        assert stream.step().move.action == right
