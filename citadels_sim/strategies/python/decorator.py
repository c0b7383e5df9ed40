"""The `@strategy` decorator, and the loading of a decorated function from a file."""

import inspect
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.files import read_text
from citadels_sim.inputs.names import spelling
from citadels_sim.inputs.snapshot import on_disk
from citadels_sim.jit.checks import place_in
from citadels_sim.strategies.python.neighbours import Neighbours


@dataclass(frozen=True)
class Declared:
    """A function that can be listed among the players."""

    function: FunctionType
    game: str
    decisions: tuple[str, ...]
    parent: Any
    is_compiled: bool

    @property
    def place(self) -> str:
        return place_in(self.function.__code__.co_filename, self.function.__code__.co_firstlineno)

    def __repr__(self) -> str:
        return f"<strategy {self.function.__name__} for {self.game}>"


def strategy(
    game: str, *decisions: str, parent: Any = "balanced", compiled: bool = True
) -> Callable[[Callable[[Any], Any]], Declared]:
    """Make `function(view)` a strategy. It returns an action or its name, or None to leave it to the parent.

    Args:
        game: Its name, such as "citadels".
        decisions: Those that the function is asked. With none, it is asked all.
        parent: Any strategy, another function too.
        compiled: If false, it runs as ordinary Python on one thread, for `print` and a debugger.
    """
    if not isinstance(game, str):
        raise InputError('name the game, as in @strategy("citadels").')

    def declare(function: Callable[[Any], Any]) -> Declared:
        plain = getattr(function, "py_func", function)
        if not isinstance(plain, FunctionType):
            raise InputError("@strategy goes above a function.")
        declared = Declared(plain, game, decisions, parent, compiled)
        if plain.__code__.co_argcount != 1 or plain.__code__.co_kwonlyargcount:
            raise InputError("a strategy takes one argument, the view.", declared.place)
        return declared

    return declare


def run_file(path: Path, text: str) -> dict[str, Any]:
    """Run a user's Python, which may import the modules beside it, and return all that it defines."""
    names = {"__name__": path.stem, "__file__": str(on_disk(path))}
    neighbours = Neighbours(path.parent)
    try:
        with neighbours.importable():
            exec(compile(text, str(path), "exec"), names)
    except SyntaxError as error:
        raise InputError(f"{error.msg}.", f"{error.filename}:{error.lineno}") from None
    except InputError as error:
        raise InputError(
            error.problem, error.where or line_of(error, {str(path), *neighbours.files})
        ) from None
    except Exception as error:
        raise InputError(described(error), line_of(error, {str(path), *neighbours.files})) from None
    return names


def load_strategy(path: Path, name: str | None, is_agent: Callable[[object], bool]) -> object:
    """Run the file afresh, so that an edit takes effect at once. An agent must be named exactly."""
    names = run_file(path, read_text(path))
    if name and is_agent(names.get(name)):
        return names[name]
    found = {key: value for key, value in names.items() if isinstance(value, Declared)}
    if not found:
        problem = "no function here has @citadels_sim.strategy(…) above it"
        raise InputError(f"{problem}, and no agent is named, as in {path}:agent.", str(path))
    if name is None:
        raise InputError(f"name the function too, as in {path}:{next(iter(found))}.")
    return found[spelling(name, found, f"strategy in {path}")]


def source_of(declared: Declared) -> str | None:
    try:
        return inspect.getsource(declared.function)
    except OSError:
        return None


def line_of(error: BaseException, files: set[str]) -> str | None:
    """Return the last place in these files that an exception passed through."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    return place_in(frames[-1].filename, frames[-1].lineno) if frames else None


def described(error: BaseException) -> str:
    if isinstance(error, InputError):
        return error.problem
    return f"{type(error).__name__}: {error}".rstrip(": .") + "."
