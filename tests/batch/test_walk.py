import os
from pathlib import Path

import pytest

from mazefast import solve_files
from tests.batch.trees import linux_only, parse, paths_in, plant

ROS = "image: {}\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
PGM = "P2\n2 2\n255\n254 254\n0 254\n"


def found(*paths):
    return [Path(result.path).as_posix() for result in solve_files(paths)]


def test_directories_are_sorted_and_arguments_keep_their_order():
    names = ["d/B.map", "d/a/z.map", "d/a b.map", "d/a.map", "d/a.map.txt", "d/c/d/e.in", "d/maze", "d/é.lay"]
    plant(*reversed(names), "z.map")
    assert found("z.map", "d", "z.map") == ["z.map", *names, "z.map"]


def test_what_is_passed_over_is_counted_and_is_tried_if_named(batch):
    others = plant("d/.hidden.map", "d/.git/a.map", "d/a.map.scen", "d/a.scen.gz", "d/NOTES.MD", "d/README")
    plant("d/a.map")
    status, out, err = batch("d")
    assert (status, paths_in(out)) == (0, ["d/a.map"])
    assert "passed over 6: 2 hidden, 4 not a maze" in err
    assert found(*others) == others


@pytest.mark.parametrize(
    ("globs", "names"),
    [
        (["*.map"], ["d/a.map", "d/sub/a.map"]),
        (["**/*.map"], ["d/a.map", "d/sub/a.map"]),
        (["sub/*", "*.txt"], ["d/a.txt", "d/sub/a.map"]),
        (["a.*"], ["d/a.map", "d/a.txt", "d/sub/a.map"]),
        (["*.log"], ["d/a.log"]),
    ],
)
def test_glob(batch, globs, names):
    plant("d/a.map", "d/a.txt", "d/a.log", "d/sub/a.map", "named.in")
    assert paths_in(batch("d", "named.in", *(f"--glob={glob}" for glob in globs))[1]) == [*names, "named.in"]


def test_an_image_is_read_once_through_its_yaml(batch):
    plant("d/images/first.pgm", "d/map.pgm", "d/spare.pgm", text=PGM)
    plant("d/map.yaml", text=ROS.format("map.pgm"))
    plant("d/z/other.yml", text=ROS.format("../images/first.pgm"))
    expected = ["d/map.yaml", "d/spare.pgm", "d/z/other.yml"]
    assert found("d") == [Path(result.path).as_posix() for result in solve_files(iter(["d"]))] == expected
    assert found("d/images", "d/z") == ["d/z/other.yml"]
    assert found("d/map.pgm", "d/map.yaml") == ["d/map.pgm", "d/map.yaml"]
    assert "2 read through a ROS YAML" in batch("d")[2]
    assert len(parse(batch("d", "--glob", "*.pgm")[1])) == 3


@linux_only
def test_links_lead_to_each_directory_once():
    plant("d/a/1.map", "d/b/2.map", "d/.store/3.map", "outside/sub/4.map", "beside.map")
    links = {
        "d/a/up": "..",
        "d/a/above": "../..",
        "d/a/sibling": "../b",
        "d/b/sibling": "../a",
        "d/c": "../outside/sub",
        "d/d": "../outside",
        "d/e": ".store",
        "d/f.map": "a/1.map",
        "outside/back": "../d",
    }
    for link, target in links.items():
        os.symlink(target, link)
    assert found("d") == ["d/a/1.map", "d/b/2.map", "d/c/4.map", "d/e/3.map", "d/f.map"]


@linux_only
def test_broken_links_are_rows_and_a_pipe_is_not_waited_for():
    os.symlink("nowhere", "dangling.map")
    os.symlink("loop.map", "loop.map")
    os.mkfifo("pipe.map")
    assert [result.message for result in solve_files(".")] == [
        "No such file or directory",
        "Too many levels of symbolic links",
    ]


def test_a_directory_that_cannot_be_listed_is_a_row(monkeypatch):
    plant("d/locked/a.map", "d/z.map")
    scandir = os.scandir

    def guarded(path):
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    assert [result.message for result in solve_files("d")] == ["cannot list the directory: Permission denied", ""]


@pytest.mark.parametrize(
    "flags",
    [
        ["--routes", "d/routes", "--pictures", "d/sub"],
        ["--routes", "d", "--pictures", "d"],
        ["--routes", ".", "--pictures", "."],
    ],
)
def test_a_second_run_passes_over_the_outputs_of_the_first(batch, flags):
    names = plant("d/a.map", "d/sub/b.map")
    for _ in range(2):
        assert batch("d", "-o", "d/results.csv", "--force", *flags)[0] == 0
        assert paths_in(Path("d/results.csv").read_text()) == names
    assert paths_in(batch("d", *flags)[1]) == names


def test_outputs_that_the_shell_names_are_passed_over(batch):
    plant("a.map", "b.map")
    for _ in range(2):
        assert batch(*sorted(os.listdir()), "-o", "results.csv", "--routes", "routes", "--force")[0] == 0
        assert paths_in(Path("results.csv").read_text()) == ["a.map", "b.map"]


def test_redirected_stdout_is_passed_over(cli):
    plant("a.map")
    with open("out.csv", "w") as out:
        assert cli("batch", ".", stdout=out, capture_output=False).returncode == 0
    assert paths_in(Path("out.csv").read_text()) == ["./a.map"]
