from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

TEXTS = lx.sample().to_list()


def test_copies_and_pages_that_hold_a_test_text_go():
    question = "Which river runs through the old town of Prague, and into which sea does it flow?"
    pages = [
        TEXTS[0].upper() + " Thanks",
        f"{TEXTS[1]} {question} {TEXTS[2]}",
        "Thanks",
        TEXTS[3],
        TEXTS[3],
        "",
    ]
    pages.append(f"{TEXTS[4]} Thanks a lot. {TEXTS[5]}")
    kept = lx.Corpus(pages).drop_duplicates(against=[TEXTS[0], question, "Thanks a lot.", ""])
    assert kept.names == [2, 3, 4, 5, 6]


texts = st.lists(st.lists(st.sampled_from("abc"), max_size=10).map(" ".join), max_size=12)


@given(texts, texts, st.sampled_from([0.3, 0.5, 0.8, 1]))
def test_short_texts_follow_the_usual_rule(own, held_out, threshold):
    pairs = lx.Corpus(held_out + own).duplicates(threshold)
    copies = set(pairs["second"][pairs["first"] < len(held_out)] - len(held_out))
    kept = lx.Corpus(own).drop_duplicates(threshold, against=held_out)
    assert kept.names == [row for row in range(len(own)) if row not in copies]


def test_a_file_holds_no_held_out_text(tmp_path):
    lx.Corpus(["a"]).drop_duplicates(against=["secret words"]).save(tmp_path / "a.lexloom")
    assert b"secret" not in (tmp_path / "a.lexloom").read_bytes()
    assert repr(lx.load(tmp_path / "a.lexloom").recipe) == "drop_duplicates(against=...)"
