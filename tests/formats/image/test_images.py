import struct
import warnings
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps, PngImagePlugin

import mazefast
from tests.formats.samples import encoded, format_of, lattice, loaded, refusal, round_image, thick_image, tiff

MAZE = lattice(8, 10)
GREY = np.where(MAZE.walls, 0, 255).astype(np.uint8)
THICK = thick_image(MAZE.walls)
GAPS = (12, 21), (150, 174)


def steps(content):
    return mazefast.solve(loaded(content)).steps


THICK_STEPS = mazefast.solve(~np.asarray(THICK.convert("1"))[12:-12, 12:-12], (0, 9), (138, 162)).steps


def paletted(colours, indices, **options):
    image = Image.fromarray(indices.astype(np.uint8))
    image.putpalette([channel for colour in colours for channel in colour])
    return encoded(image, **options)


def inked(alpha):
    return Image.merge("RGBA", [*Image.new("RGB", alpha.shape[::-1]).split(), Image.fromarray(alpha)])


MODES, KINDS = ("1", "L", "LA", "P", "RGB", "RGBA"), ("BMP", "GIF", "PPM", "TIFF", "TGA", "PCX")
ONE_PIXEL = {
    **{mode: lambda mode=mode: encoded(Image.fromarray(GREY).convert(mode)) for mode in MODES},
    **{kind: lambda kind=kind: encoded(Image.fromarray(GREY), kind) for kind in KINDS},
    "WebP": lambda: encoded(Image.fromarray(GREY), "WEBP", lossless=True),
    "JPEG 2000": lambda: encoded(Image.fromarray(GREY), "JPEG2000"),
    "12 bits": lambda: encoded(Image.fromarray(np.where(MAZE.walls, 0, 4095).astype(np.uint16))),
    "big-endian TIFF": lambda: tiff(GREY.astype(">i2") * 100, byteorder=">", compression="zlib"),
    "CMYK": lambda: encoded(Image.fromarray(GREY).convert("CMYK"), "TIFF"),
    "XBM": lambda: encoded(Image.fromarray(GREY > 0), "XBM"),
    "16 bits": lambda: encoded(Image.fromarray(np.where(MAZE.walls, 9000, 60000).astype(np.uint16))),
    "16-bit PGM": lambda: b"P5 21 17 1000\n" + np.where(MAZE.walls, 300, 900).astype(">u2").tobytes(),
    "floats": lambda: encoded(Image.fromarray((GREY / 255).astype(np.float32)), "TIFF"),
    "plain PBM": lambda: "P1\n# a maze\n21 17\n" + " ".join(map(str, MAZE.walls.astype(int).flat)),
    "greys": lambda: encoded(Image.fromarray(np.where(MAZE.walls, 127, 128).astype(np.uint8))),
    "white first": lambda: paletted([(255, 255, 255), (0, 0, 0)], MAZE.walls),
    "clear black in a palette": lambda: paletted([(0, 0, 0), (0, 0, 0)], MAZE.walls, transparency=0),
    "clear grey": lambda: encoded(Image.fromarray(np.where(MAZE.walls, 0, 1).astype(np.uint8)), transparency=1),
    "alpha only": lambda: encoded(inked(255 - GREY)),
    "blue walls": lambda: paletted([(255, 255, 255), (0, 0, 200)], MAZE.walls),
    "yellow floor": lambda: paletted([(255, 230, 0), (20, 20, 20)], MAZE.walls),
}


@pytest.mark.parametrize("name", ONE_PIXEL)
def test_a_pixel_is_a_cell(cpu_path, name):
    assert loaded(ONE_PIXEL[name]()) == MAZE
    assert format_of(ONE_PIXEL[name]()) == "image"


def test_a_margin_is_closed_and_the_gaps_are_the_endpoints():
    maze = loaded(encoded(THICK))
    assert (maze.start, maze.goal) == GAPS
    assert maze.walls[:12].all()
    assert mazefast.solve(maze).steps == THICK_STEPS


def titled(image):
    page = Image.new("RGB", (image.width + 40, image.height + 70), "white")
    page.paste(image, (20, 40))
    pen = ImageDraw.Draw(page)
    pen.text((5, 5), "The Great Maze, no. 1", "black", ImageFont.load_default(20))
    pen.text((30, page.height - 20), "made for a test", "black")
    return page


def with_arrows(image):
    image = image.copy()
    pen = ImageDraw.Draw(image)
    pen.polygon([(17, 2), (25, 2), (21, 9)], "black")
    pen.polygon([(170, 153), (178, 153), (174, 161)], "black")
    return image


def scaled(image, factor):
    return image.resize((round(image.width * factor), round(image.height * factor)), Image.Resampling.LANCZOS)


@pytest.mark.parametrize(
    ("make", "factor"),
    [
        (lambda: encoded(THICK, "JPEG", quality=30), 1),
        (lambda: encoded(titled(THICK)), 1),
        (lambda: encoded(titled(with_arrows(THICK)), "JPEG"), 1),
        (lambda: encoded(with_arrows(THICK)), 1),
        (lambda: encoded(ImageOps.expand(titled(THICK), 2, "black")), 1),
        (lambda: encoded(ImageOps.expand(ImageOps.expand(THICK, 1, "black"), 9, "white")), 1),
        (lambda: encoded(ImageOps.expand(THICK, (0, 0, 1, 0), "black")), 1),
        (lambda: encoded(scaled(THICK, 0.63)), 0.63),
        (lambda: encoded(scaled(THICK, 1.37), "JPEG", quality=60), 1.37),
        (lambda: encoded(THICK.rotate(90, expand=True)), 1),
        (lambda: encoded(thick_image(MAZE.walls, ink="navy", paper="ivory"), "JPEG"), 1),
        (lambda: encoded(thick_image(MAZE.walls, ink="firebrick")), 1),
        (lambda: encoded(thick_image(MAZE.walls, paper="gold")), 1),
        (lambda: encoded(thick_image(MAZE.walls, 32, 2, 25).reduce(2)), 1),
        (lambda: encoded(thick_image(MAZE.walls, 32, 2, 25, ink=(20, 20, 20)).reduce(2)), 1),
        *(
            (lambda turn=turn: encoded(THICK.rotate(turn, Image.Resampling.BICUBIC, True, fillcolor="white")), 1)
            for turn in (0.2, 0.4, 0.7, 1, 3)
        ),
    ],
)
def test_worn_copies_give_nearly_the_same_route(make, factor):
    assert steps(make()) == pytest.approx(factor * THICK_STEPS, rel=0.12)


@pytest.mark.parametrize("sides", [None, 6])
@pytest.mark.parametrize("dress", [encoded, lambda image: encoded(titled(image.convert("RGB")), "JPEG")])
def test_the_margin_of_a_round_maze_is_closed(sides, dress):
    maze = loaded(dress(round_image(sides=sides)))
    (top, left), (bottom, right) = maze.start, maze.goal
    assert (bottom - top, right - left) == pytest.approx((262 if sides else 302, 0), abs=4)
    assert maze.walls[0].all()
    middle = np.abs(mazefast.solve(maze).cells - ((top + bottom) / 2, left)).sum(axis=1)
    assert middle.min() < 60


def test_a_jagged_outer_wall_is_one_too():
    image = Image.new("1", (240, 200), 1)
    pen = ImageDraw.Draw(image)
    top = [(20 + 10 * step, 20 + 6 * (step % 2)) for step in range(21)]
    bottom = [(col, 200 - row) for col, row in top]
    for line in (top[4::-1] + bottom[:15], top[6:] + bottom[:15:-1], [(120, 20), (120, 120)]):
        pen.line(line, 0, 2)
    maze = loaded(encoded(image))
    assert (*maze.start, *maze.goal) == pytest.approx((20, 70, 180, 170), abs=3)
    assert maze.walls[:, :19].all()


def test_a_missing_corner_is_no_gap():
    image = Image.new("1", (100, 100), 1)
    pen = ImageDraw.Draw(image)
    pen.line([(20, 5), (5, 5), (5, 95), (50, 95), (50, 70)], 0)
    pen.line([(28, 5), (95, 5), (95, 50), (50, 50), (50, 62)], 0)
    assert loaded(encoded(image)).goal is None


def dotted(first, second, at=((22, 22), (141, 175)), image=THICK):
    large = image.resize((4 * image.width, 4 * image.height), Image.Resampling.NEAREST)
    for colour, (row, col) in zip((first, second), at, strict=True):
        ImageDraw.Draw(large).ellipse([4 * col - 18, 4 * row - 18, 4 * col + 21, 4 * row + 21], colour)
    return large.reduce(4)


@pytest.mark.parametrize(
    "colours", [("lime", "red"), ("darkgreen", "navy"), ("red", "red"), ("red", "blue"), ("orange", "purple")]
)
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF"])
def test_two_patches_of_colour_are_the_marks(colours, kind):
    maze = loaded(encoded(dotted(*colours), kind))
    assert (*maze.start, *maze.goal) == pytest.approx((22, 22, 141, 175), abs=1)
    assert mazefast.solve(maze).steps == pytest.approx(THICK_STEPS - 20, abs=12)


def test_marks_of_one_pixel_are_open_whatever_their_brightness():
    pixels = np.array([[(0, 0, 0), (0, 0, 255), (255, 255, 255)], [(255, 0, 0), (0, 0, 0), (0, 0, 0)]], np.uint8)
    assert loaded(encoded(Image.fromarray(pixels))) == mazefast.Maze([[1, 0, 0], [0, 1, 1]], (0, 1), (1, 0))


def test_marks_stand_out_from_coloured_walls():
    maze = loaded(encoded(dotted("lime", "red", image=thick_image(MAZE.walls, ink="navy"))))
    assert (maze.start, maze.goal) == ((22, 22), (141, 175))
    assert maze.walls[12, 40]


def test_a_drawn_route_is_no_wall():
    image = THICK.copy()
    route = mazefast.solve(loaded(encoded(THICK)))
    ImageDraw.Draw(image).line([(col, row) for row, col in route], "red")
    assert steps(encoded(image)) == THICK_STEPS


def test_strewn_pixels_have_no_margin():
    rng = np.random.default_rng(0)
    for _ in range(150):
        walls = rng.random(rng.integers(10, 120, 2)) < rng.uniform(0.05, 0.7)
        assert np.array_equal(loaded(encoded(Image.fromarray(~walls))).walls, walls)


def test_a_photo_is_turned_as_a_viewer_turns_it():
    exif = Image.Exif()
    exif[0x0112] = 6
    maze = loaded(encoded(THICK.rotate(90, expand=True), "JPEG", exif=exif, quality=95))
    assert (maze.start, maze.goal) == GAPS


def test_an_orientation_in_xmp_turns_neither_the_maze_nor_its_overlay(tmp_path):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", '<x tiff:Orientation="6"/>')
    Image.fromarray(GREY).save(path := tmp_path / "a.png", pnginfo=chunks)
    assert mazefast.load(path) == MAZE
    assert mazefast.render(MAZE, background=path, scale=1).image().size == GREY.shape[::-1]


def test_the_note_of_a_saved_maze_is_not_believed_of_another_size():
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("mazefast", "size 5,5 start 1,1 goal 3,3")
    assert loaded(encoded(Image.fromarray(GREY), pnginfo=chunks)) == MAZE


def test_the_limit_is_max_cells_and_not_pillows(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    for name in ("1", "L", "P", "RGB", "TIFF", "BMP", "GIF", "TGA", "PCX", "JPEG 2000"):
        with warnings.catch_warnings(action="error"):
            assert loaded(ONE_PIXEL[name]()) == MAZE
    assert Image.MAX_IMAGE_PIXELS == 100
    refusal(ONE_PIXEL["1"](), "17 x 21 maze is over the limit", max_cells=356)


def claiming(side):
    png = ONE_PIXEL["L"]()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: encoded(THICK)[:300], "PNG"),
        (lambda: encoded(THICK)[:20], "PNG"),
        (lambda: encoded(THICK, "JPEG")[:2000], "JPEG"),
        (lambda: claiming(100_000), "over the limit"),
        (lambda: claiming(30_000), "cut short"),
        (lambda: b"P5 30000 30000 255\n\0\0\0", "PPM"),
    ],
)
def test_bad_images_are_refused(make, cause):
    refusal(make(), cause)
