"""`lexloom embed` and `lexloom word2vec`"""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import lexloom as lx
from lexloom.cli.meaning import Bundle, Meaning, check_bundle
from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for
from lexloom.cli.parameters import Option
from lexloom.cli.saved import SUFFIX, is_saved
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps
from lexloom.cli.streaming import Streaming, deliver
from lexloom.core.files.atomic import atomic_write
from lexloom.core.files.paths import as_path
from lexloom.core.messages.errors import warn
from lexloom.core.messages.progress import task
from lexloom.core.messages.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame

    from lexloom.objects.document_vectors import DocumentVectors


def embed(
    source: Source,
    output: Output,
    steps: Steps,
    meaning: Meaning,
    streaming: Streaming,
    weights: Annotated[str, Option(metavar="NAME", help="mean, tfidf or sif.")] = "mean",
    bundle: Bundle = False,
) -> None:
    """Give each document a vector of its meaning, from pretrained vectors by default.

    -o takes a .lexloom file for lexloom.load, a .npy file for NumPy, or a table such as a .csv.
    """
    if output.suffix not in (SUFFIX, ".npy"):
        output.check_suffix()
    saves = output.suffix == SUFFIX
    check_bundle(bundle, saves)
    corpus = streaming.read(
        output.path, source, steps, other_inputs=meaning.files, may_be_folder=saves
    )
    vectors = meaning.embed(corpus, steps, weights)
    write = partial(_write, output.anywhere(), source.label)
    (documents, dimensions), rows = deliver(vectors, output, write, bundle=bundle)
    if saves:
        _note_unknown(vectors)
    if output.suffix in (SUFFIX, ".npy"):
        say(f"Wrote {counted(documents, 'vector')} of {dimensions} dimensions to {output.path}.")
    else:
        output.report(rows)


def _write(output: Output, label: str | None, vectors: Any) -> int:
    from lexloom.cli.layouts import Pieces, labels_of, with_leading, with_names, write_npy

    def table_of(shard: "DocumentVectors") -> "DataFrame":
        table = shard.to_pandas().iloc[:, : 6 if output.is_pretty else None]
        table.insert(0, "coverage", shard.coverage)
        return with_names(with_leading(table, labels_of(shard.meta, label).add_prefix("_")))

    _note_unknown(vectors)
    if not output.path or output.suffix != ".npy":
        return output.send(Pieces(vectors, table_of))
    with atomic_write(output.path) as file:
        write_npy(Pieces(vectors, lambda shard: shard.matrix), len(vectors), file)
    return 0


def _note_unknown(vectors: Any) -> None:
    if unknown := vectors._unknown:
        warn(f"No word has a vector in {counted(unknown, 'document')}. Those are all zeros.")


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
