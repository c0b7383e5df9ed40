"""The compiling of a user's function with Numba and bounds checks, and a one-line account of any failure."""

import re
import warnings
from typing import Any

import numba
from numba import types

from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.checks import place_in
from citadels_sim.strategies.python.bridge import FAILED
from citadels_sim.strategies.python.snapshot import Snapshot
from citadels_sim.strategies.python.view import NOT_A_CHOICE, READ_ONLY, Lexicon, no_such_feature
from citadels_sim.strategies.python.view_types import ASKING, WordType, legal_among, read_as, view_class

_LONGEST = 200


def plain_text(error: BaseException) -> str:
    """Return an error's text without its colour codes."""
    return re.sub(r"\x1b\[[\d;]*m", "", str(error))


def places_in(text: str) -> list[tuple[str, int]]:
    return [(file, int(line)) for file, line in re.findall(r'File "(.*?)", line (\d+)', text)]


def cause_in(text: str) -> str:
    """Return the call that Numba could not make, or else the first line that says anything."""
    if found := re.search(r">>> (.*)", text):
        return f"there is no {found[1]}"[:_LONGEST]
    lines = (line.strip(" .") for line in text.splitlines())
    return next((line for line in lines if line and not line.startswith("Failed in")), "")[:_LONGEST]


# The compiling of a user's function with Numba and bounds checks, and a one-line error if that fails.


_OPTIONS = {
    "boundscheck": True,
    "error_model": "python",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


def compile_answer(snapshot: Snapshot, lexicon: Lexicon) -> Any:
    """Compile `answer(asking)`. The caller must keep Numba's result for as long as the code is used."""
    word = WordType(lexicon, tuple(text for text in snapshot.texts if lexicon.knows(text)))
    view, legal = view_class(lexicon.game)(word), legal_among(word)
    function = snapshot.rebuilt(lambda each: numba.njit(each, **_OPTIONS))

    def answer(asking: Any) -> int:
        try:
            choice = function(read_as(view, asking))
            return 0 if choice is None else legal(asking, choice) or FAILED
        except Exception:
            return FAILED

    try:
        with warnings.catch_warnings(action="ignore"):
            function.compile(types.Optional(word)(view))
        function.disable_compile()
    except Exception as error:
        raise _complaint(snapshot, lexicon, error) from None
    return numba.njit(types.int64(ASKING), **_OPTIONS)(answer).overloads[ASKING,]


def _complaint(snapshot: Snapshot, lexicon: Lexicon, error: Exception) -> InputError:
    text = plain_text(error)
    own = (place_in(file, line) for name, line in places_in(text) if (file := snapshot.file_named(name)))
    problem, place = _problem(lexicon, error, text), next(own, None)
    if problem == READ_ONLY:  # these two are found too late for Numba to say where
        place = snapshot.place_of(lambda step: step.opname == "STORE_ATTR") or place
    elif name := re.match(r'unknown name "(.*?)"', problem):
        place = snapshot.place_of(lambda step: "CONST" in step.opname and step.argval == name[1]) or place
    return InputError(f"{snapshot.function.__name__} does not compile: {problem}", place or snapshot.place)


def _problem(lexicon: Lexicon, error: Exception, text: str) -> str:
    if found := re.search(r"unknown name .*?features [^`]+`\.", text):
        return found[0]
    if found := re.search(r"Unknown attribute '(\w+)' of type view_", text):
        return no_such_feature(lexicon.game, found[1]).problem
    if re.search(r"Cannot resolve setattr|for lowering view_\w+\.\w+ =|setitem\(options_", text):
        return READ_ONLY
    if re.search(r"to OptionalType\(option_|Can't unify return type", text):
        return NOT_A_CHOICE
    if found := re.search(r">>> .*BoundFunction\(\(<class '[\w.]*View'>, '(\w+)'", text):
        return f'"{found[1]}" describes an option. Write view.{found[1]}(option).'
    cause = cause_in(text) or type(error).__name__
    cause = re.sub(r"\b(?:(view|options)_)?option_\w+", lambda name: name[1] or "option", cause)
    return f"{cause}. Numba compiles only part of Python; `compiled=False` runs any."
