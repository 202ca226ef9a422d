import lexloom as lx
from lexloom.explore.occurrences import Occurrences

TOKENS = lx.Corpus(["Top-ups, top-ups, top up. Top of ups top", "ups"]).tokenize().stem()
STREAM = TOKENS.words().drop(["of"])._stream
FOUND = Occurrences(STREAM, STREAM.originals)


def test_a_phrase_crosses_a_hyphen_and_no_gap_or_document_unless_it_may():
    assert FOUND.find("top up").tolist() == [[0, 2], [4, 6], [8, 9]]
    assert len(FOUND.find("top up", across_gaps=True)) == 4
    assert len(FOUND.find("top hat")) == len(FOUND.find("of")) == 0


def test_spellings_come_commonest_first():
    assert FOUND.spellings(FOUND.find("up")) == ["ups", "up"]
    assert set(FOUND.spellings(FOUND.find("top up"))) == {"Top-ups", "top-ups", "top up"}
