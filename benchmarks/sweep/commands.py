"""Each command as a whole process, beside a short script that does the same with the usual tools."""

import subprocess
import sys

from benchmarks.sweep.verbs import Job, table_file

READ = """
import pathlib, pickle, sys, numpy, pandas
table = pandas.read_csv(sys.argv[1])
texts = table["text"].fillna("")
"""
TFIDF = f"""{READ}
from sklearn.feature_extraction.text import TfidfVectorizer
matrix = TfidfVectorizer().fit_transform(texts)
"""
NEAR = f"""{TFIDF}
from sklearn.neighbors import NearestNeighbors
near = NearestNeighbors(metric="cosine").fit(matrix)
"""
BM25 = f"""{READ}
import bm25s
index = bm25s.BM25()
index.index(bm25s.tokenize(list(texts)))
"""
SCRIPTS = {
    "tokenize -o out.csv": f"""{READ}
import nltk
texts.map(nltk.wordpunct_tokenize).explode().to_csv("out.csv")""",
    "freq -o out.csv": rf"""{READ}
texts.str.lower().str.findall(r"\w+").explode().value_counts().to_csv("out.csv")""",
    "vectorize -o out.npz": f"""{TFIDF}
import scipy.sparse
scipy.sparse.save_npz("out.npz", matrix)""",
    "similar -o out.csv": f"""{NEAR}
pandas.DataFrame(near.kneighbors(matrix, min(5, len(texts)))[1]).to_csv("out.csv")""",
    "duplicates --cosine 0.9 -o out.csv": f"{NEAR}near.radius_neighbors(matrix, 0.1)",
    "index -o index.lexloom": f"{BM25}index.save('index')",
    "search battery": f"{BM25}index.retrieve(bm25s.tokenize('battery'), k=1)",
    "kwic battery": f"""{READ}
import nltk
nltk.Text(texts.map(nltk.wordpunct_tokenize).explode().dropna()).concordance("battery")""",
    "keyness --label side -o out.csv": f"""{TFIDF}
from sklearn.feature_selection import chi2
pandas.Series(chi2(matrix, table["side"])[0]).to_csv("out.csv")""",
    "collocations -o out.csv": f"""{READ}
import nltk
finder = nltk.BigramCollocationFinder.from_documents(texts.str.lower().map(nltk.wordpunct_tokenize))
pandas.DataFrame(finder.score_ngrams(nltk.BigramAssocMeasures.likelihood_ratio)).to_csv("out.csv")""",
    "languages -o out.csv": f"""{READ}
import pycld2
printable = texts.str.replace("[\\x00-\\x1f\\x7f-\\x9f]", " ", regex=True)
table.assign(language=[pycld2.detect(it)[2][0][1] for it in printable]).to_csv("out.csv")""",
    "sentiment -o out.csv": f"""{READ}
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
scores = pandas.DataFrame(map(SentimentIntensityAnalyzer().polarity_scores, texts))
table.join(scores).to_csv("out.csv")""",
    "prepare --quality --rule min_words=1 --redact -o out.csv": f"""{READ}
from datatrove.data import Document
from datatrove.pipeline import filters, formatters
rules = filters.GopherQualityFilter(min_doc_words=1), filters.GopherRepetitionFilter()
kept = [it for it in texts if all(rule.filter(Document(it, "")) is True for rule in rules)]
pandas.Series(map(formatters.PIIFormatter().format, kept)).to_csv("out.csv")""",
    "topics -k 5": f"""{TFIDF}
from sklearn.decomposition import NMF
NMF(5).fit(matrix)""",
    "embed -o out.npy": f"""{READ}
import wordllama
folder = pathlib.Path(wordllama.__file__).parent / "tokenizers"
wordllama.WordLlama.get_cache_dir = lambda **kind: folder
model = wordllama.WordLlama.load(disable_download=True)
batches = [list(texts[first : first + 4]) for first in range(0, len(texts), 4)]
numpy.save("out.npy", numpy.vstack(list(map(model.embed, batches))))""",
    "word2vec --epochs 1 --min-count 1 -o out.bin": f"""{READ}
import gensim
lists = list(map(gensim.utils.simple_preprocess, texts))
model = gensim.models.Word2Vec(lists, sg=1, epochs=1, min_count=1, workers=2)
model.wv.save_word2vec_format("out.bin", binary=True)""",
    "train --label side --model svm -o model.lexloom": f"""{READ}
from sklearn import feature_extraction, model_selection, pipeline, svm
terms = feature_extraction.text.TfidfVectorizer(ngram_range=(1, 2))
model = pipeline.make_pipeline(terms, svm.LinearSVC(tol=0.1))
model_selection.cross_val_score(model, texts, table["side"], cv=2)
pathlib.Path("model.pickle").write_bytes(pickle.dumps(model.fit(texts, table["side"])))""",
    "predict -o out.csv": f"""{READ}
model = pickle.loads(pathlib.Path("model.pickle").read_bytes())
table.assign(prediction=model.predict(texts)).to_csv("out.csv")""",
    "analyze -o out.html": f"""{TFIDF}
from sklearn.decomposition import NMF
from wordcloud import WordCloud
NMF(min(8, *matrix.shape)).fit(matrix)
WordCloud().generate(" ".join(texts)).to_file("out.png")""",
}
NEED_MANY = ("keyness", "collocations", "prepare", "topics", "word2vec", "train", "predict")
QUICK = ("freq", "vectorize", "index", "search", "kwic", "embed", "predict")
"""Their scripts can take 100 MB. Start-up keeps a script's time from being scaled up from less."""


def process(s, *arguments):
    subprocess.run(
        [sys.executable, *map(str, arguments)], check=True, capture_output=True, cwd=s.folder
    )


def job(line, script):
    command, *flags = line.split()
    start = ["-m", "lexloom", command, *["model.lexloom"] * (command == "predict")]
    return Job(
        f"lexloom {command}",
        lambda s: process(
            s, *start, table_file(s, "csv"), "--text", "text", "--language", s.language, *flags
        ),
        "a script",
        lambda s: process(s, "-c", script, table_file(s, "csv")),
        is_linear=False,
        shared=(1.01e8,) if command in QUICK else Job._field_defaults["shared"],
        fewest=50 if command in NEED_MANY else 1,
        languages=("en",) if command in ("embed", "sentiment") else (),
    )


COMMANDS = [job(line, script) for line, script in SCRIPTS.items()]
