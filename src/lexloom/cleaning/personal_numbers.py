"""Telling phone, card and account numbers and IP addresses from dates, prices and other numbers."""

import ipaddress
import re
from collections.abc import Iterator

import regex

PHONE, CARD, IBAN, IP = range(1, 5)

_IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "NO",
        16: "BE",
        18: "DK FI FK FO GL NL SD",
        19: "MK SI",
        20: "AT BA EE KZ LT LU MN XK",
        21: "CH HR LI LV",
        22: "BG BH CR DE GB GE IE ME RS VA",
        23: "AE GI IL IQ OM SO TL",
        24: "AD CZ ES MD PK RO SA SE SK TN VG",
        25: "LY PT ST",
        26: "IS TR",
        27: "BI DJ FR GR IT MC MR SM",
        28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
        29: "BR EG PS QA UA",
        30: "JO KW MU YE",
        31: "MT SC",
        32: "LC",
        33: "RU",
    }.items()
    for country in countries.split()
}
_ISSUED = re.compile(
    r"4\d{12}(?:\d{3}){0,2}|3[47]\d{13}|3[0689]\d{12,14}|(?:2[2-7]|35|5\d|6\d|8[12])\d{14}(?:\d{3})?"
)

_GAP = r"(?:[-./]|[ ](?:-[ ])?|-[ ])"
_GROUP = rf"(?:{_GAP}?\(\d{{1,5}}\){_GAP}?|{_GAP})\d+"
_NUMBER = re.compile(
    rf"""
    (?<![0-9])(?<![0-9]\.)(?<!\b0,) (?:
    (?P<ip>       \d{{1,3}} (?:\.\d{{1,3}}){{3}} (?!\.?\d) )
  | (?P<date>     (?: [12]\d{{3}}(?P<a>[-./])[01]?\d(?P=a)[0-3]?\d
                    | [0-3]?\d(?P<b>[-./])[0-3]?\d(?P=b)(?:[12]\d)?\d\d ) (?![-./]?\d) )
  | (?P<card>     \d{{13,19}} | \d{{4}} (?P<c>[-. ]|[ ]-[ ]|[ ][ ]) (?: \d{{6}}(?P=c)\d{{4,5}}
                    | \d{{4}}(?P=c)\d{{4}}(?P=c)\d{{1,4}} ) ) (?!\d)
  | (?P<american> (?:\+?1{_GAP}?|001{_GAP})? (?:\(\d{{3}}\){_GAP}?|[2-9]\d\d{_GAP}) \d{{3}}{_GAP}\d{{4}} )
                    (?![-./]?\d)
  | (?P<other>    (?:\(\+{{0,2}}\d{{1,5}}\){_GAP}?|\+\+?[ ]?)? \d+ (?:{_GROUP}){{0,7}} )
    )""",
    re.VERBOSE,
)
_DIGIT_GROUP = re.compile(r"\d+")
_INTERNATIONAL = re.compile(r"\(?\+\+? ?[1-9](?!\d*\.\d+$|\d{0,2}(?: \d{3})+\.\d\d$)")
# With a trunk prefix or an area code in brackets; or a mobile number of China, India or Brazil.
_NATIONAL = re.compile(
    r"(?![01 ]*$)(?:0[1-9]|00[1-9]\d{0,2}[- ]|00 [1-9])"
    r"|(?:8 ?)?\(\d{2,3}\) ?\d{3}|\(0[1-9]|1[3-9]\d[- ]\d{4}[- ]\d{4}$|[6-9]\d{4} \d{5}$"
    r"|\d\d 9\d{4}-\d{4}$"
)
_WITH_TRUNK = re.compile(r"0[1-9]\d*[- /]")
_AFTER_HOUR = re.compile(r":\d|(?<= \d) ?[ap]m\b|(?<= 1[0-2]) ?[ap]m\b")
_NO_PHONE = re.compile(
    r"\d+\.\d+$|[12]\d{3} ?[-/] ?[12]\d{3}$|\d-\d+-\d+-\d$|\d{5}-\d{4}$|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000$"
    r"|[0-2]\d[03]0-[0-2]\d[03]0\b"
    r"|(?:19|20)\d\d(?:0\d|1[0-2])[0-3]\d$|\d\d?[-./]\d\d ?- ?\d\d?[-./]\d\d$"
)
_IPV6 = re.compile(
    r"(?<![\w.])(?:[0-9a-fA-F]{4}(?::[0-9a-fA-F]{0,4}){2,7}(?:(?:\.\d{1,3}){3})?"
    r"|[0-9a-fA-F]{3}(?::[0-9a-fA-F]{1,4}){7})(?!\w)",
    re.ASCII,
)

# A cue is what stands just before a number, so it is matched backwards from there.
# A sure one may stand a few words off. One with other senses must lead straight to the number.
_PHONE_CUE = regex.compile(
    r"(?r)(?:(?<![a-z])(?:(?:tele|cell)?phone(?:s|d|number)?|t[eé]l(?:[eé][fp]\w+)?|fax|call(?:s|ed|ing|back)?"
    r"|dial|whatsapp|hotline|m[oó]vil|celular|my (?:new )?number|тел\w*)(?![a-z])"
    r"|电话|電話|手机|手機|携帯|전화)[^\d\n]{0,18}(?:(?<=:)\s+)?"
    r"|(?<![a-z])(?:ph|mobile?|mob|cell|ring|text|txt|sms|voice|handy|portable|reach(?:ed)?|contact)"
    r"(?:[-\s.:#=(\"'_]|number|no|is|me|us|him|her|at|on)*"
)
_OTHER_CUE = regex.compile(
    r"(?r)(?<![a-z])(?:orders?|invoice|ticket|case|ref(?:erence)?|tracking|serial|sku|item|part|model"
    r"|is[bs]n(?:-1[03])?|doi|ean|upc|imei|id|po|transaction|booking|confirmation|claim|policy|rma"
    r"|receipt|shipment|parcel|patent|pp|ord|inv|bestell\w+|rechnung\w*|auftrag\w*|commande|facture|pedido)"
    r"(?:[- \t:#=(\"'_]|(?<=ref|pp|inv)\.|number|(?:num|nr|no)\.?|id|code|is|was)*"
    r"|订单号?[:：]?|注文番号[:：]?|[$€£¥₹] ?"
)
_VERSION_CUE = regex.compile(
    r"(?r)(?<![a-z])(?:v|ver|versions?|build|release|firmware|driver|rev|sections?|clause|chapter|ec"
    r")(?:[\s.:=]|is|was)*|§ ?|[a-z]|=="
)
_MAYBE_VERSION = regex.compile(r"(?r)[a-z]/|up(?:dat|grad)\w+(?: to| from)? ")
_ABOUT_PHONES, _ABOUT_CARDS = re.compile("phone|call"), re.compile("card|credit|debit|visa|amex")
_IN_CODE = regex.compile(r"(?r)[a-z_#/=]|[a-z0-9][-.]")
_IP_CUE = re.compile(
    r"(?<![a-z])(?:ip|ipv4|address|host|server|dns|gateway|ping|login)(?![a-z])|//$"
)
_UNIT = re.compile(r"[A-Za-wyzXYZ_%]|[-/][A-Za-z]*\d| ?(?:[€$£%]|(?:USD|EUR|GBP|kr)\b)")
_CONTEXT, _SHORTEST = 40, 7


def numbers_in(text: str, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Give the start, end and kind of each personal number in a run of digits and their separators.

    What stands around the run tells an order number or a version from its look-alike.

    >>> list(numbers_in("On 2024-01-05 212-555-0100", 3, 26))
    [(14, 26, 1)]
    """
    while end - start >= _SHORTEST and (match := _NUMBER.search(text, start, end)):
        (first, start), shape = match.span(), match.lastgroup
        if shape == "date":
            continue
        before = text[max(first - _CONTEXT, 0) : first].lower()
        if shape == "ip" and max(parts := list(map(int, match[0].split(".")))) < 256:
            if _is_address(parts, before):
                yield first, start, IP
        elif shape == "card" and (last := _card_end(text, match, before)):
            yield first, (start := last), CARD
        elif last := _phone_end(text, match, before):
            yield first, (start := last), PHONE
        elif " " in match[0]:  # A later group may start another number.
            start = text.index(" ", first)


def iban_end(text: str, start: int) -> int:
    """Give the end of the IBAN that starts here, or 0."""
    length = _IBAN_LENGTHS.get(text[start : start + 2].upper())
    found = length and re.match(
        rf"\w(?:[- ]?[A-Za-z0-9]){{{length - 1}}}(?![A-Za-z0-9])", text[start:]
    )
    if not found:
        return 0
    code = re.sub("[- ]", "", found[0])
    if 2.5 * sum(map(str.isdigit, code)) < len(code):  # A model's name and some words.
        return 0
    number = int("".join(str(int(sign, 36)) for sign in code[4:] + code[:4]))
    return start + found.end() if number % 97 == 1 else 0


def ipv6_span(text: str, start: int, end: int) -> tuple[int, int] | None:
    """Find an IPv6 address in a run of hexadecimal digits and colons."""
    if not (match := _IPV6.search(text, start, end + 1)):
        return None
    address = match[0] if match[0].endswith("::") else match[0].removesuffix(":")
    try:
        ipaddress.IPv6Address(address)
    except ValueError:
        return None
    is_word = address.replace(":", "").isalpha()  # As in C++: face::add.
    return None if is_word else (match.start(), match.start() + len(address))


def _is_address(parts: list[int], before: str) -> bool:
    """Four small numbers are a version or a section, unless they are called an address."""
    if _VERSION_CUE.match(before) or (_MAYBE_VERSION.match(before) and max(parts[1:3]) <= 30):
        return False
    return parts[0] == 10 or parts[0] > 20 or max(parts[1:3]) > 30 or bool(_IP_CUE.search(before))


def _card_end(text: str, match: re.Match[str], before: str) -> int:
    """One number in ten passes Luhn's check, so an unbroken one must not be called something else."""
    digits, end = "".join(_DIGIT_GROUP.findall(match[0])), match.end()
    is_other = _OTHER_CUE.match(before) or before[-1:] == "_"
    if digits == match[0] and is_other and not _ABOUT_CARDS.search(before):
        return 0
    if _is_card(digits):
        return end
    more = re.match(r"[- ](\d{3})(?!\d)", text[end:])
    return end + 4 if more and _is_card(digits + more[1]) else 0


def _is_card(digits: str) -> bool:
    doubled = sum(int("0246813579"[int(digit)]) for digit in digits[-2::-2])
    return bool(_ISSUED.fullmatch(digits)) and (doubled + sum(map(int, digits[::-2]))) % 10 == 0


def _phone_end(text: str, match: re.Match[str], before: str) -> int:
    """Give the end of the phone number that a match starts with, or 0."""
    number = match[0]
    is_abroad = "+" in number and _INTERNATIONAL.match(number)
    is_usual = match.lastgroup == "american" or _NATIONAL.match(number)
    is_sure = is_abroad or (
        match.lastgroup == "american" and (")" in number or _ABOUT_PHONES.search(before))
    )
    if not is_sure and _OTHER_CUE.match(before):
        return 0
    if match.lastgroup == "american" and not number.replace(" ", "").isdigit():
        is_plain = not (_IN_CODE.match(before) or _UNIT.match(text, match.end()))
        return match.end() if is_plain or is_sure or _PHONE_CUE.match(before) else 0
    is_cued = _PHONE_CUE.match(before)
    if not (is_abroad or is_cued or is_usual):
        return 0
    least = 7 if is_cued else 8 if is_abroad else 9 if _WITH_TRUNK.match(number) else 10
    most = 15 if is_abroad or (is_cued and not is_usual) else 14 if number[:2] == "00" else 12
    while (digits := sum(map(str.isdigit, number))) > most and " " in number:
        number = number.rpartition(" ")[0].rstrip("- ")
    end = match.start() + len(number)
    if " " in number and _AFTER_HOUR.match(text, end):
        end = match.start() + len(number := number.rpartition(" ")[0])
    if not least <= digits <= most:
        return 0
    if is_abroad:
        return end
    if _NO_PHONE.match(number) and not (is_cued and number.count(".") == 1):
        return 0
    is_in_table = not re.search(r"^0|[-./()]", number) and (
        re.search(r"\d{3} +$", before) or re.match(r" +\d{3}", text[end:])
    )
    return (
        end
        if is_cued or not (is_in_table or _IN_CODE.match(before) or _UNIT.match(text, end))
        else 0
    )
