"""Check that `pip install ".[all]"` needs no compiler on the systems that users have.

An installer takes a package's newest release even if that has no wheel. So this resolves as one
would, and then asks for a wheel of each release that it chose. Its argument is the path of `uv`.
"""

import os
import subprocess
import sys
from pathlib import Path

UV = sys.argv[1]
PYTHON = Path(".python-version").read_text().strip()  # CleverCSV has no wheels for a later one.
SYSTEMS = [  # Numba has no wheels for Intel Macs.
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]


def resolve(system: str, python: str, *arguments: str, pins: str = "") -> str:
    command = [UV, "pip", "compile", "--no-header", "--no-annotate", "--prerelease=disallow"]
    command += [f"--python-platform={system}", f"--python-version={python}", *arguments]
    settings = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": "14.0"}
    return subprocess.run(
        command, input=pins, env=settings, capture_output=True, text=True, check=True
    ).stdout


def has_wheels(system: str, python: str) -> bool:
    try:
        pins = resolve(system, python, "--extra=all", "pyproject.toml")
        resolve(system, python, "--only-binary=:all:", "-", pins=pins)
    except subprocess.CalledProcessError as error:
        print(f"{system}, Python {python}:\n{error.stderr}")
        return False
    print(f"{system}, Python {python}: {len(pins.split())} wheels")
    return True


if __name__ == "__main__":
    found = [has_wheels(system, PYTHON) for system in SYSTEMS]
    sys.exit(not all(found))
