"""What makes a user's game the game that it is, so that nothing compiled or learned for another is used for it."""

import pickle
import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.checks import is_users, place_in
from citadels_sim.jit.compiled import Compiled
from citadels_sim.jit.digests import describe, digest, fingerprint, globals_read
from citadels_sim.jit.kernels import kernels_under
from citadels_sim.jit.records import Record
from citadels_sim.strategies.python.snapshot import LIBRARIES


class Identity:
    """A digest of every field of a game: its kernels, its plain Python functions, and all that either names.

    It is taken from the objects in memory, since a notebook's game has no file.
    """

    def __init__(self, game: Game) -> None:
        self._game, self._roots = game, list[Compiled]()
        self._seen: dict[int, tuple[object, str]] = {}  # each object is kept, so that its id stays its own
        declared = {each.name: getattr(game, each.name) for each in fields(game) if each.name != "file"}
        self.digest = digest(self._of(declared), self._of(game.options))
        self.of_kernels = [each.fingerprint for each in self._roots]

    def check_is_current(self) -> None:
        """Refuse a game whose code has been changed in this process since it was compiled."""
        apply: Any = self._game.apply
        if apply.function.__module__ == "__main__" and _successor(apply):
            return  # the notebook has gone on to another game, whose functions have the same names
        under = (kernel for root in self._roots for kernel in kernels_under(root.frozen))
        for each in dict.fromkeys([*under, *self._roots]):
            if is_users(each.function) and _has_changed(each):
                code = each.function.__code__
                raise InputError(
                    f"`{each.__name__}`, or something that it names, has changed since it was compiled. "
                    "Run or reload all the code that defines the game, and `kit.register` it again.",
                    place_in(code.co_filename, code.co_firstlineno),
                )

    def _of(self, value: Any) -> str:
        if id(value) not in self._seen:
            self._seen[id(value)] = value, ""  # for a value that holds itself
            self._seen[id(value)] = value, digest(self._parts(value))
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> object:
        match value:
            case Game():  # one of its methods is among its fields
                return value.name
            case Compiled():
                self._roots.append(value)
                return value.fingerprint
            case _ if isinstance(getattr(value, "__dict__", {}).get("fingerprint"), str):
                return value.fingerprint
            case None | int() | float() | str() | bytes() | range() | Enum():
                return repr(value)
            case Mapping():
                return [(self._of(key), self._of(item)) for key, item in value.items()]
            case list() | tuple():
                return list(map(self._of, value))
            case set() | frozenset():
                return sorted(map(self._of, value))
            case MethodType():
                return self._of((value.__func__, value.__self__))
            case partial():
                return self._of((value.func, value.args, value.keywords))
            case FunctionType():
                cells = [cell.cell_contents for cell in value.__closure__ or ()]
                names = globals_read(value) if _is_the_authors(value.__module__) else {}
                return describe(value.__code__), self._of((names, cells, value.__defaults__))
            case type() if issubclass(value, Record | Enum):
                return describe(value)
            case type() | ModuleType():
                module = value.__module__ if isinstance(value, type) else value.__name__
                members = vars(value) if _is_the_authors(module) else {}
                public = {name: each for name, each in members.items() if not name.startswith("__")}
                return value.__name__, self._of(public)
            case _ if is_dataclass(value):
                return self._of([type(value), *(getattr(value, each.name) for each in fields(value))])
            case _ if _is_ours(type(value).__module__) or _is_the_authors(type(value).__module__):
                return self._of((type(value), getattr(value, "__dict__", None)))
        try:
            return pickle.dumps(value)
        except Exception:  # it is something like an open file, which holds no rules
            return type(value).__name__


def _is_ours(module: str) -> bool:
    return module.startswith("citadels_sim.")


def _is_the_authors(module: str | None) -> bool:
    """A module that was run beside the game's file is not in `sys.modules`."""
    name = module or ""
    if _is_ours(name) or name.partition(".")[0] in (*sys.stdlib_module_names, "citadels_sim"):
        return False
    return not (getattr(sys.modules.get(name), "__file__", None) or "").startswith(LIBRARIES)


def _successor(compiled: Compiled) -> Compiled | None:
    """Return the kernel that has taken this one's name in its module, if any has."""
    function = compiled.function
    now = function.__globals__.get(function.__qualname__)
    return now if isinstance(now, Compiled) and now.function is not function else None


def _has_changed(compiled: Compiled) -> bool:
    try:
        return fingerprint((_successor(compiled) or compiled).function) != fingerprint(compiled.frozen)
    except TypeError:  # a name now stands for what no kernel can use
        return True
