"""Each case is a text with a bar wherever a sentence ends."""

import pytest

from lexloom.segment.sentences import split_sentences

MARKS = [
    "Bring fruit, e.g. pears or plums.| Then rest.",
    "Take bus no. 7 to town.| It is quick.",
    "She said no.| Peter left.",
    "We sat in the sun.| Paul left on Sun. 3 May.",
    "J. A. Smith met Prof. Jones of the U.S. Senate.| He didn't.| Mary did.",
    "They sell pens, ink, etc.| The shop is small.",
    "It cost $3.50.| 20 people paid.",
    "“It rained.”| We stayed in.",
    "“Why?” Ann asked.| “Because!” he said.| “Go.”| Tom said nothing.",
    "He came (was it late? Yes) and left.| (It was dark.| We slept.)| Day broke.",
    "An open (bracket.| It ends nothing.",
    "It fell.[12]| It rose. [3] [4]| It stood.[citation needed]| [5] shows why.",
    "Well... maybe not...| We shall see.",
    "Can you just —| What was that?| See Alien — The Sequel.",
    "i went home.| then i slept.| did you?| no way",
    "Loved it! :)| See you 😀| We all ❤️ Paris.",
    "Really?|That is odd‼️| Yes.",
    "See example.com/a?Page=2 or write to Jo.Lee@example.com.| Thanks.",
    "It ended.\u200f| Next came\x85 Anna.",
    "Write to jo@example.com| We reply.| See http://a.org/b.| Ask @jo The Boss.",
    "From Jo <jo@example.com>| Sent on Monday.| Kind regards,| Jo Lee",
    "At best, Ann came late.",
    "Ah! but it was far.| Is it the road to the sea? said Ann.| Will it be dry all week?| thanks",
    "下雨了。|我们回家吧。",
    "他说：“走吧。”|我们走了！|“好。”",
    "「行こう。」と言った。|値は３．５です．|次へ",
    "यह घर है।| वह पेड़ है।",
    "كيف حالك؟| أنا بخير.",
]
LAYOUTS = [
    "Steps:|\n1. Wash the rice|\n2. Boil the water",
    "Bring:|\n- a tent|\n- two poles and\n  a rope|\n* food",
    "1) Wash it| 2) Dry it",
    "1. Set the dial to 2.| Then wait.",
    "A heading|\n\nno stop here|\n \nThe end.",
    "Results|\nThe trial went well, and all of the patients soon went\nhome again.",
    "It was late in the evening when at last the travellers reached\nLondon and slept.",
    "This is a\nsentence cut\nshort.",
    "We waited at the door for a very long time until the arrival of Mr.\nSmith.",
    "apples|\npears|\nbrown bread",
    "hey there|\nhow are you?|\nfine thanks",
    "Stocks fall as traders wait for word from the bank|\nMayor resigns after a long dispute over parking",
    "Dear Ann,|\nThank you for the book.",
    "Great film.<br /><br />|The plot was thin<BR>|But fun. <br /> <br />| 10/10",
    "<p>One line<br>goes on.</p>|<p>If a < b, stop.</p>",
]


def check(case, language="en"):
    wanted = [sentence.strip() for sentence in case.split("|")]
    assert split_sentences(case.replace("|", ""), language) == wanted


@pytest.mark.parametrize("case", MARKS)
def test_marks(case):
    check(case)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n", " \n"])
@pytest.mark.parametrize("case", LAYOUTS)
def test_layouts(case, line_end):
    check(case.replace("\n", line_end))


@pytest.mark.parametrize(
    ("language", "case"),
    [
        ("de", "Am 3. Oktober kam Dr. Weiß, d. h. z.B. Anna.| „Gut.“| Er wurde 3.| Das reicht."),
        ("de", "1. Wir kommen am 2. Mai an."),
        ("fr", "M. Roy et Mme. Blanc, cf. Paris.| « Il pleut ! »| Où es-tu ?| Ici."),
        ("es", "La Sra. Ruiz vive en EE. UU. desde mayo.| ¿Y tú?| ¡Aquí!"),
        ("it", "Il dott. Rossi legge pag. 5.| Poi esce."),
        ("pt", "O Sr. Silva mora na Av. Brasil.| Ele saiu."),
        ("nl", "Dhr. Smit kocht o.a. Franse kaas.| Het was duur."),
        ("Russian", "В 1999 г. А. С. Иванов жил на ул. Мира и т.д.| Потом уехал."),
        ("sv", "Dr. Berg kom.| Han gick."),
    ],
)
def test_languages(language, case):
    check(case, language)
