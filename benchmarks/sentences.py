"""Sentence splitting: quality on two treebanks and the Golden Rules, and speed beside peers."""

import gzip
import json
from itertools import accumulate

import lexloom as lx
from benchmarks.harness import DATA, at_least, column, race
from lexloom.segment.sentences import split_sentences

SENTENCE = "The quick brown fox didn't jump over Dr. Lee's lazy dog on Tuesday."


def paragraphs(treebank, split):
    """Give each paragraph as a list of its sentences."""
    found, fresh = [], True
    path = DATA / f"ud_english_{treebank}" / f"en_{treebank}-ud-{split}.conllu.gz"
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            fresh |= line.startswith(("# newdoc", "# newpar"))
            if line.startswith("# text = "):
                if fresh:
                    found.append([])
                found[-1].append(line.removeprefix("# text = ").strip())
                fresh = False
    return found


def spans(sentences):
    """Give spans that count no white space, so that any splitter's output can be compared."""
    ends = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
    return set(zip([0, *ends], ends, strict=False))


def f1(split, gold):
    """Give the F1 of exact spans, with each paragraph's sentences joined by spaces."""
    pairs = [(spans(sentences), spans(split(" ".join(sentences)))) for sentences in gold]
    shared = sum(len(wanted & found) for wanted, found in pairs)
    return 200 * shared / sum(len(wanted) + len(found) for wanted, found in pairs)


def quality():
    import nltk

    for treebank, must in (("ewt", 85.5), ("gum", 96.0)):
        gold = paragraphs(treebank, "test")
        name, peer = f"Sentence F1, {treebank.upper()} test", f1(nltk.sent_tokenize, gold)
        at_least(name, f1(split_sentences, gold), "", must, detail=f"Punkt {peer:.1f}")
    cases = json.loads((DATA / "golden_rules" / "english_pysbd.json").read_text("utf-8"))
    failed = [case["id"] for case in cases if split_sentences(case["text"]) != case["sentences"]]
    at_least("Golden Rules passed", len(cases) - len(failed), "", 45, detail=f"failed: {failed}")


def speed():
    import fastnltk
    import nltk
    import sentencex

    texts = column("IMDB train")

    def ours():
        return lx.Corpus(texts).sentences().to_list()

    def with_sentencex():
        return [sentence for text in texts for sentence in sentencex.segment("en", text)]

    def with_fastnltk():
        return [sentence for text in texts for sentence in fastnltk.sent_tokenize(text)]

    # Splitters differ, above all at <br />, so only the scale of the results can agree.
    count = len(ours())
    assert all(0.7 < len(peer()) / count < 1.3 for peer in (with_sentencex, with_fastnltk))
    race("Sentences of IMDB train", ours, "sentencex", with_sentencex, must=2)
    race("Sentences of IMDB train (aim 2)", ours, "fastnltk", with_fastnltk)
    one, peer = (lambda: lx.sent_tokenize(SENTENCE)), (lambda: nltk.sent_tokenize(SENTENCE))
    assert one() == peer()
    race("Split a single sentence", one, "NLTK", peer, must=1, aim=2, calls=2000)


def run():
    quality()
    speed()
