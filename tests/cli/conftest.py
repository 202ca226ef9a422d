"""Running the command line as a user would, in this process or in its own."""

import csv
import io
import os
import subprocess
import sys
from typing import NamedTuple

import pytest

from lexloom.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))

    def column(self, name):
        return [row[name] for row in self.rows]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working folder but for `pets.csv` and `note.txt`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_text(
        "kind,review\ncat,The cat likes dry food.\ndog,The dog likes dry food!\ncat,A Cat sleeps.\n"
    )
    (tmp_path / "note.txt").write_text("The red fox and the red hen.")
    return tmp_path


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*arguments, stdin=b"", terminal=False):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Outcome(ending.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def start():
    def start(*arguments, env=(), **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        settings = {**os.environ, "PYTHONUNBUFFERED": "", **dict(env)}
        command = [sys.executable, "-m", "lexloom", *arguments]
        return subprocess.Popen(command, env=settings, **streams)

    return start


@pytest.fixture
def shops(folder):
    """Reviews in `shops.csv`, from two shops and two months."""
    (folder / "shops.csv").write_text(
        "Shop,Day,Unit Price,review\n"
        "north,2024-01-05,1,Late parcel from Paris. A late parcel again.\n"
        "north,2024-01-20,2,The late parcel came from Paris\n"
        "south,2024-01-09,3,Fresh bread and good coffee\n"
        "south,2024-02-11,4,Good coffee in London\n"
        "south,2024-02-12,5,Such good coffee\n"
    )
    return "shops.csv"
