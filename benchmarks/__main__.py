"""Run lexloom beside its peers: `python run.py bench [SUITE ...]`."""

import importlib
import logging
import os
import pkgutil
import sys
import tarfile
import tempfile
from pathlib import Path

import benchmarks
from benchmarks import harness


def main():
    modules = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    suites = [name for name in modules if name not in ("__main__", "harness")]
    chosen = sys.argv[1:] or suites
    if not set(chosen) <= set(suites):
        sys.exit(f"Choose among these suites: {', '.join(suites)}.")
    if not harness.DATA.is_dir():
        sys.exit("The benchmarks need the real corpora: set LEXLOOM_DATA to their folder.")
    logging.disable(logging.WARNING)  # Some peers log every call.
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(harness.DATA / "nltk" / "nltk_data.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        os.environ["NLTK_DATA"] = str(Path(folder, "nltk_data"))
        for name in chosen:
            print(f"\n{name}")
            importlib.import_module(f"benchmarks.{name}").run()
    print(f"\nTargets missed: {'; '.join(harness.misses) or 'none'}")


if __name__ == "__main__":
    main()
