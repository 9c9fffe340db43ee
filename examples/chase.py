"""500 agents chase a moving target over terrain, while doors open and shut. Draws the end as chase.png."""

import numpy as np

import mazefast

AGENTS, TICKS, DOOR_TICKS = 500, 300, 20
rng = np.random.default_rng(1)

# Rooms of 15 x 15 cells, with mud in patches that costs up to nine times as much as the floor.
building = mazefast.generate((127, 127), "rooms", room_size=15, seed=1).walls
rows, cols = np.indices(building.shape)
mud = np.maximum(9 * np.sin(rows / 9) * np.cos(cols / 7), 1).astype(np.uint8)
in_a_wall = (rows % 16 == 15) | (cols % 16 == 15)
doors, floor = np.argwhere(in_a_wall & ~building), np.argwhere(~in_a_wall & ~building)

agents, target = rng.choice(floor, AGENTS), tuple(rng.choice(floor))
waits = np.zeros(AGENTS, int)  # ticks until each agent is out of its mud
catches = 0

for tick in range(TICKS):
    if tick % DOOR_TICKS == 0:  # a third of the doors shut, but none on anybody
        walls = building.copy()
        walls[tuple(doors[rng.random(len(doors)) < 1 / 3].T)] = True
        walls[tuple(agents.T)] = walls[target] = False
        world = mazefast.Maze(walls, costs=mud)
        escape = mazefast.flow(world, rng.choice(floor), diagonal=True)

    target = escape.next(target)
    pursuit = mazefast.flow(world, target, diagonal=True)  # one search serves every agent
    ready = waits == 0
    agents[ready] = pursuit.next(agents[ready])
    waits = np.where(ready, mud[tuple(agents.T)], waits) - 1

    caught = (agents == target).all(axis=1)  # these set out again from somewhere else
    agents[caught] = rng.choice(floor, caught.sum())
    catches += caught.sum()

print(f"{AGENTS} agents caught the target {catches} times in {TICKS} ticks")
mazefast.render(world, pursuit.route(agents[0]), field=pursuit.distances, scale=5).save("chase.png")
