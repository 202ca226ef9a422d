"""`lexloom.annotate.network` in PyTorch, and the loop that fits it."""

import hashlib
import time
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from lexloom.annotate import network
from lexloom.core.compute.arrays import offsets_of
from lexloom.core.text.strings import Strings
from training import lexicon
from training.learning import compiled

MOST = network.MOST / network.ACTIVATION_SCALE
_LIMIT = 127 / network.WEIGHT_SCALE


class Settings(NamedTuple):
    layers: int
    """Beyond the first, which is paid for once a word."""
    epochs: int
    rate: float
    embedding: int = 128
    width: int = 64
    batch: int = 1600
    """In tokens."""
    decay: float = 0.05
    dropout: float = 0.1
    feature_dropout: float = 0.2
    least_seen: int = 3
    """A feature gets an embedding if this many tokens have it."""


class Batch(NamedTuple):
    rows: np.ndarray
    """Each token's rows of the embeddings."""
    vectors: np.ndarray
    settings: np.ndarray
    offsets: np.ndarray


def encode(sentences):
    """Give the distinct words of some lists of words, the tokens' ids, and their offsets."""
    numbers = {}
    ids = [numbers.setdefault(it, len(numbers)) for sentence in sentences for it in sentence]
    offsets = offsets_of(np.array(list(map(len, sentences))))
    return Strings.from_list(list(numbers)), np.array(ids, np.int32), offsets


def feature_table(sentences, least_seen, first_row):
    """Number the features that are common enough, from `first_row` on. Give the rows' count too."""
    words, ids, _ = encode(sentences)
    keys, places = np.unique(network.describe(words).keys, return_inverse=True)
    seen = np.bincount(places.ravel(), np.bincount(ids).repeat(places.shape[1]))
    order = np.argsort(-seen, kind="stable")[: np.count_nonzero(seen >= least_seen)]
    rows = range(first_row, first_row + len(order))
    return lexicon.hash_table(keys[order].tolist(), rows, 0.6), rows.stop


def batches(table, described, facts, ids, offsets, settings, size):
    """Yield batches of whole sentences, each with the slice of its tokens."""
    rows = np.column_stack([network.look_up_all(table, described.keys), facts])
    vectors = network.pretrained(described) / np.float32(network.VECTOR_SCALE)
    cuts = np.unique([*offsets.searchsorted(np.arange(0, offsets[-1], size)), len(offsets) - 1])
    for first, last in pairwise(cuts):
        own = slice(offsets[first], offsets[last])
        inside = offsets[first : last + 1] - own.start
        yield Batch(rows[ids[own]], vectors[ids[own]], settings[own], inside), own


@compiled
def _carry(inputs, offsets, carried):
    width = carried.shape[1]
    half = width // 2
    for sentence in range(len(offsets) - 1):
        first, last = offsets[sentence], offsets[sentence + 1] - 1
        for step in range(last - first):
            for side, token, way in ((0, first + step, 1), (half, last - step, -1)):
                new, gates = inputs[token, width + side :], inputs[token, 2 * width + side :]
                state, following = carried[token, side:], carried[token + way, side:]
                for unit in range(half):
                    kept = _gate(gates[unit])
                    following[unit] = new[unit] + kept * (state[unit] - new[unit])


@compiled
def _gate(opening):
    return np.float32(0.5) + np.float32(0.5) * opening / (np.float32(0.25) + abs(opening))


@compiled
def _carry_back(inputs, offsets, carried, of_carried, of_inputs):
    width = carried.shape[1]
    half = width // 2
    for sentence in range(len(offsets) - 1):
        first, last = offsets[sentence], offsets[sentence + 1] - 1
        for step in range(last - first - 1, -1, -1):
            for side, token, way in ((0, first + step, 1), (half, last - step, -1)):
                new, gates = inputs[token, width + side :], inputs[token, 2 * width + side :]
                of_new = of_inputs[token, width + side :]
                of_gates = of_inputs[token, 2 * width + side :]
                state, of_state = carried[token, side:], of_carried[token, side:]
                later = of_carried[token + way, side:]
                for unit in range(half):
                    kept, spread = _gate(gates[unit]), np.float32(0.25) + abs(gates[unit])
                    slope = np.float32(0.125) / (spread * spread)
                    of_gates[unit] = later[unit] * (state[unit] - new[unit]) * slope
                    of_new[unit] = later[unit] * (np.float32(1) - kept)
                    of_state[unit] += later[unit] * kept


class Mix(torch.autograd.Function):
    """What a layer adds to each token's state: its update, and what is carried to it."""

    @staticmethod
    def forward(context, inputs, offsets):
        width = inputs.shape[1] // 3
        carried = np.zeros((len(inputs), width), np.float32)
        context.kept = inputs.detach().numpy(), offsets, carried
        _carry(*context.kept)
        return inputs[:, :width] + torch.from_numpy(carried)

    @staticmethod
    def backward(context, gradient):
        of_inputs = np.zeros_like(context.kept[0])
        of_inputs[:, : gradient.shape[1]] = gradient.numpy()
        _carry_back(*context.kept, gradient.numpy().copy(), of_inputs)
        return torch.from_numpy(of_inputs), None


@compiled
def _spread(rows, gradient, of_table):
    for item in range(len(rows)):
        for row in rows[item]:
            target, source = of_table[row], gradient[item]
            for unit in range(len(source)):
                target[unit] += source[unit]


class SumRows(torch.autograd.Function):
    """An embedding bag, whose gradient takes a fraction of the time that PyTorch's does."""

    @staticmethod
    def forward(context, table, rows):
        context.kept = rows, table.shape
        return nn.functional.embedding_bag(torch.from_numpy(rows), table, mode="sum")

    @staticmethod
    def backward(context, gradient):
        rows, shape = context.kept
        of_table = torch.zeros(shape)
        _spread(rows, gradient.contiguous().numpy(), of_table.numpy())
        return of_table, None


def weights(*shape, spread=None):
    return nn.Parameter(torch.randn(*shape) * (spread or shape[-2] ** -0.5))


class Encoder(nn.Module):
    """Its parameters have the names of `network.Network`'s arrays."""

    def __init__(self, settings, rows, setting_count, outputs):
        super().__init__()
        self.own, self.random, width = settings, np.random.default_rng(0), settings.width
        self.embeddings = weights(rows, settings.embedding, spread=0.02)
        self.projection = weights(
            network.model_file("words")["vectors"].shape[1], settings.embedding
        )
        self.profile = weights(settings.embedding, 3 * width)
        self.settings = weights(setting_count, 3 * width, spread=0.01)
        self.layers = weights(settings.layers, width, 3 * width, spread=0.5 * width**-0.5)
        self.biases = weights(settings.layers, 1, 3 * width, spread=0.01)
        self.output = weights(width, outputs, spread=0.5 * width**-0.5)
        # Drawing new numbers for each batch would take a fifth of the time.
        self.mask = nn.functional.dropout(torch.ones(1 << 23), settings.dropout)

    def drop(self, values):
        start = self.random.integers(len(self.mask) - values.numel())
        return values * self.mask[start : start + values.numel()].view(values.shape)

    def forward(self, batch):
        """Give the last layer's states, which are yet to be multiplied by `output`."""
        share = self.own.feature_dropout
        is_kept = self.random.random(batch.rows.shape, np.float32) >= share
        # A word that nothing is known of has neither an embedding nor a vector.
        is_known = self.random.random(len(batch.rows)) >= share / 4
        is_kept[:, 0] &= is_known & (self.random.random(len(batch.rows)) >= share)
        vectors = self.drop(torch.from_numpy(batch.vectors * is_known[:, None]))
        embedded = SumRows.apply(self.embeddings, batch.rows * is_kept) + vectors @ self.projection
        inputs = self.drop(nn.functional.hardtanh(embedded, 0, MOST)) @ self.profile
        inputs = inputs + SumRows.apply(self.settings, batch.settings[:, None])
        states = nn.functional.hardtanh(Mix.apply(inputs, batch.offsets), 0, MOST)
        for layer, bias in zip(self.layers, self.biases, strict=True):
            added = Mix.apply(torch.addmm(bias, self.drop(states), layer), batch.offsets)
            states = nn.functional.hardtanh(states + added, 0, MOST)
        return self.drop(states)


def _orthogonal(gradient):
    """Bring a matrix's singular values near 1, by Newton-Schulz steps."""
    is_tall = gradient.shape[-2] > gradient.shape[-1]
    matrix = gradient.mT if is_tall else gradient
    matrix = matrix / (matrix.norm(dim=(-2, -1), keepdim=True) + 1e-12)
    for _ in range(5):
        square = matrix @ matrix.mT
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix.mT if is_tall else matrix


def fit(model, epoch_of, settings, report):
    """Lower the losses that `epoch_of(number)` yields, each with the share of the epoch done.

    Dense layers take Muon's steps, and the rest Adam's.
    """
    dense = {it: torch.zeros_like(it) for it in (model.projection, model.profile, model.layers)}
    if model.output.shape[1] >= settings.width:
        dense[model.output] = torch.zeros_like(model.output)
    others = [it for it in model.parameters() if it not in dense]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=settings.decay, fused=True)
    began = time.perf_counter()
    for epoch in range(settings.epochs):
        for loss, share in epoch_of(epoch):
            done = (epoch + share) / settings.epochs
            rate = adam.param_groups[0]["lr"] = settings.rate * min(done * 50, 1.01 - done)
            model.zero_grad()
            loss.backward()
            adam.step()
            with torch.no_grad():
                for matrix, momentum in dense.items():
                    step = _orthogonal(matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.1), 0.9))
                    matrix.mul_(1 - rate * settings.decay)
                    matrix.sub_(step, alpha=rate * 0.2 * max(matrix.shape) ** 0.5)
                for values in model.parameters():
                    values.clamp_(-_LIMIT, _LIMIT)
                model.embeddings[0] = 0
        if epoch % 4 == 3 or epoch == settings.epochs - 1:
            print(f"epoch {epoch + 1}, {time.perf_counter() - began:.0f} s: {report()}", flush=True)


def stored(model, **more):
    """Give the arrays of a model's file."""
    values = {name: it.detach().numpy() for name, it in model.named_parameters()}
    # No feature is dropped in use, so each counts as much as it did on average in training.
    values["embeddings"] = values["embeddings"] * (1 - model.own.feature_dropout)
    scale = network.WEIGHT_SCALE
    return {name: (it * scale).round().astype(np.int8) for name, it in values.items()} | more


def save(name, arrays):
    parts = [*arrays.values(), *network.model_file("words").values()]
    digest = hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()[:16]
    np.savez_compressed(str(network.DATA / f"{name}.npz"), fingerprint=digest, **arrays)


torch.set_num_threads(1)
torch.set_flush_denormal(True)
torch.manual_seed(0)
