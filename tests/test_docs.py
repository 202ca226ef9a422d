"""The manual's code runs, its references are complete, and its claims of equality hold."""

import doctest
import inspect
import re
import shlex
import textwrap
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import lexloom as lx
import lexloom.sklearn
from lexloom.cli.app import app_of, main
from lexloom.core.savable import SAVED_TYPES
from lexloom.supervised.evaluation import Evaluation, MultiLabelEvaluation, RegressionEvaluation

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]

pytestmark = pytest.mark.filterwarnings("ignore::lexloom.LexloomWarning")


def blocks(page):
    """Give the language and the code of each fenced block."""
    found = re.findall(r"^( *)```(\w*)\n(.*?)^\1```", page.read_text("utf-8"), re.S | re.M)
    return [(language, textwrap.dedent(code)) for _, language, code in found]


def sections(page):
    """Give each heading with the rows of its tables, as lists of cells."""
    found, rows = {}, []
    for line in re.sub(r"(?s)```.*?```", "", page.read_text("utf-8")).splitlines():
        if line.startswith("#"):
            rows = found[line.lstrip("# ")] = []
        elif line.startswith("| "):
            rows.append(line[2:-2].split(" | "))
    return found


def spans(text):
    return re.findall("`([^`]+)`", text)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    SAVED_TYPES.pop("DropLong", None)  # The architecture page defines it.


def write_inputs():
    """Write the files that the pages take the reader to have."""
    texts = lx.sample().to_list()
    reviews = pd.DataFrame({"review": texts[:24], "stars": [1] * 12 + [5] * 12})
    reviews[2:].to_csv("reviews.csv", index=False)
    reviews[:2].to_csv("more.csv", index=False)
    reviews.to_excel("survey.xlsx", sheet_name="May", index=False)
    names = ["letter", "tweets", "2023/a", "2024/may/b", "books/a", "books/b"]
    names += ["speeches/1990-Ash", "speeches/2000-Elm", "speeches/2010-Oak"]
    for number, name in enumerate(names):
        path = Path(f"{name}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(texts[8 * number : 8 * number + 8]), "utf-8")


def run_python(code, names, title):
    if not code.startswith(">>>"):
        exec(compile(code, title, "exec"), names)
        return
    test = doctest.DocTestParser().get_doctest(code, {}, title, None, 0)
    test.globs = names
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(test, clear_globs=False).failed


def run_commands(code):
    for line in code.splitlines():
        if line.startswith("lexloom ") and not needs_network(line):
            with pytest.raises(SystemExit) as ending:
                main(shlex.split(line, comments=True)[1:])
            assert ending.value.code == 0, line


def needs_network(code):
    return "://" in code or "--scheduler" in code


def run_page(page):
    if page.name != "tutorial.md":  # It starts from an empty folder.
        write_inputs()
    names = {"__name__": __name__, "lx": lx}
    for language, code in blocks(page):
        if language == "python":
            run_python(code, names, page.name)
        elif language == "sh":
            run_commands(code)
        else:
            assert needs_network(code), f"Mark this as python or sh, so that it runs:\n{code}"
    return names


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, request):
    if page.name == "encoders.md":
        request.getfixturevalue("published")()
    run_page(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")
    ):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            slugs = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in sections(target)]
            assert anchor in map(str.lower, slugs), file


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.usefixtures("folder")
def test_the_step_that_the_architecture_page_adds_works():
    step = run_page(DOCS / "architecture.md")["DropLong"](3)
    counts = lx.Corpus("a red telescope").tokenize()._then(step).count()
    assert counts.transform("red telescope").to_pandas().to_dict("list") == {"a": [0], "red": [1]}


def as_written(name, value):
    """Give a name as the reference has it: with its parameters and defaults, if it is called."""
    if not callable(value):
        return name
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(value).parameters.values()
        if parameter.name != "self"
    ]
    return f"{name}{inspect.Signature(parameters)}"


def members(kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("lexloom.")]
    names = {name for base in own for name in [*vars(base), *inspect.get_annotations(base)]}
    return {
        f"{kind.__name__}.{as_written(name, getattr(kind, name, None))}"
        for name in names - {"of", "unsaved"}
        if not re.fullmatch(r"_.*|set_\w+_request", name)
    }


def public_names():
    found = members(Evaluation) | members(MultiLabelEvaluation) | members(RegressionEvaluation)
    called_by_users = (lx.Corpus, lx.Encoder, lx.Index, lx.Vectors, lx.sklearn.TextVectorizer)
    named_only = (lx.LexloomError, lx.LexloomWarning)
    named_only += (lx.sklearn.CountVectorizer, lx.sklearn.TfidfVectorizer)
    for prefix, module in {"lx": lx, "lx.plot": lx.plot, "lexloom.sklearn": lx.sklearn}.items():
        for name in module.__all__:
            value = getattr(module, name)
            if value in named_only:
                found.add(f"{prefix}.{name}")
            elif inspect.isclass(value):
                found |= members(value)
            if inspect.isfunction(inspect.unwrap(value)) or value in called_by_users:
                found.add(as_written(f"{prefix}.{name}", value))
    return found


def test_the_api_reference_has_every_name_and_parameter_and_no_other():
    """A heading names the classes that have its rows. Other rows spell their names in full."""
    _, *parts = sections(DOCS / "api.md").items()
    listed = {
        owner + entry
        for heading, rows in parts
        for owner in [f"{name}." for name in spans(heading)] or [""]
        for row in rows
        for entry in spans(row[0])
    }
    assert listed == public_names()


def test_the_command_reference_has_every_command_and_flag_and_no_other():
    parts, flags = sections(DOCS / "commands.md"), defaultdict(set)
    for heading, rows in parts.items():
        for row in rows:
            flags[heading.lower()].update(re.findall(r"`(--?\w[\w-]*)", row[0]))
    listed = {}
    for usage, _, shared in parts["Commands"][1:]:
        name = spans(usage)[0].split()[1]
        assert name in parts
        listed[name] = flags[name].union(*(flags[group] for group in shared.split(", ")))
    assert listed == {
        name: {
            flag
            for parameter in command.params
            for flag in [*parameter.opts, *parameter.secondary_opts]
            if flag.startswith("-")
        }
        for name, command in app_of().commands.items()
    }


PEERS = {
    "NLTK": """
from nltk import FreqDist, edit_distance, jaccard_distance, ngrams
from nltk import RegexpTokenizer, WhitespaceTokenizer, WordPunctTokenizer
""",
    "scikit-learn": """
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.naive_bayes import MultinomialNB
""",
    "gensim": """
from gensim.matutils import Sparse2Corpus, corpus2csc
from gensim.models import KeyedVectors, TfidfModel
bags = list(Sparse2Corpus(counts.matrix, documents_columns=False))
theirs = KeyedVectors.load_word2vec_format("vectors.txt")
""",
}


def comparable(value):
    if isinstance(value, dict) or (isinstance(value, list) and isinstance(value[0], list)):
        return value
    array = value.toarray() if scipy.sparse.issparse(value) else np.asarray(value)
    return array if array.dtype.kind == "f" else array.tolist()


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("peer", PEERS)
def test_the_calls_beside_a_peer_run_and_are_equal_where_that_is_said(peer):
    if peer == "gensim":
        pytest.importorskip(peer)
    page = DOCS / "migrating.md"
    names = run_page(page)
    exec(PEERS[peer], names)
    rows = sections(page)[peer]
    for theirs, ours, result in rows[rows.index([peer, "lexloom", "Result"]) + 1 :]:
        found, *_ = [eval(call, names) for call in spans(ours)]
        if result.startswith("**Equal**"):
            found, expected = comparable(found), comparable(eval(spans(theirs)[0], names))
            if isinstance(expected, np.ndarray):
                np.testing.assert_allclose(found, expected, atol=1e-6, err_msg=ours)
            else:
                assert found == expected, ours
