"""`lexloom train`, `lexloom predict` and `lexloom shares`"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from click import BadParameter

import lexloom as lx
from lexloom.cli.columns import column_named
from lexloom.cli.flags import Period, check_period
from lexloom.cli.meaning import Bundle, Meaning, OwnFunction, check_bundle, given_again
from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for, standard_output
from lexloom.cli.parameters import Argument, Option
from lexloom.cli.saved import load_as, saved_path
from lexloom.cli.source import Source, no_label
from lexloom.cli.steps import Steps
from lexloom.cli.streaming import LARGE, Streaming
from lexloom.core.files.paths import check_output
from lexloom.core.messages.errors import InputError, warning_once
from lexloom.core.messages.wording import counted, visible

if TYPE_CHECKING:
    from pandas import Series
    from pyarrow import Table

    from lexloom.objects.corpus import Corpus

# Below this, one held-out part is too small to give a steady score.
_FEWEST_FOR_ONE_SPLIT = 2000
_MOST_LONE_LABELS = 50
_LISTS = "\0labels"


def train(
    source: Source,
    steps: Steps,
    meaning: Meaning,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="Save the model as FILE.lexloom.")
    ] = None,
    model: Annotated[
        str, Option(metavar="NAME", help="auto, nb, knn, svm or logistic; or ridge for numbers.")
    ] = "auto",
    regression: Annotated[
        bool, Option("--regression", help="Predict a number, in place of a class.")
    ] = False,
    balanced: Annotated[
        bool, Option("--balanced", help="Take all classes to be equally likely.")
    ] = False,
    alpha: Annotated[float | None, Option(metavar="X", help="Smoothing of nb or ridge.")] = None,
    cost: Annotated[float | None, Option("-C", metavar="X", help="C of svm or logistic.")] = None,
    k: Annotated[int | None, Option("-k", metavar="N", help="The neighbours of knn.")] = None,
    test: Annotated[
        str | None, Option(metavar="PATH", help="Score on these documents, read the same way.")
    ] = None,
    folds: Annotated[
        int | None, Option(metavar="N", min=2, help="Score by cross-validation in N folds.")
    ] = None,
    group: Annotated[
        str | None, Option(metavar="COLUMN", help="Score on groups that were not trained on.")
    ] = None,
    time: Annotated[
        str | None, Option(metavar="COLUMN", help="Score on the latest fifth of the documents.")
    ] = None,
    separator: Annotated[
        str | None, Option(metavar="TEXT", help='What parts several labels in a cell; "" for none.')
    ] = None,
    no_vectors: Annotated[
        bool, Option("--no-vectors", help="Learn from words alone, with no pretrained vectors.")
    ] = False,
    bundle: Bundle = False,
) -> None:
    """Learn to predict the --label column, and report a score on held-out documents."""
    from lexloom.recipe.document_steps import Filter
    from lexloom.recipe.encoding import embedding_once
    from lexloom.supervised.candidates import named_member
    from lexloom.supervised.label_lists import as_lists, separator_in
    from lexloom.supervised.labels import labelled

    if sum(map(bool, (test, time, folds or group))) > 1:
        raise BadParameter("Give only one of --test, --time, and --folds or --group.")
    if no_vectors and meaning:
        raise BadParameter("Give either --no-vectors or the vectors to use.")
    if test and meaning.is_ready_made:
        raise BadParameter("The rows of --vectors are not those of --test. Score with --folds.")
    given = {"alpha": alpha, "C": cost, "k": k}
    settings = {name: value for name, value in given.items() if value is not None}
    named_member(model, regression, settings)
    target = None if output is None else saved_path(output)
    check_bundle(bundle, target is not None)
    corpus = read_for(target, source, steps, other_inputs=meaning.files)
    source = replace(source, language=corpus.language)
    group, time = (it and column_named(it, corpus._documents.table) for it in (group, time))
    corpus, label = _with_labels(corpus, source)
    rows, labels = labelled(corpus._documents, label)
    data: Any = corpus
    options: dict[str, Any] = {"regression": regression, "balanced": balanced, **settings}
    options["vectors"] = False if no_vectors else None
    if meaning.is_ready_made:
        data = meaning.embed(corpus, steps)
    elif meaning and steps.is_plain:
        options["vectors"] = meaning.load()
    data = data._take(rows, Filter())
    separator = separator_in(labels) if separator is None else separator
    has_classes = not regression and as_lists(labels, separator) is None
    if has_classes and not test:
        _check_repeats(label, labels)
    options["separator"] = separator  # A part of the data might show another, or none.

    def features(part: Any) -> Any:
        if steps.is_plain or meaning.is_ready_made:
            return part
        return meaning.embed(part, steps) if meaning else steps.apply(part)

    def fit(part: Any) -> Any:
        return lx.train(features(part), label, model, **options)

    tested = read_for(target, replace(source, paths=[test]), steps) if test else None
    if tested is not None:
        _note_seen(data, tested)
        tested, tested_label = _with_labels(tested, source)
    strata = labels.factorize()[0] if has_classes else 0 * rows
    is_large = len(data) >= _FEWEST_FOR_ONE_SPLIT and not (folds or group)
    with embedding_once(), warning_once():
        final = fit(data)
        if tested is not None:
            how, scores = f"Scored on {test}", final.evaluate(tested, tested_label)
        elif time or (is_large and not _has_pieces(data, steps, strata)):
            learned, tested = data.split(
                stratify=label if has_classes and not time else None, time=time
            )
            how = f"Scored on {'the latest' if time else 'a random'} fifth, held out from training"
            scores = fit(learned).evaluate(tested, label)
        else:
            how = "Scored by cross-validation"
            scores = lx.cross_validate(
                features(data), label, model, folds=folds or 5, by=group, **options
            )
    if target:
        final.save(target, bundle=bundle)
        say(f"Wrote the model, trained on all {counted(len(data), 'document')}, to {target}.")
    else:
        say("To keep the model, add -o model.lexloom.")
    with standard_output():
        print(f"{final!r}\n\n{visible(how)}:\n{scores!r}")


def _with_labels(corpus: "Corpus", source: Source) -> tuple["Corpus", str]:
    """Give the column of labels, which is added if they are the names of columns of 0 and 1."""
    from lexloom.supervised.label_lists import from_marks

    if (by := source.by(corpus)) is None:
        raise no_label("Name the column to predict.", corpus)
    if isinstance(by, str):
        return corpus, by
    lists = from_marks(corpus._documents.table[by], corpus._documents)
    return corpus.with_meta(**{_LISTS: lists}), _LISTS


def _note_seen(corpus: "Corpus", tested: "Corpus") -> None:
    if seen := sum(map(set(corpus.to_list()).__contains__, filter(None, tested.to_list()))):
        say(
            f"Note: {counted(seen, 'text')} of --test also occur in training, which flatters the score."
        )


def _has_pieces(data: Any, steps: Steps, strata: Any) -> bool:
    """Pieces may be of a few texts, too few for one held-out part to have every class."""
    from lexloom.objects.splitting import sources_of

    return steps.sentences or sources_of(data, strata) is not None


def _check_repeats(column: str, labels: "Series") -> None:
    """Refuse texts, ids or dates as classes, which take minutes to learn and cannot be scored."""
    lone = int((~labels.duplicated(keep=False)).sum())
    if lone > max(len(labels) / 2, _MOST_LONE_LABELS):
        is_number = labels.dtype.kind in "iuf"
        raise InputError(
            f'In the column "{column}", {lone:,} of {len(labels):,} documents have a label that no '
            "other has, so none of them can be held out. Check --label and --text"
            f"{', add --regression to predict a number' if is_number else ''}, "
            "or give documents to score on with --test."
        )


SavedModel = Annotated[str, Argument(metavar="MODEL", help="The file that `train` saved.")]
MinFamiliarity = Annotated[
    float | None,
    Option(
        metavar="SHARE", min=0, max=1, help="Set texts unlike the training ones apart: try 0.05."
    ),
]


def predict(
    model: SavedModel,
    source: Source,
    output: Output,
    streaming: Streaming,
    min_confidence: Annotated[
        float | None,
        Option(metavar="P", min=0, max=1, help="Leave the prediction empty below this confidence."),
    ] = None,
    min_familiarity: MinFamiliarity = None,
    probabilities: Annotated[
        bool, Option("--probabilities", help="Add a column for each class.")
    ] = False,
    uncertain: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Give only the N rows that are best labelled next."),
    ] = None,
    function: OwnFunction = None,
) -> None:
    """Write the rows back in order, each with its prediction and confidence."""
    trained = _opened(model, source, output, function)
    is_classifier = isinstance(trained, lx.Classifier)
    given = {"min_confidence": min_confidence, "min_familiarity": min_familiarity}
    limits = {name: value for name, value in given.items() if value is not None}
    if not is_classifier and (probabilities or limits or uncertain):
        raise InputError(f"{model} predicts numbers, which have no confidence or probabilities.")
    corpus: Any = streaming.read(output.path, source.for_saved(), Steps())
    label = source.by(corpus)
    if isinstance(label, list) and not (
        isinstance(trained, lx.MultiLabelClassifier) and isinstance(corpus, lx.Corpus)
    ):
        raise BadParameter(
            "Name the one column that has the right answers. Columns of 0 and 1 need a model of "
            "several labels, and input that is not streamed.",
            param_hint="--label",
        )
    if uncertain:
        if not isinstance(corpus, lx.Corpus):
            raise InputError(
                "--uncertain compares texts in memory, and this input is streamed. Give it at most "
                f"{LARGE // 10**6} MB of text, without --scheduler or --batch-bytes."
            )
        picked = trained.uncertain(corpus, uncertain).document
        corpus = corpus._take(corpus._index().get_indexer(picked))
    rows_of = partial(_predicted, trained, limits, probabilities)
    added = 2 + is_classifier + (min_familiarity is not None)
    added += len(trained.classes) if probabilities else 0
    write = partial(_write_predictions, output.anywhere(), added, is_classifier)
    if isinstance(corpus, lx.Corpus):
        is_one_file = len(corpus) == 1 and source.unit == "file" and corpus._text_column is None
        if is_one_file and "\n" in next(iter(corpus)).strip():
            say("Note: Took all the lines for one text. To label each line, add --unit line.")
        rows, unknown, empty = write([rows_of(corpus)])
    else:
        settings = (trained, limits, probabilities)
        rows, unknown, empty = corpus._source.export_rows(
            output.path, "Predicting", rows_of, settings, write
        )
    if unknown:
        say(f"No known term is in {counted(unknown, 'text')}. The known column marks them.")
    if limits:
        say(f"Left {counted(empty, 'prediction')} empty.")
    output.report(rows)
    if isinstance(label, list):
        corpus, label = _with_labels(corpus, source)
    if label is not None:
        say(repr(trained.evaluate(corpus, label)).partition("\n")[0])


def shares(
    model: SavedModel,
    source: Source,
    output: Output,
    streaming: Streaming,
    period: Period = None,
    min_familiarity: MinFamiliarity = None,
    function: OwnFunction = None,
) -> None:
    """Estimate each label's share, with an interval. With --label, do so for each group."""
    trained = _opened(model, source, output, function)
    if not isinstance(trained, lx.Classifier):
        raise InputError(f"{model} predicts numbers, which have no shares.")
    check_period(period, source.label)
    corpus = streaming.read(output.path, source.for_saved(), Steps())
    by = source.by(corpus)
    table = trained.shares(corpus, by, period=period, min_familiarity=min_familiarity)
    output.write(table, whole=True)


def _opened(model: str, source: Source, output: Output, function: str | None) -> Any:
    from lexloom.supervised.model import Model

    output.check_suffix()
    if output.path:
        check_output(output.path, [Path(model)])
    return load_as(Model, model, None if function is None else given_again(function, source))


def _predicted(
    model: Any, limits: dict[str, float], probabilities: bool, corpus: "Corpus"
) -> "Table":
    from lexloom.cli.layouts import user_rows
    from lexloom.recipe.encoding import embedding_once
    from lexloom.supervised.label_lists import joined

    with embedding_once():
        added = model.predictions(corpus, **limits)
        if probabilities:
            added = added.join(model.probabilities(corpus).add_prefix("p_"))
    if isinstance(model, lx.MultiLabelClassifier):
        added["prediction"] = added["prediction"].map(joined).astype(str)
    return user_rows(corpus, added)


def _write_predictions(
    output: Output, added: int, has_confidence: bool, pieces: Iterable["Table"]
) -> tuple[int, int, int]:
    """Write the rows. Give their number, and those of unknown texts and of empty predictions."""
    unknown = empty = 0
    for piece in pieces:  # By place, since the user's own columns may have these names.
        empty += piece.column(piece.num_columns - added).null_count
        unknown += int(
            (~piece.column(piece.num_columns + 1 + has_confidence - added).to_numpy()).sum()
        )
    return output.send(pieces), unknown, empty
