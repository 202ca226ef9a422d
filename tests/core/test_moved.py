import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from lexloom.core.moved import _MOVED

PICKLE = Path(__file__).parents[1] / "saved" / "format-1.pickle"
CODE = """
import pickle, sys
made, new = pickle.load(sys.stdin.buffer), ["red hens running"]
assert made["drop-in"].transform(new).toarray().tolist() == [[0] * 7 + [1] + [0] * 5]
assert made["recipe"].transform(new).toarray().round(3).tolist() == [[0, 0.652, 0, 0.388, 0.652]]
assert made["tokens"].tags() == [["JJ", "NN", "VBZ", "RB", "."], ["JJ", "NN", "VBZ", "."]]
assert made["tokens"].lemmatize().to_lists()[1] == ["red", "hen", "run", "."]
"""


def test_what_the_first_release_pickled_answers_as_it_did():
    """In a process that has not imported lexloom, as one that serves a pipeline may not have."""
    subprocess.run([sys.executable, "-c", CODE], input=PICKLE.read_bytes(), check=True)


@pytest.mark.parametrize("former", _MOVED)
def test_each_former_name_leads_to_a_module(former):
    present = import_module(_MOVED[former])
    names = [name for name in vars(present) if name.istitle()]
    assert names
    assert all(getattr(import_module(former), name) is getattr(present, name) for name in names)
