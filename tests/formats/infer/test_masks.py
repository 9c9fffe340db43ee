"""The kernels of the outline and of faint lines, each against a plain reference."""

import numpy as np
import pytest

from mazefast._native import tuned
from mazefast._native.formats import Patches, within

SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
CORNERS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def masks(count):
    rng = np.random.default_rng(0)
    return [(rng.random(rng.integers(1, 24, 2)) < rng.random() ** 2).view(np.uint8) for _ in range(count)]


def flood_filled(mask, steps):
    left, patches = set(map(tuple, np.argwhere(mask).tolist())), []
    while left:
        patches.append(patch := [min(left)])
        left.remove(patch[0])
        for row, col in patch:
            found = left & {(row + down, col + across) for down, across in steps}
            left -= found
            patch += found
    return patches


@pytest.mark.parametrize("value", [True, False])
@pytest.mark.parametrize("diagonal", [True, False])
def test_patches_are_those_of_a_flood_fill(value, diagonal):
    rng = np.random.default_rng(1)
    for mask in masks(40):
        expected, patches = (
            flood_filled(mask == value, SIDES + CORNERS * diagonal),
            Patches(mask, value, diagonal=diagonal),
        )
        labels, other = np.full(mask.shape, -1), rng.random(mask.shape) < 0.1
        for label, cells in enumerate(expected):
            labels[tuple(np.transpose(cells))] = label
        ringed = np.pad(labels, 1, constant_values=-1)
        edges = sum(np.roll(ringed, step, (0, 1)) != ringed for step in SIDES)
        assert patches.area.tolist() == list(map(len, expected))
        assert patches.edge.tolist() == [edges[ringed == label].sum() for label in range(len(expected))]
        assert patches.boxes.tolist() == [[*np.min(cells, 0), *np.max(cells, 0)] for cells in expected]
        assert np.array_equal(patches.at(np.argwhere(np.ones(mask.shape))), labels.ravel())
        met = patches.meeting(other.view(np.uint8))
        assert met.tolist() == [label in labels[other] for label in range(len(expected))]
        assert np.array_equal(patches.paint(met), np.isin(labels, np.flatnonzero(met)))


@pytest.mark.parametrize("radius", [0, 1, 1.5, 2.3, 5, 7.99, 40])
def test_within_is_a_dilation_by_a_disc(radius):
    for mask in masks(30):
        apart = np.argwhere(np.ones(mask.shape))[:, None] - np.argwhere(mask)
        assert np.array_equal(within(mask, radius).ravel(), (np.square(apart).sum(axis=2) <= radius**2).any(axis=1))


@pytest.mark.parametrize("radius", [253.5, 254.9, 255, 300])
def test_within_on_either_side_of_the_largest_reach_that_a_byte_holds(radius):
    mask, cells = np.zeros((700, 650), np.uint8), [(20, 30), (20, 31), (330, 600), (690, 5)]
    mask[*np.transpose(cells)] = 1
    rows, cols = np.indices(mask.shape)
    expected = np.any([(rows - row) ** 2 + (cols - col) ** 2 <= radius**2 for row, col in cells], axis=0)
    assert np.array_equal(within(mask, radius), expected)


def test_faint_lines_are_the_floors_of_narrow_valleys(cpu_path):
    def is_valley(line, at):
        five = line[max(at - 2, 0) : at + 3].astype(int)
        return len(five) == 5 and five[2] == five[1:4].min() and min(five[0], five[4]) - five[2] >= 48

    for shape in (1, 1), (3, 70), (40, 5), (20, 90):
        grey = np.random.default_rng(2).integers(0, 256, shape, np.uint8)
        expected = [
            grey[row, col] >= 100 and (is_valley(grey[row], col) or is_valley(grey[:, col], row))
            for row, col in np.ndindex(shape)
        ]
        assert tuned.formats.faint_lines(grey, 100, 48).ravel().tolist() == expected
