import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from lexloom.core.messages import progress
from lexloom.core.messages.bars import Bars, is_watched


@pytest.fixture(autouse=True)
def _allowed(monkeypatch):
    monkeypatch.delenv("LEXLOOM_PROGRESS")


@pytest.fixture
def draw(capsys, monkeypatch):
    def draw(*, terminal, patience):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
        monkeypatch.setattr(progress, "_BARS", Bars(patience))
        with progress.task("Reading [bold]", 2) as advance:
            advance(1)
            drawn, deadline = "", time.monotonic() + (10 if terminal and not patience else 0.3)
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


def test_only_the_main_thread_draws_and_the_user_may_say_no(monkeypatch):
    monkeypatch.setattr(sys, "stderr", SimpleNamespace(isatty=lambda: True))
    with ThreadPoolExecutor(1) as pool:
        assert (is_watched(), pool.submit(is_watched).result()) == (True, False)
    monkeypatch.setenv("LEXLOOM_PROGRESS", "0")
    assert not is_watched()


def test_a_program_without_standard_error_draws_nothing(monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    assert not is_watched()


def test_a_notebook_gets_one_output_that_ends_empty(monkeypatch):
    shown, updates = [], []
    handle = SimpleNamespace(
        display=lambda value, raw: shown.append(value),
        update=lambda value, raw=False: updates.append(value),
    )
    shell = SimpleNamespace(kernel=None)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    display = SimpleNamespace(DisplayHandle=lambda: handle)
    monkeypatch.setitem(sys.modules, "IPython.display", display)
    monkeypatch.setattr(progress, "_BARS", Bars(0))
    with progress.task("Training"):
        deadline = time.monotonic() + 10
        while not updates and time.monotonic() < deadline:
            time.sleep(0.01)
    assert "Training" in updates[0]._repr_mimebundle_((), ())["text/html"]
    assert shown == updates[-1:] == [{"text/plain": ""}]
