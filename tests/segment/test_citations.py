import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

# ¦ marks each cut.
CASES = [
    "The motion fails under Fed. R. Civ. P. 12(b)(6).",
    "See Fed. R. Evid. 401 and 85 Fed. Reg. 1234.¦It is denied.",
    "See Cal. Civ. Code § 1542 and Tex. Bus. & Com. Code § 17.",
    "It is in Am. J. Epidemiol. 2004 and 4 Harv. L. Rev. 193.",
    "It falls on Defendant.¦Fed. R. Evid. 301 says so.",
    "It fails under Fed. R.\nCiv. P. 12(b) and Fed.\xa0R.\xa0Civ.\xa0P.\xa09 and Fed.  R. Evid. 4.",
    "See Fed. R. App. P. 4(a) and Fed.R.Civ.P. 12(b) and Pub. L. No. 111-148.",
    "The court denied the Motion.¦Fed. R. Civ. P. 12 applies.",
    "We sued Smith.¦Fed. R. Civ. P. 12 applies.",
    "Rated 5 Stars.¦Great.¦10/10 again.",
    "He met Tom.¦No. 5 was there.",
    "Yes.¦Fed. R. Evid. 301 says so.",
    "Wow.¦Great.¦Fun.¦10/10",
    "We met J. Smith.¦Fig. 3 shows it.",
    "I read J. K. Rowling.¦1997 was good.",
    "He met Tom.¦J. K. Smith left.",
]


@pytest.mark.parametrize("case", CASES)
def test_citations_stay_whole(case):
    assert lx.sent_tokenize(case.replace("¦", " ")) == case.split("¦")


@given(st.lists(st.sampled_from(["Fed.", "R.", "É", " ", " ", "&", "§", "1", "😀", "\xa0"])))
def test_any_row_is_read_within_the_text(pieces):
    text = "".join(pieces)
    assert "".join("".join(lx.sent_tokenize(text)).split()) == "".join(text.split())
