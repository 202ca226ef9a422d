"""The modules that pickles of format 1 name, which have moved since. Later pickles name none."""

from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_OBJECTS = ("corpus", "document_vectors", "index", "matrix", "themes", "tokens", "vectors")
_MOVED = {
    f"lexloom.{former}": f"lexloom.{present}"
    for former, present in {
        **{name: f"objects.{name}" for name in _OBJECTS},
        "classifier": "supervised.classifier",
        "regressor": "supervised.regressor",
        "core.documents": "core.metadata.documents",
        "core.rows": "core.sparse.csr",
        "core.stream": "core.text.stream",
        "core.strings": "core.text.strings",
        "sklearn.columns": "sklearn.vocabulary",
    }.items()
}


class MovedModules:
    """An importer, last on `sys.meta_path`, that leads from a former name to today's classes."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        pass

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(getattr, import_module(_MOVED[module.__name__]))
