import os
import stat

import pytest

from mazefast._base.atomic import replacing


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "maze.map"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:  # noqa: PT012
        file.write(b"half")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks and POSIX permissions")
def test_links_and_permissions_are_kept(tmp_path):
    path, link = tmp_path / "maze.map", tmp_path / "link.map"
    path.touch(0o600)
    link.symlink_to(path)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (True, b"new", 0o600)


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError, match="maze.map"), replacing(tmp_path / "absent" / "maze.map"):
        pass


@pytest.mark.parametrize("name", ["", "folder/"])
def test_a_name_that_can_only_be_a_folder_makes_no_file(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(OSError, match=f"'{name}'"), replacing(name):
        pytest.fail("a file was opened")
    assert not os.listdir()


def test_a_write_protected_file_is_kept(tmp_path, monkeypatch):
    path = tmp_path / "maze.map"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda *question: False)  # no mode would stop root
    with pytest.raises(PermissionError, match="maze.map"), replacing(path):
        pass
    assert path.read_bytes() == b"old"


def test_a_name_may_be_bytes(tmp_path):
    with replacing(os.fsencode(tmp_path / "maze.map")) as file:
        file.write(b"new")
    assert (tmp_path / "maze.map").read_bytes() == b"new"
