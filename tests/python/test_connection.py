"""Credentials, deadlines, retries and the control stream, against servers that stall, die and come back."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ird
from ird.credentials import is_loopback
from processes import eventually, stalled

HALL = ird.grid("..... ..... .....", {".": "floor"})
PRICES = {"floor": -1}


@pytest.fixture(scope="module")
def secrets(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("credentials")
    subprocess.run([Path(__file__).parents[2] / "tools/credentials.sh", folder], check=True)
    return folder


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


def failure(call):
    try:
        call()
    except ird.IrdError as error:
        return error


def test_sighup_withdraws_a_token_and_leaves_the_other_robots_alone(secrets: Path, tmp_path: Path) -> None:
    folder = shutil.copytree(secrets, tmp_path / "credentials")
    tokens = ["a" * 32, "b" * 32]
    (folder / "robot.token").write_text("\n".join(tokens))
    with ird.LocalServer(f"--credentials={folder}") as server:
        kept, withdrawn = (ird.Client(server.address, ca_file=folder / "ca.pem", token=token).control_route(
            HALL, PRICES, ird.Cell(x=4), start=ird.Cell()) for token in tokens)
        assert kept.step() == withdrawn.step()
        (folder / "robot.token").write_text(tokens[0])
        server.process.send_signal(signal.SIGHUP)
        assert eventually(lambda: failure(withdrawn.step)).reason == "UNAUTHENTICATED"
        assert kept.step().HasField("move") and kept.resumptions == 0


def test_a_program_ends_with_streams_open(server: ird.LocalServer) -> None:
    program = ("import ird, sys; client = ird.Client(sys.argv[1]); hall = ird.grid('..', {'.': 'floor'});"
               "streams = [client.control_route(hall, {'floor': -1}, ird.Cell(x=1)) for _ in range(8)];"
               "[stream.step(ird.Cell()) for stream in streams]")
    for _ in range(5):
        subprocess.run([sys.executable, "-c", program, server.address], check=True, timeout=60)


def test_a_delete_takes_only_the_resource_that_it_names(client: ird.Client) -> None:
    first = client.create_mdp("hall", HALL)
    client.delete_mdp(first)
    second = client.create_mdp("hall", HALL)
    assert failure(lambda: client.delete_mdp(first)) and client.get_mdp("hall").uid == second.uid


def test_a_lock_on_the_store_stops_no_route_and_keeps_no_abandoned_write(tmp_path: Path) -> None:
    with ird.LocalServer(f"--store={tmp_path}/ird.db") as server, ThreadPoolExecutor(6) as pool:
        client, hasty = ird.Client(server.address), ird.Client(server.address, timeout=0.5)
        client.create_mdp("hall", HALL)
        other = sqlite3.connect(tmp_path / "ird.db", isolation_level=None)
        other.execute("BEGIN IMMEDIATE")
        writes = pool.map(lambda i: failure(lambda: hasty.create_mdp(f"late{i}", HALL)), range(6))
        assert client.plan_route("hall", PRICES, ird.Cell(), ird.Cell(x=4)).cost == 4
        assert all(writes)
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(60) == 0
        other.close()
    with ird.LocalServer(f"--store={tmp_path}/ird.db") as server:
        assert len(ird.Client(server.address).list_mdps()) == 1


def test_a_flipped_bit_in_a_name_is_data_loss(tmp_path: Path) -> None:
    with ird.LocalServer(f"--store={tmp_path}/ird.db") as server:
        ird.Client(server.address).create_mdp("hall", HALL)
    store = sqlite3.connect(tmp_path / "ird.db", isolation_level=None)
    store.execute("UPDATE ird_records SET name = 'mdps/halm'")
    store.close()
    with ird.LocalServer(f"--store={tmp_path}/ird.db") as server:
        assert failure(lambda: ird.Client(server.address).get_mdp("hall")).reason == "DATA_LOSS"


def test_plans_and_targets_are_followed_step_by_step(client: ird.Client) -> None:
    world = ird.grid("..G", {".": "dirt", "G": ird.Terrain(goal=True)}, start=(0, 0), horizon=4)
    right = 3
    with client.control_plan(world, {"dirt": -1}) as stream:
        assert stream.step().move.action == stream.step(1, step=1).move.action == right
        assert stream.step(0, step=4).stop.reason == ird.Stop.REASON_EPISODE_OVER
    with client.control_target(world, {"dirt": 1}, 2) as stream:
        assert stream.step().move.action == right
