import pytest

import lexloom as lx
from lexloom.objects.preparation import token_stages
from lexloom.report.contents import Contents
from lexloom.report.page import render
from lexloom.report.stages import Stages
from lexloom.report.study import Study


@pytest.fixture(scope="session")
def study():
    def study(texts, *, names=None, label=None, title="Texts", steps=None, **columns):
        corpus = texts if isinstance(texts, lx.Corpus) else lx.Corpus(texts, names=names)
        corpus = corpus.with_meta(**columns) if columns else corpus
        tokens = tuple(token_stages(corpus, stopwords=True, **steps or {}))
        return Study(title, "lx.sample()", Stages((corpus,), tokens), label)

    return study


@pytest.fixture(scope="session")
def html():
    return lambda study: render(Contents.of(study))


@pytest.fixture(scope="session")
def reviews(study):
    """Reviews of two hotels. In the south the bed is blamed, and from 2022 on the pool is too."""
    texts, hotels, years = [], [], []
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
    for number in range(120):
        is_south, year = number % 3 == 0, (2018, 2019, 2022, 2023)[number // 30]
        opinion = "The bed was terrible." if is_south else "The breakfast was wonderful!"
        opinion += " The pool was horrible and filthy." * (year > 2020)
        trip = f"We left {('Paris', 'Berlin')[number % 2]} on {days[number % 5]}"
        texts.append(f"{opinion} {trip} with friend{number % 11} and guide{number % 7}.")
        hotels.append("south" if is_south else "north")
        years.append(year)
    return study(texts, label="hotel", hotel=hotels, year=years)
