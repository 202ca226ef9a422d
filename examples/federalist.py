"""Who wrote the twelve disputed Federalist papers, Hamilton or Madison?

Set LEXLOOM_DATA to a folder that holds federalist/papers.parquet, with the columns text, label
and number. Scholars give all twelve to Madison.
"""

import os
from pathlib import Path

import lexloom as lx

papers = lx.read(Path(os.environ["LEXLOOM_DATA"]) / "federalist" / "papers.parquet", text="text")
known = papers.filter({"label": ["Hamilton", "Madison"]})
disputed = papers.filter({"label": "disputed"})

# Subjects change from paper to paper, while an author's use of "upon" and "by" does not.
habits = known.tokenize().words().lower().keep(lx.stopwords("en")).count()
print(lx.cross_validate(habits, "label", "nb"), end="\n\n")

model = lx.train(habits, "label", "nb")
print(model.top_terms(5), end="\n\n")
verdicts = model.predictions(disputed).set_index(disputed.meta["number"])
print(verdicts[["prediction", "confidence"]].round(3))
