"""Entities, the parser and relations: accuracy on gold sets, and CPU time beside spaCy."""

import csv
import gzip
import time
from collections import Counter, defaultdict
from importlib.util import find_spec

import numpy as np

import lexloom as lx
from benchmarks.harness import DATA, at_least, at_most, column, race
from benchmarks.language import SPACY_BATCH, SPACY_MODEL
from lexloom.annotate import network
from lexloom.annotate.entities.recognizer import TYPES, shipped_recognizer
from lexloom.annotate.syntax.parser import shipped_parser
from training import entity_sets, sources

SLICE = 50
_SAYING = ("said", "told", "added", "adds", "says")


def entity_f1(examples, respell=str):
    """Score exact people, organizations and places, with each sentence as a text of its own."""
    table = lx.Tokens.from_lists([list(map(respell, it.words)) for it in examples]).entities()
    gold, is_open = set(), set()
    for row, example in enumerate(examples):
        for start, end, types, _ in example.spans:
            if len(types) == 1:
                gold.add((row, start, end, TYPES[types[0]]))
            else:
                is_open |= {(row, last) for last in range(start + 1, end + 1)}
    rows = table[table["type"].isin(TYPES)][["document", "token_start", "token_end", "type"]]
    found = {it for it in rows.itertuples(index=False, name=None) if (it[0], it[2]) not in is_open}
    return 200 * len(found & gold) / (len(found) + len(gold))


def attachment(sentences):
    """Give the labelled attachment score, which counts punctuation and ignores subtypes."""
    table = lx.Tokens.from_lists([[it.word for it in own] for own in sentences]).parse().to_pandas()
    gold = [(it.head + 1, it.relation.split(":")[0]) for own in sentences for it in own]
    found = zip(table["head"], table["relation"].str.split(":").str[0], strict=True)
    return 100 * np.mean([ours == theirs for ours, theirs in zip(found, gold, strict=True)])


def _overlap(gold, found):
    """Give the precision and the recall of one tuple's words, part by part."""
    shared = [(Counter(a) & Counter(b)).total() for a, b in zip(gold, found, strict=False)]
    if not shared[0] or len(found) < len(gold):
        return 0, 0
    return sum(shared) / sum(map(len, found[: len(gold)])), sum(shared) / sum(map(len, gold))


def _match(gold, found):
    is_report = any(verb in " ".join(gold[0]) for verb in _SAYING) and len(found) == 3
    orders = [found, (found[0], found[2], found[1])] if is_report else [found]
    return max(_overlap(gold, order) for order in orders)


def carb_scores(split):
    """Give precision, recall and F1 as the paper does. Only for precision is a match one to one."""
    gold, found = defaultdict(list), defaultdict(list)
    with gzip.open(DATA / "carb" / f"{split}.tsv.gz", "rt", encoding="utf-8") as lines:
        for sentence, predicate, *rest in csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            if arguments := [it for it in rest if it.strip() and "C: " not in it]:
                parts = (predicate, arguments[0], " ".join(arguments[1:]))
                gold[sentence].append([it.split() for it in parts[: 2 + (len(arguments) > 1)]])
    for row in lx.Tokens.from_lists(map(str.split, gold)).relations().itertuples():
        found[row.document].append(
            [it.split() for it in (row.predicate, row.subject, row.object) if it]
        )
    precision = recall = 0
    for number, tuples in enumerate(gold.values()):
        if found[number]:
            scores = np.array([[_match(it, own) for own in found[number]] for it in tuples], float)
            recall += scores[:, :, 1].max(axis=1).sum()
            left = scores[:, :, 0]
            for _ in range(min(left.shape)):
                row, place = np.unravel_index(left.argmax(), left.shape)
                precision += left[row, place]
                left[row] = left[:, place] = -1
    precision, recall = (
        precision / sum(map(len, found.values())),
        recall / sum(map(len, gold.values())),
    )
    return 100 * precision, 100 * recall, 200 * precision * recall / (precision + recall)


def accuracy():
    ewt = entity_sets.examples("uner_ewt/test")
    at_least("entity F1, UNER EWT test", entity_f1(ewt), "%", 76, 82)
    at_least("entity F1, in lower case", entity_f1(ewt, str.lower), "%", 60, 70)
    at_least("entity F1, in capitals", entity_f1(ewt, str.upper), "%")
    wikigold = entity_sets.examples("wikigold/test", conform=False)
    at_least("entity F1, WikiGold", entity_f1(wikigold), "%", 72, 78)
    for name in ("btc", "wnut17", "sec_filings"):
        at_least(f"entity F1, {name} test", entity_f1(entity_sets.examples(f"{name}/test")), "%")
    at_least(
        "labelled attachment, EWT test", attachment(sources.treebank("ewt", "test")), "%", 82, 86
    )
    gum = sources.treebank("gum", "test", every_genre=True)
    at_least("labelled attachment, GUM test", attachment(gum), "%")
    precision, recall, f1 = carb_scores("test")
    at_least(
        "relations, CaRB test F1",
        f1,
        "%",
        38,
        45,
        f"precision {precision:.1f}, recall {recall:.1f}",
    )


def cpu_seconds(work, texts):
    """Give the better of two warm runs."""
    work(texts[:5])
    times = []
    for _ in range(2):
        start = time.process_time()
        work(texts)
        times.append(time.process_time() - start)
    return min(times)


def speed():
    import spacy

    jobs = (
        ("entities", lambda it: lx.Corpus(it).entities(), ["ner"], 30, 100),
        ("a parse", lambda it: lx.Corpus(it).tokenize().parse(), ["tok2vec", "parser"], 15, 50),
        ("relations", lambda it: lx.Corpus(it).relations(), ["tok2vec", "parser"], None, None),
    )
    corpora = {"IMDB": column("IMDB train")[:5000], "Wikipedia": column("Wikipedia")[:250]}
    lx.set_threads(1)  # CPU time is higher where two threads share a core.
    for name, ours, parts, must, aim in jobs:
        model = spacy.load(SPACY_MODEL, enable=parts)
        for corpus, texts in corpora.items():
            part = texts[::SLICE]
            peer = cpu_seconds(
                lambda it, model=model: list(model.pipe(it, batch_size=SPACY_BATCH)), part
            )
            peer *= sum(map(len, texts)) / sum(map(len, part))
            note = f"CPU time; the peer's is scaled up from 1 text in {SLICE}"
            race(
                f"raw text to {name}, {corpus}",
                cpu_seconds(ours, texts),
                "spaCy",
                peer,
                must,
                aim,
                note=note,
            )
    lx.set_threads(None)


def run():
    start = time.perf_counter()
    for load in (network.model_file, shipped_recognizer, shipped_parser):
        load.cache_clear()
    shipped_recognizer(), shipped_parser(), network.model_file("words")
    at_most("loading both models", time.perf_counter() - start, "s", 0.3)
    size = sum(
        len((network.DATA / f"{it}.npz").read_bytes()) for it in ("words", "entities", "parser")
    )
    at_most("their size", size / 1e6, "MB", 15)
    accuracy()
    if find_spec("spacy") and find_spec(SPACY_MODEL):
        speed()
    else:
        print(f"Not timed against spaCy, which needs spacy and {SPACY_MODEL} installed.")
