import subprocess
import sys

from lexloom.cli import tour

UNUSED = """
import importlib, pkgutil, lexloom
from lexloom.cli import tour

for stop in tour.STOPS:
    tour._visit(stop)
for module in pkgutil.walk_packages(lexloom.__path__, "lexloom."):
    if not module.name.endswith("__main__"):
        for name, value in vars(importlib.import_module(module.name)).items():
            options = getattr(value, "targetoptions", None)
            if isinstance(options, dict) and not options.get("forceinline") and not value.signatures:
                print(module.name, name)
"""


def test_the_tour_uses_every_kernel():
    assert subprocess.check_output([sys.executable, "-c", UNUSED], text=True) == ""


def test_the_command_makes_its_stops_in_other_processes(run, monkeypatch):
    monkeypatch.setattr(tour, "STOPS", (tour._sentences, tour._cleaning))
    ended = run("compile")
    assert ended.status == 0
    assert ".numba_cache" in ended.err
