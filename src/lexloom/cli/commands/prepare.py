"""`lexloom prepare`"""

import os
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from click import BadParameter

import lexloom as lx
from lexloom.cli.commands.languages import detectable
from lexloom.cli.messages import say
from lexloom.cli.output import Output, check_target
from lexloom.cli.parameters import Option
from lexloom.cli.source import Source
from lexloom.cli.steps import TextSteps, listed_words
from lexloom.cli.streaming import Streaming
from lexloom.core.files.paths import as_location
from lexloom.core.messages.wording import counted

if TYPE_CHECKING:
    from lexloom.recipe.base import AnyStep
    from lexloom.scale.folders import Folder
    from lexloom.scale.jobs import Job
    from lexloom.scale.preparing import Ledger

_KINDS = ("emails", "phones", "cards", "ibans", "ips", "people")
_FLAGS = {"filter": "--where", "language": "--keep", "held_out": "--against"}
_MOST_REASONS = 8
_MANY_SHORT = 1 / 3


@dataclass(frozen=True)
class Preparation:
    """The steps, in the order in which they run."""

    keep: Annotated[
        list[str] | None,
        Option(metavar="CODE,CODE", help="Keep only the texts in these languages."),
    ] = None
    quality: Annotated[
        bool, Option("--quality", help="Keep only the texts that pass Gopher's quality rules.")
    ] = False
    posts: Annotated[
        bool,
        Option("--posts", help="Do as --quality, with limits for posts, reviews and messages."),
    ] = False
    rule: Annotated[
        list[str] | None,
        Option(metavar="NAME=N", help="Change a quality rule: min_words=20, or max_hashes=none."),
    ] = None
    against: Annotated[
        list[str] | None,
        Option(metavar="PATH", help="Drop what repeats or holds a text of this held-out set."),
    ] = None
    against_text: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of the held-out texts.")
    ] = None
    drop_duplicates: Annotated[
        bool, Option("--drop-duplicates", help="Drop exact and near copies of earlier texts.")
    ] = False
    threshold: Annotated[
        float | None,
        Option(metavar="SHARE", help="The wording that copies share: 0.8, or 1 for exact ones."),
    ] = None
    redact: Annotated[
        bool, Option("--redact", help="Mask e-mail, phone, card, IBAN and IP numbers in the texts.")
    ] = False
    redact_only: Annotated[
        list[str] | None, Option(metavar="WHAT,WHAT", help=f"Mask just these: {', '.join(_KINDS)}.")
    ] = None
    people: Annotated[bool, Option("--people", help="Mask people's names too, in English.")] = False
    chunks: Annotated[
        int | None, Option(metavar="WORDS", min=1, help="Cut the texts into chunks of this size.")
    ] = None
    overlap: Annotated[
        int, Option(metavar="WORDS", min=0, help="How much of each chunk the next one repeats.")
    ] = 0
    between_sentences: Annotated[
        bool, Option("--between-sentences/--anywhere", help="Where a chunk may end.")
    ] = True

    def steps(self, held_out: "lx.Corpus | None") -> list["AnyStep"]:
        """Check the flags, and give their steps."""
        from lexloom.objects.corpus import held_out_step
        from lexloom.recipe.document_steps import Chunks, DropDuplicates
        from lexloom.recipe.text_steps import Redact
        from lexloom.scale.preparing import KeepLanguages, KeepQuality

        if self.threshold is not None and not (self.drop_duplicates or self.against):
            raise BadParameter("Add --drop-duplicates or --against.", param_hint="--threshold")
        if (self.overlap or not self.between_sentences) and not self.chunks:
            raise BadParameter("--overlap and --anywhere need --chunks WORDS.")
        steps: list[AnyStep] = []
        if self.keep:
            steps.append(KeepLanguages(tuple(detectable(self.keep))))
        if self.quality or self.posts or self.rule:
            steps.append(KeepQuality(self.limits))
        if held_out is not None:
            steps.append(held_out_step(self.threshold, held_out))
        if self.drop_duplicates:
            steps.append(DropDuplicates.of(threshold=self.threshold))
        if self.redact or self.redact_only or self.people:
            steps.append(Redact.of(**self._kinds()))
        if self.chunks:
            where = {"overlap": self.overlap, "sentences": self.between_sentences}
            steps.append(Chunks.of(words=self.chunks, **where))
        return steps

    @property
    def limits(self) -> dict[str, float | None]:
        """The quality rules that differ from those for web pages."""
        from lexloom.annotate.quality.rules import checked_limits

        limits: dict[str, float | None] = {}
        for given in self.rule or ():
            rule, _, value = given.lower().replace(" ", "").partition("=")
            try:
                limits[rule.replace("-", "_")] = None if value == "none" else float(value)
            except ValueError:
                message = f"Give a rule and a number, as in min_words=20, not {given!r}."
                raise BadParameter(message, param_hint="--rule") from None
        return checked_limits({"posts": self.posts, **limits})

    def _kinds(self) -> dict[str, bool]:
        wanted = listed_words(self.redact_only) or _KINDS[:-1]
        for name in (name for name in wanted if name not in _KINDS):
            message = f"There is no {name!r} to mask. Choose among {', '.join(_KINDS)}."
            raise BadParameter(message, param_hint="--redact-only")
        return {name: name in wanted or (name == "people" and self.people) for name in _KINDS}


def prepare(
    source: Source,
    output: Output,
    steps: TextSteps,
    preparation: Preparation,
    streaming: Streaming,
    shards: Annotated[
        int | None, Option(metavar="N", min=1, help="Make -o a folder of so many files.")
    ] = None,
    rejected: Annotated[
        str | None, Option(metavar="FILE", help="Write the dropped rows, with their reasons.")
    ] = None,
    redactions: Annotated[
        str | None, Option(metavar="FILE", help="Write what was masked, for review.")
    ] = None,
) -> None:
    """Filter, de-duplicate, redact and chunk texts of any size, and say what each step took out."""
    from lexloom.recipe.text_steps import Redact
    from lexloom.scale.preparing import Ledger

    held_out = (
        lx.read(preparation.against, preparation.against_text) if preparation.against else None
    )
    wanted = preparation.steps(held_out)
    redact = next((step for step in wanted if isinstance(step, Redact)), None)
    if not (wanted or steps.clean or steps.sentences or source.where or shards):
        raise BadParameter(
            "Choose steps: --keep en, --quality, --drop-duplicates, --against, --redact or --chunks."
        )
    if redactions and not redact:
        raise BadParameter("Add --redact.", param_hint="--redactions")
    if shards and not output.path:
        raise BadParameter("Name their folder, as in -o clean.parquet.", param_hint="--shards")
    if source.language and not (source.detects or preparation.keep):
        say("Note: --language says what the texts are in. To drop the others, add --keep CODE.")
    reading = source.listed(0)
    inputs = [*reading.paths, *(held_out.files if held_out else ())]
    _check_outputs(output, shards, [rejected, redactions], source, steps, inputs)
    if preparation.keep and source.detects:
        source = replace(source, language=detectable(preparation.keep)[0])
    scan = steps.prepare(streaming.scan(source, reading))
    for step in wanted:
        scan = scan.redact(**step.settings) if step is redact else scan._with(step)
    ledger = Ledger(
        rejected and as_location(rejected), redactions and as_location(redactions), redact
    )
    run, send = replace(scan._source, watch=ledger, if_empty=None), output.anywhere().send
    output.report(
        run.export_texts(
            output.path,
            _own_rows,
            partial(send, is_result=False),
            shards,
            partial(_account, ledger, "min_words" not in preparation.limits),
        )
    )
    for path, what in ((rejected, "the rejected rows"), (redactions, "what was masked")):
        if path:
            say(f"Wrote {what} to {path}.")


def _check_outputs(
    output: Output,
    shards: int | None,
    others: list[str | None],
    source: Source,
    steps: TextSteps,
    inputs: list[Any],
) -> None:
    from lexloom.scale.folders import check_replaceable

    paths = [str(path) for path in (output.path, *others) if path]
    if len({os.path.normcase(os.path.realpath(as_location(it))) for it in paths}) < len(paths):
        raise BadParameter("-o, --rejected and --redactions each need a file of their own.")
    for path in paths:
        Output(path).check_suffix()
    for path in paths[bool(shards) :]:
        check_target(path, source, steps, inputs)
    if shards:
        check_replaceable(as_location(paths[0]), list(map(str, inputs)))


def _own_rows(corpus: "lx.Corpus") -> Any:
    return corpus._rows() if corpus._text_column else corpus._exported()


def _account(ledger: "Ledger", expects_pages: bool, job: "Job", drafts: "Folder") -> None:
    """Say what each step did."""
    steps = job.runner.call(ledger.close, drafts)
    for step in steps[:1]:
        say(f"Read {counted(step['before'], 'document')}.")
    for step in steps:
        name, before, after = step["step"], step["before"], step["after"]
        counts = step["counts"].most_common()
        if name == "redact":
            done = f"masked {step['counts'].total():,}"
        elif name in ("chunks", "sentences"):
            done = f"made {after:,} of {before:,}"
        else:
            done = f"removed {before - after:,} ({(before - after) / max(before, 1):.1%})"
        shown = [f"{reason} {count:,}" for reason, count in counts[:_MOST_REASONS]]
        if rest := sum(count for _, count in counts[_MOST_REASONS:]):
            shown.append(f"others {rest:,}")
        why = f": {', '.join(shown)}" if shown and name in ("language", "quality", "redact") else ""
        say(f"{_FLAGS.get(name, '--' + name.replace('_', '-')):<18} {done}{why}")
        if expects_pages and step["counts"]["min_words"] > _MANY_SHORT * before:
            say("Note: These limits suit web pages. For posts, reviews or messages, add --posts.")
