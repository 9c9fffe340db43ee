"""Each generator in its plainest form. They draw as the kernels do, so a seed must give the very same maze."""

import itertools
from collections import deque

import numpy as np

from tests.oracle import NEIGHBOURS, neighbours


class Stream:
    """SplitMix64."""

    def __init__(self, state):
        self.state = state

    @classmethod
    def of(cls, seed, item=0):
        return cls(cls(cls(seed).draw() ^ item).draw())

    def draw(self):
        bits = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        return bits ^ bits >> 31

    def below(self, bound):
        while True:
            number, remainder = divmod((self.draw() >> 32) * bound, 2**32)
            if remainder >= 2**32 % bound:
                return number

    def coin(self):
        return self.draw() >> 63

    def among_four(self, choices):
        return choices[self.below(12) % len(choices)]

    def shuffled(self, items):
        result = []
        for item in items:
            place = self.below(len(result) + 1)
            result.append(item)
            result[-1], result[place] = result[place], item
        return result

    def ways(self):
        while True:
            bits = self.draw()
            yield from (NEIGHBOURS[bits >> shift & 3] for shift in range(0, 64, 2))


def rooms_of(shape):
    return list(itertools.product(*map(range, shape)))


def beside(shape, room, rooms, inside):
    return [other for other in neighbours(shape, room) if (other in rooms) == inside]


# A perfect generator takes the lattice's shape and a stream, and yields the pairs of rooms that it joins.


def backtracker(shape, stream):
    stack, seen = [(0, 0)], {(0, 0)}
    while stack:
        if fresh := beside(shape, stack[-1], seen, False):
            stack.append(stream.among_four(fresh))
            seen.add(stack[-1])
            yield stack[-2], stack[-1]
        else:
            stack.pop()


def all_doors(shape):
    pairs = (((row, col), other) for row, col in rooms_of(shape) for other in ((row, col + 1), (row + 1, col)))
    return [(room, other) for room, other in pairs if other[0] < shape[0] and other[1] < shape[1]]


def kruskal(shape, stream):
    sets = np.arange(shape[0] * shape[1]).reshape(shape)
    for room, other in stream.shuffled(all_doors(shape)):
        if sets[room] != sets[other]:
            sets[sets == sets[room]] = sets[other]
            yield room, other


def prim(shape, stream):
    room = divmod(stream.below(shape[0] * shape[1]), shape[1])
    joined, frontier = {room}, list(neighbours(shape, room))
    while frontier:
        item = stream.below(len(frontier))
        frontier[item], frontier[-1] = frontier[-1], frontier[item]
        room = frontier.pop()
        yield room, stream.among_four(beside(shape, room, joined, True))
        joined.add(room)
        frontier += beside(shape, room, joined.union(frontier), False)


def hunt_and_kill(shape, stream):
    room, seen = (0, 0), {(0, 0)}
    while len(seen) < shape[0] * shape[1]:
        if fresh := beside(shape, room, seen, False):
            other, room = room, stream.among_four(fresh)
        else:
            room = next(prey for prey in rooms_of(shape) if prey not in seen and beside(shape, prey, seen, True))
            other = stream.among_four(beside(shape, room, seen, True))
        seen.add(room)
        yield room, other


def growing_tree(shape, stream, active=None):
    active = active or [divmod(stream.below(shape[0] * shape[1]), shape[1])]
    seen = set(active)
    while active:
        item = -1 if stream.coin() else stream.below(len(active))
        while active[item] is None:
            item = stream.below(len(active))
        if fresh := beside(shape, active[item], seen, False):
            room = stream.among_four(fresh)
            yield active[item], room
            active.append(room)
            seen.add(room)
        else:
            active[item] = None
            while active and active[-1] is None:
                active.pop()
            if 2 * active.count(None) > len(active):
                active = [room for room in active if room is not None]


def eller(shape, stream):
    sets, names = np.arange(shape[1]), itertools.count(shape[1])
    for row in range(shape[0]):
        last = row == shape[0] - 1
        for col in range(shape[1] - 1):
            if sets[col] != sets[col + 1] and (last or stream.coin()):
                sets[sets == sets[col]] = sets[col + 1]
                yield (row, col), (row, col + 1)
        for col in range(0 if last else shape[1]):
            if np.count_nonzero(sets == sets[col]) > 1 and stream.coin():
                sets[col] = next(names)
            else:
                yield (row, col), (row + 1, col)


def sidewinder(shape, stream):
    run = []
    for row, col in rooms_of(shape):
        run.append(col)
        if col < shape[1] - 1 and (row == 0 or stream.coin()):
            yield (row, col), (row, col + 1)
            continue
        if row:
            up = run[stream.below(len(run))]
            yield (row, up), (row - 1, up)
        run = []


def binary_tree(shape, stream):
    for row, col in rooms_of(shape)[1:]:
        yield (row, col), (row, col - 1) if row == 0 or (col and stream.coin()) else (row - 1, col)


def division(shape, stream, chamber=None):
    rows, cols = chamber or map(range, shape)
    if len(rows) == 1 or len(cols) == 1:
        yield from itertools.pairwise(itertools.product(rows, cols))
        return
    if len(rows) > len(cols) or (len(rows) == len(cols) and stream.coin()):
        cut, door = 1 + stream.below(len(rows) - 1), cols[stream.below(len(cols))]
        yield (rows[cut - 1], door), (rows[cut], door)
        parts = (rows[:cut], cols), (rows[cut:], cols)
    else:
        cut, door = 1 + stream.below(len(cols) - 1), rows[stream.below(len(rows))]
        yield (door, cols[cut - 1]), (door, cols[cut])
        parts = (rows, cols[:cut]), (rows, cols[cut:])
    for part in sorted(parts, key=lambda part: len(part[0]) * len(part[1])):
        yield from division(shape, stream, part)


def doors_between_walls(shape, walls):
    """The doors left by walls that each join two pillars. Pillar (row, col) is cell (2 row + 1, 2 col + 1)."""
    closed = {(pillar[0] + other[0] + 1, pillar[1] + other[1] + 1) for pillar, other in walls}
    return [(room, other) for room, other in all_doors(shape) if tuple(np.add(room, other)) not in closed]


def wilson(shape, stream):
    pillars, ways, walls = rooms_of((shape[0] - 1, shape[1] - 1)), stream.ways(), []
    loose = set(pillars)
    for first in pillars:
        walk = [first]
        while walk[-1] in loose:
            pillar = tuple(np.add(walk[-1], next(ways)))
            walk = walk[: walk.index(pillar) + 1] if pillar in walk else [*walk, pillar]
        walls += itertools.pairwise(walk)
        loose -= set(walk)
    return doors_between_walls(shape, walls)


def aldous_broder(shape, stream):
    height, width = shape[0] - 1, shape[1] - 1
    entries = [step for col in range(width) for step in (((-1, col), (0, col)), ((height, col), (height - 1, col)))]
    entries += [step for row in range(height) for step in (((row, -1), (row, 0)), ((row, width), (row, width - 1)))]
    pillars, ways, walls = set(rooms_of((height, width))), stream.ways(), {}
    before = pillar = None
    while len(walls) < len(pillars):
        if pillar not in pillars:
            before, pillar = entries[stream.below(len(entries))]
        walls.setdefault(pillar, before)
        before, pillar = pillar, tuple(np.add(pillar, next(ways)))
    return doors_between_walls(shape, walls.items())


PERFECT = {
    generator.__name__.replace("_", "-"): generator
    for generator in (
        *(backtracker, kruskal, prim, wilson, aldous_broder, eller),
        *(hunt_and_kill, growing_tree, sidewinder, binary_tree, division),
    )
}


def walls_of(shape, doors):
    walls = np.ones((2 * shape[0] - 1, 2 * shape[1] - 1), bool)
    walls[::2, ::2] = False
    for room, other in doors:
        walls[room[0] + other[0], room[1] + other[1]] = False
    return walls


# Terrain, before its corners are connected


def scattered(shape, stream, density):
    halves = itertools.chain.from_iterable(divmod(stream.draw(), 2**32) for _ in itertools.count())
    return np.array([next(halves) < density * 2**32 for _ in rooms_of(shape)]).reshape(shape)


def caves(shape, stream):
    rock = scattered(shape, stream, 0.48)
    for _ in range(5):
        rock = np.lib.stride_tricks.sliding_window_view(np.pad(rock, 1, constant_values=True), (3, 3)).sum((2, 3)) >= 5
    return rock


def fewest_walls(walls):
    """The least number of walls on any way from corner to corner."""
    costs = {(0, 0): int(walls[0, 0])}
    queue = deque(costs)
    while queue:
        here = queue.popleft()
        for there in neighbours(walls.shape, here):
            if costs[here] + walls[there] < costs.get(there, walls.size + 1):
                costs[there] = costs[here] + int(walls[there])
                queue.append(there)
    return costs[walls.shape[0] - 1, walls.shape[1] - 1]


# Routes


def walk(shape, start, stream):
    cells, seen = [start], {start}
    while cells[-1][1] < shape[1] - 1:
        if fresh := beside(shape, cells[-1], seen, False):
            cells.append(stream.among_four(fresh))
            seen.add(cells[-1])
        else:
            cells.pop()
    return cells


def maze_around(cells, shape, stream):
    return walls_of(shape, [*itertools.pairwise(cells), *growing_tree(shape, stream, stream.shuffled(cells))])
