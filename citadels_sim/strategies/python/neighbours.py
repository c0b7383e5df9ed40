"""The importing of modules that lie beside a user's file. They are read as that file is, so a saved run keeps them."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from threading import RLock
from types import ModuleType

from citadels_sim.inputs.files import read_text
from citadels_sim.inputs.snapshot import is_file, on_disk

_NEVER = {*sys.stdlib_module_names, "__main__", "citadels_sim"}
_importing = RLock()


class Neighbours(MetaPathFinder, Loader):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.files: set[str] = set()  # those that have been run

    def _file_of(self, name: str) -> Path | None:
        base = self._folder.joinpath(*name.split("."))
        return next(filter(is_file, (base / "__init__.py", base.with_name(f"{base.name}.py"))), None)

    def _has(self, top: str) -> bool:
        return top.isidentifier() and top not in _NEVER and self._file_of(top) is not None

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not (self._has(name.partition(".")[0]) and (file := self._file_of(name))):
            return None
        return ModuleSpec(name, self, origin=str(file), is_package=file.name == "__init__.py")

    def exec_module(self, module: ModuleType) -> None:
        file = self._file_of(module.__name__)
        assert file
        self.files.add(str(file))
        module.__file__ = str(on_disk(file))
        exec(compile(read_text(file), str(file), "exec"), vars(module))

    def _take_from_python(self) -> dict[str, ModuleType]:
        tops = set(filter(self._has, {name.partition(".")[0] for name in list(sys.modules)}))
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in tops}

    @contextmanager
    def importable(self) -> Iterator[None]:
        """In the block each is run afresh. Python's own list of modules is left as it was."""
        with _importing:
            earlier = self._take_from_python()
            sys.meta_path.insert(0, self)
            try:
                yield
            finally:
                sys.meta_path.remove(self)
                self._take_from_python()
                sys.modules.update(earlier)
