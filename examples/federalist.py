"""Who wrote the twelve disputed Federalist papers, Hamilton or Madison?

Set LEXLOOM_DATA to a folder that holds federalist/papers.parquet, with the columns text, label
and number. Scholars give all twelve to Madison.
"""

import os
from pathlib import Path

import lexloom as lx

DATA = Path(os.environ.get("LEXLOOM_DATA", Path(__file__).parents[2] / "shared" / "data"))

source = DATA / "federalist" / "papers.parquet"
if not source.is_file():
    raise SystemExit(f"This needs {source}. Set LEXLOOM_DATA to the folder of corpora.")
papers = lx.read(source, text="text")
known = papers.filter({"label": ["Hamilton", "Madison"]})
disputed = papers.filter({"label": "disputed"})

# Subjects change from paper to paper, while an author's use of "upon" and "by" does not.
habits = known.tokenize().words().lower().keep(lx.stopwords("en")).count()
print(lx.cross_validate(habits, "label", "nb"), end="\n\n")

model = lx.train(habits, "label", "nb")
print(model.top_terms(5), end="\n\n")
verdicts = model.predictions(disputed).set_index(disputed.meta["number"])
print(verdicts[["prediction", "confidence"]].round(3))
