"""Reading the text of web pages."""

from lexloom.reading.decoding import Decoder
from lexloom.reading.options import Options
from lexloom.reading.units import tidied


def page_text(markup: str) -> str:
    """Give all that a browser shows of some HTML."""
    from lexloom.cleaning.markup import visible_text

    return tidied(visible_text(markup))


def read_html(content: bytes, path: str, decoder: Decoder, options: Options) -> str:
    """Read a web page's main content, or all that is visible."""
    from lexloom.cleaning.markup_landmarks import main_text

    if options.whole_page:
        return page_text(decoder.lines(content, path))
    return tidied(main_text(decoder.utf8(content, path)))
