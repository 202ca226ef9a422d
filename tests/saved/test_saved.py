"""Files of earlier releases open, and answer as they did. Mend the code, never a fixture."""

import io
import json
import pickle
import pkgutil
import re
import runpy
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from zipfile import ZipFile

import pytest

import lexloom as lx
from lexloom.core.savable import SAVED_TYPES
from lexloom.recipe.file_format import saved_fields

HERE = Path(__file__).parent
SCRIPT = runpy.run_path(str(HERE / "write.py"))
FIXTURES = sorted(HERE.glob("format-*/*.lexloom"))

# Only the release that began a job resumes it.
IN_UNFINISHED_JOBS = {"Draft", "Origin", "OwnCounts", "OwnRows"}
RENAMED = {"Regroup", "StoppedStream"}


def files_of(fixture):
    return sorted(fixture.iterdir()) if fixture.is_dir() else [fixture]


def classes_in(fixtures):
    found = set()
    for file in (file for fixture in fixtures for file in files_of(fixture)):
        with ZipFile(file) as archive:
            found.update(
                re.findall(r'"type": "([A-Z]\w*)"', archive.read("manifest.json").decode())
            )
    return found


def skip_without_extra(path):
    if "subwords" in path.name or "pretrained" in path.name:
        pytest.importorskip("tokenizers")


def roughly(value):
    if isinstance(value, dict):
        return {key: roughly(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(roughly, value))
    return pytest.approx(value, abs=1e-5) if isinstance(value, float) else value


# A better tagger or stemmer may warn, as long as the answers stay.
@pytest.mark.filterwarnings("ignore:This was saved when")
@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_answers_as_when_it_was_saved(path):
    skip_without_extra(path)
    recorded = json.loads(path.with_suffix(".json").read_text())
    found = SCRIPT["answers"](lx.load(path))
    assert {name: found[name] for name in recorded} == roughly(recorded)


@pytest.mark.filterwarnings("ignore:This was saved when")
@pytest.mark.parametrize(
    "path", [it for it in FIXTURES if it.is_file()], ids=lambda path: path.stem
)
def test_a_pickle_names_no_module_that_may_move(path):
    skip_without_extra(path)
    saved = lx.load(path)
    content = pickle.dumps(saved)
    modules = set()

    class Noting(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module)
            return super().find_class(module, name)

    assert SCRIPT["answers"](Noting(io.BytesIO(content)).load()) == SCRIPT["answers"](saved)
    assert {module for module in modules if module.startswith("lexloom")} == {"lexloom"}


@pytest.fixture
def all_classes():
    for module in pkgutil.walk_packages(lx.__path__, "lexloom."):
        if not module.name.endswith("__main__"):
            import_module(module.name)


def test_every_saved_attribute_is_in_a_fixture(all_classes):
    """So one that is renamed or removed without an upgrade makes a fixture fail."""
    today = {(name, key) for name, kind in SAVED_TYPES.items() for key in saved_fields(kind)}
    found = set()
    for file in (file for fixture in FIXTURES for file in files_of(fixture)):
        with ZipFile(file) as archive:
            json.loads(
                archive.read("manifest.json"),
                object_hook=lambda it: found.update((it.get("type"), key) for key in it),
            )
    assert {(name, key) for name, key in today - found if name not in IN_UNFINISHED_JOBS} == set()


def test_every_saved_class_has_a_fixture_in_todays_format(all_classes):
    todays = (path for path in FIXTURES if path.parent == SCRIPT["FOLDER"])
    assert set(SAVED_TYPES) - classes_in(todays) == IN_UNFINISHED_JOBS


def test_a_new_process_knows_every_class_that_it_may_open():
    code = "import lexloom; lexloom.load; print(*lexloom.core.savable.SAVED_TYPES)"
    known = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert classes_in(path for path in FIXTURES if path.is_file()) - RENAMED <= set(known)


def test_every_recipe_of_the_script_was_written():
    assert {path.stem for path in FIXTURES} == set(SCRIPT["RECIPES"])


def test_the_script_refuses_to_overwrite(tmp_path):
    SCRIPT["write"]("vectors", tmp_path)
    (tmp_path / "vectors.lexloom").write_text("older")
    with pytest.raises(SystemExit, match="must stay as it is"):
        SCRIPT["write"]("vectors", tmp_path)
    assert (tmp_path / "vectors.lexloom").read_text() == "older"
