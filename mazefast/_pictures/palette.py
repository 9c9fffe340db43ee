"""The one palette that every kind of picture draws with. A colour is an index into it."""

import numpy as np
from numpy.typing import NDArray

# The glow, wash and tints are what a wide route makes of the walls and floor under it. The painter knows a wall by its
# low index, so the three wall colours come first, in the order in which they are laid.
WALL, WALL_GLOW, WALL_TINT, FLOOR, FLOOR_WASH, FLOOR_TINT, ROUTE, START, GOAL, RIM, NEAREST = range(11)
OUTLINE = WALL_GLOW  # of hexagons
HEAT_LEVELS = 256 - NEAREST

# Route, start and goal differ in lightness as well as hue, so no kind of colour blindness confuses them.
_FLAT = {
    WALL: "#171c2e",
    WALL_GLOW: "#b9bcc8",
    WALL_TINT: "#a11d12",
    FLOOR: "#f6f4ee",
    FLOOR_WASH: "#ffc9b8",
    FLOOR_TINT: "#ff8a66",
    ROUTE: "#e8301c",
    START: "#1668e3",
    GOAL: "#ffd60a",
    RIM: "#ffffff",
}

# The constants that define the Oklab colour space (Björn Ottosson, 2020).
_OKLAB_TO_CONES = [[1, 0.3963377774, 0.2158037573], [1, -0.1055613458, -0.0638541728], [1, -0.0894841775, -1.291485548]]
_CONES_TO_LINEAR_RGB = [
    [4.0767416621, -3.3077115913, 0.2309699292],
    [-1.2684380046, 2.6097574011, -0.3413193965],
    [-0.0041960863, -0.7034186147, 1.707614701],
]


def _heat_ramp() -> NDArray[np.uint8]:
    """Yellow through green and teal to violet, along a helix in Oklab, so that equal distances look equally far apart.

    It darkens all the way, which keeps its order in grey, but ends well short of the walls and holds no red.
    """
    lightness = np.linspace(0.95, 0.52, HEAT_LEVELS)
    hue = np.radians(np.linspace(100, 285, HEAT_LEVELS))
    chroma = 0.118
    cones = (np.array(_OKLAB_TO_CONES) @ [lightness, chroma * np.cos(hue), chroma * np.sin(hue)]) ** 3
    linear = (np.array(_CONES_TO_LINEAR_RGB) @ cones).clip(0, 1)
    srgb = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.array((255 * srgb.T).round(), np.uint8)


PALETTE = np.vstack([np.array([list(bytes.fromhex(_FLAT[c][1:])) for c in range(NEAREST)], np.uint8), _heat_ramp()])

# For a maze with costs, earth tones from the floor's own colour to brown take the place of the heat.
TERRAIN = np.vstack([PALETTE[:NEAREST], np.linspace(PALETTE[FLOOR], (140, 112, 66), HEAT_LEVELS).astype(np.uint8)])

# How much of a background each colour hides, from 0 to 255.
OPACITY = np.full(256, 255, np.uint8)
OPACITY[[FLOOR, WALL_GLOW, FLOOR_WASH, WALL_TINT, FLOOR_TINT]] = 0, 110, 130, 170, 190
OPACITY[NEAREST:] = 150


def css(colour: int, colours: NDArray[np.uint8] = PALETTE) -> str:
    return f"#{colours[colour].tobytes().hex()}"
