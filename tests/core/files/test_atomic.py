import os
import stat
from pathlib import Path

import pytest

import lexloom as lx
from lexloom.core.files.atomic import atomic_write
from lexloom.core.files.paths import check_output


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
@pytest.mark.parametrize("mode", [0o600, 0o400, 0o640])
def test_a_private_file_stays_private(tmp_path, mode):
    path = tmp_path / "out"
    path.touch(mode)
    with atomic_write(path) as file:
        assert not os.fstat(file.fileno()).st_mode & 0o077
        file.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", mode)


def test_a_missing_folder_is_named(tmp_path):
    with (
        pytest.raises(FileNotFoundError, match=r"no folder .*gone"),
        atomic_write(tmp_path / "gone" / "x"),
    ):
        pass


@pytest.mark.parametrize(
    "spelling",
    [
        "file://{0}/in.csv",
        "file://in.csv",
        "local://{0}//in.csv",
        "file://{0}/link.csv",
        "simplecache://::file://{0}/in.csv",
        "filecache://{0}/in.csv::file://",
        "dir://in.csv::file://{0}",
        "asyncwrapper://::file://{0}/in.csv",
    ],
)
def test_an_input_is_known_by_any_url(tmp_path, monkeypatch, spelling):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("text\nred fox\n")
    os.link("in.csv", "link.csv")
    url = spelling.format(tmp_path.as_posix())
    for output, source in [(url, "in.csv"), ("in.csv", url), (url, f"file://{tmp_path}/in.csv")]:
        with pytest.raises(lx.LexloomError, match="is an input file"):
            check_output(output, [source])


@pytest.mark.parametrize("read", [lx.read, lx.scan])
@pytest.mark.parametrize("spelling", ["memory:///{0}/in.csv", "memory://{0}//in.csv"])
def test_an_input_in_a_store_is_known_by_any_url(tmp_path, read, spelling):
    lx.Corpus(["red fox"]).export(url := f"memory://{tmp_path.name}/in.csv")
    corpus = read(url, text="text")
    assert corpus.files == (url,)
    with pytest.raises(lx.LexloomError, match="is an input file"):
        corpus.export(spelling.format(tmp_path.name))
    corpus.export(f"memory://{tmp_path.name}/out.csv")


def test_a_read_only_target_leaves_no_scratch_file_on_windows(tmp_path, monkeypatch):
    def as_on_windows(call):
        def refusing(*paths, **options):
            if paths[-1].exists() and not paths[-1].stat().st_mode & stat.S_IWUSR:
                raise PermissionError(13, "Access is denied")
            return call(*paths, **options)

        return refusing

    (path := tmp_path / "out").touch(0o400)
    for name in ("unlink", "replace"):
        monkeypatch.setattr(Path, name, as_on_windows(getattr(Path, name)))
    with pytest.raises(lx.LexloomError, match="Access is denied"), atomic_write(path):
        pass
    assert list(tmp_path.iterdir()) == [path]
