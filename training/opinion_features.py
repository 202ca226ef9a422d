"""What the sentiment model knows of a word before it sees a label, and which words it must not weigh."""

import gzip
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import lexloom as lx
from lexloom.annotate.opinions.reading import ROLES, SUPPOSITION, plain
from training import inflecting, name_lists, sources

FOLDER = sources.DATA / "sentiment"

_GROUPS = """he she him her his hers himself herself hes shes they them their theirs themselves theyre
    man men woman women boy girl guy gal lady ladies gentleman gentlemen male female transgender trans
    nonbinary gay lesbian bisexual queer homosexual heterosexual straight lgbt lgbtq husband wife wives
    father mother dad mom mum son daughter brother sister uncle aunt grandmother grandfather grandma
    grandpa boyfriend girlfriend waiter waitress actor actress king queen prince princess sir madam
    black white brown asian latino latina hispanic caucasian native indigenous aboriginal immigrant
    migrant refugee foreigner jew jewish muslim islam islamic christian catholic protestant hindu sikh
    buddhist mormon atheist agnostic pagan orthodox church mosque synagogue temple priest imam rabbi
    blind deaf disabled autistic elderly teenager democrat republican liberal conservative socialist
    communist feminist trump bush gates swift cook apple amazon"""
_ALSO_OPINIONS = {
    "love",
    "sweet",
    "happy",
    "fine",
    "ok",
    "nice",
    "great",
    "best",
    "good",
    "easy",
    "so",
}
_STRONG_FUNCTION_WORDS = "too only should would why again even off down until just will must all"


_LACKING = {"not", "no", "without", "lacking", "lack", "devoid", "free"}
_ROLE_WORDS = {word for role, own in ROLES.items() for word in own.split() if role != SUPPOSITION}
_SPEAKING = {"terribly", "super", "nothing", "barely", "hardly", "never"}


def _lines(path):
    return [line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines()]


@cache
def lexicons():
    """Give VADER's ratings and our own list's, each from -1 to 1."""
    vader = {
        plain(row[0]): float(row[1]) / 4
        for row in _lines(FOLDER / "vader" / "lexicon.txt.gz")
        if " " not in row[0]
    }
    own = {}
    for strength, words in (line.split(": ") for line in _own_lines()):
        own |= dict.fromkeys(map(plain, words.split()), int(strength) / 3)
    return vader, {word: rating for word, rating in own.items() if "_" not in word}


def idioms():
    """Give the phrases of our list with their ratings."""
    lines = (line.split(": ") for line in _own_lines())
    return {
        phrase.replace("_", " "): int(strength) / 3
        for strength, words in lines
        for phrase in words.split()
        if "_" in phrase
    }


def _own_lines():
    lines = Path(__file__).with_name("opinion_words.txt").read_text("utf-8").splitlines()
    return [line for line in lines if line and line[0] != "#"]


@cache
def first_names():
    people = name_lists.listed()[1]
    names = set(people["name"][people["list"] != "all.last"].str.lower())
    return names - _ALSO_OPINIONS - set(lx.stopwords("en")) - {"many", "soon", "long", "season"}


@cache
def barred():
    """Give the words for groups of people, and those that are only ever names."""
    words = {word for part in sources.PARTS_OF_SPEECH for word in sources.wordnet_words(part)}
    common = {word for word in words if word.islower()}
    common |= {
        word for word, own in inflecting.readings().items() if any(it.tag != "NNP" for it in own)
    }
    places, people, _ = name_lists.listed()
    names = {word.lower() for word in words if word.istitle()}
    names |= {*people["name"].str.lower(), *places["name"].str.lower()}
    peoples = {word.lower() for word in sources.wordnet_words("adj") if word.istitle()}
    lands = set(places["name"][places["size"] == 3].str.lower()) - {*lexicons()[0], *lexicons()[1]}
    found = (
        (names - common - {*lexicons()[0], *lx.stopwords("en")})
        | peoples
        | lands
        | set(_GROUPS.split())
    )
    return (
        found
        | {word + "s" for word in found if word + "s" not in common}
        | {it + "s" for it in _GROUPS.split()}
        | {it + "s" for it in peoples}
    )


@cache
def function_words():
    return set(map(plain, lx.stopwords("en"))) - set(_STRONG_FUNCTION_WORDS.split())


@cache
def _clusters():
    """Give each adjective's clusters of similar ones in WordNet, with -1 for an opposite one."""
    clusters, rows = defaultdict(dict), sources.wordnet_lines("data.adj")
    pointers, senses = (
        {},
        {row[0]: row[-int(row[2]) :] for row in sources.wordnet_lines("index.adj")},
    )
    for row in rows:
        rest = row[5 + 2 * int(row[3], 16) : row.index("|")]
        pointers[row[0]] = row[2], list(zip(rest[::4], rest[1::4], strict=True))
    for word, own in senses.items():
        for rank, sense in enumerate(own[:3]):
            kind, links = pointers[sense]
            head = sense if kind == "a" else next(to for sign, to in links if sign == "&")
            opposite = next((to for sign, to in pointers[head][1] if sign == "!"), head)
            clusters[word][f"cluster {min(head, opposite)}"] = (-1 if opposite < head else 1) / (
                1 + rank
            )
    return clusters


@cache
def _glosses():
    """Give each adjective the mean rating of the words that define its first senses."""
    ratings, of_sense = {**lexicons()[0], **lexicons()[1]}, {}
    for row in sources.wordnet_lines("data.adj"):
        total, sign = 0, 1
        for word in re.findall("[a-z]+|;", " ".join(row[row.index("|") :]).split('"')[0]):
            sign = -1 if word in _LACKING else 1 if word == ";" else sign
            total += 0 if word in _LACKING else sign * ratings.get(word, 0)
        of_sense[row[0]] = max(-1, min(total, 1))
    senses = {row[0]: row[-int(row[2]) :][:2] for row in sources.wordnet_lines("index.adj")}
    return {word: sum(map(of_sense.get, own)) / len(own) for word, own in senses.items()}


def _root(word):
    """Give a stem that "slow", "slower" and "slowly" share."""
    lemmas = (
        it.lemma
        for it in inflecting.readings().get(word, ())
        if it.tag in ("JJR", "JJS") and not it.irregular
    )
    return lx.stem(next(lemmas, word))


def known_words():
    """Give the words that something is known of, whether or not a labelled text has them."""
    rated = {*lexicons()[0], *lexicons()[1]}
    stems = set(map(_root, filter(str.isalpha, rated)))
    forms = {word for word in inflecting.readings() if word.isalpha() and _root(word) in stems}
    return rated | forms | set(filter(str.isalpha, _clusters()))


@cache
def _rated_stems():
    by_stem = defaultdict(list)
    for lexicon in lexicons():
        for word, rating in lexicon.items():
            by_stem[_root(word)].append(rating)
    return {stem: sum(own) / len(own) for stem, own in by_stem.items()}


def features_of(word):
    """Give a word's features with their values. A higher value makes a weight cheaper."""
    if word in function_words() or (word in _ROLE_WORDS and word not in _SPEAKING):
        return {}
    (vader, own), stem = lexicons(), _root(word)
    tags = {it.tag[:2] for it in inflecting.readings().get(word, ())}
    is_topic = tags <= {"NN"} and stem not in _rated_stems()
    share = 0.5 if is_topic else 1
    found = {f"word {word}": share, f"stem {stem}": 0.7 * share}
    for name, rating in (
        ("vader", vader.get(word)),
        ("own", own.get(word)),
        ("kin", _rated_stems().get(stem)),
        ("gloss", _glosses().get(word) or _glosses().get(word.removesuffix("ly"))),
    ):
        if rating:
            found[f"{name} {rating > 0} {'JJ' in tags}"] = 8 * abs(rating)
    base = word.removesuffix("ly") if word.endswith("ly") and word not in _clusters() else word
    for name, value in (
        _clusters().get(base, _clusters().get(base[:-1] + "y", {}) if base != word else {}).items()
    ):
        found[name] = 0.8 * value
    for affix in ("un", "in", "dis", "mis", "over", "under"):
        if word.startswith(affix) and word[len(affix) :] in inflecting.readings():
            found[f"prefix {affix} {'JJ' in tags}"] = 2
    return found
