"""One text at a time, with the call shapes of NLTK. For many texts, a `Corpus` is far faster."""

from collections.abc import Iterable
from functools import lru_cache

from lexloom.annotate import tagger
from lexloom.annotate.opinions import sentiment as opinions
from lexloom.core.messages.errors import InputTypeError, warn
from lexloom.core.messages.options import word_list
from lexloom.core.text.strings import well_formed
from lexloom.language import other_lemmas, stems
from lexloom.language.case import lower_word
from lexloom.language.codes import language_code
from lexloom.language.folding import fold_word
from lexloom.language.lemma_classes import lemma_as
from lexloom.segment.sentences import split_sentences
from lexloom.segment.tokenizer import nfc, treebank_words

_code = lru_cache(64)(language_code)


def sent_tokenize(
    text: str, language: str = "en", *, abbreviations: Iterable[str] = ()
) -> list[str]:
    """Cut a text into sentences.

    >>> lx.sent_tokenize("Take bus no. 7 to town. It is quick.")
    ['Take bus no. 7 to town.', 'It is quick.']
    """
    return split_sentences(text, language, abbreviations)


def word_tokenize(text: str, language: str = "en") -> list[str]:
    """Cut a text into tokens in the `treebank` style.

    >>> lx.word_tokenize('Mr. Fox can’t say "no".')
    ['Mr.', 'Fox', 'ca', 'n’t', 'say', '"', 'no', '"', '.']
    """
    return treebank_words(_one(text, "text", 'tokenize("treebank")'), _code(language))


def pos_tag(tokens: Iterable[str]) -> list[tuple[str, str]]:
    """Pair each token of an English sentence with its Penn tag.

    >>> lx.pos_tag(["She", "runs", "fast"])
    [('She', 'PRP'), ('runs', 'VBZ'), ('fast', 'RB')]
    """
    if isinstance(tokens, str):
        raise InputTypeError(
            "pos_tag() takes a list of tokens: lx.pos_tag(lx.word_tokenize(text))."
        )
    words = word_list("tokens", tokens)
    return list(zip(words, tagger.tag_words(list(map(nfc, words))), strict=True))


def stem(word: str, algorithm: str = "snowball", *, language: str = "en") -> str:
    """Give a word's stem, in lower case. The other algorithm is "porter".

    >>> lx.stem("Scarves")
    'scarv'
    """
    code = _code(language)
    word = lower_word(_word(word, "tokenize().stem()"), code)
    return stems.stem_words([word], stems.stemmer_name(str(algorithm), code))[0]


def lemmatize(word: str, pos: str | None = None, *, language: str = "en") -> str:
    """Give a word's dictionary form. `pos` is n, v, a or r, a class such as "verb", or a Penn tag.

    >>> lx.lemmatize("scarves"), lx.lemmatize("loving", "v")
    ('scarf', 'love')
    """
    word, code = _word(word, "tokenize().lemmatize()"), _code(language)
    return lemma_as(word, pos) if code == "en" else other_lemmas.lemmatizer(code)(word)


def sentiment(text: str) -> tuple[str, float]:
    """Give an English text's class and its score, from -1 to 1.

    >>> lx.sentiment("What a lovely day!")[0]
    'positive'
    """
    score = opinions.score_one(_one(text, "text", "sentiment()"))
    return opinions.CLASSES[opinions.class_of(score)], score


def _word(value: object, verbs: str) -> str:
    word = _one(value, "word", verbs)
    if " " in word and len(word.split()) > 2:  # Two may be a compound, such as "ice creams".
        warn(f"Took a whole text for one word. For each word, use lx.Corpus(text).{verbs}.")
    return fold_word(word)


def _one(value: object, name: str, verbs: str) -> str:
    if not isinstance(value, str):
        raise InputTypeError(
            f"{name} must be one str, not {type(value).__name__}. For many, use lx.Corpus(texts).{verbs}."
        )
    return value if value.isascii() else nfc(well_formed(value))
