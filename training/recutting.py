"""Sentences with trees or entities as other tokenizers would cut them. See also `variants.py`."""

from functools import cache

import lexloom as lx
from lexloom.segment.pieces import pieces_of
from training.sources import Token
from training.variants import compound_end


@cache
def default_pieces(word):
    """Cut a gold token as `tokenize().tag()` would."""
    if word.isalnum() or word.lower().replace("’", "'") in _CLITICS:
        return (word,)
    tokens = lx.Corpus([word]).tokenize().to_lists()[0]
    return tuple(piece for token in tokens for piece in pieces_of(token)) or (word,)


_CLITICS = {"n't", "'s", "'m", "'d", "'ll", "'re", "'ve"}


def cut_tree(sentence):
    """Cut each token by default. Its last word takes its place in the tree."""
    pieces = [default_pieces(token.word) for token in sentence]
    mains, count = [], 0
    for own in pieces:
        words = [place for place, piece in enumerate(own) if piece[0].isalnum()]
        mains.append(count + (words[-1] if words else 0))
        count += len(own)
    tokens = []
    for token, own, main in zip(sentence, pieces, mains, strict=True):
        head = mains[token.head] if token.head >= 0 else -1
        for piece in own:
            if len(tokens) == main:
                tokens.append(token._replace(word=piece, head=head))
            else:
                relation = "compound" if piece[0].isalnum() else "punct"
                tokens.append(Token(piece, "", head=main, relation=relation))
    return tokens


def join_tree(sentence):
    """Make one token of each hyphenated compound, if only one of its words has a head outside."""
    groups, start = [], 0
    while start < len(sentence):
        end = compound_end(sentence, start)
        outward = [it for it in sentence[start:end] if not start <= it.head < end]
        end = end if len(outward) == 1 else start + 1
        groups.append((range(start, end), outward[0] if len(outward) == 1 else sentence[start]))
        start = end
    places = {old: new for new, (group, _) in enumerate(groups) for old in group} | {-1: -1}
    return [
        main._replace(word="".join(sentence[old].word for old in group), head=places[main.head])
        for group, main in groups
    ]
