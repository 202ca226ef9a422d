"""`lexloom index` and `lexloom search`"""

from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from click import BadParameter

import lexloom as lx
from lexloom.cli.meaning import Bundle, Meaning
from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for
from lexloom.cli.parameters import Option
from lexloom.cli.saved import is_saved, load_as, saved_path
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps, read_words
from lexloom.cli.where import passing, why_none_pass
from lexloom.core.files.atomic import sole_writer
from lexloom.core.files.paths import PathLike, as_path, check_output
from lexloom.core.messages.errors import InputError, warn
from lexloom.core.messages.progress import task
from lexloom.core.messages.wording import counted

if TYPE_CHECKING:
    from lexloom.objects.index import Index

FOR_SEARCH = Steps(drop_stopwords=True, stem=True)


def index(
    source: Source,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="The index, a .lexloom file.")
    ],
    meaning: Meaning,
    steps: Steps = FOR_SEARCH,
    add: Annotated[
        bool, Option("--add", help="Add to the index that is there, with the steps that it has.")
    ] = False,
    bundle: Bundle = False,
) -> None:
    """Build a search index and save it."""
    target = saved_path(output)
    with sole_writer(target) if add else nullcontext():
        built = (_added if add else _build)(source, steps, meaning, target)
        with task("Writing"):
            built.save(target, bundle=bundle)
    say(f"Wrote an index of {counted(len(built), 'document')} to {target}.")


def search(
    source: Source,
    output: Output,
    meaning: Meaning,
    steps: Steps = FOR_SEARCH,
    queries: Annotated[
        str | None, Option(metavar="FILE", help="Take the queries from a file, one a line.")
    ] = None,
    top: Annotated[int, Option("--top", "-k", metavar="N", min=1, help="List so many hits.")] = 10,
    by: Annotated[
        str | None,
        Option(metavar="HOW", help="words, meaning, or both (the default with vectors)."),
    ] = None,
    weight: Annotated[
        float | None,
        Option("--meaning", metavar="WEIGHT", min=0, max=1, help="The vectors' share of a score."),
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Add what each word gave to the score.")
    ] = False,
    rerank: Annotated[
        bool, Option("--rerank", help="Score the best hits again, by a cross-encoder.")
    ] = False,
    reranker: Annotated[
        str | None, Option(metavar="MODEL", help="Rerank by this one: a name or a folder.")
    ] = None,
) -> None:
    """Search an index, or files, by BM25: lexloom search PATH "some words".

    The last argument is the query, unless --queries is given.
    """
    from lexloom.cli.layouts import with_label

    output.check_suffix()
    # The other documents stay in the index, so files score as a saved index of them does.
    where, paths, source = source.where, source.paths or [], replace(source, where=None)
    if queries:
        asked = read_words(as_path(queries), "--queries")
    elif len(paths) < 2:
        raise BadParameter(
            'Give an index or files, then a query: lexloom search PATH "some words".'
        )
    else:
        source, query = source.with_query("search")
        paths, asked = paths[:-1], [query]
    if output.path:
        check_output(output.path, [*paths, *filter(None, [queries])])
    if len(paths) == 1 and is_saved(paths[0]):
        searched = _opened(paths[0], steps, replace(meaning, semantic=False, neural=False))
        if source.language != Source.language:
            say("Note: A saved index keeps the language that it was built for.")
    else:
        searched = _build(source, steps, meaning, output.path)
    by = by or ("both" if meaning else None)
    allowed = passing(searched._documents, where) if where else None
    table = searched.search(
        asked,
        k=top,
        by=by,
        meaning=weight,
        where=allowed,
        snippets=True,
        explain=explain,
        rerank=reranker or rerank,
    )
    table["query"] = [asked[number] for number in table["query"]]
    if explain:
        table["terms"] = [
            ", ".join(f"{w} {s:.2f}" for w, s in terms.items()) for terms in table["terms"]
        ]
    if not len(table):
        say(
            why_none_pass(searched._documents, where)
            if where and allowed is not None and not allowed.any()
            else "No document has these words. Stop words are not searched for."
        )
    if output.is_pretty and len(asked) == 1:
        table = table.drop(columns="query")
    output.write(with_label(table, searched.meta, source.label), whole=len(asked) == 1)


def _build(source: Source, steps: Steps, meaning: Meaning, target: PathLike | None) -> "Index":
    corpus = read_for(target, source, steps, other_inputs=meaning.files)
    vectors = meaning.load() if meaning else None
    with task("Indexing"):
        if steps.stemmer == "snowball":
            steps = replace(steps, stem=True, stemmer=None)
        if replace(steps, stem=True, drop_stopwords=True, stopwords=None).is_like(FOR_SEARCH):
            return lx.Index(corpus, stopwords=steps.stop_list(), stem=steps.stem, vectors=vectors)
        warn("With these options a word is found only as it is spelled: cafe does not find café.")
        return lx.Index(steps.within(corpus.language).apply(corpus), vectors=vectors)


def _added(source: Source, steps: Steps, meaning: Meaning, target: PathLike) -> "Index":
    saved = _opened(target, replace(steps, sentences=False), meaning)
    is_cut = _holds_sentences(saved, steps.sentences)
    corpus = read_for(target, source.for_saved(), FOR_SEARCH)
    if is_cut:
        for step in saved._source()[1]:
            corpus = corpus._then(step)
        corpus = corpus.sentences()
    return saved.add(corpus)


def _holds_sentences(saved: "Index", is_asked: bool) -> bool:
    """Tell whether new texts must be cut into sentences. Refuse to mix pieces of other sizes."""
    from lexloom.recipe.base import Cut
    from lexloom.recipe.document_steps import Sentences

    cuts = [step for step in saved.recipe if isinstance(step, Cut)]
    if any(step != Sentences() for step in cuts):
        raise InputError(
            f"The index holds the pieces of {'.'.join(map(repr, cuts))}, which no flag makes. "
            "Cut the new texts alike in Python, and use Index.add."
        )
    if is_asked and not cuts:
        raise BadParameter("The index holds whole documents. Leave out --sentences.")
    return bool(cuts)


def _opened(path: PathLike, steps: Steps, meaning: Meaning) -> "Index":
    if steps != FOR_SEARCH or (meaning and not meaning.is_function):
        raise BadParameter(
            "A saved index prepares texts as it was built to. Leave out those flags."
        )
    return load_as(lx.Index, path, meaning.load() if meaning else None)
