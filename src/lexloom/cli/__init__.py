"""The `lexloom` command.

No module here imports NumPy, pandas or Rich at its top, so that `--help` answers at once.
"""

from lexloom.cli.app import main

__all__ = ["main"]
