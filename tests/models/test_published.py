"""Saved objects refer to a published model. They find it again, or work as far as they can without."""

import pickle
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

import lexloom as lx
from lexloom.cli import main
from lexloom.models.references import MissingModelError

TEXTS = ["hot bread", "bread buns", "hot buns", "cold rain", "rain winds", "cold wind"]
LABELS, NEW = list("aaabbb"), ["buns", "winds"]


def corpus():
    return lx.Corpus(TEXTS, meta={"kind": LABELS})


def scan():
    corpus().export("notes.csv")
    return lx.scan("notes.csv", text="text", batch_bytes=40)


KINDS = {
    "rows": (lambda it: it.embed(corpus(), weights="tfidf"), lambda it: it.transform(NEW).matrix),
    "shards": (lambda it: it.embed(scan()), lambda it: it.transform(NEW).matrix),
    "index": (lambda it: lx.Index(corpus(), vectors=it), lambda it: it.search(NEW)),
    "themes": (lambda it: it.embed(corpus()).cluster(2), lambda it: it.transform(NEW).scores),
    "model": (lambda it: lx.train(it.embed(corpus()), "kind"), lambda it: it.probabilities(NEW)),
    "vectors": (lambda it: it, lambda it: it.embed(NEW).matrix),
}
every_kind = pytest.mark.parametrize(("make", "use"), KINDS.values(), ids=KINDS)


def holds_the_model(path):
    path = Path(path)
    with ZipFile(path / "contents.lexloom" if path.is_dir() else path) as archive:
        manifest = archive.read("manifest.json")
    assert (b'"WordTable"' in manifest) != (b'"Reference"' in manifest)
    return b'"WordTable"' in manifest


@every_kind
def test_the_model_is_named_and_found_again(hub, make, use):
    made = make(hub.vectors())
    made.save("saved.lexloom")
    hub.restart()
    assert not holds_the_model("saved.lexloom")
    assert np.array_equal(use(lx.load("saved.lexloom")), use(made))
    assert hub.downloads == 1


@every_kind
def test_a_bundle_stands_alone_and_stays_a_bundle(hub, make, use):
    made = make(hub.vectors())
    made.save("saved.lexloom", bundle=True)
    hub.remove()
    lx.load("saved.lexloom").save("again.lexloom")
    assert np.array_equal(use(lx.load("again.lexloom")), use(made))


@every_kind
def test_a_pickle_stands_alone_even_if_the_model_was_not_yet_read(hub, make, use):
    made = make(hub.vectors())
    made.save("saved.lexloom")
    hub.restart()
    content = pickle.dumps(lx.load("saved.lexloom"))
    hub.remove()
    assert np.array_equal(use(pickle.loads(content)), use(made))
    pickle.loads(content).save("again.lexloom")
    assert not holds_the_model("again.lexloom")


@every_kind
def test_a_missing_model_is_told_with_the_command_that_gets_it(hub, make, use):
    make(hub.vectors()).save("saved.lexloom")
    hub.remove()
    command = f"hf download owner/tiny model.safetensors tokenizer.json --revision {hub.commit}$"
    with pytest.raises(MissingModelError, match=f"not on this computer.* or run {command}"):
        use(lx.load("saved.lexloom"))
    assert hub.downloads == 1


@every_kind
def test_another_model_is_never_used(hub, make, use):
    make(hub.vectors()).save("saved.lexloom")
    hub.write(hub.folder, seed=1)
    hub.restart()
    with pytest.raises(MissingModelError, match=r"model\.safetensors differs.*--force-download"):
        use(lx.load("saved.lexloom"))


def test_what_needs_no_model_works_without_it(hub):
    made = {name: KINDS[name][0](hub.vectors()) for name in KINDS.keys() - {"vectors"}}
    for name, value in made.items():
        value.save(f"{name}.lexloom")
    hub.remove()
    saved = {name: lx.load(f"{name}.lexloom") for name in made}
    rows = saved["rows"]
    for name, use in [
        ("rows", lambda it: it.nearest(it.filter({"kind": "a"}))),
        ("rows", lambda it: it.cluster(2).scores),
        ("rows", lambda it: lx.train(it, "kind", "svm").probabilities(it)),
        ("shards", lambda it: it.collect().similarity()),
        ("index", lambda it: it.filter({"kind": "a"}).search("buns", by="words")),
        ("themes", lambda it: it.terms),
        ("model", lambda it: it.choice),
    ]:
        pd.testing.assert_frame_equal(use(saved[name]), use(made[name]))
    assert all(repr(saved[name]) == repr(made[name]) for name in ("rows", "index", "themes"))
    assert "share" in repr(rows.cluster(2))
    pickle.loads(pickle.dumps(rows)).save("copy.lexloom")
    with pytest.raises(MissingModelError):
        rows.save("copy.lexloom", bundle=True)
    with pytest.raises(MissingModelError):
        rows.transform(scan()).save("more.lexloom")
    hub.write(hub.folder)
    assert np.array_equal(rows.transform(TEXTS).matrix, lx.load("copy.lexloom").matrix)


def test_any_commit_with_the_same_files_will_do(hub):
    made = hub.vectors().embed(TEXTS)
    made.save("saved.lexloom")
    hub.remove()
    for seed, commit in enumerate("ba"):
        hub.write(hub.snapshots / (commit * 40), seed)
    assert np.array_equal(lx.load("saved.lexloom").transform(TEXTS).matrix, made.matrix)


def test_vectors_that_were_brought_or_changed_are_stored_whole(hub):
    changed = hub.vectors().restrict(["hot", "rain"])
    for vectors in (changed, lx.Vectors.load(hub.folder)):
        vectors.embed(TEXTS).save("saved.lexloom")
        assert holds_the_model("saved.lexloom")


def test_rows_are_comparable_if_their_models_are_the_same(hub):
    rows = hub.vectors().embed(TEXTS)
    rows.save("saved.lexloom", bundle=True)
    assert rows.similarity(lx.load("saved.lexloom")).equals(rows.similarity())
    hub.write(Path("other"), seed=1)
    with pytest.raises(lx.LexloomError, match="not embedded alike"):
        rows.similarity(lx.Vectors.load("other").embed(TEXTS))


def test_files_share_one_copy_of_the_model(hub):
    hub.vectors().save("saved.lexloom")
    hub.restart()
    first, second = lx.load("saved.lexloom"), lx.load("saved.lexloom")
    assert first._content is second._content


def run(*arguments):
    with pytest.raises(SystemExit) as ending:
        main([*arguments, "notes.csv", "--text", "text", "--vectors", "hf://owner/tiny"])
    return ending.value.code


@pytest.mark.parametrize(
    "command",
    ["embed", "embed --batch-bytes 40", "index", "topics -k 2", "train --label kind --folds 2"],
)
def test_commands_that_save(hub, command, capsys):
    scan()
    assert run(*command.split(), "-o", "small.lexloom") == 0
    assert run(*command.split(), "-o", "whole.lexloom", "--bundle") == 0
    assert (holds_the_model("small.lexloom"), holds_the_model("whole.lexloom")) == (False, True)
    if command != "index":
        assert run(*command.split(), "--bundle") == 2
        assert "-o FILE.lexloom" in capsys.readouterr().err


@pytest.mark.skipif(not find_spec("wordllama"), reason="needs the semantic extra")
class TestPretrained:
    @pytest.fixture
    def made(self, hub):
        made = lx.Vectors.pretrained().embed("A wonderful movie")
        made.save("saved.lexloom")
        hub.restart()
        return made

    @pytest.fixture
    def package(self, made, monkeypatch):
        """Install a copy, which must never be imported."""
        folder = Path("site/wordllama")
        for part in ("weights", "tokenizers"):
            shutil.copytree(Path(find_spec("wordllama").origin).with_name(part), folder / part)
        (folder / "__init__.py").write_text("raise SystemExit")
        monkeypatch.syspath_prepend(folder.parent.absolute())
        monkeypatch.delitem(sys.modules, "wordllama", raising=False)
        return folder

    def test_one_vector_takes_kilobytes(self, made):
        assert Path("saved.lexloom").stat().st_size < 4000

    @pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
    def test_other_builds_have_other_line_ends(self, made, package, line_end):
        """The release for Arm lacks the last one, and the wheel for Windows has its own."""
        (path,) = package.glob("tokenizers/*.json")
        path.write_bytes(line_end.join(path.read_bytes().splitlines()))
        found = lx.load("saved.lexloom").transform("A wonderful movie")
        assert np.array_equal(found.matrix, made.matrix)

    def test_another_tokenizer_is_refused(self, package):
        (path,) = package.glob("tokenizers/*.json")
        path.write_bytes(path.read_bytes().replace(b"movie", b"mov ie"))
        with pytest.raises(MissingModelError, match=r"json differs.*pip install .*wordllama==\d"):
            lx.load("saved.lexloom").transform("A film")

    def test_without_the_package(self, made, monkeypatch):
        monkeypatch.setitem(sys.modules, "wordllama", None)
        saved = lx.load("saved.lexloom")
        with pytest.raises(MissingModelError, match=r'pip install "\.\[semantic\]"'):
            saved.transform("A film")
        with pytest.raises(lx.LexloomError, match="are for English"):
            saved.transform(lx.Corpus("Ein Film", language="de"))
