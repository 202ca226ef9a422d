"""Whole processes: importing, and the command line."""

import re
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.harness import DATA, at_most, column, process_seconds

README = Path(__file__).parents[1] / "README.md"


def run():
    at_most("import lexloom", process_seconds("-c", "import lexloom"), " s", 0.1)
    at_most("lexloom --help", process_seconds("-m", "lexloom", "--help"), " s", 0.4)
    with tempfile.TemporaryDirectory() as folder:
        analyze = ("-m", "lexloom", "analyze", "-o", Path(folder, "report.html"))
        first = process_seconds(*analyze, runs=1, NUMBA_CACHE_DIR=folder)
        at_most("analyze, the sample, first run ever", first, " s", 12, 8)
        snippet = re.search(r"(?s)```python\n(.*?)```", README.read_text("utf-8"))[1]
        after = process_seconds("-c", snippet, runs=1, NUMBA_CACHE_DIR=folder)
        at_most("then the README's snippet", after, " s", 6, 3)
        pd.Series(column("IMDB")[-100:], name="text").to_csv(few := Path(folder, "few.csv"))
        counting = process_seconds("-m", "lexloom", "freq", few, "--text", "text")
        at_most("freq, 100 reviews", counting, " s", 0.7, 0.4)
        at_most("analyze, the sample", process_seconds(*analyze), " s", 2, 1.5)
        posts = process_seconds(
            *analyze, DATA / "20newsgroups", "--text", "text", "--label", "label"
        )
        at_most("analyze, 20 Newsgroups", posts, " s", 8, 5)
        addresses = process_seconds(
            *analyze, DATA / "inaugural", "--name-pattern", r"(?P<year>\d+).*"
        )
        at_most("analyze, the inaugural addresses", addresses, " s", 5)
        reviews = (DATA / "sentiment" / "clothing_reviews", "--text", "text", "--label", "stars")
        at_most("analyze, clothing reviews", process_seconds(*analyze, *reviews), " s", 8, 5)
        workbook = process_seconds(*analyze[:-1], Path(folder, "report.xlsx"), *reviews)
        at_most("analyze, clothing reviews, to a workbook", workbook, " s", 12)
