"""The visible text of HTML."""

import re
from typing import TYPE_CHECKING

from lexloom.cleaning.tags import (
    INLINE,
    LINES,
    PARAGRAPHS,
    UNSEEN,
    escape_plain_text,
    limit_nesting,
)

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

HTML_CLUES = ("<", "&")

_LINE_BREAK = re.compile(r"<[bB][rR] ?/?>(?:[ \t]*+\r?\n)?")
_MAY_BE_TAG = re.compile(r"<[a-zA-Z/!?]")
_MAY_BE_ENTITY = re.compile(r"&[#a-zA-Z]")
_WHOLE_PAGE = re.compile(r"<(?:!doctype|html|body)\b")
_HIDDEN = (
    '[hidden]:not([hidden="until-found"]), [style*="display:none" i], [style*="display: none" i]'
)
_GAPS = ("", " ", "\n", "\n\n")
_GAP_AROUND = dict.fromkeys(INLINE | {"-comment"}, 0) | dict.fromkeys(LINES, 2)
_GAP_AROUND |= dict.fromkeys(PARAGRAPHS, 3) | {"rp": 0, "rt": 0}


def visible_text(text: str) -> str:
    """Give the text that a browser would show, with its spaces not yet tidied.

    >>> visible_text("<h1>Tea &amp; cake</h1><script>go()</script>I <3 <b>it</b>").split()
    ['Tea', '&', 'cake', 'I', '<3', 'it']
    """
    # Reviews and posts often have no markup but <br>, and that needs no parser.
    plain = _LINE_BREAK.sub("\n", text)
    if not ("<" in plain and _MAY_BE_TAG.search(plain)):
        if not ("&" in plain and _MAY_BE_ENTITY.search(plain)):
            return plain
        text = plain

    from selectolax.lexbor import LexborHTMLParser

    page = limit_nesting(escape_plain_text(text.removeprefix("\ufeff")))
    body = LexborHTMLParser(page).body
    if body is None:
        return ""
    lowered = page.lower()
    may_hide = "hidden" in lowered or "display:" in lowered
    hidden = {node.mem_id for node in body.css(_HIDDEN)} if may_hide else set()
    return _write_out(body, hidden, is_fragment=not _WHOLE_PAGE.search(lowered))


def _write_out(body: "LexborNode", hidden: set[int], is_fragment: bool) -> str:
    """Walk the tree without recursion. Where gaps meet, the widest one counts.

    Line breaks in the source are spaces, except in <pre> and outside the blocks of a fragment,
    which is likely to be ordinary text with a few tags.
    """
    pieces: list[str] = []
    parents: list[tuple[LexborNode, int, bool]] = []
    node, gap, keeps_lines = body.first_child, 0, is_fragment
    while node is not None or parents:
        if node is None:
            node, around, keeps_lines = parents.pop()
            gap = max(gap, around)
        elif (tag := node.tag or "") == "-text":
            text = node.text_content or ""
            if gap > 1:
                text = text.lstrip(" \n\t")
            if text:
                pieces += _GAPS[gap], text if keeps_lines else text.replace("\n", " ")
                gap = 0
        elif tag == "br":
            gap = 3 if gap > 1 else 2
        elif tag in UNSEEN or (hidden and node.mem_id in hidden):
            gap = max(gap, _GAP_AROUND.get(tag, 1))
        else:
            around = _GAP_AROUND.get(tag, 1)
            parents.append((node, around, keeps_lines))
            gap = max(gap, around)
            keeps_lines = tag == "pre" or (keeps_lines and around < 2)
            node = node.first_child
            continue
        node = node.next
    return "".join(pieces)
