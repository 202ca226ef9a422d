"""Dates, money and percentages.

Each distinct token gets a letter for what it can be, and one pattern runs over those letters.
"""

import re
from functools import cache

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.text.characters import count_characters
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.language.case import lower_ascii
from lexloom.segment.automaton import Automaton, built_in
from lexloom.segment.scanner import find_spans

TYPES = ("date", "money", "percent")

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_CODES = "usd eur gbp jpy cny rmb inr rs cad aud nzd chf sek nok dkk hkd sgd zar brl mxn krw btc"
_WORDS = {
    "M": "january february july september october november december",
    "m": "april june",  # These are also names.
    "V": "march may august",  # In lower case, these are more often no month.
    "x": "people men women children",  # Other plurals go by their ending.
    "j": "jan feb mar apr jun jul aug sep sept oct nov dec",
    "W": "monday tuesday wednesday thursday friday saturday sunday",
    "w": "mon tue tues wed thu thur thurs fri sat sun",
    "T": "today yesterday tomorrow tonight",
    "d": "day",
    "U": "days week weeks weekend month months year years decade decades centuries",
    "C": "century",
    "L": "last next this",
    "G": "ago later earlier",
    "n": f"{_ONES} {_TEENS} twenty thirty forty fifty sixty seventy eighty ninety",
    "o": """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
        thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth""",
    "K": "hundred thousand million billion trillion lakh crore",
    "k": "k m mn mm mln b bn bln cr",
    "E": "ad bc bce ce a.d b.c a.d. b.c.",
    "c": _CODES,
    "u": "us u.s",
    "Q": """dollar dollars euro euros cents pence penny yen yuan rupee rupees franc francs peso pesos
        ruble rubles rouble roubles shilling shillings guineas bucks quid sterling""",
    "l": "pound pounds",
    "v": """pay paid pays paying cost costs worth price priced fee fees charge charged charges owe owed
        income salary wages spend spent sum money cash refund bank bill rent debt fortune account""",
    "q": "cent",
    "r": "per",
    "%": "% ％ percent pct",
    "I": "in since until till during circa",
    "P": """by from before after between around through on early late mid summer winter spring autumn fall
        born died""",
    "f": "of",
    "h": "the his her its their our my 's ’s",
    "a": "a an",
    "&": "and or",
    "t": "to",
    "-": "- – ‑",
    **{sign: sign for sign in "/.,()'"},
}
_SHAPES = {
    "D": r"[12]\d{3}[-/.](0?[1-9]|1[0-2])[-/.][0-3]?\d(t[\d:.]*z?)?|([0-3]?\d[-/.]){2}(19|20)\d\d"
    r"|[0-3]?\d/[0-3]?\d/\d\d|[0-3]?\d-?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-?(\d\d){1,2}",
    "R": r"(1[0-9]|20)\d\d[-–](\d\d){1,2}",
    "1": r"0?[1-9]|1[0-2]",
    "3": r"1[3-9]|2\d|3[01]",
    "9": r"\d\d",
    "Y": r"(1\d|20)\d\d",
    "O": r"[0-3]?\d(st|nd|rd|th)",
    "S": r"(1\d|20)\d0'?s",
    "s": r"'?[1-9]0'?s",
    "z": r"[0-3]?\dt\d\d",  # A day with the hour of a timestamp.
    "N": r"-?\.?\d[\d,.]*([-–][\d,.]*)?",
    "X": r"\d[\d,.]*(k|m|mn|mm|b|bn)",
    "B": rf"[$£€¥₹]\d[\d,.]*(k|m|bn?)?|\d[\d,.]*({_CODES.replace(' ', '|')}|[$£€¥₹])",
    "p": r"\d[\d,.]*%",
}

_DIGITS = "[139YN]"
_SPOKEN = "(?:[na]K|n)(?:K|(?:[-&]|-&-)?n)*"
_AMOUNT = rf"(?:(?:X|;?{_DIGITS}(?:[139]/[139])?[Kk]?)|{_SPOKEN})"
_RANGE = f"{_AMOUNT}(?:[-t]{_AMOUNT})?"
_MONTH, _DAY = r"(?:[Mm]|j\.?(?=[139OY,'])|j)", "[13O]"
_YEAR = "(?:,?Y(?![xQ%K])|'[139])"
_YEARS = "Y(?:-[139Y]|[t&]Y)?"
_NOT_COUNT = "(?![xQ%Kkc$lU])"
_DATES = [
    r"(?:W,?|w\.?,?)?(?:"
    + "|".join(
        [
            r"(?<![-/$139YN])(?:Y-1-[13z]|Y/1/[13]|[13]/[13]/[139Y]|[13]-[13]-Y|[13]-[Mmj]-[139Y])(?![-/])",
            "D",
            rf"(?:{_DAY}(?:-{_DAY})?f?|(?:n-)?of){_MONTH}{_YEAR}?",
            rf"{_MONTH}h?{_DAY}(?:-{_DAY}(?![-/]))?(?![%K/]){_YEAR}?",
            f"{_MONTH}f?{_YEAR}",
            f"(?:{_DAY}fV|{_DAY}?V(?=Y)|V{_DAY}(?![%K/-])){_YEAR}?",
        ]
    )
    + ")",
    "L?[MW]|T|L[mU]|(?<=[IPft-])m|(?<=I)V",
    f"(?:{_RANGE}|a)[Ud]G",
    "(?:O|(?:n-)?o)-?CE?|[SR]|(?<=[hP'])s",
    f"{_DIGITS}E|EY",
    rf"(?<=[IMmU]){_YEARS}(?![Q%Kc$lU])|(?<=[Pfha(]){_YEARS}{_NOT_COUNT}|Y-Y{_NOT_COUNT}",
    "(?<=[,&t])Y(?=[.,)&t])",
]
_MONEY = [
    rf"~?(?:[uc]?\$|c\.?){_AMOUNT}(?:-\$?{_AMOUNT})?c?",
    rf"{_RANGE}-?(?:u?Q|lQ?|q|c|\$(?![139YNX]))",
    "BK?",
]
_PERCENTS = [f"~?{_RANGE}-?(?:%|rq)", "p"]


def find_by_rules(stream: Stream, sentences: Array) -> tuple[Array, Array, Array]:
    """Give the first tokens, the ends and the places in `TYPES`."""
    letters = _letters(stream)[stream.ids]
    # A pound is a weight, unless its sentence speaks of money.
    pounds, cues = (np.flatnonzero(letters == ord(letter)) for letter in "lv")
    own, of_money = (sentences.searchsorted(tokens, "right") for tokens in (pounds, cues))
    letters[pounds[~np.isin(own, of_money)]] = ord("x")
    if (spans := stream.spans) is not None:  # The point of .5 and the sign of -5 are tokens.
        marks = np.flatnonzero(np.isin(letters[:-1], list(b".-")))
        is_apart = (spans[marks - 1, 1] != spans[marks, 0]) | np.isin(
            letters[marks - 1], list(b"$(")
        )
        marks = marks[is_apart & (spans[marks, 1] == spans[marks + 1, 0])]
        letters[marks] = np.where(letters[marks] == ord("."), ord(";"), ord("~"))
    edges, kinds, _ = find_spans(Strings(letters, stream.offsets), _automaton())
    return edges[::2], edges[1::2], kinds


def _letters(stream: Stream) -> Array:
    assert stream.originals is not None
    words, (known, meanings) = lower_ascii(stream.originals), _known_words()
    letters = meanings[known.find(words)]
    lasts = np.append(words.data, 0)[words.offsets[1:] - 1]
    is_small = count_characters(stream.originals, "[A-Z]") == 0
    letters[(letters == ord("_")) & is_small & (lasts == ord("s")) & (words.sizes > 3)] = ord("x")
    letters[(letters == ord("V")) & ~is_small] = ord("m")
    is_sign = count_characters(words, r"\p{Sc}") == count_characters(words)
    letters[is_sign & (words.sizes > 0)] = ord("$")
    numeric = np.flatnonzero((count_characters(words, "[0-9]") > 0) & (words.sizes <= 32))
    matches = map(_shapes().fullmatch, words.take(numeric).to_list())
    letters[numeric] = [ord(list(_SHAPES)[int(it.lastgroup[1:])] if it else "_") for it in matches]  # type: ignore[index]
    return letters


@cache
def _shapes() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<_{n}>{it})" for n, it in enumerate(_SHAPES.values())))


@cache
def _known_words() -> tuple[Vocabulary, Array]:
    """Give the listed words, and their letters with one more for all other words."""
    letters = {word: ord(letter) for letter, words in _WORDS.items() for word in words.split()}
    letters |= {f"{word}.": letters[word] for word in _WORDS["j"].split()}
    vocabulary = Vocabulary.of(Strings.from_list(list(letters)))[0]
    return vocabulary, np.array([*letters.values(), ord("_")], np.uint8)


@cache
def _automaton() -> Automaton:
    kinds = {"percent": _PERCENTS, "money": _MONEY, "date": _DATES}
    pattern = "|".join(f"(?P<{name}>{'|'.join(own)})" for name, own in kinds.items())
    return built_in(pattern, {name: TYPES.index(name) for name in kinds})
