"""New sentences from two short ones, in shapes that the treebanks have too few of.

A greedy parser easily takes the verb after a relative clause, or after "and", for part of what came before.
"""

from training.sources import Token

_LONGEST = 12


def simple_clauses(sentences):
    """Give the places of the short statements that start with their subject, and where that ends."""
    found = {}
    for place, sentence in enumerate(sentences):
        root = next(index for index, token in enumerate(sentence) if token.head < 0)
        subjects = [
            n for n, it in enumerate(sentence) if it.head == root and it.relation[:5] == "nsubj"
        ]
        if len(subjects) == 1 and len(sentence) <= 2 * _LONGEST and sentence[-1].word == ".":
            own = [
                index for index in range(len(sentence)) if _is_under(sentence, index, subjects[0])
            ]
            is_plain = sentence[-1].head == root and all(
                it.head != len(sentence) - 1 for it in sentence
            )
            if is_plain and own == list(range(len(own))) and len(own) <= root:
                found[place] = subjects[0], len(own), root
    return found


def _is_under(sentence, index, top):
    while index >= 0 and index != top:
        index = sentence[index].head
    return index == top


def _moved(tokens, move, head=-1, relation="root"):
    return [
        it._replace(head=move(it.head))
        if it.head >= 0
        else it._replace(head=head, relation=relation)
        for it in tokens
    ]


def with_relative_clause(main, other, shapes, random):
    """Put the predicate of `other` after the subject of `main`, or give `None`."""
    (subject, end, _), (its_subject, its_end, its_root) = shapes
    if not main[subject].tag.startswith("NN") or len(other) - its_end > _LONGEST:
        return None
    has_commas = random.random() < 0.6
    shift = end + has_commas + 1 - its_end
    word = random.choice(["which", "who", "which" if has_commas else "that"])
    pronoun = Token(
        word, "WP" if word == "who" else "WDT", "", its_root + shift, other[its_subject].relation
    )
    clause = [pronoun, *_moved(other[its_end:-1], lambda head: head + shift, subject, "acl:relcl")]
    if has_commas:
        clause = [
            Token(",", ",", "", its_root + shift, "punct"),
            *clause,
            Token(",", ",", "", subject, "punct"),
        ]
    outer = _moved(main, lambda head: head + len(clause) * (head >= end))
    return outer[:end] + clause + outer[end:]


def coordinated(first, second, shapes, random):
    """Join two statements by "and" or "but", or give `None`."""
    (_, _, root), (_, _, its_root) = shapes
    if max(len(first), len(second)) > _LONGEST:
        return None
    word = second[0].word
    start = second[0]._replace(
        word=word if second[0].tag[:3] == "NNP" or word == "I" else word.lower()
    )
    link = Token(random.choice(["and", "and", "but"]), "CC", "", its_root + len(first), "cc")
    rest = _moved([start, *second[1:-1]], lambda head: head + len(first), root, "conj")
    return [*first[:-1], link, *rest, first[-1]]


def grafts(sentences, clauses, count, random):
    """Yield new sentences, each with the place of the one that it mostly is."""
    places = list(clauses)
    while count:
        pair = random.sample(places, 2)
        graft = random.choice([with_relative_clause, coordinated])
        if made := graft(*(sentences[it] for it in pair), [clauses[it] for it in pair], random):
            count -= 1
            yield pair[0], made
