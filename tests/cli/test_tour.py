import subprocess
import sys

from lexloom.cli import tour

UNUSED = """
import importlib, inspect, pkgutil, lexloom
from numba.core.dispatcher import Dispatcher
from lexloom.cli import tour

for stop in tour.STOPS:
    tour._visit(stop)
compiled = {}
for module in pkgutil.walk_packages(lexloom.__path__, "lexloom."):
    if not module.name.endswith("__main__"):
        values = vars(importlib.import_module(module.name)).values()
        compiled |= {it: it.py_func for it in values if isinstance(it, Dispatcher)}
inner, reached = set(), list(compiled.values())
for function in reached:  # A kernel that another calls, also through helpers, is loaded with it.
    inner.update(names := function.__code__.co_names)
    called = map(function.__globals__.get, names)
    reached += [it for it in called if inspect.isfunction(it) and it not in reached]
print(*(it.__name__ for it in compiled if not it.signatures and it.__name__ not in inner), end="")
"""


def test_the_tour_uses_every_kernel():
    assert subprocess.check_output([sys.executable, "-c", UNUSED], text=True) == ""


def test_the_command_makes_its_stops_in_other_processes(run, monkeypatch):
    monkeypatch.setattr(tour, "STOPS", (tour._sentences, tour._cleaning))
    ended = run("compile")
    assert ended.status == 0
    assert ".numba_cache" in ended.err
