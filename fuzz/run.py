"""Fuzz one target with atheris: python fuzz/run.py texts|saved|vectors [libFuzzer's flags].

Any error but a `LexloomError` is a finding. The run goes on after one, prints each distinct
finding once on a line that starts with FINDING, and keeps its input.
"""

import importlib
import inspect
import os
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parents[1] / ".numba_cache"))

import atheris

from lexloom import LexloomError

COMPILED = ("@kernel", "@helper", "@intrinsic", "@overload")


def instrument():
    """Trace lexloom's plain Python. Numba cannot compile traced code, so kernels are left out."""
    for name, module in list(sys.modules.items()):
        if not name.startswith("lexloom.") or name == "lexloom.core.compute.compiled":
            continue
        owners = [module, *filter(inspect.isclass, vars(module).values())]
        for function in {id(f): f for o in owners for f in vars(o).values()}.values():
            function = getattr(function, "__func__", function)
            is_own = (
                inspect.isfunction(function) and function.__code__.co_filename == module.__file__
            )
            if is_own and not inspect.getsource(function).lstrip().startswith(COMPILED):
                atheris.instrument_func(function)


def main():
    warnings.simplefilter("ignore")
    target = importlib.import_module(sys.argv[1])
    folder = Path(tempfile.mkdtemp(prefix="lexloom-fuzz-"))
    (inputs := folder / "inputs").mkdir()
    for number, seed in enumerate(target.seeds(folder)):
        target.check(seed, folder)  # Compiles the kernels before the clock starts.
        (inputs / str(number)).write_bytes(seed)
    instrument()
    found = set()

    def attempt(content):
        try:
            target.check(content, folder)
        except LexloomError:
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if f"src{os.sep}lexloom" in frame.filename] or frames
            place = f"{type(error).__name__} at {own[-1].filename}:{own[-1].lineno}"
            if place not in found:
                found.add(place)
                (kept := folder / f"finding{len(found)}").write_bytes(content)
                print(
                    f"FINDING {place}: {error!s:.150} {error.__dict__.get('__notes__', '')} {kept}"
                )
                sys.stdout.flush()

    flags = ["-max_total_time=40", "-timeout=60", "-rss_limit_mb=4000", "-seed=1", *sys.argv[2:]]
    atheris.Setup([sys.argv[0], str(inputs), f"-artifact_prefix={folder}{os.sep}", *flags], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
