"""Install gensim, a peer in the tests and benchmarks, beside the Python that runs this.

It has no wheel for Python 3.14, and the C files in its source release are too old to compile.
Without them, its build writes new ones. That takes a C++ compiler and about a minute.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def pip(*arguments: str | Path) -> None:
    quietly = ["--quiet", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", *arguments, *quietly], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pip("download", "--no-deps", "--no-binary=gensim", "--dest", folder, "gensim")
        shutil.unpack_archive(next(folder.glob("*.tar.gz")), folder / "source")
        [source] = (folder / "source").iterdir()
        # The release lacks the source of its edit distances, which nothing here calls.
        (source / "gensim/similarities/fastss.pyx").write_text("FastSS = editdist = None\n")
        for module in source.rglob("*.pyx"):
            for suffix in (".c", ".cpp"):
                module.with_suffix(suffix).unlink(missing_ok=True)
        pip("install", source)
