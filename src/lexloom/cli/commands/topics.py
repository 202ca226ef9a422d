"""`lexloom topics`"""

import re
import shutil
import textwrap
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from click import BadParameter

from lexloom.cli.flags import Period, check_period, named_words
from lexloom.cli.meaning import Bundle, Meaning, check_bundle
from lexloom.cli.messages import say
from lexloom.cli.output import Output, read_for, standard_output
from lexloom.cli.parameters import Option
from lexloom.cli.saved import is_saved
from lexloom.cli.source import Source
from lexloom.cli.steps import CONTENT_WORDS, Steps
from lexloom.core.messages.wording import counted, visible

if TYPE_CHECKING:
    from pandas import DataFrame

    from lexloom.objects.corpus import Corpus
    from lexloom.objects.themes import Themes

_SMALL_GROUP = 30


def topics(
    source: Source,
    output: Output,
    meaning: Meaning,
    steps: Steps = CONTENT_WORDS,
    number: Annotated[str, Option("--topics", "-k", metavar="N", help="How many, or auto.")] = "10",
    seeds: Annotated[
        list[str] | None,
        Option(metavar="NAME=WORD,WORD", help="Steer a theme by these words. May be repeated."),
    ] = None,
    merge: Annotated[
        list[str] | None, Option(metavar="N,N", help="Make one theme of these. May be repeated.")
    ] = None,
    rename: Annotated[
        list[str] | None, Option(metavar="N=NAME", help="Name a theme. May be repeated.")
    ] = None,
    cluster: Annotated[
        bool, Option("--cluster", help="Put each whole document in one group, not in a mix.")
    ] = False,
    nmf: Annotated[
        bool, Option("--nmf", help="Factorize whole documents' words, however short they are.")
    ] = False,
    chunks: Annotated[
        int | None, Option(metavar="WORDS", min=1, help="Cut long texts into pieces first.")
    ] = None,
    rows: Annotated[
        bool, Option("--rows", help="Give your documents back, each with its topic.")
    ] = False,
    intervals: Annotated[
        bool, Option("--intervals", help="Give a row for each --label and theme, with an interval.")
    ] = False,
    period: Period = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="Seeds the random choices.")] = 0,
    bundle: Bundle = False,
) -> None:
    """Find what the texts are about: themes with their shares, top terms and typical quotes.

    With --label, each group's shares are added. -o also takes a .lexloom file for lexloom.load.
    """
    from lexloom.cli.layouts import user_rows

    is_model = output.path is not None and is_saved(output.path)
    check_bundle(bundle, is_model)
    check_period(period, source.label)
    if nmf and (cluster or meaning):
        raise BadParameter("It goes by words, and gives a mix. Give it alone.", param_hint="--nmf")
    if not is_model:
        output.check_suffix()
    k = number if number == "auto" else _numbers(number, "--topics", "5, or auto")[0]
    merges = [_numbers(it, "--merge", "0,3", many=True) for it in merge or ()]
    pairs = (it.partition("=") for it in rename or ())
    names = {_numbers(theme, "--rename", "0=Delivery")[0]: name for theme, _, name in pairs}
    if not all(map(str.strip, names.values())):
        raise BadParameter("Write it as in --rename 0=Delivery.", param_hint="--rename")
    # The column "document" comes to be only once the texts are cut.
    readable = replace(source, label=None) if chunks else source
    original = read_for(output.path, readable, steps, other_inputs=meaning.files, prepared=False)
    corpus = steps.prepare(original)
    corpus = corpus.chunks(chunks) if chunks else corpus
    by = source.by(corpus)
    settings = {"k": k, "seeds": named_words(seeds) or None, "seed": seed}
    themes = _found(corpus, steps.within(corpus.language), meaning, cluster, nmf, settings)
    for own in merges:
        themes = themes.merge(*own)
    themes = themes.rename(names)
    kind = "cluster" if cluster or meaning else "topic"
    if is_model and output.path:
        themes.save(output.path, bundle=bundle)
        say(f"Wrote the model to {output.path}.")
    elif rows:
        added = themes.to_pandas().iloc[:, corpus.meta.shape[1] :]
        added = added.rename(columns=lambda name: name.replace(themes._kind, kind))
        output.write(user_rows(corpus if chunks or steps.sentences else original, added))
    elif intervals:
        table = themes.shares(by, period=period, intervals=True)
        output.write(table.rename(columns={themes._kind: kind}), whole=True)
    else:
        typical = themes.typical()
        table = _summary(themes, typical).rename_axis(kind)
        groups = _by_group(themes, by, period) if by else None
        if output.is_pretty:
            _print_themes(table, themes, typical)
            if groups is not None:
                percentages = groups.map("{:.0%}".format, na_action="ignore").rename(columns=str)
                output.write(percentages.reset_index(allow_duplicates=True), whole=True)
        else:
            if groups is not None:
                table = _with_shares(table, groups.set_axis(_headings(groups)).T)
            output.write(table.reset_index(), whole=True)


def _numbers(given: str, flag: str, example: str, *, many: bool = False) -> list[int]:
    if not re.fullmatch(r" *[0-9]{1,9} *" + r"(, *[0-9]{1,9} *)+" * many, given):
        raise BadParameter(f"Write it as in {flag} {example}.", param_hint=flag)
    return list(map(int, given.split(",")))


def _found(
    corpus: "Corpus", steps: Steps, meaning: Meaning, cluster: bool, nmf: bool, settings: Any
) -> "Themes":
    from lexloom.objects.subjects import subjects_of
    from lexloom.recipe.encoding import Encode
    from lexloom.recipe.theme_steps import MixSentences

    is_usual = replace(steps, drop=None, drop_stopwords=True, stopwords=None).is_like(CONTENT_WORDS)
    if meaning and (cluster or meaning.is_ready_made or not is_usual):
        is_plain = replace(steps, drop_stopwords=True).is_like(CONTENT_WORDS)
        return meaning.embed(corpus, Steps() if is_plain else steps).cluster(**settings)
    if cluster or nmf:
        counts = steps.apply(corpus).count()
        return (counts.cluster if cluster else counts.topics)(**settings)
    vectors = meaning.load() if meaning else None if is_usual else False
    themes = subjects_of(
        corpus,
        vectors,
        steps.apply,
        fillers=steps.drop_stopwords and not steps.stopwords,
        **settings,
    )
    if themes.recipe.find(MixSentences):
        how = "their meaning" if themes.recipe.find(Encode) else "their words"
        say(f"Note: The texts are short, so their sentences were grouped, by {how}.")
    return themes


def _summary(themes: "Themes", typical: "DataFrame") -> "DataFrame":
    shares = themes.shares(intervals=True).set_index(themes._kind)
    by_theme = typical.astype({"document": str}).groupby(themes._kind)
    table: DataFrame = shares[["share"]].assign(
        terms=themes._joined_terms(10),
        typical=by_theme["quote"].agg(" | ".join),
        low=shares["low"],
        high=shares["high"],
        documents=themes.assignments.value_counts().reindex(shares.index, fill_value=0),
        coherence=themes.coherence,
        typical_documents=by_theme["document"].agg(", ".join),
    )
    if any(themes._titles):
        table.insert(0, "name", themes.labels)
    return table


def _headings(groups: "DataFrame") -> list[str]:
    """Name each group as in "shop=north, stars=5"."""
    keys = groups.index.to_frame().astype(object)
    rows = (zip(keys.columns, row, strict=True) for row in keys.itertuples(index=False))
    return [", ".join(f"{name}={value}" for name, value in row) for row in rows]


def _with_shares(table: "DataFrame", shares: "DataFrame") -> "DataFrame":
    from pandas import concat

    after = list(table.columns).index("typical") + 1
    parts = (table.iloc[:, :after], shares, table.iloc[:, after:])
    return concat(parts, axis=1).rename_axis(str(table.index.name))


def _by_group(themes: "Themes", label: str | list[str], period: str | None) -> "DataFrame":
    smallest = themes.shares(label, period=period, intervals=True).iloc[:, -1].min()
    if smallest < _SMALL_GROUP:
        say(
            f"Note: The smallest group has only {smallest:,}. For each one's size, add --intervals."
        )
    return themes.shares(label, period=period)  # type: ignore[no-any-return]


def _print_themes(table: "DataFrame", themes: "Themes", typical: "DataFrame") -> None:
    """Give each theme a paragraph: quotes are too long for the cells of a table."""
    width = max(min(shutil.get_terminal_size().columns, 110), 30)
    labels = themes.labels.to_dict()
    with standard_output():
        for number, row in table.iterrows():
            share = f"{row['share']:.0%} ({row['low']:.0%} to {row['high']:.0%})"
            size = counted(row["documents"], "document")
            print(visible(f"{number}. {labels[number]}: {share}, leading in {size}"))
            quotes = typical["quote"][typical[themes._kind] == number]
            for line in (row["terms"], *(f'"{quote}"' for quote in quotes)):
                print(
                    textwrap.fill(
                        visible(line), width - 1, initial_indent=" " * 3, subsequent_indent=" " * 5
                    )
                )
            print()
