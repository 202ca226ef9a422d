import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.compute.arrays import offsets_of
from lexloom.explore.word_tree import WordTree

WORD = st.integers(0, 3)
TOKENS = "abc"


def plainly(documents, paths, meanings, groups, alone):
    found, busy, start = [], {}, 0
    for tokens in documents:
        for first in range(len(tokens)):
            for pattern, path in sorted(enumerate(paths), key=lambda it: -len(it[1])):
                run = tokens[first : first + len(path)]
                fits = len(run) == len(path) and all(
                    map(set.__contains__, map(meanings.get, run), path, strict=True)
                )
                is_free = busy.get(groups[pattern], -1) < start + first
                if fits and is_free and (len(path) > 1 or run[0] in alone):
                    busy[groups[pattern]] = last = start + first + len(path) - 1
                    found.append((start + first, last, pattern))
        start += len(tokens)
    return found


@given(
    st.lists(st.lists(st.sampled_from(TOKENS), max_size=12), max_size=4),
    st.lists(st.tuples(st.lists(WORD, min_size=1, max_size=3), WORD), min_size=1, max_size=8),
    st.fixed_dictionaries(dict.fromkeys(TOKENS, st.sets(WORD))),
    st.sets(st.sampled_from(TOKENS)),
)
def test_it_finds_what_trying_every_pattern_everywhere_finds(documents, patterns, meanings, alone):
    paths, groups = zip(*patterns, strict=True)
    stream = lx.Tokens.from_lists(documents)._stream
    entries = stream.originals.to_list()
    found = WordTree(paths, range(len(paths)), 4).find(
        stream,
        np.array([word for entry in entries for word in meanings[entry]], np.int64),
        offsets_of(np.array([len(meanings[entry]) for entry in entries], np.int64)),
        np.array(groups),
        np.array([entry in alone for entry in entries for _ in meanings[entry]], bool),
        lambda matches, *block: np.array([matches.firsts, matches.lasts, matches.patterns]),
    )
    expected = plainly(documents, paths, meanings, groups, alone)
    assert list(zip(*found, strict=True)) == expected
