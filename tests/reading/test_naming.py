import pytest

from lexloom import LexloomError


@pytest.mark.parametrize("end", ["(?P<who>.+)", r"(?P<who>\w+)\.txt$"])
def test_folders_and_groups_become_metadata(tmp_path, save, read, end):
    for name in ["a/b/1990-Ann.txt", "a/2001-Bo.txt", "other.txt"]:
        save(name, "words")
    found = read(tmp_path, name_pattern=r"(?P<year>\d+)-" + end)
    assert found.meta == {
        "folder": ["a", "a", None],
        "folder2": [None, "b", None],
        "year": [2001, 1990, None],
        "who": ["Bo", "Ann", None],
    }
    assert "does not match other.txt" in found.said


@pytest.mark.parametrize(
    ("pattern", "message"), [("(", "not valid"), ("(a)", "named groups"), ("(?P<n>9)", "no file")]
)
def test_errors(save, read, pattern, message):
    with pytest.raises(LexloomError, match=message):
        read(save("a.txt", "words"), name_pattern=pattern)
