"""The tokenizer styles, as patterns in the syntax of the `regex` package.

Alternatives are tried in order, and a group's name is a kind of token. An alternative that fails
looks only a bounded number of tokens ahead, so that little is scanned twice.
"""

_MARKS = r"\p{WB=Extend}\p{WB=ZWJ}\u0e33\u0eb3"  # Thai and Lao AM are letters that act as marks.
_INVISIBLE = r"\p{WB=Format}\u200b"
_SPACES = r"\s\x1c-\x1f"
_LETTERS = r"[\p{WB=ALetter}\p{WB=Hebrew_Letter}--\p{Extended_Pictographic}]"

LETTER = _LETTERS
DIGIT = r"\p{WB=Numeric}"
ALPHANUMERIC = rf"[\p{{WB=ALetter}}\p{{WB=Hebrew_Letter}}{DIGIT}--\p{{Extended_Pictographic}}]"
HEBREW = r"\p{WB=Hebrew_Letter}"
MARK = f"[{_MARKS}]"
UNSPACED = r"[\p{Han}\p{Hiragana}\p{WB=Katakana}\p{Line_Break=Complex_Context}]"

# A soft hyphen or direction mark counts inside a word, and never at its edge.
_INNER = r"\p{WB=Format}*"
_MARKED = f"(?:{_INNER}{MARK})*"


def _run(character: str, between: str) -> str:
    """Match characters with their marks, and with at most one of `between` between two."""
    return f"{character}{_MARKED}(?:{_INNER}{between}?{character}{_MARKED})*"


# UAX #29, but for the colon, which it allows to be left out: "Subject:Re" is two words.
_IN_WORD = r"[\p{WB=MidLetter}\p{WB=MidNumLet}'--[:\ufe55\uff1a]]"
_IN_NUMBER = r"[\p{WB=MidNum}\p{WB=MidNumLet}'--[\uff0c\uff1b]]"
_HEBREW_ACRONYM = f'(?:{_IN_WORD}|(?<={HEBREW})"(?={HEBREW}))'
_PART = (
    f"(?:(?:{_run(LETTER, _HEBREW_ACRONYM)}|{_run(DIGIT, _IN_NUMBER)})+"
    rf"|(?:\p{{WB=Katakana}}{MARK}*)+)"
)
WORD = rf"{_PART}(?:\p{{WB=ExtendNumLet}}+{_PART})*"

_NAME = f"{ALPHANUMERIC}(?:{ALPHANUMERIC}|{MARK})*"
EMAIL = rf"{_NAME}(?:[-._+%]{_NAME}){{0,5}}@{_NAME}(?:-+{_NAME})*(?:\.{_NAME}(?:-+{_NAME})*)+"

# A URL ends in none of the marks that end a sentence, and its brackets come in pairs.
_IN_URL = f"(?:{ALPHANUMERIC}|{MARK}|[-/=#&%+~@$_])"
_URL_PAUSE = "[.,:;!?'*|]*"
_URL_UNIT = rf"(?:[/=#]{UNSPACED}+|{_IN_URL}|\((?:{_URL_PAUSE}{_IN_URL})*\)|\[{_IN_URL}*\])"
_SCHEME = r"(?:(?:[hH][tT][tT][pP][sS]?|[fF][tT][pP])://|[wW][wW][wW]\.(?=" + ALPHANUMERIC + "))"
URL = f"{_SCHEME}(?:{_URL_PAUSE}{_URL_UNIT})+"

_PICTURE = r"\p{Extended_Pictographic}"
_FLAG_LETTER = r"\p{WB=Regional_Indicator}"
EMOJI = rf"(?:{_PICTURE}(?:\u200d{_PICTURE}|{MARK})*|{_FLAG_LETTER}{_FLAG_LETTER}{MARK}*)"

# Thai and Lao write some vowels before their consonant and some after it.
SYLLABLE = rf"[\u0e40-\u0e44\u0ec0-\u0ec4]?[\u0e01-\u0e2e\u0e81-\u0eae](?:{MARK}|[\u0e30\u0e32\u0eb0\u0eb2])*"

OTHER = f"[^{_SPACES}{_INVISIBLE}]{MARK}*"
_HYPHEN = r"[-\u2010\u2011]"
JOINER = (
    f"(?P<joiner>(?<=[{_LETTERS}{_MARKS}]){_HYPHEN}(?={ALPHANUMERIC})"
    f"|(?<={DIGIT}){_HYPHEN}(?={LETTER}))"
)
_LINE_END = r"(?:\r\n|\n|\r(?!\n))"
BLANK_LINE = rf"(?P<blank_line>{_LINE_END}[ \t\xa0]*{_LINE_END}|[\f\u2029])"

_PICTURES = r"\p{Extended_Pictographic}\p{WB=Regional_Indicator}"


def _spaced(characters: str) -> str:
    """Match one of a set with its marks, if it is no emoji and of a script that has spaces."""
    return rf"[[{characters}]--{UNSPACED}--[{_PICTURES}{_MARKS}{_SPACES}{_INVISIBLE}]]"


_KATAKANA = rf"(?:\p{{WB=Katakana}}{MARK}*)+"
_SCRIPTS = [EMOJI, SYLLABLE, _KATAKANA]

# The Penn Treebank cuts at white space and at these marks; any other stays inside its token.
_PENN_BREAKS = (
    r"""\-.,:;!?'"`@#$%&*<>(){}\[\]\u2012-\u2015[\p{P}--[\x00-\x7f\u2010\u2011\xb7]]\p{Sc}"""
)
_PENN = _spaced(f"^{_PENN_BREAKS}") + _MARKED
_PENN_START = rf"(?:{_PENN}|-(?!-)|(?<![\w.])\.(?={DIGIT}))"
_PENN_INSIDE = rf"(?:{_INNER}[.'’]?{_PENN}|\.?-(?!-)|[,:](?={DIGIT}))"
_PENN_WORD = f"{_PENN_START}{_PENN_INSIDE}*"
_PENN_RUNS = r"\.\.+|--|['’]['’]|``"

_FACE = rf"[:;=][-^'’]?(?:[)(]+|[\]\[|/\\*](?!/)|[DPpOoSs3](?!{ALPHANUMERIC}))"
EMOTICON = (
    rf"(?P<emoticon>(?<![(\[{DIGIT}])(?:>?{_FACE}|</?3+(?!{ALPHANUMERIC})"
    rf"|\([-'’]?:(?![)(])|\^_?\^|-_-))"
)
_HASHTAG = rf"(?<![&{ALPHANUMERIC}])#\w(?:\w|{MARK})*"
MENTION = rf"(?<!{ALPHANUMERIC})@[A-Za-z0-9_]+"
_COMPOUND = rf"{WORD}(?:(?:[-\u2010\u2011]|(?<={DIGIT})[:/](?={DIGIT})){WORD})*"

_WORD_RUN = _spaced(r"\w\p{N}") + _MARKED
_PUNCTUATION_RUN = _spaced(r"^\w\p{N}") + f"{MARK}*"

STYLES = {
    name: "|".join([*alternatives, BLANK_LINE, OTHER])
    for name, alternatives in {
        "unicode": [URL, EMAIL, WORD, EMOJI, SYLLABLE, JOINER],
        "treebank": [
            URL,
            EMAIL,
            rf"(?P<with_full_stop>{_PENN_WORD}\.(?![-.<{LETTER}{DIGIT}]))",
            rf"{_PENN_WORD}(?:\.(?=<))?",
            _PENN_RUNS,
            *_SCRIPTS,
        ],
        "wordpunct": [
            f"{_WORD_RUN}(?:{_INNER}{_WORD_RUN})*",
            JOINER,
            f"(?:{_PUNCTUATION_RUN})+",
            *_SCRIPTS,
        ],
        "tweet": [URL, EMAIL, EMOTICON, _HASHTAG, MENTION, _COMPOUND, r"\.\.+", EMOJI, SYLLABLE],
        "whitespace": [f"[^{_SPACES}]+"],
    }.items()
}
"""Saved recipes of format 1 cut by just these. `style_pattern` adds to them."""

_ATTACHED = f"[{ALPHANUMERIC}{_MARKS}]"
_AFFIX = (
    rf"(?P<affix>(?<=[{_ATTACHED}+])[+#](?!{_ATTACHED})|(?<=\+)\+(?={DIGIT})"
    rf"|(?<![{_ATTACHED}.!?)\]])\.(?={LETTER})|(?<={LETTER})&(?={LETTER})"
    rf"|(?<={DIGIT}){_HYPHEN}(?={DIGIT}))"
)


APOSTROPHES = "'’‘ʼ"


def _elided(words: str) -> str:
    """Match any of some words in any case, with its apostrophe."""
    spelled = ("".join(f"[{it}{it.upper()}]" for it in word) for word in words.split())
    return f"(?:{'|'.join(spelled)})[{APOSTROPHES}]"


_ELISIONS = {
    "ca": _elided("d l m n s t"),
    "fr": _elided("c ç d j l m n s t qu jusqu lorsqu puisqu quoiqu"),
    # Any Italian word may lose its last vowel before another, as in vent'anni.
    "it": _elided("c d l un all coll dall dell nell sull quell quest")
    + f"|[A-Za-z]*[[A-Za-z]--[AEIOUaeiou]][{APOSTROPHES}](?=[AEHIOUÀÈÉÌÒÙaehiouàèéìòù])",
}


def elision_pattern(style: str, language: str) -> str | None:
    """Give the pattern of the elided words that a style cuts off, if it does."""
    return _ELISIONS.get(language) if style in ("unicode", "treebank", "tweet") else None


def style_pattern(style: str, language: str, keeps_runs: bool = False) -> str:
    """Give a style's whole pattern. A zero-width space inside a word does not cut it."""
    first = [_AFFIX] if style == "unicode" else []
    if keeps_runs:
        first.append(f"(?P<unspaced_run>(?:{UNSPACED}{MARK}*)+)")
    if elisions := elision_pattern(style, language):
        first.append(elisions)
    return "|".join([*first, STYLES[style].replace(_INNER, f"[{_INVISIBLE}]*")])
