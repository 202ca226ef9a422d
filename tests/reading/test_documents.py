import pytest

from lexloom import LexloomError


def test_tables_are_stacked_by_column_name(tmp_path, save, read):
    save("a.csv", "id,text,n\n7,One,1\n8,Two,2\n")
    save("b.csv", "Text,ID,file\nThree,007,x\n")
    save("c.jsonl", '{"text": "Four", "n": 2.5, "id": 9}')
    save("d.csv", "id,text\n")
    found = read(tmp_path, text="text")
    assert (found.texts, found.names) == (["One", "Two", "Three", "Four"], None)
    assert found.meta == {
        "id": ["7", "8", "007", "9"],
        "n": [1, 2, None, 2.5],
        "file": [None, None, "x", None],
        "file_2": ["a.csv", "a.csv", "b.csv", "c.jsonl"],
    }
    assert "d.csv" in found.said


def test_text_files_beside_tables(tmp_path, save, read):
    save("a.txt", "One")
    save("b.csv", "id,text\n1,Two\n")
    save("counts.csv", "term,count\none,1\n")
    found = read(tmp_path)
    assert (found.texts, found.names) == (["One", "Two"], ["a.txt", "b.csv:1"])
    assert "Passed over counts.csv" in found.said


def test_a_column_name_for_text_files_is_an_error(tmp_path, save, read):
    save("a.txt", "One")
    with pytest.raises(LexloomError, match="text files"):
        read(tmp_path, text="review")
