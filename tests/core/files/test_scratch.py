import os
import subprocess
import sys
import tempfile

import pytest

from lexloom.core.files.scratch import Scratch

KILLED = "import os; from lexloom.core.files.scratch import Scratch; kept = Scratch(); os._exit(9)"
FULL = """
import resource, sys
from lexloom.cli import main

resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
main(sys.argv[2:])
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_only_the_folders_of_killed_processes_are_cleared(temporary):
    (temporary / "lexloom-scratch-mine").mkdir()
    with Scratch() as used:
        subprocess.run([sys.executable, "-c", KILLED], check=False)
        assert len(list(temporary.glob("lexloom-*"))) == 3
        with Scratch():
            assert used.is_dir()
    assert [path.name for path in temporary.iterdir()] == ["lexloom-scratch-mine"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a file's size")
@pytest.mark.parametrize(
    ("room", "arguments"),
    [
        (300, "freq few.txt -o out.xlsx"),
        (3000, "freq few.txt -o out.xlsx"),
        (3000, "freq many.txt --top 9000 -o out.xlsx"),
        (3000, "freq - --batch-bytes 900 -o out.csv"),
    ],
)
def test_a_full_folder_is_one_line_and_leaves_nothing(temporary, tmp_path, room, arguments):
    many = " ".join(f"word{number}" for number in range(9000))
    (tmp_path / "few.txt").write_text("red fox")
    (tmp_path / "many.txt").write_text(many)

    def run(room):
        command = [sys.executable, "-B", "-c", FULL, str(room), *arguments.split()]
        return subprocess.run(command, input=many, cwd=tmp_path, capture_output=True, text=True)

    assert run(1 << 30).returncode == 0  # This also compiles what is needed.
    (tmp_path / arguments.split()[-1]).unlink()
    (line,) = run(room).stderr.splitlines()
    assert line.startswith(f"Error: Cannot write in the temporary folder {temporary}: ")
    assert {path.name for path in tmp_path.rglob("*")} == {"few.txt", "many.txt", "temporary"}
