"""The compiled loops of word2vec, which slide a window over pieces of the text."""

from typing import NamedTuple

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import claim, helper, kernel, signed, unsigned
from lexloom.embeddings.descent import GROUP, add_scaled, descend, merge

LINE = 16
"""Numbers in a cache line."""

CERTAIN = 1 << 31
"""Random numbers lie below this."""

SHARERS = 10
"""At most this many words of a skip-gram window share their negatives."""

_INPUT, _OUTPUT = signed(0), signed(1)  # Numba would compile helpers anew for each plain int.


class Text(NamedTuple):
    """What is learned from."""

    ids: Array
    offsets: Array
    chances: Array  # For each word, its chance to survive subsampling, times CERTAIN.
    noise: Array  # Words in random order, each as often as it should serve as a negative.


class Network(NamedTuple):
    """What is learned, and how. All threads write to `weights`, without locks."""

    weights: Array  # Rows: the input vectors, the output vectors, and each thread's own.
    words: int
    stride: int  # From one row to the next.
    strips: int  # The part of a row that is in use.
    window: int
    negative: int
    cbow: bool
    common: int = 0  # Each thread works on copies of the vectors of so many first words,
    patience: int = 1  # and merges a copy once it has used it so many times.


class Desk(NamedTuple):
    """What belongs to one thread."""

    kept: Array  # Room for a piece and for a window on each side of it.
    targets: Array
    rates: Array
    state: Array  # Of the random numbers.
    uses: Array  # Of each copy since it was merged. Then the copy to be merged next, and a 0.
    spare: int  # Where its two spare rows start.
    copies: int  # The first row of its copies: inputs, outputs, then both as they were last merged.


@helper
def _random(state: Array) -> int:
    """Step Knuth's 64-bit congruential generator, and give its top 31 bits."""
    state[0] = state[0] * unsigned(6364136223846793005) + unsigned(1442695040888963407)
    return signed(state[0] >> unsigned(33))


@helper
def _keep(text: Text, desk: Desk, start: int, stop: int, step: int, size: int, most: int) -> int:
    """Append to `size` kept words those of a range that survive, up to `most`. Give the new size."""
    while start != stop and size < most:
        word = text.ids[unsigned(start)]
        desk.kept[unsigned(size)] = word
        size += _random(desk.state) < text.chances[unsigned(word)]
        start += step
    return size


@helper
def _start(network: Network, desk: Desk, side: int, word: int) -> int:
    """Find the vector that this thread uses for one side of a word."""
    first = desk.copies + side * network.common if word < network.common else side * network.words
    return (first + word) * network.stride


@helper
def _claim_row(network: Network, start: int) -> None:
    for at in range(start, start + network.stride, LINE):
        claim(network.weights, at)


@helper
def _versions(network: Network, desk: Desk, copy: int) -> tuple[int, int, int]:
    """Find the shared vector of a copy, the copy itself, and the copy as it was last merged."""
    shared = copy if copy < network.common else copy - network.common + network.words
    own, stride = desk.copies + copy, network.stride
    return shared * stride, own * stride, (own + 2 * network.common) * stride


@helper
def _merge(network: Network, desk: Desk, copy: int) -> None:
    """Add what a copy has learned to the shared vector, and start again from that."""
    shared, own, base = _versions(network, desk, copy)
    merge(network.weights, network.strips, shared, own, base)


@helper
def _fetch(network: Network, desk: Desk, side: int, word: int) -> None:
    """Get a vector ready for use. A copy that is due is merged later, when its rows have come."""
    _claim_row(network, _start(network, desk, side, word))
    if not network.common:
        return
    copy = side * network.common + word if word < network.common else 2 * network.common + 1
    desk.uses[unsigned(copy)] += word < network.common
    if desk.uses[unsigned(copy)] >= network.patience:
        _merge(network, desk, desk.uses[2 * network.common])
        desk.uses[copy], desk.uses[2 * network.common] = 0, copy
        shared, _, base = _versions(network, desk, copy)
        _claim_row(network, shared)
        _claim_row(network, base)


@helper
def _aim(
    text: Text, network: Network, desk: Desk, word: int, done: int, cursor: int, rate: float
) -> int:
    """Set the next group of targets, after `done` of them: the word itself, then negatives.

    These come from `text.noise` at `cursor`, whose new value is returned.
    """
    last = len(text.noise) - 1  # The length is a power of two.
    for slot in range(GROUP):
        target, pull = word, rate if done + slot == 0 else 0.0
        if 0 < done + slot <= network.negative:
            cursor += 1
            target = text.noise[unsigned(cursor & last)]
            pull = 0.0 if target == word else -rate
            _fetch(network, desk, _OUTPUT, text.noise[unsigned((cursor + GROUP) & last)])
        desk.targets[slot] = _start(network, desk, _OUTPUT, target)
        desk.rates[slot] = pull
    return cursor


@helper
def _skipgram(
    text: Text, network: Network, desk: Desk, span: tuple[int, int, int], cursor: int, rate: float
) -> int:
    """Teach each word of a window to predict the one at its centre."""
    left, centre, right = span
    while left < right - 1:
        stop = min(left + SHARERS, right - 1)
        done = 0
        while done <= network.negative:
            cursor = _aim(text, network, desk, desk.kept[centre], done, cursor, rate)
            for place in range(left, stop):
                row = _start(network, desk, _INPUT, desk.kept[unsigned(place + (place >= centre))])
                descend(network.weights, network.strips, row, row, desk.targets, desk.rates)
            done += GROUP
        left = stop
    return cursor


@helper
def _cbow(
    text: Text, network: Network, desk: Desk, span: tuple[int, int, int], cursor: int, rate: float
) -> int:
    """Teach the mean of a window to predict the word at its centre."""
    left, centre, right = span
    weights, strips = network.weights, network.strips
    mean, move = desk.spare, desk.spare + network.stride
    for at in range(2 * network.stride):
        weights[unsigned(mean + at)] = 0
    share = 1 / (right - left - 1)
    for place in range(left, right - 1):
        row = _start(network, desk, _INPUT, desk.kept[unsigned(place + (place >= centre))])
        add_scaled(weights, strips, row, mean, share)
    done = 0
    while done <= network.negative:
        cursor = _aim(text, network, desk, desk.kept[centre], done, cursor, rate)
        descend(weights, strips, mean, move, desk.targets, desk.rates)
        done += GROUP
    for place in range(left, right - 1):
        row = _start(network, desk, _INPUT, desk.kept[unsigned(place + (place >= centre))])
        add_scaled(weights, strips, move, row, 1.0)
    return cursor


@helper
def _learn_stretch(
    text: Text, network: Network, desk: Desk, document: int, start: int, stop: int, rate: float
) -> None:
    """Centre a window on each kept word of a stretch. Windows reach out into its document."""
    kept, window = desk.kept, network.window
    first = _keep(text, desk, start - 1, text.offsets[document] - 1, -1, 0, window)
    for place in range(first // 2):
        kept[place], kept[first - 1 - place] = kept[first - 1 - place], kept[place]
    last = _keep(text, desk, start, stop, 1, first, len(kept))
    size = _keep(text, desk, stop, text.offsets[document + 1], 1, last, last + window)
    if size < 2:
        return
    cursor = _random(desk.state)
    lead = min(window, size) + 1
    for centre in range(-lead, last):
        if first <= centre + 2 < last:
            _fetch(network, desk, _OUTPUT, kept[centre + 2])
        if centre + lead < size:
            _fetch(network, desk, _INPUT, kept[centre + lead])
        if centre < first:
            continue
        reach = 1 + (_random(desk.state) * window >> 31)
        span = max(centre - reach, 0), centre, min(centre + reach + 1, size)
        if network.cbow:
            cursor = _cbow(text, network, desk, span, cursor, rate)
        else:
            cursor = _skipgram(text, network, desk, span, cursor, rate)


@kernel
def learn(
    text: Text,
    network: Network,
    desk: Desk,
    starts: Array,
    documents: Array,
    length: int,
    rate: float,
) -> int:
    """Train on the pieces of `length` tokens at `starts`, which begin in `documents`.

    Give the number of tokens read. The window is below `CERTAIN`.
    """
    read = 0
    for piece in range(len(starts)):
        start, document = starts[piece], documents[piece]
        end = min(start + length, len(text.ids))
        read += end - start
        while start < end:
            stop = min(end, text.offsets[document + 1])
            _learn_stretch(text, network, desk, document, start, stop, rate)
            start, document = stop, document + 1
    return read
