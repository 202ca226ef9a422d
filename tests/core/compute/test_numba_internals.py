"""A failure here means that Numba has changed, and that numba_internals.py must follow it."""

import inspect
import re
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import numba
import numpy as np
import pytest

import lexloom

CHANGED = f"Numba {numba.__version__} has changed: see core/compute/numba_internals.py"

USED = {
    "caching:FunctionCache": "py_func",
    "caching:NullCache.load_overload": "self sig target_context",
    "caching:NullCache.save_overload": "self sig cres",
    "compiler:CompileResult._reduce": "self",
    "compiler:CompileResult._rebuild": "target_context libdata",
    "runtime:rtsys.initialize": "ctx",
    "serialize:dumps": "obj",
    "codegen:CPUCodegen.magic_tuple": "self",
    "base:BaseContext.make_array": "self typ",
    "cgutils:do_boundscheck": "context builder ind dimlen",
    "cgutils:alloca_once_value": "builder value",
    "cgutils:for_range": "builder count start",
    "cgutils:get_or_insert_function": "module fnty name",
    "cgutils:pack_array": "builder values",
}


@pytest.mark.parametrize(("name", "parameters"), USED.items())
def test_what_is_called_is_there(name, parameters):
    module, attribute = name.split(":")
    try:
        found = attrgetter(attribute)(import_module(f"numba.core.{module}"))
    except ImportError, AttributeError:
        pytest.fail(f"{CHANGED}. It has no {name}.")
    wanted = parameters.split()
    assert list(inspect.signature(found).parameters)[: len(wanted)] == wanted, CHANGED


def first(values):
    return values[:1][0]


def test_kernels_count_no_references():
    from lexloom.core.compute.numba_internals import KERNEL_OPTIONS

    def allocating():
        return np.zeros(3).sum()

    assert numba.njit(allocating)() == 0
    assert numba.njit(**KERNEL_OPTIONS)(first)(np.ones(2)) == 1, CHANGED
    with pytest.raises(numba.NumbaError):
        numba.njit(**KERNEL_OPTIONS)(allocating)()


def test_code_goes_to_a_store_and_comes_back():
    from lexloom.core.compute.numba_internals import use_store

    class Store(dict):
        read, write = dict.get, dict.__setitem__

    store, hits = Store(), []
    for _ in range(2):
        use_store(compiled := numba.njit(first), store)
        assert compiled(np.ones(2)) == 1
        hits.append(len(compiled.stats.cache_hits))
    assert (hits, len(store)) == ([0, 1], 1), CHANGED


def test_no_other_file_reaches_into_numba():
    private = re.compile(r"numba\.core(?! import event$)|\bcontext\.(make|get)_|_nrt\b", re.M)
    files = Path(lexloom.__file__).parent.rglob("*.py")
    assert [it.name for it in files if private.search(it.read_text("utf-8"))] == [
        "numba_internals.py"
    ]
