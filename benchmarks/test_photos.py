"""`load` of a photographed maze, which needs every pass, against Pillow's decoding alone."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mazefast
from tests.formats.samples import lattice, thick_image


def photo(cols):
    """A titled page with a mark by each gap, askew on a table, with a shadow and grain."""
    page = thick_image(lattice(25, 34).walls, 26, 4, 110, (30, 30, 35), (235, 230, 215))
    pen = ImageDraw.Draw(page)
    pen.text((300, 30), "The way out", "black", font_size=40)
    pen.ellipse([115, 75, 139, 99], "green")
    pen.ellipse([1105, 875, 1129, 899], "red")
    page = page.rotate(3, Image.Resampling.BICUBIC, True, fillcolor=(120, 75, 40))
    lit = np.asarray(page) * np.linspace(1, 0.55, page.width)[:, None]
    grain = np.random.default_rng(1).normal(0, 4, lit.shape)
    return Image.fromarray((lit + grain).clip(0, 255).astype(np.uint8)).resize((cols, cols * 3 // 4))


@pytest.mark.parametrize("cols", [3264, 10320], ids=["8 megapixels", "80 megapixels"])
def test_photo(versus, size, tmp_path, cols):
    photo(max(size(cols), 1300)).save(path := tmp_path / "photo.jpg", quality=88)

    def decode():
        with Image.open(path) as image:
            image.load()

    versus(
        lambda: mazefast.load(path),
        decode,
        check=lambda ours, _: mazefast.solve(ours).steps > ours.shape[1],
        against="Pillow's decode",
        target=0.1,
        rounds=2,
    )
