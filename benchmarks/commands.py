"""Whole processes: importing, and the command line."""

import tempfile
from pathlib import Path

from benchmarks.harness import DATA, at_most, process_seconds


def run():
    at_most("import lexloom", process_seconds("-c", "import lexloom"), " s", 0.1)
    at_most("lexloom --help", process_seconds("-m", "lexloom", "--help"), " s", 0.4)
    with tempfile.TemporaryDirectory() as folder:
        analyze = ("-m", "lexloom", "analyze", "-o", Path(folder, "report.html"))
        first = process_seconds(*analyze, runs=1, NUMBA_CACHE_DIR=folder)
        at_most("analyze, the sample, first run ever", first, " s", 20, 8)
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
