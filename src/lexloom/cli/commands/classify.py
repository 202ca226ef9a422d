"""`lexloom train` and `lexloom predict`"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

import lexloom as lx
from lexloom.cli.meaning import Bundle, Meaning, check_bundle
from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for, standard_output
from lexloom.cli.saved import load_as, saved_path
from lexloom.cli.source import LABELS_FOR_FILES, Source
from lexloom.cli.steps import Steps
from lexloom.cli.streaming import Streaming
from lexloom.core.files.paths import check_output
from lexloom.core.messages.errors import InputError, listing
from lexloom.core.messages.wording import counted, visible

if TYPE_CHECKING:
    from pandas import Series
    from pyarrow import Table

    from lexloom.objects.corpus import Corpus

# Below this, one held-out part is too small to give a steady score.
_FEWEST_FOR_ONE_SPLIT = 2000
_MOST_LONE_LABELS = 50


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
    bundle: Bundle = False,
) -> None:
    """Learn to predict the --label column, and report a score on held-out documents."""
    from lexloom.objects.splitting import sources_of
    from lexloom.recipe.document_steps import Filter
    from lexloom.supervised.candidates import named_member
    from lexloom.supervised.labels import labelled

    if sum(map(bool, (test, time, folds or group))) > 1:
        raise BadParameter("Give only one of --test, --time, and --folds or --group.")
    given = {"alpha": alpha, "C": cost, "k": k}
    settings = {name: value for name, value in given.items() if value is not None}
    named_member(model, regression, settings)
    target = None if output is None else saved_path(output)
    check_bundle(bundle, target is not None)
    corpus = read_for(target, source, steps, other_inputs=meaning.files)
    label = source.label
    if label is None:
        columns = listing(list(corpus.meta.columns))
        known = f"The columns: {columns}." if columns else LABELS_FOR_FILES
        raise BadParameter(f"Name the column to predict. {known}", param_hint="--label")
    rows, labels = labelled(corpus._documents, label)
    corpus = corpus._take(rows, Filter())
    if not (regression or test):
        _check_repeats(label, labels)
    options: dict[str, Any] = {"regression": regression, "balanced": balanced, **settings}

    def features(part: "Corpus") -> Any:
        if meaning:
            return meaning.embed(part, steps)
        return part if steps.is_plain else steps.apply(part)

    def fit(part: "Corpus") -> Any:
        return lx.train(features(part), label, model, **options)

    def has_pieces() -> bool:
        """Pieces may be of a few texts, too few for one held-out part to have every class."""
        strata = labels.factorize()[0] * (not regression)
        return steps.sentences or sources_of(corpus, strata) is not None

    tested = None
    if test:
        tested = read_for(target, replace(source, paths=[test]), steps)
        if seen := sum(map(set(corpus.to_list()).__contains__, filter(None, tested.to_list()))):
            say(
                f"Note: {counted(seen, 'text')} of --test also occur in training, which flatters the score."
            )
    final = fit(corpus)
    if tested is not None:
        how, scores = f"Scored on {test}", final.evaluate(tested, label)
    elif time or (len(corpus) >= _FEWEST_FOR_ONE_SPLIT and not (folds or group or has_pieces())):
        learned, tested = corpus.split(stratify=None if regression or time else label, time=time)
        how = f"Scored on {'the latest' if time else 'a random'} fifth, held out from training"
        scores = fit(learned).evaluate(tested, label)
    else:
        how = "Scored by cross-validation"
        scores = lx.cross_validate(
            features(corpus), label, model, folds=folds or 5, by=group, **options
        )
    if target:
        final.save(target, bundle=bundle)
        say(f"Wrote the model, trained on all {counted(len(corpus), 'document')}, to {target}.")
    else:
        say("To keep the model, add -o model.lexloom.")
    with standard_output():
        print(f"{final!r}\n\n{visible(how)}:\n{scores!r}")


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


def predict(
    model: Annotated[str, Argument(metavar="MODEL", help="The file that `train` saved.")],
    source: Source,
    output: Output,
    streaming: Streaming,
    min_confidence: Annotated[
        float | None,
        Option(metavar="P", min=0, max=1, help="Leave the prediction empty below this confidence."),
    ] = None,
    probabilities: Annotated[
        bool, Option("--probabilities", help="Add a column for each class.")
    ] = False,
) -> None:
    """Write the rows back in order, each with its prediction and confidence."""
    from lexloom.supervised.model import Model

    output.check_suffix()
    if output.path:
        check_output(output.path, [Path(model)])
    trained: Any = load_as(Model, model)
    is_classifier = isinstance(trained, lx.Classifier)
    if not is_classifier and (probabilities or min_confidence is not None):
        raise InputError(f"{model} predicts numbers, which have no confidence or probabilities.")
    corpus = streaming.read(output.path, source, Steps())
    rows_of = partial(_predicted, trained, min_confidence, probabilities)
    added = 2 + is_classifier + (len(trained.classes) if probabilities else 0)
    write = partial(_write_predictions, output.anywhere(), added, is_classifier)
    if isinstance(corpus, lx.Corpus):
        is_one_file = len(corpus) == 1 and source.unit == "file" and corpus._text_column is None
        if is_one_file and "\n" in next(iter(corpus)).strip():
            say("Note: Took all the lines for one text. To label each line, add --unit line.")
        rows, unknown, empty = write([rows_of(corpus)])
    else:
        settings = (trained, min_confidence, probabilities)
        rows, unknown, empty = corpus._source.export_rows(
            output.path, "Predicting", rows_of, settings, write
        )
    if unknown:
        say(f"No known term is in {counted(unknown, 'text')}. The known column marks them.")
    if min_confidence is not None:
        say(f"Left {counted(empty, 'prediction')} empty.")
    output.report(rows)
    if source.label is not None:
        say(repr(trained.evaluate(corpus, source.label)).partition("\n")[0])


def _predicted(model: Any, least: float | None, probabilities: bool, corpus: "Corpus") -> "Table":
    from lexloom.cli.layouts import user_rows

    added = model.predictions(corpus, **{} if least is None else {"min_confidence": least})
    if probabilities:
        added = added.join(model.probabilities(corpus).add_prefix("p_"))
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
