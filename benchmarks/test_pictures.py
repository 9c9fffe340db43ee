"""A PNG from `render` to the file, against Pillow only encoding the same pixels; GIFs; centring; the viewer."""

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast._bench import workloads
from tests.pictures.conftest import browser as browser
from tests.pictures.conftest import visit as visit


def rgb(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


def thick_walled(side):
    cells = np.arange(side) * 61 // side
    return workloads.family("backtracker", 61)[np.ix_(cells, cells)]


@pytest.mark.parametrize("mode", ["RGB", "P"])
@pytest.mark.parametrize("heat", ["plain", "heat"])
@pytest.mark.parametrize("name", ["backtracker", "thick", "rooms", "empty"])
def test_png(versus, size, tmp_path, name, heat, mode):
    maze = mazefast.Maze(thick_walled(size(4001)) if name == "thick" else workloads.family(name, size(4001)))
    route, field = mazefast.solve(maze), mazefast.distances(maze) if heat == "heat" else None

    def ours():
        mazefast.render(maze, route, field=field).save(tmp_path / "ours.png")
        return tmp_path / "ours.png"

    with Image.open(ours()) as image:
        pixels = image.convert(mode)

    def pillow():
        pixels.save(tmp_path / "pillow.png")
        return tmp_path / "pillow.png"

    def check(our_file, other_file):
        drawn = rgb(our_file)
        scale = len(drawn) // maze.shape[0]
        middle = np.array(route[len(route) // 2]) * scale + scale // 2
        return np.array_equal(drawn, rgb(other_file)) and drawn[tuple(middle)].tobytes().hex() == "e8301c"

    versus(ours, pillow, check=check, against=f"Pillow, {mode} pixels", target=0.5, rounds=3, group=mode)


@pytest.mark.parametrize("side", [101, 1001, 4001])
@pytest.mark.parametrize("name", ["backtracker", "thick", "rooms"])
def test_gif(versus, note, size, tmp_path, name, side):
    maze = mazefast.Maze(thick_walled(size(side)) if name == "thick" else workloads.family(name, size(side)))
    route, file = mazefast.solve(maze), tmp_path / "search.gif"

    def check(*_):
        with Image.open(file) as film:
            note(f"{file.stat().st_size / 1e6:.2f} MB, {film.n_frames} frames of {film.width} pixels")
            return film.n_frames > 20

    versus(
        lambda: mazefast.render(maze, route).save(file),
        lambda: mazefast.render(maze, route, field=mazefast.distances(maze)).save(tmp_path / "heat.png"),
        check=check,
        against="one PNG with heat",
        rounds=1,
    )


@pytest.mark.parametrize("side", [1001, 3001])
def test_centre(versus, size, side):
    maze = mazefast.Maze(thick_walled(size(side, quick=305)))
    route, clearance = mazefast.solve(maze), mazefast.clearance(maze)

    def mean_clearance(image):
        return clearance[(np.asarray(image) == (0xE8, 0x30, 0x1C)).all(axis=2)].mean()

    versus(
        lambda: mazefast.render(maze, route, scale=1, centre=True).image(),
        lambda: mazefast.render(maze, route, scale=1).image(),
        check=lambda ours, plain: mean_clearance(ours) > mean_clearance(plain),
        against="the route as it is",
        rounds=2,
    )


FRAMES_A_SECOND = """async (zoom) => {
  fit();
  zoomBy(zoom);
  const began = performance.now();
  for (let count = 0; count < 30; count++) {
    pan(count % 2 ? 5 : -5, 0);
    await new Promise(requestAnimationFrame);
  }
  return 30_000 / (performance.now() - began);
}"""


@pytest.mark.parametrize("side", [1001, 4001])
def test_viewer(visit, note, size, tmp_path, side):
    maze = mazefast.generate((size(side), size(side)), seed=1)
    field, file = mazefast.distances(maze), tmp_path / "maze.html"
    mazefast.render(maze, mazefast.solve(maze), field=field).save(file)
    page = visit(file)
    loading = page.wait_for_function("document.body.dataset.ready && performance.now()").json_value()
    assert page.evaluate("farthest") == field.max()
    rates = ", ".join(f"{page.evaluate(FRAMES_A_SECOND, zoom):.0f} at {zoom}x" for zoom in (1, 3, 8, 30))
    note(f"{file.stat().st_size / 1e6:.1f} MB, opens in {loading:.0f} ms; frames a second in panning: {rates}")
