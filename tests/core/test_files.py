import os

import pytest

import lexloom as lx
from lexloom.core.files import atomic_write


def write_then_fail(path, error):
    with atomic_write(path) as file:
        file.write(b"half")
        raise error


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, error):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(type(error)):
        write_then_fail(path, error)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_input_is_not_overwritten_under_another_name(tmp_path):
    source = tmp_path / "in.txt"
    source.write_text("text")
    os.link(source, tmp_path / "alias.txt")
    with (
        pytest.raises(lx.LexloomError, match="is an input file"),
        atomic_write(tmp_path / "alias.txt", [source]),
    ):
        pass


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permission bits")
def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "out"
    path.touch(0o600)
    with atomic_write(path) as file:
        file.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_missing_folder_is_named(tmp_path):
    with (
        pytest.raises(FileNotFoundError, match=r"no folder .*gone"),
        atomic_write(tmp_path / "gone" / "x"),
    ):
        pass
