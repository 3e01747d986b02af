"""Drivable routes and perception, judged by geometry worked out here."""

import json
import math
import subprocess
from types import SimpleNamespace as Fields

import numpy as np
import pytest

import ird
from drawn import infer, write

CELL, RADIUS = 0.1, 0.3
PRICES = {"floor": -1, "carpet": -3}
LEGEND = {".": "floor", "c": "carpet", "w": "wet", "#": ird.Terrain(blocked=True),
          "k": ird.Terrain(features={"floor": 1}, keep_out=True), ">": ird.Terrain(features={"floor": 1}, one_way=0)}


def at(x, y):
    return ird.Pose(x=x, y=y)


def hall(*boxes):
    """12 m by 8 m. A box is a symbol, then its left, bottom, right and top in metres."""
    cells = np.full((80, 120), ".")
    for symbol, *edges in boxes:
        left, bottom, right, top = (round(edge / CELL) for edge in edges)
        cells[bottom:top, left:right] = symbol
    return ird.grid(["".join(row) for row in cells[::-1]], LEGEND, frame=ird.MapFrame(resolution=CELL), diagonal=True)


def points(poses):
    return np.array([(pose.x, pose.y) for pose in poses])


def gap(poses, *boxes):
    """The least distance from the lines between the poses to any of the boxes."""
    path = points(poses)
    path = np.concatenate([path[:-1] + share * np.diff(path, axis=0) for share in np.linspace(0, 1, 5)] + [path])
    return min(np.linalg.norm(path - np.clip(path, box[1:3], box[3:]), axis=1).min() for box in boxes)


@pytest.fixture
def prices(client):
    return infer(client, write(client, hall(("c", 1, 1, 2, 2)), PRICES))


@pytest.fixture
def route(client, prices):
    return lambda world, start, goal, **options: client.plan_route(world, prices, at(*start), at(*goal),
                                                                   robot_radius=RADIUS, **options)


@pytest.fixture
def robot(client, prices):
    return lambda world, goal=(11, 4), **options: client.control_route(world, prices, at(*goal), robot_radius=RADIUS,
                                                                       **options)


def test_open_floor_gives_a_straight_line_from_the_very_start_to_the_very_goal(route):
    found = route(hall(), (1.03, 1.01), (10.57, 4.42))
    assert points(found.poses)[[0, -1]] == pytest.approx(np.array([(1.03, 1.01), (10.57, 4.42)]))
    assert found.length == pytest.approx(math.hypot(9.54, 3.41), rel=1e-4)
    assert route(hall(), (1.05, 1.05), (10.55, 4.45), exact=True).length == pytest.approx(6.1 + 3.4 * math.sqrt(2))


@pytest.mark.parametrize("symbol", "#kw")
def test_a_margin_is_kept_where_there_is_room(route, symbol):
    box = symbol, 5, 0, 7, 4.5
    assert gap(route(hall(box), (1, 2), (11, 2)).poses, box) > RADIUS + 0.4
    assert RADIUS - 1e-6 <= gap(route(hall(box), (1, 2), (11, 2), margin=0).poses, box) < RADIUS + 0.15


def test_a_door_that_only_just_fits_is_taken(route):
    walls = ("#", 6, 0, 6.2, 5), ("#", 6, 5.7, 6.2, 8)
    assert gap(route(hall(*walls), (1, 1), (11, 1)).poses, *walls) >= RADIUS - 1e-6


@pytest.mark.parametrize("seed", range(12))
def test_smoothing_never_cuts_into_what_the_search_kept_off(route, seed):
    random = np.random.default_rng(seed)
    corners = random.integers((22, 0), (88, 72), (11, 2))
    boxes = [("#kw"[i % 3], *(CELL * corner), *(CELL * (corner + random.integers(1, 12, 2))))
             for i, corner in enumerate(corners)]
    exact = route(hall(*boxes), (1, 4), (11, 4), exact=True)
    found = route(hall(*boxes), (1, 4), (11, 4))
    assert gap(found.poses, *boxes) >= RADIUS - 1e-6 and found.length < 1.5 * exact.length


def test_the_whole_disc_pays_for_its_ground(route):
    boxes = ("c", 0, 0, 12, 3.9), ("c", 0, 4.1, 12, 8)  # A strip of floor a third as wide as the robot.
    found = route(hall(*boxes), (1, 4), (11, 4))
    share = 2 * (math.asin(1 / 3) + math.sqrt(8) / 9) / math.pi
    assert found.cost * CELL / found.length == pytest.approx(share + 3 * (1 - share), rel=0.1)


def test_a_goal_against_a_shelf_needs_a_tolerance(route):
    world = hall(("#", 8, 2, 9, 6))
    with pytest.raises(ird.IrdError) as refusal:
        route(world, (1, 4), (7.9, 4))
    assert refusal.value.reason == "BAD_GOAL" and 7.6 <= refusal.value.pose.x <= 7.7
    assert 7.6 <= route(world, (1, 4), (7.9, 4), goal_tolerance=0.4).poses[-1].x <= 7.7


def test_a_refusal_gives_the_features_and_the_place(route):
    with pytest.raises(ird.IrdError) as refusal:
        route(hall(("w", 6, 0, 7, 8)), (1, 4), (11, 4))
    assert (refusal.value.reason, refusal.value.features) == ("UNFAMILIAR_GROUND", ["wet"])
    assert 5.6 < refusal.value.pose.x < 6.2


def test_points_are_passed_in_order(route):
    path = points(route(hall(), (1, 1), (11, 1), via=[at(8, 7), at(3, 6)]).poses)
    first, second = (np.linalg.norm(path - place, axis=1) for place in ((8, 7), (3, 6)))
    assert max(first.min(), second.min()) < CELL / 2 and first.argmin() < second.argmin()


@pytest.mark.parametrize("exact", [False, True])
def test_a_one_way_aisle_is_driven_one_way(route, exact):
    world = hall(("#", 3, 2, 9, 6), (">", 3, 0, 9, 2))
    assert points(route(world, (1, 1), (11, 1), exact=exact).poses)[:, 1].max() < 2
    assert points(route(world, (11, 1), (1, 1), exact=exact).poses)[:, 1].max() > 6


def test_an_explanation_adds_up_and_names_the_detour(route):
    box = "w", 5, 0, 6, 5
    found = route(hall(box, ("c", 9, 0, 10, 8)), (1, 2), (11, 2), explain=True)
    why = found.explanation
    assert sum(terrain.length for terrain in why.terrains) == pytest.approx(found.length)
    assert sum(terrain.cost for terrain in why.terrains) == pytest.approx(found.cost * CELL)
    assert why.least_clearance.length == pytest.approx(gap(found.poses, box) - RADIUS, abs=CELL)
    assert [list(detour.unfamiliar_features) for detour in why.detours] == [["wet"]]
    assert why.detours[0].extra_length == pytest.approx(found.length - 10, abs=0.05)


def test_a_noisy_pose_does_not_change_sides(robot):
    noise, sides = np.random.default_rng(0), set()
    with robot(hall(("#", 5.5, 3.5, 6.5, 4.5))) as stream:
        for _ in range(60):
            person = ird.CellChange(pose=at(noise.uniform(1, 11), 7.8), blocked=True)
            reply = stream.step(at(*noise.normal((2, 4), 0.03)), [person], waypoint_count=200)
            sides.add(points(reply.move.poses)[:, 1].mean() > 4)
    assert len(sides) == 1


def test_a_pose_that_drifts_into_a_wall_is_led_back(robot):
    with robot(hall(("#", 6, 0, 6.1, 6))) as stream:
        stream.step(at(5.65, 2))
        move = stream.step(at(6.08, 2), waypoint_count=4).move
    assert move.escaping and move.poses[-1].x < 5.9


def test_an_obstacle_is_forgotten_and_a_spill_is_not(robot):
    barrier = np.ones((80, 2), int)
    with robot(hall()) as stream:
        reply = stream.step(at(1, 4), patches=[ird.patch((6, 0), CELL, obstacles=100 * barrier)], time=0)
        assert reply.stop.reason == stream.step(time=29).stop.reason == ird.Stop.REASON_NO_WAY
        assert stream.step(time=31).HasField("move")
        stream.step(patches=[ird.patch((6, 0), CELL, classes=["floor", "oil"], labels=barrier)])
        assert list(stream.step(time=1e6, goal=at(11, 7)).stop.unfamiliar_features) == ["oil"]
        assert stream.step(patches=[ird.patch((6, 0), CELL, classes=["floor"], labels=0 * barrier)]).HasField("move")
        stream.step(patches=[ird.patch((6, 0), CELL, classes=["floor", "oil"], labels=barrier)])
        assert stream.step(clear=True).HasField("move")


@pytest.mark.parametrize("shares, stopped_by", [
    ((0.85, 0, 0.15), []), ((0.5, 0.4, 0.1), []), ((0.7, 0, 0.3), ["oil"]), ((0.3, 0.1, 0), ["unclassified"]),
    ((math.nan,) * 3, [])])
def test_probabilities_are_read_by_their_thresholds(robot, shares, stopped_by):
    seen = ird.patch((6, 0), 0.05, classes=["floor", "carpet", "oil"], probabilities=np.tile(shares, (160, 8, 1)))
    with robot(hall()) as stream:
        reply = stream.step(at(1, 4), patches=[seen])
    assert list(reply.stop.unfamiliar_features) == stopped_by and reply.HasField("move") == (not stopped_by)


def test_a_turned_occupancy_grid_lands_where_it_lies(robot):
    turn = Fields(x=0, y=0, z=math.sqrt(0.5), w=math.sqrt(0.5))  # Its x axis is the map's y axis.
    info = Fields(resolution=0.2, width=30, height=2, origin=Fields(position=Fields(x=6, y=0), orientation=turn))
    with robot(hall()) as stream:
        seen = ird.from_occupancy_grid(Fields(info=info, data=[100] * 30 + [-1] * 30))
        poses = stream.step(at(1, 4), patches=[seen], waypoint_count=1000).move.poses
    assert RADIUS <= gap(poses, ("#", 5.8, 0, 6, 6)) < 1.2


def test_a_person_on_the_goal_stops_only_a_robot_that_is_near(robot):
    with robot(hall()) as stream:
        reply, here = stream.step(at(1, 4), [ird.CellChange(pose=at(11, 4), blocked=True)]), None
        for _ in range(200):
            if reply.HasField("move"):
                reply = stream.step(here := reply.move.poses[0])
        assert reply.stop.reason == ird.Stop.REASON_NO_WAY and 8 < here.x < 10.7
        assert stream.step(changes=[ird.CellChange(pose=at(11, 4))]).HasField("move")


@pytest.mark.parametrize("along", [-0.2, -0.1, 0, 0.1, 0.2])
def test_a_robot_does_not_back_away_from_a_person_into_a_wall(client, along):
    world = ird.grid(["." * 100] * 40 + ["#" * 100], {".": "floor", "#": ird.Terrain(blocked=True)}, diagonal=True,
                     frame=ird.MapFrame(resolution=0.05))
    person = ird.patch((2.4 + along, 0.5), 0.05, obstacles=np.ones((4, 4), bool))
    with client.control_route(world, {"floor": -1}, ird.Pose(x=4.5, y=1), robot_radius=0.3) as stream:
        reply = stream.step(ird.Pose(x=2.5, y=0.42), patches=[person], waypoint_count=30)
    assert reply.move.escaping and min(pose.y for pose in reply.move.poses) >= 0.4


def test_a_mask_replaces_a_mask_but_never_a_map(server, prices, tmp_path):
    ird.Client(server.address).create_mdp("masked", hall())
    (tmp_path / "depot.pgm").write_text("precious")
    codes = [subprocess.run(["ird", "mask", "masked", "--posterior", prices.name, "--server", server.address, "--out",
                             tmp_path / name], capture_output=True).returncode
             for name in ("depot.yml", "mask.yaml", "mask.yaml")]
    assert codes == [2, 0, 0] and (tmp_path / "depot.pgm").read_text() == "precious"


def test_a_goal_in_a_long_narrow_corridor_is_refused(client):
    corridor = ird.grid(["." * 100_000] + ["#" * 100_000] * 2, {".": "floor", "#": ird.Terrain(blocked=True)})
    with pytest.raises(ird.IrdError) as refusal:
        client.plan_route(corridor, {"floor": -1}, ird.Cell(), ird.Cell(x=50_000), robot_radius=2)
    assert refusal.value.reason in ("BAD_GOAL", "NO_WAY")


def test_a_mask_gives_navfn_the_same_costs_and_the_fence(server, prices, tmp_path):
    boxes = ("w", 5, 3, 6, 4), ("k", 8, 6, 9, 7)
    ird.Client(server.address).create_mdp("hall", hall(*boxes, ("c", 1, 1, 2, 2)))
    subprocess.run(["ird", "mask", "hall", "--posterior", prices.name, "--radius", str(RADIUS), "--server",
                    server.address, "--out", tmp_path / "it's.yaml"], check=True, capture_output=True)
    grid = json.loads(subprocess.check_output(["ird", "convert", tmp_path / "it's.yaml"]))["grid"]
    levels = np.reshape(grid["layers"][0]["values"], (80, 120))[::-1]
    assert (50 + 0.8 * 254 * levels[15, 15]) / 50 == pytest.approx(3, abs=0.05) and levels[40, 10] == 0
    for y, row in enumerate(grid["rows"][::-1]):
        for x, symbol in enumerate(row):
            centre = np.array([x + 0.5, y + 0.5]) * CELL
            distance = min(np.linalg.norm(centre - np.clip(centre, box[1:3], box[3:])) for box in boxes)
            assert (symbol == "#") == (distance < RADIUS)
