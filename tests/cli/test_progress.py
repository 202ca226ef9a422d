import sys
import time

import pytest

from lexloom.cli import progress
from lexloom.core.progress import task


@pytest.fixture
def draw(capsys, monkeypatch):
    def draw(*, terminal, patience):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
        monkeypatch.setattr(progress, "PATIENCE", patience)
        with progress.progress_shown(), task("Reading [bold]", 2) as advance:
            advance(1)
            drawn, deadline = "", time.monotonic() + (10 if terminal and not patience else 0.05)
            while "50%" not in drawn and time.monotonic() < deadline:
                time.sleep(0.01)
                drawn += capsys.readouterr().err
        return drawn + capsys.readouterr().err

    return draw


def test_lasting_work_gets_a_bar_and_the_cursor_comes_back(draw):
    drawn = draw(terminal=True, patience=0)
    assert "Reading [bold]" in drawn
    assert "50%" in drawn
    assert drawn.count("\x1b[?25l") == drawn.count("\x1b[?25h") == 1


def test_quick_work_draws_nothing(draw):
    assert draw(terminal=True, patience=60) == ""


def test_a_redirected_stream_gets_nothing(draw):
    assert draw(terminal=False, patience=0) == ""
