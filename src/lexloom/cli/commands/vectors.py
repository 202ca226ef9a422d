"""`lexloom embed` and `lexloom word2vec`"""

from typing import Annotated

from typer import Option

import lexloom as lx
from lexloom.cli.meaning import Meaning
from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for
from lexloom.cli.saved import is_saved
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps
from lexloom.core.files import as_path, atomic_write
from lexloom.core.progress import task
from lexloom.core.wording import counted


def embed(
    source: Source,
    output: Output,
    steps: Steps,
    meaning: Meaning,
    weights: Annotated[str, Option(metavar="NAME", help="mean, tfidf or sif.")] = "mean",
) -> None:
    """Give each document a vector of its meaning, from pretrained vectors by default.

    -o takes a .lexloom file for lexloom.load, a .npy file for NumPy, or a table such as a .csv.
    """
    import numpy as np

    from lexloom.cli.layouts import with_names

    if output.suffix not in (".lexloom", ".npy"):
        output.check_suffix()
    corpus = read_for(output.path, source, steps, other_inputs=meaning.files)
    vectors = meaning.embed(corpus, steps, weights)
    if unknown := int((vectors.coverage == 0).sum()):
        say(f"Note: no word has a vector in {counted(unknown, 'document')}. Those are all zeros.")
    if output.path and output.suffix == ".npy":
        with atomic_write(output.path) as file:
            np.save(file, vectors.matrix)
    elif output.path and is_saved(output.path):
        vectors.save(output.path)
    else:
        table = vectors.to_pandas()
        if output.is_pretty:
            table = table.iloc[:, :6]
        table.insert(0, "coverage", vectors.coverage)
        if source.label:
            table.insert(0, f"_{source.label}", corpus.meta[source.label])
        output.write(with_names(table))
        return
    say(
        f"Wrote {counted(len(vectors), 'vector')} of {vectors.shape[1]} dimensions to {output.path}."
    )


def word2vec(
    source: Source,
    output: Annotated[
        str,
        Option(
            "--output", "-o", metavar="FILE", help="A .lexloom file, or word2vec's .txt or .bin."
        ),
    ],
    steps: Steps,
    model: Annotated[str, Option(metavar="NAME", help="skipgram or cbow.")] = "skipgram",
    dimensions: Annotated[int, Option(metavar="N", min=1, help="The vectors' length.")] = 100,
    window: Annotated[int, Option(metavar="N", min=1, help="Words of context on each side.")] = 5,
    negative: Annotated[int, Option(metavar="N", min=1, help="Noise words for each true one.")] = 5,
    min_count: Annotated[int, Option(metavar="N", min=1, help="Leave out rarer words.")] = 5,
    epochs: Annotated[int, Option(metavar="N", min=1, help="Passes over the text.")] = 5,
    seed: Annotated[int, Option(metavar="N", min=0, help="Seeds the random choices.")] = 0,
    threads: Annotated[
        int | None, Option(metavar="N", min=1, help="Cores to use; 1 is repeatable.")
    ] = None,
) -> None:
    """Train word vectors on your own texts."""
    target = as_path(output)
    corpus = read_for(target, source, steps)
    lx.set_threads(threads)
    vectors = steps.apply(corpus).word2vec(
        dimensions=dimensions,
        window=window,
        negative=negative,
        min_count=min_count,
        epochs=epochs,
        model=model,
        seed=seed,
    )
    with task("Writing"):
        (vectors.save if is_saved(target) else vectors.export)(target)
    say(f"Wrote the vectors of {counted(len(vectors), 'word')} to {target}.")
