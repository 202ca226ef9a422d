"""Pieces of one text stay together. The labels are random, so a high score means a leak."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.metadata.provenance import as_sources
from lexloom.core.text.strings import Strings


def books(numbers=range(40)):
    """Give texts of 16 sentences. Each has a word of its own, and its number in `book`."""
    chance = np.random.default_rng(0)
    words, noise = chance.integers(0, 300, (80, 16, 5)), chance.permutation(80) % 2
    texts = [
        " ".join(" ".join(f"N{book} w{word}" for word in own) + "." for own in words[book])
        for book in numbers
    ]
    return lx.Corpus(texts, meta={"book": list(numbers), "noise": noise[list(numbers)]})


def exported(corpus, path):
    corpus.export(path)
    return lx.read(path, text="text")


def saved(value, path):
    value.save(path / "saved.lexloom")
    return lx.load(path / "saved.lexloom")


def scanned(path):
    books().export(path / "books.csv")
    return lx.scan(path / "books.csv", text="text", batch_bytes=5000).chunks(50)


def halves(path):
    for name, numbers in (("a.csv", range(20)), ("b.csv", range(20, 40))):
        books(numbers).chunks(50).export(path / name)
    return [path / "a.csv", path / "b.csv"]


ROUTES = {
    "chunks": lambda path: books().chunks(50),
    "pieces of pieces": lambda path: books().chunks(50).sentences(),
    "own column": lambda path: books().with_meta(document="novel").chunks(50),
    "replaced column": lambda path: books().chunks(50).with_meta(document=1),
    "corpus of a corpus": lambda path: lx.Corpus(books().chunks(50), language="de"),
    "clashing names": lambda path: lx.concat(
        [books(range(20)).chunks(50), books(range(20, 40)).chunks(50)]
    ),
    "cut in two ways": lambda path: lx.concat([books().chunks(50), books().chunks(70)]),
    "with other wholes": lambda path: lx.concat(
        [books(range(10)), books(range(10, 40)).chunks(50)]
    ),
    "with their wholes": lambda path: lx.concat([books(), books().chunks(50)]),
    "copies in upper case": lambda path: lx.concat(
        [books(), lx.Corpus([text.upper() for text in books()], meta=books().meta)]
    ).chunks(50),
    "grouped": lambda path: (
        books().sentences().with_meta(half=[0, 1] * 320).group(["document", "half"])
    ),
    "saved": lambda path: saved(lx.concat([books().chunks(50)]), path),
    "matrix": lambda path: lx.concat([books().chunks(50)]).count().tfidf(),
    "scan": lambda path: scanned(path).collect(),
    "scan's export": lambda path: exported(scanned(path), path / "out.csv"),
    "two files": lambda path: lx.read(halves(path), text="text"),
    "read and cut again": lambda path: exported(
        exported(books().chunks(50), path / "a.csv").sentences(), path / "b.csv"
    ),
    "read and joined": lambda path: exported(
        lx.concat([lx.read(halves(path)[0], text="text"), books(range(20, 40)).chunks(50)]),
        path / "out.csv",
    ),
} | {
    suffix: lambda path, suffix=suffix: exported(books().chunks(50), path / f"out.{suffix}")
    for suffix in ("csv", "tsv", "xlsx", "json", "jsonl", "parquet")
}


@pytest.mark.parametrize("route", ROUTES)
def test_pieces_stay_together(route, tmp_path):
    pieces = ROUTES[route](tmp_path)
    learned, tested = (set(part.meta["book"]) for part in pieces.split())
    assert not learned & tested
    assert 6 <= len(tested) <= 11
    assert lx.cross_validate(pieces, "noise", "svm").accuracy < 0.7


def test_the_shards_of_a_scan(tmp_path):
    scanned(tmp_path).count().save(tmp_path / "shards")
    learned, tested = lx.load(tmp_path / "shards").collect().split()
    assert not set(learned.meta["book"]) & set(tested.meta["book"])


def test_regression_and_the_folds_inside_training(tmp_path):
    pieces = exported(books().chunks(50), tmp_path / "out.csv")
    assert lx.cross_validate(pieces, "noise", "ridge", regression=True).r2 < 0.2
    assert lx.train(pieces, "noise").choice["validation"].max() < 0.75
    grouped, unrelated = (
        lx.train(texts, pieces.meta["noise"], "svm").predictions(books(range(40, 80)))["confidence"]
        for texts in (pieces, pieces.to_list())
    )
    assert grouped.mean() < unrelated.mean()


def test_a_class_from_one_text_leaves_the_others_grouped():
    pieces = books().with_meta(noise=[2, *books().meta["noise"][1:]]).chunks(50)
    with pytest.warns(lx.LexloomWarning, match="these 4 is higher"):
        table = lx.cross_validate(pieces, "noise", "svm").predictions.query("label < 2")
    assert (table["label"] == table["prediction"]).mean() < 0.7
    assert lx.train(pieces, "noise").choice["validation"].max() < 0.75
    with pytest.warns(lx.LexloomWarning, match="Too few documents"):
        learned, tested = pieces.split(stratify="noise")
    assert set(learned.meta["book"]) & set(tested.meta["book"]) == {0}


def test_a_stock_phrase_does_not_join_texts():
    texts = [f"{text} Yours truly." for text in books()]
    pieces = lx.Corpus(texts * 2, meta={"book": [*range(40)] * 2}).sentences()
    with pytest.warns(lx.LexloomWarning, match="copies of 16 texts"):
        learned, tested = (set(part.meta["book"]) for part in pieces.split())
    assert (len(learned), len(tested)) == (32, 8)


@pytest.mark.parametrize("column", ["document", "_cut_from"])
def test_a_users_own_column_groups_nothing(column, tmp_path):
    corpus = exported(books().with_meta(**{column: ["bill", "memo"] * 20}), tmp_path / "out.csv")
    assert [len(part) for part in corpus.split()] == [32, 8]


@given(st.lists(st.text("ab\0é", max_size=20)))
def test_a_source_depends_on_its_text_alone(texts):
    found = as_sources(Strings.from_list(texts), None).tolist()
    assert found == [as_sources(Strings.from_list([text]), None)[0] for text in texts]
    assert len(set(found)) == len(set(texts))


def test_sources_are_as_in_files_that_were_exported_before():
    assert as_sources(Strings.from_list(["Red fox, red hen.", ""]), None).tolist() == [
        8797364977699179498,
        0,
    ]
