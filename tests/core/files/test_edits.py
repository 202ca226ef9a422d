import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import lexloom as lx


@pytest.fixture
def path(tmp_path):
    lx.Index(["red fox"]).save(tmp_path / "a.lexloom")
    return tmp_path / "a.lexloom"


def test_an_edit_does_not_undo_another(path):
    mine = lx.load(path).add("red hen")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: lx.load(path).add(["an ox", "an owl"]).save(path)).result()
    with pytest.raises(lx.LexloomError, match="has changed since it was loaded"):
        mine.save(f"file://{path}")
    lx.load(path).add("red hen").save(path)
    assert len(lx.load(path)) == 4


@pytest.mark.parametrize(
    "carried", [lambda it: it, lambda it: it.head(1), lambda it: pickle.loads(pickle.dumps(it))]
)
def test_each_load_answers_for_itself(path, carried):
    mine, theirs = lx.load(path), lx.load(path)
    theirs.add(["an ox", "an owl"]).save(path)
    lx.load(path)
    edited = carried(mine).add("red hen")
    with ThreadPoolExecutor(1) as pool:
        for save in (edited.save, lambda path: pool.submit(edited.save, path).result()):
            with pytest.raises(lx.LexloomError, match="has changed since it was loaded"):
                save(path)
    assert len(lx.load(path)) == 3


def test_checkpoints_of_one_load(path):
    index = pickle.loads(pickle.dumps(lx.load(path)))
    for number, text in enumerate(["an ox", "an owl", "a cat", "a dog"]):
        if number == 2:
            path.unlink()
        index = index.add(text)
        index.save(path)
        index.save(path.with_name("copy.lexloom"))
        assert len(lx.load(path)) == len(index)


def test_a_writer_may_redo_its_own_edit_or_start_afresh(path):
    loaded = lx.load(path)
    loaded.add(["an ox", "an owl"]).save(path)
    loaded.add("red hen").save(path)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(loaded.save, path).result()
    lx.Index(["a cat", "a dog", "a cow"]).save(path)
    assert len(lx.load(path)) == 3


def test_a_file_in_a_store_is_not_edited_since_no_lock_holds_there(tmp_path):
    url = f"memory://{tmp_path.name}/a.lexloom"
    lx.Index(["red fox"]).save(url)
    with pytest.raises(lx.LexloomError, match="is an input file"):
        lx.load(url).add("red hen").save(url)


def test_vectors_load_is_a_load_too(path):
    lx.Vectors(["a", "b"], [[1], [2]]).save(path)
    mine = lx.Vectors.load(path)
    lx.Vectors(["a", "b", "c"], [[1], [2], [3]]).save(path)
    with pytest.raises(lx.LexloomError, match="has changed since it was loaded"):
        mine.restrict(["a"]).save(path)
