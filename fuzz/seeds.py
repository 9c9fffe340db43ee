"""The inputs that each fuzz target starts from: the files that the tests make."""

import gzip

import numpy as np
from PIL import Image

from tests.formats import test_maps
from tests.formats.ascii import test_characters
from tests.formats.image import test_images
from tests.formats.numeric import test_numbers
from tests.formats.samples import encoded, lattice, round_image, spelled, thick_image


def as_bytes(contents):
    return [content.encode() if isinstance(content, str) else content for content in contents]


SMALL, WIDE = lattice(3, 4).walls, lattice(2, 40).walls
DRAWN = [style(walls) for style in test_characters.STYLES.values() for walls in (SMALL, WIDE)]
RING = np.abs(np.hypot(*np.mgrid[-8:9, -8:9]) - 7) < 0.8
ROS_IMAGE = b"P5 3 1 255\n\x00\xcd\xfe"

SEEDS = {
    "numbers": as_bytes([*test_numbers.SPELLINGS.values(), *(spelled(WIDE, "0", "1", gap) for gap in ("", " ", ","))]),
    "json": as_bytes(text for text in test_numbers.SPELLINGS.values() if "[" in text),
    "ascii": as_bytes(
        [
            *DRAWN,
            *(text.replace(" ", "S", 1).replace("  ", " E", 2) for text in DRAWN[::2]),
            "My maze\n3 5\n  #####\nSTART--> P.G#\n\t#####\n-----\n",
            spelled(np.pad(RING, 2), " ", "#"),
            "maze = [['S', '#'],\n        [' ', 'G']]\n",
            '["#S#", "# #", "#G#"]',
            "o--o---o\n|S     |\no  o   o\n|  | G |\no--o---o\n",
        ]
    ),
    "movingai": as_bytes([test_maps.MAP, "type octile\r\nheight 5\r\nwidth 81\r\nmap\r\n" + spelled(WIDE, ".", "@")]),
    "image": as_bytes(
        [
            *(make() for make in test_images.ONE_PIXEL.values()),
            *(encoded(round_image().resize((40, 40)), kind) for kind in ("PPM", "JPEG")),
            encoded(thick_image(SMALL, 2, 1, 3, ink="navy"), "PPM"),
            encoded(Image.fromarray(np.pad(RING, 2) == 0), "PPM"),
            encoded(test_images.dotted("red", "lime").reduce(8), "PPM"),
        ]
    ),
    "npy": [test_maps.npy(SMALL.astype(dtype)) for dtype in ("?", ">i2", "f4", "O")],
    "ros": [b"image: map.pgm\nmode: trinary\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\nfree_thresh: 0.196\n"],
    "scen": [b"version 1\n0\tmaps/a.map\t4\t2\t0\t0\t1\t1\t1.41421356\n1 a.map 4 2 0 1 3 0 3.41\n"],
}
SEEDS["any"] = [seed for seeds in SEEDS.values() for seed in seeds[::2]]
SEEDS["any"] += [gzip.compress(SEEDS["numbers"][0], mtime=0), DRAWN[0].encode("utf-16")]
