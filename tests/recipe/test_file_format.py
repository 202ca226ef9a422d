import json
import random
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

import lexloom as lx
from lexloom.core.savable import Savable


def matrix_of(corpus):
    tokens = corpus.tokenize().words().lower().drop_stopwords(extra=["week"]).drop(pattern=r"\d+")
    return tokens.ngrams(1, 2).count(max_terms=6).tfidf(tf="log")


def rewrite(path, change, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.lexloom"


@pytest.mark.parametrize(
    "make",
    [
        lambda corpus: corpus,
        lambda corpus: lx.Corpus([]),
        lambda corpus: corpus.group("day", period="month"),
        lambda corpus: lx.Corpus(corpus.to_list()).filter([True, False, True, True]),
        lambda corpus: corpus.tokenize().words().lower(),
        lambda corpus: corpus.tokenize(pattern=r"\w+").ngrams(1, 2),
        lambda corpus: lx.Tokens.from_lists([["a b", "C"]]).lower(),
        lambda corpus: corpus.count(vocabulary=["great", "a"], binary=True),
        matrix_of,
        lambda corpus: matrix_of(corpus).transform("great battery"),
    ],
)
def test_everything_comes_back(shop, path, make):
    days, kinds = pd.date_range("2024-01-30", periods=4), pd.Categorical(list("pqpq"))
    original = make(shop.with_meta(day=days, kind=kinds, code="007"))
    original.save(path)
    loaded = lx.load(path)
    assert (type(loaded), loaded.names, loaded.recipe) == (
        type(original),
        original.names,
        original.recipe,
    )
    assert repr(loaded) == repr(original)
    pd.testing.assert_frame_equal(loaded.meta, original.meta)
    pd.testing.assert_frame_equal(loaded.to_pandas(), original.to_pandas())


def test_a_new_process_transforms_alike(shop, path):
    matrix = matrix_of(shop)
    matrix.save(path)
    matrix_code = "lexloom.load(sys.argv[1]).transform('Battery died').matrix"
    code = f"import sys, lexloom; print({matrix_code}.toarray().tolist())"
    printed = subprocess.run(
        [sys.executable, "-c", code, path], capture_output=True, check=True
    ).stdout
    assert json.loads(printed) == matrix.transform("Battery died").matrix.toarray().tolist()


def test_a_matrix_holds_no_text_and_a_subset_none_of_the_rest(shop, path):
    shop.count().save(path)
    assert b"battery died" not in path.read_bytes()
    only_first = [True, False, False, False]
    for tokens in (shop.tokenize(), shop.tokenize().ngrams(2)):
        tokens.filter(only_first).save(path)
        assert b"screen" not in path.read_bytes()


def test_a_newer_file(shop, path):
    def raise_version(members):
        members["manifest.json"] = json.dumps(
            json.loads(members["manifest.json"]) | {"version": 99}
        )

    shop.save(path)
    rewrite(path, raise_version)
    with pytest.raises(ValueError, match=r"newer release.*format 99.*Upgrade"):
        lx.load(path)


def respell(path, old, new):
    def change(members):
        assert old in members["manifest.json"]
        members["manifest.json"] = members["manifest.json"].replace(old, new)

    rewrite(path, change)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"Lower"', b'"Upper"', "newer release.*'Upper'"),
        (b'"Lower"', b'"Lower", "locale": "tr"', "newer release.*Lower has a 'locale'"),
        (b'"is_new"', b'"texts": null, "is_new"', "damaged"),
        (b'"low": 1, ', b"", "damaged.*Ngrams's low is missing"),
    ],
)
def test_what_this_release_does_not_know(shop, path, old, new, message):
    shop.tokenize().lower().ngrams(1, 2).count().save(path)
    respell(path, old, new)
    with pytest.raises(ValueError, match=message):
        lx.load(path)


def test_an_absent_attribute_has_its_default(shop, path):
    shop.count().save(path)
    respell(path, b'"binary": false, ', b"")
    assert lx.load(path).transform("battery battery").matrix.sum() == 2


def test_a_saved_name_is_taken_once():
    with pytest.raises(TypeError, match="cannot be saved as 'Count'"):

        class Other(Savable, saved_as="Count"):
            pass


def test_files_that_are_cut_compressed_foreign_or_missing(shop, path):
    shop.save(path)
    whole = path.read_bytes()
    rewrite(path, lambda members: None, zipfile.ZIP_DEFLATED)
    for content in (
        path.read_bytes(),
        whole[:-30],
        b"",
        b"a,b\n",
        whole.replace(b"battery", b"buttery"),
    ):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="damaged or was not saved by lexloom"):
            lx.load(path)
    with pytest.raises(FileNotFoundError, match="no file"):
        lx.load(path.with_name("other"))


@pytest.mark.parametrize("make", [lambda corpus: corpus.tokenize().words(), matrix_of])
def test_altered_arrays_are_refused_or_harmless(shop, path, make):
    """Bounds checks are on, so an index that slipped through would raise IndexError."""
    chance, refused = random.Random(0), 0

    def alter(members):
        name = chance.choice([name for name in members if name.endswith(".bin") and members[name]])
        content = bytearray(members[name])
        content[chance.randrange(len(content))] = chance.randrange(256)
        members[name] = bytes(content[: chance.choice([None, None, -8])])

    for _ in range(150):
        make(shop).save(path)
        rewrite(path, alter)
        try:
            loaded = lx.load(path)
        except lx.LexloomError:
            refused += 1
            continue
        with np.errstate(all="ignore"):
            matrix = loaded if isinstance(loaded, lx.TermMatrix) else loaded.count()
            assert matrix.similarity("battery").shape == (4, 1)
    assert refused > 50


def test_metadata_of_mixed_types_is_named(shop, path):
    with pytest.raises(ValueError, match=r"cannot be saved.*odd"):
        shop.with_meta(odd=[1, "a", 2, 3]).save(path)
    assert not path.exists()


def test_binned_and_filtered_categories(shop, path):
    secret = pd.Categorical(["SECRET", "b", "b", "b"])
    corpus = shop.with_meta(band=pd.cut(shop.meta["stars"], [0, 2, 5]), secret=secret)
    corpus.filter([False, True, True, True]).save(path)
    assert lx.load(path).meta["band"].tolist() == ["(2, 5]", "(2, 5]", "(0, 2]"]
    assert b"SECRET" not in path.read_bytes()
    corpus.export(path.with_suffix(".parquet"))


def test_a_loaded_file_is_replaced_only_by_its_own_kind(shop, path):
    shop.save(path)
    with pytest.raises(ValueError, match="is an input file"):
        lx.load(path).count().save(path)
    lx.load(path).with_meta(seen=True).save(path)
    assert lx.load(path).meta["seen"].all()
