"""Train the entity model and write it: `python -m training.entities`."""

import gzip
from itertools import groupby
from random import Random

import numpy as np
import torch

from lexloom.annotate import network
from lexloom.annotate.entities import recognizer
from lexloom.annotate.entities.name_lists import FACT_ROWS, SETTINGS, token_settings, word_facts
from lexloom.annotate.entities.recognizer import BEGIN, END, INSIDE, LABELS, WHOLE, Recognizer
from lexloom.core.compute.arrays import offsets_of
from training import entity_sets, entity_variants, name_lists, networks, sources
from training.entity_sets import NOTHING

TRAINING = networks.Settings(
    layers=1, epochs=14, rate=0.006, batch=2400, least_seen=8, feature_dropout=0.3
)
SURE, VOTE = recognizer.SCALE, round(3.5 * recognizer.SCALE)

SHARES = {
    "uner_ewt/train": 1.8,
    "few_nerd/all": 0.6,
    "few_nerd_partial/train_partial": 0.1,
    **{f"crossner/{it}": 0.5 for it in ("ai", "literature", "music", "politics", "science")},
    "redocred/test": 0.7,
    "redocred/dev": 0.7,
    "litbank/all": 0.5,
    "btc/train": 0.7,
    "wnut17/train": 0.7,
    "wnut17/dev": 0.7,
    "sec_filings/train": 0.3,
}
"""How often an epoch has each sentence of a set."""
HELD_OUT = {"redocred/dev": 1000, "litbank/all": 1000}
"""The sentences at the start of a set that serve as its dev split."""


def allowed_labels(example):
    """Give each token the bits of its allowed labels. The highest is for being in no name."""
    bits = [1 << LABELS] * len(example.words)
    for start, end, types, is_exact in example.spans:
        positions = [WHOLE] if end - start == 1 else [BEGIN, *[INSIDE] * (end - start - 2), END]
        for token, position in enumerate(positions, start):
            own = 1 << position if is_exact else 0b1111
            bits[token] = sum(1 << LABELS if it == NOTHING else own << 4 * it for it in types)
    return bits


def loss_of(scores, bits):
    """Give minus the logarithm of the chance of the allowed labels."""
    scores = torch.nn.functional.pad(scores, (0, 1))
    is_barred = torch.from_numpy(bits[:, None] >> np.arange(LABELS + 1) & 1 == 0)
    return (scores.logsumexp(1) - scores.masked_fill(is_barred, -1e4).logsumexp(1)).mean()


def f1(documents, model, respell=str):
    """Score exact spans and types. A span whose answer is open counts neither way."""
    examples = [example for document in documents for example in document]
    words, ids, offsets = networks.encode([list(map(respell, it.words)) for it in examples])
    cuts = offsets[offsets_of(np.array(list(map(len, documents))))]
    names = recognizer.find_names(words, ids, offsets, cuts, model)
    gold, is_open = set(), np.zeros(len(ids), bool)
    for example, first in zip(examples, offsets.tolist(), strict=False):
        for start, end, types, _ in example.spans:
            is_open[first + start : first + end] = len(types) > 1
            gold |= set() if len(types) > 1 else {(first + start, first + end, types[0])}
    found = {
        it for it in zip(*(it.tolist() for it in names), strict=True) if not is_open[it[1] - 1]
    }
    return 200 * len(found & gold) / (len(found) + len(gold))


def uner_documents(split):
    """Group Universal NER's sentences by the documents that they are from."""
    path = sources.DATA / "entities" / "uner_ewt" / f"{split}.sent_ids.txt.gz"
    names = [it.rsplit("-", 1)[0] for it in gzip.decompress(path.read_bytes()).decode().split()]
    pairs = zip(names, entity_sets.examples(f"uner_ewt/{split}"), strict=True)
    return [[example for _, example in own] for _, own in groupby(pairs, lambda pair: pair[0])]


def dev_sets():
    sets = {
        "uner": uner_documents("dev"),
        "tweets": [[it] for it in entity_sets.examples("btc/dev")],
    }
    for path, size in HELD_OUT.items():
        examples = entity_sets.examples(path)[:size]
        sets[path.split("/")[0]] = [examples[start : start + 20] for start in range(0, size, 20)]
    return sets


def report(dev, model):
    scores = {name: f1(documents, model) for name, documents in dev.items()}
    scores |= {it.__name__: f1(dev["uner"], model, it) for it in (str.lower, str.upper)}
    return ", ".join(f"{name} {score:.1f}" for name, score in scores.items())


def training_sets():
    """Give each set's sentences, but for any that WikiGold has too."""
    reserved = {"".join(it.word for it in own) for own in sources.entity_set("wikigold/test")}
    sets = {path: entity_sets.examples(path)[HELD_OUT.get(path, 0) :] for path in SHARES}
    return {
        path: [it for it in own if "".join(it.words) not in reserved] for path, own in sets.items()
    }


def train(sets, names, settings):
    everything = [example for own in sets.values() for example in own]
    usual = [it.words for path, own in sets.items() if "partial" not in path for it in own]
    usual += [[word.lower() for word in words] for words in usual[::8]]
    table, rows = networks.feature_table(usual, settings.least_seen, FACT_ROWS)
    model, random, dev = networks.Encoder(settings, rows, SETTINGS, LABELS), Random(0), dev_sets()
    vary = entity_variants.Varier(everything, random)

    def epoch_of(_):
        chosen = [
            example
            for path, own in sets.items()
            for example in random.sample(own * 2, int(len(own) * SHARES[path]))
        ]
        varied = list(map(vary, random.sample(chosen, len(chosen))))
        words, ids, offsets = networks.encode([example.words for example in varied])
        described = network.describe(words)
        bits = np.array([it for example in varied for it in allowed_labels(example)])
        inputs = (word_facts(names, described), ids, offsets)
        places = token_settings(names, described, ids, offsets)
        for batch, own in networks.batches(table, described, *inputs, places, settings.batch):
            yield loss_of(model(batch) @ model.output, bits[own]), own.stop / len(ids)

    def arrays():
        more = {"sure": np.array(SURE), "vote": np.array(VOTE)}
        return networks.stored(model, features=table, names=names, **more)

    networks.fit(model, epoch_of, settings, lambda: report(dev, Recognizer.of(arrays())))
    return arrays()


def main():
    networks.save("entities", train(training_sets(), name_lists.table(), TRAINING))


if __name__ == "__main__":
    main()
