"""What the generators' tests and benchmarks measure on a maze."""

import numpy as np
from scipy import ndimage


def corners_connected(walls):
    labels, _ = ndimage.label(np.asarray(walls) == 0)
    return labels[0, 0] == labels[-1, -1] != 0


def is_perfect(walls):
    """Whether every room is open, and the open cells form one tree."""
    free = np.asarray(walls) == 0
    links = np.count_nonzero(free[1:] & free[:-1]) + np.count_nonzero(free[:, 1:] & free[:, :-1])
    return free[::2, ::2].all() and ndimage.label(free)[1] == 1 and links == np.count_nonzero(free) - 1


def dead_end_share(walls):
    free = np.pad(np.asarray(walls) == 0, 1).astype(np.uint8)
    exits = free[:-2, 1:-1] + free[2:, 1:-1] + free[1:-1, :-2] + free[1:-1, 2:]
    return np.mean(exits[::2, ::2] == 1)
