import json
import os
import signal
import subprocess
import sys
import time

import pytest
from PIL import Image

from mazefast._cli import main
from tests.cli.running import run_here


def test_generated_families_give_a_table_json_and_a_chart(cli, tmp_path):
    done = cli(
        "bench", "--size", "15,16", "--family", "kruskal", "--job", "components", "--json", "a.json", "--plot", "a.png"
    )
    assert done.returncode == 0, done.stderr
    assert "| kruskal (16 x 16) |" in done.stdout
    assert "| geomean" in done.stdout
    written = json.loads((tmp_path / "a.json").read_text())
    assert written["machine"]["cpu"]
    assert {"mazefast", "Python", "NumPy", "SciPy"} <= written["versions"].keys()
    assert {(row["status"], row["rows"]) for row in written["results"]} == {("ok", 15), ("ok", 16)}
    assert Image.open(tmp_path / "a.png").format == "PNG"


def test_a_folder_of_maps_with_the_users_own_solver(cli, tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/good.map").write_text("2 3\n0 1 0\n0 1 0\n")
    (tmp_path / "maps/short.map").write_text("2 3\n0 1 0\n")
    (tmp_path / "maps/solid.map").write_text("1 2\n1 1\n")
    (tmp_path / "mine.py").write_text("def regions(walls):\n    return 1 - walls\n")
    done = cli("bench", "maps", "--solver", "mine:regions", "--json", "-")
    assert done.returncode == 0, done.stderr
    rows = json.loads(done.stdout)["results"]
    assert {(row["job"], row["workload"]) for row in rows} == {("components", os.path.join("maps", "good.map"))}
    assert (rows[-1]["contender"], rows[-1]["status"], rows[-1]["seconds"]) == ("mine:regions", "wrong", None)
    assert "short.map" in done.stderr
    assert "solid.map: the maze has no open cell" in done.stderr
    assert "mine:regions was wrong" in done.stderr


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--size 0", "side of a grid"),
        ("--size 1e3", "side of a grid"),
        ("--size 50000", "over the limit"),
        ("--family rooms,maze", "'maze' is not one of backtracker, "),
        ("--job paths", "not one of field, route, components, weighted"),
        ("--solver mine", "expected MODULE:FUNCTION"),
        ("--plot a.gif", ".png, .svg or .pdf"),
        ("--json nowhere/a.json", "nowhere/a.json: No such file"),
        ("absent.map", "absent.map: No such file"),
        (".", "found no maze files"),
        ("--solver absent:route --json a.json", "No module named 'absent'"),
    ],
)
def test_bad_input_is_refused_in_one_line_before_any_work(words, complaint, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    status, out, err = run_here(capsys, "bench", *words.split())
    assert complaint in err
    assert (status, out, err.count("\n"), os.listdir()) == (2, "", 1, [])


@pytest.mark.parametrize("path", ["maps", "maps/bad.map"])
def test_a_run_with_no_usable_maze_leaves_the_old_results(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/bad.map").write_text("2 3\n0 1 0\n")
    (tmp_path / "a.json").write_text("old")
    assert main(["bench", path, "--job", "components", "--json", "a.json"]) == 2
    assert "bad.map" in capsys.readouterr().err
    assert (tmp_path / "a.json").read_text() == "old"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_the_contenders_too(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os, time\ndef regions(walls):\n    os.symlink(str(os.getpid()), 'pid')\n    time.sleep(600)\n"
    )
    command = [sys.executable, "-m", "mazefast", "bench", "--size", "5", "--solver", "mine:regions", "--json", "a.json"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (tmp_path / "pid").is_symlink():
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].endswith("mazefast: interrupted\n")
    assert process.returncode == 130
    assert not (tmp_path / "a.json").exists()
    with pytest.raises(ProcessLookupError):
        os.kill(int(os.readlink(tmp_path / "pid")), 0)
