"""Drawing on the user's own picture."""

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast import Maze, render
from mazefast._pictures import palette, strips

MAZE = mazefast.generate((11, 15), seed=1)
ROUTE = mazefast.solve(MAZE)
PIXELS = np.random.default_rng(1).integers(0, 256, (11, 15, 3), np.uint8)


@pytest.mark.parametrize("strip_cells", [40, 1 << 19])
@pytest.mark.parametrize(("own_scale", "scale"), [(1, None), (1, 5), (5, 5)])
def test_only_the_route_and_the_marks_change(monkeypatch, own_scale, scale, strip_cells):
    monkeypatch.setattr(strips, "STRIP_CELLS", strip_cells)
    zoom = scale or 1
    pixels = np.random.default_rng(1).integers(0, 256, (11 * own_scale, 15 * own_scale, 3), np.uint8)
    drawn = np.asarray(render(MAZE, ROUTE, background=Image.fromarray(pixels), scale=scale).image())
    plain, bare = (
        np.asarray(render(*shown, scale=zoom).image()) for shown in [(MAZE, ROUTE), (Maze(MAZE, None, None),)]
    )
    under = pixels.repeat(zoom // own_scale, 0).repeat(zoom // own_scale, 1)
    assert np.array_equal(drawn, np.where((plain != bare).any(axis=2, keepdims=True), plain, under))


def test_heat_tints_the_floor_and_spares_the_walls():
    maze, field = Maze(MAZE, None, None), mazefast.distances(MAZE)
    drawn = np.asarray(render(maze, field=field, background=Image.fromarray(PIXELS)).image())
    share = palette.OPACITY[255] / 255
    blend = share * np.asarray(render(maze, field=field, scale=1).image()) + (1 - share) * PIXELS
    assert np.allclose(drawn, np.where(MAZE.walls[..., None], PIXELS, blend), atol=1)


@pytest.mark.parametrize("kind", ["turned", "transparent", "16-bit", "palette"])
def test_a_file_looks_as_it_does_in_a_viewer(tmp_path, kind):
    grey, path, exif = PIXELS[..., 0].copy(), tmp_path / "own.png", Image.Exif()
    grey[0, :2] = 0, 255
    exif[0x0112] = 6 if kind == "turned" else 1
    stored = {
        "turned": Image.fromarray(np.rot90(grey)),
        "transparent": Image.fromarray(np.dstack([0 * grey, 255 - grey])),
        "16-bit": Image.fromarray(grey.astype(np.uint16) * 257),
        "palette": Image.fromarray(grey).convert("P"),
    }
    stored[kind].save(path, exif=exif)
    with Image.open(path) as image:
        for background in path, str(path), image:
            drawn = render(Maze(MAZE, None, None), background=background).image()
            assert np.allclose(drawn, grey[..., None], atol=1)


def test_a_picture_does_not_change_with_its_background():
    background = Image.fromarray(PIXELS)
    picture = render(MAZE, ROUTE, background=background)
    before = picture.image()
    assert np.array_equal(background, PIXELS)
    background.paste((0, 0, 0), (0, 0, 15, 11))
    assert picture.image() == before


def test_a_file_that_is_no_image_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("0 1\n0 0\n")
    with pytest.raises(mazefast.FormatError, match="notes.txt"):
        render(MAZE, background=tmp_path / "notes.txt")
