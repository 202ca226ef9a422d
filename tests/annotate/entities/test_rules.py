import pytest

import lexloom as lx

FOUND = {
    "date": """It is due on [3 March 2020]|It is due on [March 3, 2020]|Come on [Monday, Jan. 5th]
|the [4th of July]|the [first of May]|sent [2021-03-04]|sent [04/03/2021]|sent [4.3.2021]|sent [12/31/99]
|sent [03-Mar-2021]|It closed in [May]
|it closed in [may]|due [3rd of may]|due [march 3 2020]
|We met in [1984]|in [June 1990]|the [1990s]|in the [80s]
|the [19th century]|in [44 BC]|We left [yesterday]|It came [three days ago]|See you [next week]
|See you on [friday]|Casablanca ([1942]) is good|the war of [1914-18]|from [1990 to 1995] it grew""",
    "money": """It cost [$5]|It cost [$1,200.50]|a loss of [£3.5m]|a loss of [€2 billion]|pay [US$40]
|pay [40 EUR]|pay [USD 40]|pay [40€]|It was [five hundred dollars]|It was [99 cents]|I paid [20 pounds]
|It costs [$10 - $15]|pay [¥300]|pay [Rs 500 crore]|only [$.99]""",
    "percent": """up [5%]|up [5.5 %]|up [five percent]|up [20 per cent]|up [10-15%]|up [.5%]
|It fell. [5%] left|growth of [-5%]""",
}
NOTHING = """You may march on|May I help?|2000 people came|order 123456|call 555-12-2004 now|version 1.2.10
|I weigh 130 pounds|We sat in the sun|I give it 7/10|It has 1080 pixels|room 2019 is free|ticket #2019.
|at 12:30|5 may be enough|on the march|May I go?|an august body|192.168.1.1"""


def ruled(text, style="unicode"):
    table = lx.Corpus(text).tokenize(style).entities()
    return table[table["type"].isin(FOUND)][["text", "type"]].to_numpy().tolist()


@pytest.mark.parametrize("style", ["unicode", "treebank", "tweet"])
@pytest.mark.parametrize(
    ("kind", "marked"),
    [(kind, it) for kind, texts in FOUND.items() for it in texts.replace("\n", "").split("|")],
)
def test_found(kind, marked, style):
    expected = [[part.split("]")[0], kind] for part in marked.split("[")[1:]]
    assert ruled(marked.replace("[", "").replace("]", ""), style) == expected


@pytest.mark.parametrize("text", NOTHING.replace("\n", "").split("|"))
def test_not_found(text):
    assert ruled(text) == []


def test_nothing_is_found_across_documents():
    assert lx.Corpus(["It costs $", "5 is", "% too"]).entities().empty
