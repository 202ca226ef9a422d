"""`lexloom compile`"""

import time

from lexloom.cli.messages import say
from lexloom.core.messages.errors import FileError


def compile() -> None:
    """Compile every feature for this computer now, so that none pauses on its first use."""
    from lexloom.cli.tour import STOPS, take
    from lexloom.core.compute.kernel_cache import kernel_folder

    if (folder := kernel_folder()) is None:
        raise FileError(
            "There is no folder to keep compiled code in. "
            "Name one in the environment variable NUMBA_CACHE_DIR."
        )
    start = time.monotonic()
    say("Compiling every feature. This takes a minute or so.")
    take(STOPS)
    say(f"Done in {time.monotonic() - start:.0f} s. The code is in {folder}.")
