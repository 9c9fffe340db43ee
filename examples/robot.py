"""Plans a round robot's way across a ROS map, prints the waypoints in metres, and draws them as robot.png."""

from pathlib import Path

import mazefast

HERE = Path(__file__).parent
RADIUS = 0.3  # metres
DOCK, DESK = (-3.4, 0.2), (6.8, -2.0)

office = mazefast.load(HERE / "office.yaml")
free = mazefast.inflate(office, RADIUS / office.frame.resolution)  # where the robot's centre can be

# The dock is against a wall, so the robot sets out from the nearest place where it fits.
start, goal = (mazefast.nearest_open(free, office.to_cell(point)) for point in (DOCK, DESK))
route = mazefast.solve(free, start, goal, diagonal=True)
if route is None:
    raise SystemExit("the robot is too wide for every way there")

waypoints = mazefast.smooth(free, route)
for x, y in office.to_world(waypoints):
    print(f"{x:7.3f} {y:7.3f}")
print(f"{waypoints.cost * office.frame.resolution:.2f} m")

mazefast.render(office, waypoints, background=HERE / "office.png", scale=4).save("robot.png")
