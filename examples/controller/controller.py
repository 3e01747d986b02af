"""A controller to copy. It drives the simulated robot of simulation.py; put your own in its place.

docs/robot.md stores the site and the posterior that it uses.
"""

import sys

from simulation import Robot

import ird

PATIENCE = 60  # Seconds that the robot waits for its way to clear.


def drive(stream: ird.ControlStream, robot: Robot) -> str | None:
    """Returns why the robot gave up, or None once it has arrived."""
    last_moved = robot.time
    while robot.time - last_moved < PATIENCE:
        try:
            # Each patch replaces what was reported there before, so whatever has gone is cleared.
            reply = stream.step(robot.pose, patches=[robot.costmap(), robot.segmentation()], time=robot.time,
                                waypoint_count=10, timeout=0.5)
        except ird.IrdError as error:
            trouble = error.message  # The stream keeps the report, and resumes by itself.
            robot.halt()
            continue
        for rejected in reply.rejected:
            print(f"Left out: {rejected.message}", file=sys.stderr)
        if reply.HasField("move"):
            robot.follow(reply.move.poses)
            last_moved = robot.time
            continue
        trouble = reply.stop.message  # People walk on, and a designer may answer, so it keeps asking.
        robot.halt()
        if reply.stop.reason == ird.Stop.REASON_ARRIVED:
            return None
    return trouble


if __name__ == "__main__":
    simulated = Robot()
    with ird.Client() as client, client.control_route("workshop", "workshop", goal=ird.Pose(x=22, y=12),
                                                      robot_radius=0.3, goal_tolerance=0.1) as route:
        if reason := drive(route, simulated):
            sys.exit(f"Gave up: {reason}")
    print(simulated.summary())
