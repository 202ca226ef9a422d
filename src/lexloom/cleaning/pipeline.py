"""The cleaning options, in the order in which they run."""

from lexloom.cleaning.accents import strip_accents
from lexloom.cleaning.gutenberg import GUTENBERG_CLUES, book_text
from lexloom.cleaning.links import find_links
from lexloom.cleaning.mail import message_bodies
from lexloom.cleaning.markup import visible_texts
from lexloom.cleaning.mojibake import mended
from lexloom.cleaning.rewriting import map_containing
from lexloom.cleaning.tidying import tidy
from lexloom.core.text.strings import Strings


def clean(
    texts: Strings,
    *,
    html: bool = False,
    urls: bool = False,
    emails: bool = False,
    digits: bool = False,
    punctuation: bool = False,
    accents: bool = False,
    gutenberg: bool = False,
    mail: bool = False,
    mojibake: bool = False,
    spaces: bool = True,
) -> Strings:
    """Remove what is switched on from each text, and tidy its spaces.

    >>> clean(Strings.from_list(["<b>Café</b>  no. 9!"]), html=True, accents=True).to_list()
    ['Cafe no. 9!']
    """
    if mojibake:  # First, since its bytes may look like spaces and line breaks.
        texts = mended(texts)
    # Headers are known by their lines, which HTML would join, so mail comes first.
    if mail:
        texts = message_bodies(texts)
    if html:
        texts = visible_texts(texts)
    if gutenberg:
        texts = map_containing(texts, GUTENBERG_CLUES, book_text)
    if accents:
        texts = strip_accents(texts)
    links = find_links(texts, urls, emails) if urls or emails else None
    return tidy(texts, links, digits=digits, punctuation=punctuation, spaces=spaces)
