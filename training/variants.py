"""Treebank sentences as other tokenizers would cut them, and as other people would type them."""

import re

from training.sources import Token

_EMOJI = ("😀", "😂", "👍🏽", "❤️", "🇫🇷", "👩‍💻", "🔥")
_EMOTICONS = (":)", ":-)", ":(", ";)", ":D", ":P", "<3", ":/", "^_^", ":-(", ";-)")


def lower_case(sentence):
    return [token._replace(word=token.word.lower()) for token in sentence]


def upper_case(sentence):
    return [token._replace(word=token.word.upper()) for token in sentence]


def cut_finely(sentence):
    """Split off hyphens, the full stops of abbreviations, and each mark of a run."""
    tokens = []
    for token in sentence:
        word, tag = token.word, token.tag
        if re.fullmatch(r"[-.!?*=_]{2,9}", word):
            tokens += [Token(mark, tag) for mark in word]
        elif re.fullmatch(r"[A-Za-z.]*[A-Za-z]\.", word):
            tokens += [Token(word[:-1], tag), Token(".", ".")]
        elif re.fullmatch(r"[A-Za-z]+-[A-Za-z]+", word):
            first, second = word.split("-")
            prefix = tag if tag in ("NNP", "UH") else "AFX"
            tokens += [Token(first, prefix), Token("-", "HYPH"), Token(second, tag)]
        else:
            tokens.append(token)
    return tokens


def compound_end(sentence, start):
    """Give the end of the words that hyphens join to the one at `start`."""
    end = start + 1
    while end + 1 < len(sentence) and sentence[end][:2] == ("-", "HYPH"):
        end += 2
    return end


def join_hyphens(sentence):
    """Make one token of each hyphenated compound."""
    tokens, start = [], 0
    while start < len(sentence):
        end = compound_end(sentence, start)
        pieces = sentence[start:end]
        head = next((piece for piece in pieces[::-2] if not start <= piece.head < end), pieces[-1])
        modifies = head.relation in ("amod", "compound") and not head.tag.startswith("NNP")
        tag = "JJ" if modifies and len(pieces) > 1 else head.tag
        tokens.append(Token("".join(piece.word for piece in pieces), tag))
        start = end
    return tokens


def as_post(sentence, random):
    """Add the mentions, hashtags, links and emoji of social media, which the treebanks lack."""
    tokens = []
    for token in sentence:
        if token.tag in ("NNP", "NN") and token.word.isalpha() and random.random() < 0.15:
            sign = random.choice("@#") if token.tag == "NNP" else "#"
            token = token._replace(word=sign + token.word)
        tokens.append(token)
    word = random.choice([token.word for token in sentence if token.word.isalpha()] or ["it"])
    name = random.choice([word, word.lower(), word.title()]) + random.choice(["", "", "_x", "42"])
    link = random.choice(["http://", "https://", "www."]) + f"{word.lower()}.com/{name}"
    extras = [
        Token(f"@{name}", "NNP"),
        Token(f"#{name}", "NN"),
        Token(link, "ADD"),
        Token(random.choice(_EMOJI), "NFP"),
        Token(random.choice(_EMOTICONS), "NFP"),
    ]
    for extra in random.sample(extras, 2):
        place = random.choice([0, len(tokens), len(tokens), random.randrange(len(tokens))])
        tokens.insert(place, extra)
    return tokens


def vary(sentence, random):
    """Give the sentence as it is, or by chance in another form."""
    draw = random.random()
    if draw < 0.2:
        sentence = cut_finely(sentence)
    elif draw < 0.45:
        sentence = join_hyphens(sentence)
    if random.random() < 0.02:
        sentence = as_post(sentence, random)
    draw = random.random()
    return (
        lower_case(sentence) if draw < 0.12 else upper_case(sentence) if draw < 0.15 else sentence
    )
