"""Go once through the main verbs and commands of an installed lexloom[all].

Every warning is an error, so a dependency's deprecation shows here before it reaches users.
"""

import io
import os
import sys
import tempfile
import traceback
import warnings
from contextlib import chdir, redirect_stdout
from pathlib import Path

os.environ["MPLBACKEND"] = "agg"
warnings.simplefilter("error")
warnings.simplefilter("ignore", ResourceWarning)

import lexloom as lx  # noqa: E402
from lexloom.cli import main  # noqa: E402

warnings.simplefilter("ignore", lx.LexloomWarning)  # Notes about the small sample.


def reads_the_default_csv_of_pandas():
    Path("pandas.csv").write_text(",text\n0,hello there\n")
    assert lx.read("pandas.csv").to_list() == ["hello there"]


def writes_and_reads_tables():
    for suffix in ("csv", "xlsx", "parquet", "jsonl"):
        lx.sample().export(f"notes.{suffix}")
        assert lx.read(f"notes.{suffix}", text="text").to_list() == lx.sample().to_list()


def reads_documents():
    Path("a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nhello there\n")
    Path("a.eml").write_text("Content-Type: text/plain; charset=latin1\n\nhello there")
    Path("a.html").write_text("<nav>Home</nav><main>hello there</main>")
    for name in ("a.srt", "a.eml", "a.html"):
        assert lx.read(name).to_list() == ["hello there"]


def finds_entities_and_relations():
    corpus = lx.Corpus("Angela Merkel did not visit Paris.")
    assert corpus.entities()["text"].tolist() == ["Angela Merkel", "Paris"]
    assert corpus.relations()["negated"].tolist() == [True]
    assert lx.Corpus("The soup was awful.").aspects()["negative"].tolist() == [1]


def prepares_words():
    corpus = lx.Corpus(["<p>The foxes were running. Dr. Lee saw them.</p>"]).clean(html=True)
    assert len(corpus.sentences()) == 2
    words = corpus.tokenize().words().lower().drop_stopwords()
    assert words.stem().to_lists()[0][:2] == ["fox", "run"]
    assert words.lemmatize().to_lists()[0][:2] == ["fox", "run"]


def counts_and_compares():
    weights = lx.sample().count(min_docs=2).tfidf()
    weights.save("weights.lexloom")
    assert lx.load("weights.lexloom").terms == weights.terms
    assert len(weights.nearest(k=1)) == len(weights)
    assert len(lx.concat([lx.sample(), lx.sample()]).drop_duplicates()) == len(weights)


def embeds_by_a_transformer():
    if sys.version_info < (3, 15):  # ONNX Runtime has no build for it yet.
        rows = lx.Encoder.load().embed(["A fine film", "Rates rose", "A great movie"])
        assert rows.nearest(k=1).document[0] == 2


def tells_languages():
    corpus = lx.Corpus("他毕业于北京的一所大学，后来到上海工作了很多年。", language="auto")
    assert "大学" in corpus.count().terms


def scans():
    lx.sample().export("scanned.csv")
    scan = lx.scan("scanned.csv", text="text", batch_bytes=3000)
    assert scan.count().save("shards.lexloom").terms == lx.sample().count().terms


def classifies():
    training, testing = lx.sample().split(0.25, stratify="subject")
    assert lx.train(training, "subject").evaluate(testing, "subject").accuracy > 0.5


def embeds():
    texts = ["What a wonderful movie", "The film is great", "Rates went up"]
    assert lx.Vectors.pretrained().embed(texts).nearest(k=1).document[0] == 1


def plots():
    words = lx.sample().tokenize().words().lower().drop_stopwords()
    for draw in (lx.plot.frequencies, lx.plot.cloud):
        draw(words).figure.savefig("plot.png")
    lx.plot.map(words.count().tfidf(), by="subject").figure.savefig("plot.png")


def runs_commands():
    lx.sample().export("in.csv")
    for line in (
        "analyze in.csv --label subject -o report.html",
        "analyze in.csv --label subject -o report.xlsx",
        "tokenize in.csv",
        "freq in.csv -o words.xlsx",
        "vectorize in.csv -o weights.npz",
        "similar in.csv --semantic",
        "duplicates in.csv --unique",
        "index in.csv -o index.lexloom",
        "search index.lexloom bread",
        "train in.csv --label subject -o model.lexloom",
        "predict model.lexloom in.csv",
    ):
        try:
            with redirect_stdout(io.TextIOWrapper(io.BytesIO())):
                main([*line.split(), *([] if "search" in line else ["--text", "text"])])
        except SystemExit as ending:
            assert not ending.code, line  # noqa: PT017


CHECKS = [
    reads_the_default_csv_of_pandas,
    writes_and_reads_tables,
    reads_documents,
    prepares_words,
    counts_and_compares,
    tells_languages,
    scans,
    finds_entities_and_relations,
    classifies,
    embeds,
    embeds_by_a_transformer,
    plots,
    runs_commands,
]


def passes(check):
    try:
        check()
    except Exception:
        traceback.print_exc()
        return False
    return True


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        failed = [check.__name__ for check in CHECKS if not passes(check)]
    print(
        f"Python {sys.version.split()[0]}: {len(CHECKS) - len(failed)} passed",
        *failed,
        sep="\n  failed: ",
    )
    sys.exit(bool(failed))
