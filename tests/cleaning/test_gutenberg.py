import pytest

BOOK = "Call me Ishmael.\n\nGutenberg printed it."


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("header", "footer"),
    [
        (
            "Legal\n*** START OF THE PROJECT GUTENBERG EBOOK X ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK X ***\nLicence",
        ),
        (
            "\ufeff***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***\n\nProduced by A\nand B",
            "End of Project Gutenberg’s X\n\n***END OF THIS PROJECT GUTENBERG EBOOK X***",
        ),
        (
            "Legal\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*",
            "End of the Project Gutenberg Etext of X",
        ),
        ("*** START OF THE PROJECT GUTENBERG EBOOK X", ""),
        ("", "End of Project Gutenberg Etext of X"),
    ],
)
def test_spellings(cleaned, header, footer, line_end):
    text = f"{header}\n\n{BOOK}\n\n{footer}".replace("\n", line_end)
    assert cleaned(text, gutenberg=True) == BOOK
    if header:
        assert cleaned(text, gutenberg=True, punctuation=True) == BOOK.replace(".", "")


def test_each_book_of_a_file_stays(cleaned):
    book = "Legal\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n{}\n*** END OF THE PROJECT GUTENBERG\n"
    assert cleaned(book.format("One") + book.format("Two"), gutenberg=True) == "One\n\nTwo"


def test_a_mention_is_no_marker(cleaned):
    text = "Produced by volunteers, it is not the\nend of Project Gutenberg's work.\n\nMore."
    assert cleaned(text, gutenberg=True) == text


def test_real_novels(cleaned, data):
    paths = list((data / "gutenberg").glob("*_*.txt"))
    assert paths
    for path in paths:
        text = path.read_bytes().decode()
        book = cleaned(text, gutenberg=True)
        assert "gutenberg ebook" not in book.lower()
        assert 2500 < len(text.split()) - len(book.split()) < 3400
