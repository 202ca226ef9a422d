"""Build the lemmatizer's tables: `python -m training.lemmas`."""

from collections import Counter, defaultdict

from lexloom.language.endings import ANY, INFLECTED_LIKE, RULES
from lexloom.language.lemmas import FOLDER, lemma_of
from lexloom.language.tagset import CLASSES, TAGS
from training import inflecting, sources

_BASES = {"NNS": ("NN", "NNP"), "VBZ": ("VB",), "VBD": ("VB",), "VBG": ("VB",)}
_OPEN = {
    tag for tag, name in zip(TAGS, CLASSES, strict=True) if name in ("noun", "verb", "adjective")
}
_INFLECTED_SHARE = 0.25  # About how much of a lemma's use falls to one inflected form.


def treebank_lemmas(sentences):
    """Count the lemmas of each (tag, form), where the tag is one with a rule."""
    counts = defaultdict(Counter)
    for sentence in sentences:
        for token in sentence:
            form, tag = token.word.lower(), INFLECTED_LIKE.get(token.tag, token.tag)
            if form.isalpha() and token.tag not in ("NNP", "NNPS"):
                inflected = tag in RULES
                counts[ANY, form][token.lemma.lower() if inflected else form] += 1
                if inflected:
                    counts[tag, form][token.lemma.lower()] += 1
    return counts


def dictionary_lemmas(form, readings, tag):
    """List the lemmas that WordNet allows, the likeliest first."""
    if tag == ANY:
        weights = Counter()
        if all(reading.doubtful for reading in readings) and not form.endswith("s"):
            return []
        for reading in readings:
            # WordNet lists many participles as adjectives that are seldom used as such.
            weight = reading.count + (0.1 if reading.tag == "JJ" else 1)
            weight *= 1 if reading.lemma == form else _INFLECTED_SHARE
            weights[reading.lemma] += weight / (1000 if reading.doubtful else 1)
        return [lemma for lemma, _ in weights.most_common()]
    inflected = [reading for reading in readings if reading.tag == tag]
    inflected.sort(key=lambda reading: (reading.doubtful, -reading.count, not reading.irregular))
    lemmas = [reading.lemma for reading in inflected]
    if any(reading.tag in _BASES.get(tag, ()) for reading in readings):
        lemmas.insert(sum(not reading.doubtful for reading in inflected), form)
    return lemmas


def inflections(sentences):
    """Give (tag, form, lemma) wherever the rule of spelling is wrong."""
    attested, readings = treebank_lemmas(sentences), inflecting.readings()
    for tag, rule in RULES.items():
        for form in sorted({*readings, *(form for seen, form in attested if seen == tag)}):
            allowed = dictionary_lemmas(form, readings.get(form, []), tag)
            # The treebanks also correct typing errors, so they only choose among real readings.
            for lemma, count in attested.get((tag, form), Counter()).most_common(1):
                if count >= 2 and lemma in (*allowed, form):
                    allowed = [lemma]
            if allowed and allowed[0] != rule(form):
                yield tag, form, allowed[0]


def common_words(sentences):
    """Give the lemmas that are not names."""
    parts = (sources.wordnet_words(part) for part in sources.PARTS_OF_SPEECH)
    tokens = (token for sentence in sentences for token in sentence if token.tag not in _OPEN)
    counts = Counter(token.word for token in tokens if token.word.isalpha())
    words = {word for part in parts for word in part} | {w for w, n in counts.items() if n >= 3}
    return sorted(word for word in words if word.islower())


def names():
    """Give WordNet's names of one word."""
    return sorted(
        word for word in sources.wordnet_words("noun") if word.istitle() and word.isalpha()
    )


def accuracy(sentences):
    """Give the percentage of right lemmas, ignoring case, given the gold tags."""
    tokens = [token for sentence in sentences for token in sentence if token.tag in TAGS]
    right = sum(lemma_of(token.word, token.tag).lower() == token.lemma.lower() for token in tokens)
    return 100 * right / len(tokens)


def main():
    sentences = sources.treebank("ewt", "train") + sources.treebank("gum", "train")
    tables = {
        "inflections.tsv": map("\t".join, inflections(sentences)),
        "common_words.txt": common_words(sentences),
        "names.txt": names(),
    }
    for name, lines in tables.items():
        (FOLDER / name).write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    for name in ("ewt", "gum"):
        print(f"{name} dev, gold tags: {accuracy(sources.treebank(name, 'dev')):.2f}")


if __name__ == "__main__":
    main()
