"""A test set for redaction: made-up values, each put between two words of a real sentence.

Phone numbers are libphonenumber's examples for every region, in its formats. The rest is Faker's.
No cue such as "call" is added, so this is the harder case.
"""

import random

import phonenumbers
from faker import Faker

import lexloom as lx
from benchmarks.harness import column

_LOCALES = [
    "en_GB",
    "de_DE",
    "fr_FR",
    "es_ES",
    "it_IT",
    "nl_NL",
    "pl_PL",
    "pt_PT",
    "fi_FI",
    "da_DK",
]
_FORMATS = phonenumbers.PhoneNumberFormat
_ORDERS = ["order ", "Order #", "invoice no. ", "ticket ", "ref: ", "tracking number ", "ORD-", ""]


def _phones(style, regions=phonenumbers.SUPPORTED_REGIONS):
    kinds = phonenumbers.PhoneNumberType.FIXED_LINE, phonenumbers.PhoneNumberType.MOBILE
    examples = (
        phonenumbers.example_number_for_type(it, kind) for it in sorted(regions) for kind in kinds
    )
    return [phonenumbers.format_number(number, style) for number in examples if number]


def _in_fours(code, gap):
    return gap.join(code[start : start + 4] for start in range(0, len(code), 4))


def values(seed, count=500):
    """Give the values of each kind to find, and of each kind to leave."""
    Faker.seed(seed)
    any_land, american, pick = Faker(_LOCALES), Faker("en_US"), random.Random(seed)

    def many(make):
        return [make() for _ in range(count)]

    def card():
        number = american.credit_card_number(
            pick.choice(["visa16", "mastercard", "amex", "discover", "jcb16"])
        )
        if len(number) == 15:
            return pick.choice(["", " ", "-"]).join([number[:4], number[4:10], number[10:]])
        return _in_fours(number, pick.choice(["", " ", "-"]))

    national = _phones(_FORMATS.NATIONAL)
    to_find = {
        "e-mail addresses": many(any_land.email),
        "cards": many(card),
        "IBANs": many(lambda: _in_fours(any_land.iban(), pick.choice(["", " "]))),
        "IP addresses": many(lambda: pick.choice([american.ipv4, american.ipv6])()),
        "phones, international": _phones(_FORMATS.INTERNATIONAL) + _phones(_FORMATS.E164),
        "phones, national": national,
        "phones, national, after a cue": [
            f"{pick.choice(['tel.', 'call', 'phone:'])} {it}" for it in national
        ],
        "people": many(lambda: f"{american.first_name()} {american.last_name()}"),
    }
    layouts = ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%Y-%m-%d %H:%M:%S", "%d-%m-%y %H:%M", "%Y%m%d"]
    prices = ["${:,.2f}", "{:.2f} EUR", "£{:.0f}", "{:_.2f} kr"]
    to_leave = {
        "dates": many(
            lambda: american.date_time(end_datetime=1_800_000_000).strftime(pick.choice(layouts))
        ),
        "prices": many(
            lambda: pick.choice(prices).format(10 ** pick.uniform(0, 10)).replace("_", " ")
        ),
        "versions": many(
            lambda: (
                pick.choice(["", "v", "version "])
                + american.numerify(pick.choice(["%.#.#", "%.%#.#.%##", "%.#.#.#"]))
            )
        ),
        "order numbers": many(
            lambda: (
                pick.choice(_ORDERS)
                + american.numerify(
                    pick.choice(["#" * pick.randint(6, 18), "###-#######-#######", "20##-######"])
                )
            )
        ),
    }
    return to_find, to_leave


def outcomes(inserts, seed, **kinds):
    """Give the shares of the values that lose all their digits and letters, and that lose any."""
    plain = lx.Corpus(column("IMDB train")[:400]).clean(html=True).sentences()
    sentences = [
        it.split() for it in plain if len(it.split()) > 5 and not any(map(str.isdigit, it))
    ]
    pick, texts, spans = random.Random(seed), [], []
    for value in inserts:
        words = pick.choice(sentences)
        place = pick.randrange(1, len(words))
        before = " ".join(words[:place]) + " "
        cue = value.partition(" ")[0] + " " if value.startswith(("tel.", "call ", "phone:")) else ""
        spans.append((len(before + cue), len(before + value)))
        texts.append(f"{before}{value} {' '.join(words[place:])}")
    found = lx.Corpus(texts).redactions(**kinds)
    starts, ends = (
        found["document"].map(dict(enumerate(side))) for side in zip(*spans, strict=True)
    )
    whole = found["document"][(found["start"] <= starts) & (found["end"] >= ends)]
    touched = found["document"][(found["start"] < ends) & (found["end"] > starts)]
    return whole.nunique() / len(texts), touched.nunique() / len(texts)
