"""The inputs that each fuzz target starts from: the files that the tests make."""

import gzip
import json

import numpy as np
from PIL import Image

from fuzz.targets import NEXT_ARRAY, SHEET
from tests.formats import test_archives, test_costs, test_maps, test_objects, test_parts, test_tiled
from tests.formats.ascii import test_characters
from tests.formats.image import test_images
from tests.formats.numeric import test_numbers
from tests.formats.rooms import test_rooms
from tests.formats.samples import encoded, lattice, npz, round_image, spelled, thick_image, tiff, workbook


def as_bytes(contents):
    return [content.encode() if isinstance(content, str) else content for content in contents]


def as_members(*arrays):
    return NEXT_ARRAY.join(b"" if array is None else test_maps.npy(array) for array in arrays)


def rows_in_xml(rows):
    sheet = test_archives.members_of(workbook(Maze=rows))[SHEET]
    return sheet.partition(b"<sheetData>")[2].partition(b"</sheetData>")[0]


SMALL, WIDE = lattice(3, 4).walls, lattice(2, 40).walls
DRAWN = [style(walls) for style in test_characters.STYLES.values() for walls in (SMALL, WIDE)]
RING = np.abs(np.hypot(*np.mgrid[-8:9, -8:9]) - 7) < 0.8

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
    "npz": [
        npz(maze=SMALL),
        as_members(SMALL, [0, 1], [6, 7]),
        as_members(SMALL, [0, 1], [6, 7], 1, SMALL + 1.5, [0.05, 0, 0, 0]),
        as_members([SMALL, SMALL], *[None] * 5, [[0, 1]] * 2, [[6, 7]] * 2),
        as_members(test_rooms.numbers(SMALL)),
    ],
    "volume": [
        b"rev_voxel 2 3 4\n0 1 2\n",
        b"voxel 2 3 4\n0 1 2\n# a comment\r\n\n1 2 3",
        test_maps.npy(np.stack([SMALL, SMALL])),
        npz(walls=np.stack([SMALL, SMALL]), start=[0, 0, 1], costs=np.stack([SMALL, SMALL]) + 1),
    ],
    "xlsx": [rows_in_xml(rows) for rows in test_archives.SHEETS.values()],
    "objects": as_bytes(
        map(
            json.dumps,
            [
                *test_objects.DOCUMENTS.values(),
                *test_rooms.DOCUMENTS.values(),
                {"a": test_objects.GRID, "b": test_objects.ROWS, "start": [0, 2], "goal": {"x": 3, "y": 2}},
            ],
        )
    ),
    "parts": as_bytes([*test_parts.AMONG_OTHER_TEXT.values(), *test_parts.SEVERAL.values()]),
    "rooms": as_bytes(
        [
            *test_rooms.TEXTS.values(),
            test_rooms.TEXTS["hex"] + "\n0,0\n5,3\n",
            test_rooms.maz(test_rooms.closed(16, 16)),
        ]
    ),
    "costs": as_bytes([*test_costs.TEXTS.values(), *test_costs.FILES.values(), "1,5;2\n3;inf\n"]),
    "tiled": as_bytes([*test_tiled.MAPS.values(), test_tiled.tmj(orientation="hexagonal")]),
    "asc": as_bytes(text for name, text in test_costs.TEXTS.items() if "asc" in name),
    "tiff": [
        *(data for name, data in test_costs.FILES.items() if "TIFF" in name),
        test_costs.with_no_data(255, np.uint8),
        tiff(np.stack([[SMALL] * 2] * 2).astype(np.uint8), imagej=True, metadata={"axes": "ZCYX"}),
        tiff(np.stack([SMALL] * 2), compression="zlib"),
    ],
    "ros": [b"image: map.pgm\nmode: trinary\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\nfree_thresh: 0.196\n"],
    "scen": [b"version 1\n0\tmaps/a.map\t4\t2\t0\t0\t1\t1\t1.41421356\n1 a.map 4 2 0 1 3 0 3.41\n"],
}
SEEDS["any"] = [seed for seeds in SEEDS.values() for seed in seeds[::2]]
SEEDS["any"] += [gzip.compress(SEEDS["numbers"][0], mtime=0), DRAWN[0].encode("utf-16")]
