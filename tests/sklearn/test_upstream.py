"""scikit-learn's own tests of its vectorizers, from the installed package, run on ours."""

import re
import subprocess
import sys

import pytest

PLUGIN = """
from lexloom.sklearn import CountVectorizer, TfidfVectorizer, few
from sklearn.feature_extraction import text

few.FEW_CHARACTERS = 0

def pytest_collection_finish(session):
    text.CountVectorizer, text.TfidfVectorizer = ORIGINALS

ORIGINALS = text.CountVectorizer, text.TfidfVectorizer
text.CountVectorizer, text.TfidfVectorizer = CountVectorizer, TfidfVectorizer
"""


def test_scikit_learns_own_suite(tmp_path):
    pytest.importorskip("sklearn.feature_extraction.tests")
    (tmp_path / "swap.py").write_text(PLUGIN)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "swap",
        "-p",
        "no:cacheprovider",
        "--tb=short",
    ]
    command += ["--pyargs", "sklearn.feature_extraction.tests.test_text"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    print(done.stdout[-3000:])
    assert done.returncode == 0
    assert int(re.search(r"(\d+) passed", done.stdout)[1]) > 100
