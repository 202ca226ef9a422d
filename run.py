"""Set up lexloom in a private environment, then run something in it. Needs only Python 3.14+.

python run.py analyze [PATH]   or any other lexloom command
python run.py test [ARGS]      the tests
python run.py lint             ruff, mypy and the import layers
python run.py bench [SUITE]    lexloom beside its peers
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

TASKS = {
    "test": [["pytest"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    "bench": [["python", "-m", "benchmarks"]],
}


def install(group: str | None) -> None:
    """Install the project and one dependency group, unless that was done for this pyproject.toml."""
    import tomllib

    settings = (ROOT / "pyproject.toml").read_text("utf-8")
    digest = hashlib.sha256(f"{ROOT}{sys.version}{settings}".encode()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{group or 'lexloom'}"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    extras = tomllib.loads(settings)["dependency-groups"][group] if group else []
    pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    project = f"{ROOT}[all]" if group else ROOT
    subprocess.run([*pip, "--editable", project, *extras], check=True, stdout=sys.stderr)
    stamp.write_text(digest)


def main(arguments: list[str]) -> None:
    if not arguments:
        sys.exit(__doc__)
    if sys.version_info < (3, 14):  # noqa: UP036
        sys.exit("lexloom needs Python 3.14 or newer.")
    task, *rest = arguments
    if task not in TASKS:
        install(None)
        subprocess.run([PROGRAMS / "python", "-m", "lexloom", *arguments], check=True)
        return
    install(task)
    for program, *options in TASKS[task]:
        subprocess.run([PROGRAMS / program, *options, *rest], check=True, cwd=ROOT)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
