import pytest

from lexloom import LexloomError


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("title,Text\nA long title of words,ok\n", "Text"),
        ("url,said\nhttps://example.org/a/very/long/path/to/it,It was ok\n", "said"),
        ("review,details\ngood,We liked the food a lot\n", "details"),
        ("title,review_body\nNice and quiet,Nice and clean\n", "review_body"),
        ("id,标题\n1,我喜欢喝茶\n", "标题"),
        ("id,word\n1,fox\n", "word"),
    ],
)
def test_an_obvious_column_is_chosen_and_named(save, read, content, column):
    assert f'column "{column}"' in read(save("a.csv", content)).said


@pytest.mark.parametrize(
    ("content", "text", "message"),
    [
        ("id,pros,cons\n1,Very cheap,Very slow\n", None, '"pros", "cons". Name one'),
        ("id,n\n1,2\n", None, "no column of text"),
        ("id,review\n1,ok\n", "reveiw", 'Did you mean "review"'),
        ("Note,NOTE\na,b\n", "note", "exactly"),
    ],
)
def test_errors_list_the_columns(save, read, content, text, message):
    with pytest.raises(LexloomError, match=message):
        read(save("a.csv", content), text=text)
