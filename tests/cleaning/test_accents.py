from unicodedata import normalize

import numpy as np
import pytest

from lexloom.cleaning.accents import strip_accents
from lexloom.core.text.strings import Strings


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_latin_and_greek_lose_their_accents(cleaned, form):
    text = normalize(form, "Résumé Łódź Việt smørrebrød İzmir Straße Ἀθῆναι Москва\u0301")
    assert cleaned(text, accents=True) == "Resume Lodz Viet smorrebrod Izmir Straße Αθηναι Москва"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    "text", ["किताब ज़रूर", "น้ำ ที่นี่", "한국어", "がぱ ガ", "мой ёж її ѓ", "أَب שָׁלוֹם", "≠ ❤️ 1️⃣"]
)
def test_other_scripts_are_untouched(cleaned, text, form):
    assert cleaned(normalize(form, text), accents=True) == normalize(form, text)


def test_no_character_grows_or_vanishes():
    characters = Strings.from_list([chr(code) for code in range(0x11000)])
    stripped = strip_accents(characters)
    stripped.validate()
    assert np.all((stripped.sizes > 0) & (stripped.sizes <= characters.sizes))
