"""Texts of many sizes and shapes. Each gives a list of texts and their language."""

import itertools
import re

import numpy as np

from benchmarks.harness import DATA, column

MADE_UP_SIZE = 20_000_000


def _real(size):
    """The three corpora, shuffled. Each further copy spells the words that end in -ing anew."""
    texts = [text for name in ("20 Newsgroups", "IMDB", "Wikipedia") for text in column(name)]
    texts = [texts[place] for place in np.random.default_rng(0).permutation(len(texts))]
    found, total = [], 0
    for copy, text in itertools.product(range(26), texts):
        found.append(text.replace("ing ", f"ing{chr(97 + copy)} ") if copy else text)
        total += len(text)
        if total >= size:
            break
    return found, "en"


def _drawn(words, marks, between=" ", length=120):
    """Draw documents from words by Zipf's law, with a mark after one word in eight."""
    random = np.random.default_rng(1)
    words = np.array(words, object)[random.permutation(len(words))]
    chances = 1 / np.arange(3, len(words) + 3)
    count = MADE_UP_SIZE // (sum(len(word.encode()) for word in words[:999]) // 999 + 1)
    drawn = random.choice(words, count, p=chances / chances.sum())
    drawn[::8] += random.choice(np.array(marks, object), len(drawn[::8]))
    texts = (between.join(drawn[start : start + length]) for start in range(0, count, length))
    return [re.sub(r"(?:^|\. )\w", lambda start: start[0].upper(), text) for text in texts]


def _spelled(letters, count, shortest, longest):
    random = np.random.default_rng(2)
    sizes = random.integers(shortest, longest + 1, count)
    picks = iter(random.choice(np.array(letters, object), sizes.sum()))
    return ["".join(itertools.islice(picks, size)) for size in sizes]


def messages():
    texts = column("SMS")
    return [f"{texts[number % len(texts)]} {number % 9973}" for number in range(1_000_000)], "en"


def novels():
    paths = sorted((DATA / "gutenberg").glob("[a-z]*.txt"))
    return [path.read_text("utf-8") for path in paths if path.stem != "SOURCE"], "en"


def russian():
    words = (DATA / "snowball" / "russian" / "voc.txt").read_text("utf-8").split()
    return _drawn(words, [",", "."]), "ru"


def hindi():
    syllables = [chr(letter) + sign for letter in range(0x915, 0x939) for sign in ["", *"ािीुेों"]]
    return _drawn(_spelled(syllables, 60_000, 1, 4), [",", " ।"]), "hi"


def chinese():
    words = _spelled(list(map(chr, range(0x4E00, 0x4E00 + 4000))), 60_000, 1, 3)
    return _drawn(words, ["，", "。"], between=""), "zh"


def emoji():
    pictures = [*map(chr, range(0x1F600, 0x1F640)), "👍🏽", "👨‍👩‍👧", "🇯🇵", "❤️"]
    links = _spelled(list("abcdefghijklmnopqrstuvwxyzABCDEF0123456789"), 150_000, 8, 10)
    texts = itertools.cycle(zip(column("SMS"), itertools.cycle(pictures)))
    return [
        f"{picture} {text} {picture * 2} https://t.example/{link} #{link[:3]} @user{link[:2]}"
        for (text, picture), link in zip(texts, links, strict=False)
    ], "en"


def distinct():
    letters = np.random.default_rng(3).integers(97, 123, (MADE_UP_SIZE // 1000, 100, 10), np.uint8)
    letters[:, :, -1] = ord(" ")
    return [row.tobytes().decode() for row in letters], "en"


INPUTS = {
    "sentence": lambda: (["The battery died in a week, and I don't want another one."], "en"),
    "100-documents": lambda: (column("IMDB")[-100:], "en"),
    "100-MB": lambda: _real(1e8),
    "1-GB": lambda: _real(1e9),
    **{
        make.__name__: make for make in (messages, novels, russian, hindi, chinese, emoji, distinct)
    },
}
