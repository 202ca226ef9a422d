"""Train the dependency parser and write its model: `python -m training.parser`."""

from random import Random

import numpy as np
import torch

from lexloom.annotate import network, tagger
from lexloom.annotate.syntax import transitions
from lexloom.annotate.syntax.parser import Parser, parse_ids
from lexloom.annotate.syntax.transitions import LEFT, RIGHT, SHIFT, SLOTS, STATE, STATE_ROWS
from lexloom.core.compute.arrays import lengths_of
from lexloom.core.compute.lanes import FEW_LANES, LANES
from lexloom.language.dependencies import RELATIONS
from lexloom.language.tagset import TAGS
from training import grafting, networks, recutting, sources, variants
from training import tagger as tagger_training
from training.learning import compiled

SETTINGS = networks.Settings(
    layers=2, epochs=16, rate=0.01, dropout=0.05, feature_dropout=0.4, least_seen=6, decay=0.1
)
HIDDEN = 128
FOLDS = 5
GRAFTS = 1500
SIDE_SHARE = 0.3
EXPLORATION = 0.5
"""How often training follows the parser's own wrong move, to learn what is best after it."""


def held_out_taggers(sentences):
    """Give a tagger for each fold that has not seen it, and so errs there as on users' text."""
    shipped, settings = tagger.shipped_model(), tagger_training.Settings(epochs=5)
    taggers = []
    for fold in range(FOLDS):
        rest = [it for place, it in enumerate(sentences) if fold_of(place) != fold]
        epochs = tagger_training.make_epochs(rest, settings.epochs, *shipped[:2])
        taggers.append(tagger_training.train(epochs, *shipped[:2], settings))
    return taggers


def fold_of(place):
    return place // 200 % FOLDS  # Neighbouring sentences share their rare words.


def vary(sentence, random):
    draw = random.random()
    if draw < 0.5:
        sentence = recutting.cut_tree(sentence) if draw < 0.35 else recutting.join_tree(sentence)
    draw = random.random()
    if draw < 0.06:
        return variants.lower_case(sentence)
    return variants.upper_case(sentence) if draw < 0.08 else sentence


def words_of(sentences):
    return [[token.word for token in sentence] for sentence in sentences]


def entries_of(words, ids, tags):
    """Give the distinct pairs of a word and a tag, and the tokens' ids among them."""
    pairs, numbers = np.unique(ids * np.int64(64) + tags, return_inverse=True)
    return words.take(pairs // 64), pairs % 64, numbers.astype(np.int32)


@compiled
def _costs(gold, stack, depth, front, end):
    """Count the gold arcs that each move would make impossible: the dynamic oracle."""
    top, costs = stack[depth - 1], np.zeros(3, np.int64)
    orphans = (gold[front:end] == top).sum()
    costs[RIGHT] = orphans + (gold[top] >= front)
    costs[LEFT] = orphans + (gold[top] > front or (depth > 1 and gold[top] == stack[depth - 2]))
    if front < end:
        for place in range(depth):
            costs[SHIFT] += gold[stack[place]] == front
            costs[SHIFT] += place < depth - 1 and gold[front] == stack[place]
        costs[SHIFT] += gold[front] == end  # Only the bottom word can become the root.
    for move in range(3):
        costs[move] += 0 if transitions.is_allowed(move, depth, front, end) else 1 << 20
    return costs


@compiled
def _roll_out(rows, moves, labels, offsets, gold, relations, exploration):
    """Parse a batch. Give the states, their moves' costs, and the arc that each should label."""
    states = np.empty((2 * len(gold), STATE), np.int64)
    costs, arcs = np.empty((len(states), 3), np.int64), np.full(len(states), -1)
    stack, children = np.empty(len(gold), np.int64), np.zeros((len(gold), 4), np.int64)
    count, hidden = 0, np.empty(rows.shape[1], np.float32)
    for sentence in range(len(offsets) - 1):
        front, end, depth = offsets[sentence], offsets[sentence + 1], 0
        while front < end or depth > 1:
            move = SHIFT
            if depth:
                transitions.describe_state(stack, depth, front, end, children, states[count])
                hidden[:] = 0
                for row in states[count]:
                    own = rows[row]
                    for unit in range(len(hidden)):
                        hidden[unit] += own[unit]
                np.clip(hidden, 0, networks.MOST, hidden)
                costs[count] = cost = _costs(gold, stack, depth, front, end)
                worst = 1 << 19 if np.random.random() < exploration else cost.min()
                move = np.where(cost <= worst, moves @ hidden, -np.inf).argmax()
                top = stack[depth - 1]
                if gold[top] == front < end or (depth > 1 and gold[top] == stack[depth - 2]):
                    arcs[count] = (gold[top] != front) * LANES + relations[top]
                count += 1
            if move == SHIFT:
                stack[depth], depth, front = front, depth + 1, front + 1
            else:
                relation = 1 + (labels[move - 1, 1:] @ hidden).argmax()
                if np.random.random() >= exploration and arcs[count - 1] >= 0:
                    relation = relations[top]
                transitions.attach(move, relation, stack, depth, front, children)
                depth -= 1
    return states[:count], costs[:count], arcs[:count]


class Model(networks.Encoder):
    def __init__(self, settings, rows, hidden=HIDDEN):
        super().__init__(settings, rows, 1, SLOTS * hidden)
        self.states = networks.weights(STATE_ROWS, hidden, spread=0.02)
        self.moves = networks.weights(hidden, FEW_LANES, spread=0.02)
        self.labels = networks.weights(2, hidden, LANES, spread=0.02)
        self.lessons = networks.weights(settings.width, 2 * LANES, spread=0.02)

    def side_loss(self, states, tags, relations):
        """Ask each token's state for its true tag and relation too, which the parser never uses."""
        scores = (states @ self.lessons).view(-1, LANES)
        wanted = torch.from_numpy(np.column_stack([tags, relations]).ravel())
        return torch.nn.functional.cross_entropy(scores, wanted, reduction="sum", ignore_index=-1)

    def loss(self, batch, tags, heads, relations, exploration):
        encoded = self(batch)
        rows = torch.cat([self.states, (encoded @ self.output).view(-1, len(self.moves))])
        tables = (rows, self.moves.T[:3].contiguous(), self.labels.mT.contiguous())
        firsts, ends = (
            it.repeat(lengths_of(batch.offsets)) for it in (batch.offsets[:-1], batch.offsets[1:])
        )
        gold = np.where(heads < 0, ends, firsts + heads)
        states, costs, arcs = _roll_out(
            *(it.detach().numpy() for it in tables), batch.offsets, gold, relations, exploration
        )
        summed = networks.SumRows.apply(rows, states)
        hidden = self.drop(torch.nn.functional.hardtanh(summed, 0, networks.MOST))
        scores = (hidden @ self.moves[:, :3]).masked_fill(torch.from_numpy(costs >= 1 << 20), -1e4)
        best = scores.masked_fill(torch.from_numpy(costs > costs.min(axis=1, keepdims=True)), -1e4)
        loss = (scores.logsumexp(1) - best.logsumexp(1)).sum()
        for side, labels in enumerate(self.labels):
            own = torch.from_numpy(np.flatnonzero(arcs // LANES == side))
            wanted = torch.from_numpy(arcs % LANES)[own]
            scores = hidden.index_select(0, own) @ labels
            loss = loss + torch.nn.functional.cross_entropy(scores, wanted, reduction="sum")
        return (loss + SIDE_SHARE * self.side_loss(encoded, tags, relations)) / len(heads)


def attachment(sentences, parser):
    """Give the percentages with the right head, and with the right relation too but for subtypes."""
    words, ids, offsets = networks.encode(words_of(sentences))
    words, tags, ids = entries_of(
        words, ids, tagger.tag_ids(words, ids, offsets, tagger.shipped_model())
    )
    heads, relations = parse_ids(words, tags, ids, offsets, parser)
    gold = [(place, token) for sentence in sentences for place, token in enumerate(sentence)]
    attached = heads == [0 if token.head < 0 else token.head - place for place, token in gold]
    names = np.array([name.split(":")[0] for name in RELATIONS])
    labelled = attached & (names[relations] == [token.relation.split(":")[0] for _, token in gold])
    return 100 * attached.mean(), 100 * labelled.mean()


def train(sentences, taggers, settings, hidden=HIDDEN):
    numbers = {name: number for number, name in enumerate(RELATIONS)}
    table, rows = networks.feature_table(words_of(sentences), settings.least_seen, 1 + len(TAGS))
    model, random = Model(settings, rows, hidden), Random(0)
    clauses = grafting.simple_clauses(sentences)
    dev = {name: sources.treebank(name, "dev") for name in ("ewt", "gum")}

    def epoch_of(epoch):
        pool = [*enumerate(sentences), *grafting.grafts(sentences, clauses, GRAFTS, random)]
        order, chosen = zip(*random.sample(pool, len(pool)), strict=True)
        varied = [vary(sentence, random) for sentence in chosen]
        words, ids, offsets = networks.encode(words_of(varied))
        folds = fold_of(np.array(order)).repeat(lengths_of(offsets))
        tags = np.choose(folds, [tagger.tag_ids(words, ids, offsets, it) for it in taggers])
        words, tags, ids = entries_of(words, ids, tags)
        true_tags = tagger_training.encode(varied)[2]
        heads = np.array([token.head for sentence in varied for token in sentence])
        relations = np.array([numbers[token.relation] for it in varied for token in it])
        inputs = (table, network.describe(words), 1 + tags, ids, offsets, np.zeros_like(heads))
        for batch, own in networks.batches(*inputs, settings.batch):
            exploration = EXPLORATION if epoch else 0.0
            gold = true_tags[own], heads[own], relations[own]
            yield model.loss(batch, *gold, exploration), own.stop / len(ids)

    def arrays():
        found = networks.stored(model, features=table)
        del found["lessons"]
        return found

    def report():
        scores = {name: attachment(it, Parser.of(arrays())) for name, it in dev.items()}
        return ", ".join(f"{name} dev {a:.2f} {b:.2f}" for name, (a, b) in scores.items())

    networks.fit(model, epoch_of, settings, report)
    return arrays()


def main():
    sentences = sources.treebank("ewt", "train") + sources.treebank("gum", "train")
    networks.save("parser", train(sentences, held_out_taggers(sentences), SETTINGS))


if __name__ == "__main__":
    main()
