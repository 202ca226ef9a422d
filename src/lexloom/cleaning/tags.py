"""What HTML's elements do to text, and making any text safe to hand to an HTML parser."""

import re


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_FORMATTING = _names("a b big code em font i nobr s small strike strong tt u")
INLINE = _FORMATTING | _names(
    "abbr acronym bdi bdo cite data del dfn ins kbd mark q rb ruby samp span sub sup time var wbr"
)
LINES = _names("caption dd div dt figcaption legend li option summary tr")
PARAGRAPHS = _names(
    "address article aside blockquote center details dl fieldset figure footer form h1 h2 h3 h4 h5 "
    "h6 header hr main menu nav ol p pre section table ul"
)
_RAW = _names("iframe noembed noframes script style title")  # Their content is not markup.
UNSEEN = _RAW | _names("datalist head noscript rp rt template")
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_SELF_ENDING = _names("body head html li option p tbody td tfoot th thead tr")
_KNOWN = INLINE | LINES | PARAGRAPHS | UNSEEN | _VOID | _SELF_ENDING | {"math", "svg"}

_NAME = r"[a-zA-Z][\w:-]*+"
_WITH_VALUE = r"""(?:\s++[^\s<>=]++){1,8}+\s*+=\s*+(?:["']|[^<>]*+>)"""
_DOUBTFUL = re.compile(
    rf"<(?!/{_NAME}\s*+>|{_NAME}(?:{_WITH_VALUE}|\s*+/>)|!--|!\[|(?i:!doctype|\?xml))"
    rf"(?:(?=({_NAME})(\s[^<>]*+)?>))?"
)
_CLOSED = re.compile(rf"</({_NAME})")
# A parser would read the "&copy" of "?a=1&copy=2" as ©.
_BARE_AMPERSAND = re.compile(r"&(?!#|\w++;|(?:amp|nbsp|lt|gt|quot)(?![\w=]))")
# A parser ignores a misplaced tag, such as a cell outside a table, and would join its neighbours.
_MISPLACED = re.compile(rf"<(?=t[dhr]\b|/(?!(?:{'|'.join(sorted(INLINE))})\b))", re.I)

# Once begun, each alternative matches, if need be to the end: nothing is scanned twice.
_MARKUP = re.compile(
    r"<(?:!(?=--).*?(?:--!?>|\Z)|(?:[!?]|/(?![a-z]))[^>]*+>?"
    rf"|({'|'.join(sorted(_RAW))})(?=[\s/>])(.*?)(?:</\1(?=[\s/>])[^>]*+>?|\Z)"
    r"""|(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?)""",
    re.I | re.S,
)
_FEW_TAGS = 256
_FEW_CHARACTERS = 1 << 13
_DEEPEST = 256
_MOST_ROOTS = 16
_MOST_ATTRIBUTES = 512


def escape_plain_text(text: str) -> str:
    """Escape each "<" and "&" that is not markup, and keep the words around tags apart."""
    closed = set(map(str.lower, _CLOSED.findall(text)))

    def escape(match: re.Match[str]) -> str:
        name = (match[1] or "").lower()
        if name in UNSEEN and not closed:  # "Use a <title> tag" would lose all that follows.
            return "&lt;"
        has_words = match[2] and not match[2].isspace()  # As in "if a<b and c>d".
        is_tag = name in closed or name in _VOID or (name in _KNOWN and not has_words)
        return "<" if is_tag else "&lt;"

    text = _DOUBTFUL.sub(escape, _BARE_AMPERSAND.sub("&amp;", text))
    if not closed and "-->" not in text:
        text = text.replace("<!--", "&lt;!--")
    return _MISPLACED.sub(" <", text).replace("\0", " ")


def limit_nesting(page: str) -> str:
    """Replace a page's tags by plain breaks if a parser would take quadratic time over them."""
    if page.count("<") <= _FEW_TAGS and len(page) <= _FEW_CHARACTERS:
        return page
    return _MARKUP.sub(_flat, page) if _is_tangled(page) else page


def _is_tangled(page: str) -> bool:
    """Follow the open elements, erring on the deep side."""
    unclosed: list[str] = []
    roots = 0
    for _, raw, closing, spelled, attributes in _MARKUP.findall(page):
        name = spelled.lower()
        if raw.count("<") > 1 and ("svg" in unclosed or "math" in unclosed):
            return True  # There, <style> and <title> hold markup after all.
        if name in ("body", "html") and (roots := roots + 1) > _MOST_ROOTS:
            return True  # Each adds its attributes to those of the first.
        if len(attributes) > _MOST_ATTRIBUTES and _count_attributes(attributes) > _MOST_ATTRIBUTES:
            return True
        if not name or name in _VOID or name in _SELF_ENDING:
            continue
        if not closing:
            unclosed.append(name)
            if len(unclosed) > _DEEPEST:
                return True
        elif unclosed and unclosed[-1] == name:
            unclosed.pop()
        elif "textarea" in unclosed or "xmp" in unclosed:
            continue  # An end tag inside these is text.
        elif (name in LINES or name in PARAGRAPHS or name == "svg") and name in unclosed:
            # These close what is inside them, but a parser reopens the formatting afterwards.
            place = len(unclosed) - 1 - unclosed[::-1].index(name)
            unclosed[place:] = [inner for inner in unclosed[place:] if inner in _FORMATTING]
    return False


def _count_attributes(attributes: str) -> int:
    return len(re.findall(r"""[^\s/=]++(?:=(?:"[^"]*+"|'[^']*+')?)?""", attributes))


def _flat(match: re.Match[str]) -> str:
    name = (match[4] or "").lower()
    if not name:
        return " " if match[1] else ""
    if name in PARAGRAPHS:
        return "<hr>"
    return (
        "<br>" if name == "br" or (name in LINES and not match[3]) else " " * (name not in INLINE)
    )
