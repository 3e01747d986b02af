"""A simulated robot that crosses the example site and meets a spill that is on no map.

docs/robot.md stores the site and the posterior that it uses. All lengths are in metres.
"""

import itertools
import math
import sys

import ird

ROBOT_RADIUS = 0.3
SPILL_RADIUS = 0.6
SENSOR_RANGE = 1.5
SENSOR_GRAIN = 0.025


def distance(a: ird.Pose, b: ird.Pose) -> float:
    return math.hypot(a.x - b.x, a.y - b.y)


class SpillSensor:
    """Stands in for the robot's perception: it reports each point of the spill once, when in range."""

    def __init__(self, centre: ird.Pose) -> None:
        steps = round(SPILL_RADIUS / SENSOR_GRAIN)
        points = (ird.Pose(x=centre.x + i * SENSOR_GRAIN, y=centre.y + j * SENSOR_GRAIN)
                  for i, j in itertools.product(range(-steps, steps + 1), repeat=2))
        self._centre = centre
        self._unseen = [point for point in points if distance(point, centre) <= SPILL_RADIUS]

    def sense(self, robot: ird.Pose) -> list[ird.CellChange]:
        if distance(robot, self._centre) > SENSOR_RANGE + SPILL_RADIUS:
            return []
        seen = [point for point in self._unseen if distance(point, robot) <= SENSOR_RANGE]
        self._unseen = [point for point in self._unseen if distance(point, robot) > SENSOR_RANGE]
        return [ird.CellChange(pose=point, features={"spill": 1}) for point in seen]


def drive(client: ird.Client) -> None:
    robot, goal = ird.Pose(x=2, y=2), ird.Pose(x=22, y=12)
    replans, driven, clearance = 0, 0.0, math.inf
    with client.control_route("mdps/workshop", "posteriors/workshop", goal, robot_radius=ROBOT_RADIUS) as stream:
        course = stream.step(robot, waypoint_count=10_000)
        if course.HasField("stop"):
            sys.exit(f"Stopped: {course.stop.message}")
        spill = course.move.poses[len(course.move.poses) // 2]
        sensor = SpillSensor(spill)

        # A real controller does this at each tick.
        while (reply := stream.step(robot, sensor.sense(robot))).HasField("move"):
            replans += reply.replanned
            driven += distance(robot, reply.move.poses[0])
            robot = reply.move.poses[0]
            clearance = min(clearance, distance(robot, spill) - SPILL_RADIUS - ROBOT_RADIUS)
    if reply.stop.reason != ird.Stop.REASON_ARRIVED:
        sys.exit(f"Stopped: {reply.stop.message}")
    print(f"Arrived after {driven:.2f} m and {replans} replans, clear of the spill by {clearance:.2f} m")
    if clearance < -SENSOR_GRAIN:
        sys.exit("Drove into the spill")


if __name__ == "__main__":
    with ird.Client() as connected:
        drive(connected)
