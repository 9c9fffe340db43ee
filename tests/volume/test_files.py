"""`load_volume`, and `save` of a volume."""

import gzip
import io
import tracemalloc
from itertools import permutations

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast import FormatError, MazeError, Volume, load_volume
from tests.formats import samples

WALLS = np.random.default_rng(0).random((3, 4, 11)) < 0.4
WALLS[0, 0, 0] = WALLS[-1, -1, -1] = False


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def npz(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def tiff(pages, **options):
    file, (first, *rest) = io.BytesIO(), map(Image.fromarray, pages)
    first.save(file, "TIFF", save_all=True, append_images=rest, **options)
    return file.getvalue()


def loaded(data, **options):
    return load_volume(io.BytesIO(data), **options)


@pytest.mark.parametrize("suffix", [".npy", ".npz", ".3dmap", ".3dmap.gz", ".NPY"])
@pytest.mark.parametrize("walls", [*map(WALLS.transpose, permutations(range(3))), np.zeros((1, 1, 1))], ids=np.shape)
def test_what_is_saved_loads(tmp_path, suffix, walls):
    mazefast.save(Volume(walls), tmp_path / f"a{suffix}")
    assert load_volume(tmp_path / f"a{suffix}") == Volume(walls)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32])
def test_npz_keeps_costs_and_endpoints(tmp_path, dtype):
    volume = Volume(WALLS, (2, 3, 10), None, costs=np.arange(1, 133, dtype=dtype).reshape(WALLS.shape))
    mazefast.save(volume, tmp_path / "a.npz")
    back = load_volume(tmp_path / "a.npz")
    assert (back, back.costs.dtype, back.goal) == (volume, dtype, None)
    with np.load(tmp_path / "a.npz") as stored:
        assert np.array_equal(stored["walls"], WALLS)


def test_the_text_of_a_3dmap():
    walls, file = np.zeros((2, 3, 12)), io.StringIO()
    walls[0, 2, 11] = walls[1, 0, 1] = 1
    mazefast.save(Volume(walls), file, format="3dmap")
    assert file.getvalue() == "voxel 2 3 12\n0 2 11\n1 0 1\n"


@pytest.mark.parametrize(
    ("name", "options", "costs", "message"),
    [
        ("a.npy", {}, np.ones(WALLS.shape), "would lose the volume's costs"),
        ("a.3dmap", {}, np.ones(WALLS.shape), "would lose the volume's costs"),
        ("a.png", {}, None, "saved as .npy, .npz or .3dmap"),
        ("a.npy", {"format": "ascii"}, None, "must be one of npy, npz, 3dmap"),
    ],
)
def test_a_refused_save_leaves_the_old_file(tmp_path, name, options, costs, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(MazeError, match=message):
        mazefast.save(Volume(WALLS, costs=costs), tmp_path / name, **options)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


@pytest.mark.parametrize(
    "data",
    [
        b"voxel 2 3 4\n0 1 2\n1 2 0",
        b"voxel 2 3 4\r\n0 1 2\r\n1 2 0\r\n\r\n",
        b"voxel 2 3 4\r0 1 2\r1 2 0\r",
        b"# a ship\n\n VOXEL\t2  3 4 # cells\n\n  0,1,2 \n# its mast\n1\t2\t0#top\n0 01 2\n",
        "voxel 2 3 4\n0 1 2\n1 2 0\n".encode("utf-8-sig"),
        "voxel 2 3 4\r\n0 1 2\r\n1 2 0\r\n".encode("utf-16"),
        gzip.compress(b"voxel 2 3 4\n0 1 2\n1 2 0\n", mtime=0),
    ],
    ids=["bare", "crlf", "cr", "comments", "bom", "utf-16", "gzip"],
)
def test_ways_to_write_a_3dmap(data):
    volume = loaded(data)
    assert (volume.shape, np.argwhere(volume.walls).tolist()) == ((2, 3, 4), [[0, 1, 2], [1, 2, 0]])


@pytest.mark.parametrize(
    ("text", "line", "column", "message"),
    [
        ("voxel 2 3\n", 1, 10, "the header must be three whole numbers, and has 2 numbers"),
        ("voxel 2 0 4\n", 1, 1, "needs at least one cell"),
        ("voxel -2 -3 4\n", 1, 1, "needs at least one cell"),
        ("\nvoxel 2000 2000 2000\n", 2, 1, "a 2000 x 2000 x 2000 volume is over"),
        ("voxel 2 3 4\n0 0 0\n1 3 0\n", 3, 3, r"voxel \(1, 3, 0\) is outside the 2 x 3 x 4 grid"),
        ("voxel 2 3 4\n0 0 -1\n", 2, 5, r"voxel \(0, 0, -1\) is outside"),
        ("voxel 2 3 4\n18446744073709551616 0 0", 2, 1, r"\(18446744073709551616, 0, 0\) is outside"),
        ("voxel 2 3 4\n1 2\n", 2, 4, "has 2 numbers"),
        ("voxel 2 3 4\n1 2 3 1\n", 2, 7, "has 4 numbers"),
        ("voxel 2 3 4\n1 2 1.5\n", 2, 5, "has '1.5'"),
        ("voxel 2 3 4\nvoxel 2 3 4\n", 2, 1, "has 'voxel'"),
    ],
)
def test_a_fault_in_a_3dmap_has_its_place(tmp_path, text, line, column, message):
    (tmp_path / "a.3dmap").write_bytes(text.encode())
    with pytest.raises(FormatError, match=message) as caught:
        load_volume(tmp_path / "a.3dmap")
    assert (caught.value.path, caught.value.line, caught.value.column) == (str(tmp_path / "a.3dmap"), line, column)


MASK, GREY = (~WALLS).astype(np.uint8), {"photometric": "minisblack"}
ARRAYS = {
    "big-endian": npy(WALLS.astype(">i2") * 256),
    "fortran": npy(np.asfortranarray(WALLS, np.float32)),
    "one 3-D array among others": npz(scan=WALLS, spacing=np.ones(3)),
    "named walls": npz(other=~WALLS, walls=WALLS),
    "1-bit pages": tiff(~WALLS),
    "a mask of 0 and 1": tiff((~WALLS).astype(np.uint8), compression="tiff_lzw"),
    "16-bit pages": tiff(np.where(WALLS, 1000, 3000).astype(np.uint16)),
    "float pages": tiff(np.where(WALLS, -1, -0.5).astype(np.float32)),
    "BigTIFF": tiff(~WALLS, big_tiff=True),
    "an ImageJ stack with one directory": samples.tiff(MASK, imagej=True, truncate=True, metadata={"axes": "ZYX"}),
    "three layers, stored as colours": samples.tiff(MASK, photometric="rgb", planarconfig="separate"),
    "big-endian and deflated": samples.tiff(MASK.astype(">i2"), byteorder=">", compression="zlib", **GREY),
    "a mask of bools": samples.tiff(~WALLS, photometric="miniswhite"),
    "colour pages": tiff(np.where(WALLS[..., None], [90, 0, 0], [200, 255, 200]).astype(np.uint8)),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_arrays_and_pages(name):
    assert loaded(ARRAYS[name], max_cells=WALLS.size) == Volume(WALLS)
    with pytest.raises(FormatError, match="over"):
        loaded(ARRAYS[name], max_cells=WALLS.size - 1)


def test_one_channel_of_a_stack_is_selected():
    data = samples.tiff(np.stack([1 - MASK, MASK], 1), imagej=True, metadata={"axes": "ZCYX"})
    with pytest.raises(FormatError, match="channel 1; 2: channel 2"):
        loaded(data)
    assert loaded(data, select=2) == Volume(WALLS)


def test_a_stack_may_hold_costs():
    costs = np.arange(1.0, 133).reshape(WALLS.shape)
    assert loaded(samples.tiff(costs, **GREY), costs=True) == Volume(np.zeros(WALLS.shape), costs=costs)


def test_a_rev_voxel_map_lists_the_open_cells():
    assert np.argwhere(~loaded(b"rev_voxel 2 3 4\n0 1 2\n").walls).tolist() == [[0, 1, 2]]


@pytest.mark.parametrize(("grey", "is_wall"), [(0, True), (255, False)])
def test_pages_of_one_grey(grey, is_wall):
    assert (loaded(tiff(np.full((2, 3, 4), grey, np.uint8))).walls == is_wall).all()


REFUSED = {
    "no volume": b"S.#\n..G\n",
    "load reads a 2-D maze": npy(WALLS[0]),
    "not a 4-D one": npy(WALLS[None]),
    "at least one cell": npy(WALLS[:0]),
    r"cell \(0, 0, 0\) is NaN": npy(np.full((2, 2, 2), np.nan)),
    "1: 'one' .*2: 'other'": npz(one=WALLS, other=WALLS),
    r"start \(3, 0, 0\) is outside": npz(walls=WALLS, start=[3, 0, 0]),
    "a set of 2-D mazes": npz(walls=WALLS, starts=np.zeros((len(WALLS), 2), int)),
    "costs has shape": npz(walls=WALLS, costs=np.ones((3, 4))),
    "1: 4 x 11; 2: 4 x 10": tiff([WALLS[0], WALLS[1, :, 1:]]),
    r"cell \(1, 0, 0\) is not finite": tiff(np.float32([[[0]], [[np.nan]]])),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_is_no_volume(message):
    with pytest.raises(FormatError, match=message):
        loaded(REFUSED[message])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["big-endian", "named walls", "16-bit pages", "a mask of 0 and 1"])
def test_a_file_that_is_cut_short_gives_no_other_volume(name):
    for end in range(0, len(ARRAYS[name]), 3):
        try:
            volume = loaded(ARRAYS[name][:end])
        except FormatError:
            continue
        assert volume == Volume(WALLS), end


def test_a_huge_claim_takes_no_memory():
    claims = b"voxel 1024 1024 1025\n", npy(np.zeros((2, 2, 2), bool)).replace(b"(2, 2, 2), }    ", b"(999,999,999),} ")
    tracemalloc.start()
    try:
        for claim in claims:
            with pytest.raises(FormatError):
                loaded(claim)
        assert tracemalloc.get_traced_memory()[1] < 10**8
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("data", [b"voxel 2 3 4\n0 1 2\n", npy(WALLS), tiff(WALLS)], ids=["3dmap", "npy", "tiff"])
def test_load_names_load_volume(data):
    with pytest.raises(FormatError, match="load_volume"):
        mazefast.load(io.BytesIO(data))
