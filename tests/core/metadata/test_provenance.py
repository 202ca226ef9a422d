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


def rebuilt(table):
    return lx.Corpus(table["text"], meta=table.drop(columns="text"))


def files(path, unit, numbers=range(40)):
    corpus = books(numbers)
    for text, (book, noise) in zip(corpus, corpus.meta.to_numpy(), strict=True):
        gap = ".\n\n" if unit == "paragraph" else ".\n"
        (path / f"{book}-{noise}.txt").write_text(text.replace(". ", gap))
    return lx.read(path, unit=unit, name_pattern=r"(?P<book>\d+)-(?P<noise>\d)")


ROUTES = {
    "pandas": lambda path: rebuilt(books().chunks(50).to_pandas()),
    "shuffled": lambda path: rebuilt(books().chunks(50).to_pandas().sample(frac=1, random_state=0)),
    "cut twice, then pandas": lambda path: rebuilt(books().chunks(50).sentences().to_pandas()),
    "pandas, then cut": lambda path: rebuilt(books().chunks(50).to_pandas()).sentences(),
    "pandas and cut": lambda path: lx.concat(
        [rebuilt(books(range(20)).chunks(50).to_pandas()), books(range(20, 40)).chunks(50)]
    ),
    "lists": lambda path: lx.Tokens.from_lists(
        books().chunks(50).tokenize().to_lists(), meta=books().chunks(50).meta
    ),
    "paragraphs": lambda path: files(path, "paragraph"),
    "paragraphs, cut": lambda path: files(path, "paragraph").chunks(5),
    "paragraphs, exported": lambda path: exported(files(path, "paragraph"), path / "out.csv"),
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


def test_the_pieces_of_a_few_texts_are_known_by_their_runs():
    learned, tested = rebuilt(books(range(4)).chunks(50).to_pandas()).split()
    assert not set(learned.meta["book"]) & set(tested.meta["book"])


def test_lines_stay_together_where_every_class_has_many_files(tmp_path):
    assert lx.cross_validate(files(tmp_path, "line"), "noise", "svm").accuracy < 0.7


@pytest.mark.parametrize("unit", ["line", "paragraph"])
def test_one_file_a_class_is_learned_and_tested(unit, tmp_path):
    records = files(tmp_path, unit, range(3))
    with pytest.warns(lx.LexloomWarning, match=f'each {unit} for a text.*by="file"'):
        assert set(records.split(0.5)[1].meta["book"]) == {0, 1, 2}
    with pytest.warns(lx.LexloomWarning, match="higher than on new"):
        assert lx.cross_validate(records, "book", "nb").accuracy == 1
    assert len(records.with_meta(line=None).split()[1]) == 10


def test_groups_that_cut_across_texts_are_joined():
    pieces = books().chunks(50)
    for by in (np.arange(160) // 2, (np.arange(160) + 2) % 8 // 4 + np.arange(160) // 8 * 2):
        learned, tested = (part.meta for part in pieces.with_meta(by=by).split(by="by"))
        assert not set(learned["book"]) & set(tested["book"])
        assert not set(learned["by"]) & set(tested["by"])
        assert lx.cross_validate(pieces, "noise", "svm", by=by).accuracy < 0.7


def test_groups_that_chain_all_texts_are_kept_with_a_warning():
    pieces = books().chunks(50).with_meta(place=[0, 1, 2, 3] * 40)
    with pytest.warns(lx.LexloomWarning, match="cut across texts.* 160 pieces"):
        assert pieces.split(by="place")[1].meta["place"].nunique() == 1
    with pytest.warns(lx.LexloomWarning, match="cut across texts"):
        lx.cross_validate(pieces, "noise", "nb", by="place")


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
