"""The syntax trees of functions, the local variables that each has, and the ways out of `play`."""

import ast
import linecache
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

from citadels_sim.inputs.files import read_text
from citadels_sim.inputs.snapshot import is_file
from citadels_sim.jit.checks import is_users
from citadels_sim.tabletop.compiler.values import Closure, Constant, RefusalError, Scope, SourceFile

_FUNCTIONS = ast.FunctionDef | ast.Lambda


def closure_of(function: Any) -> Closure:
    """A user's file is read as their other inputs are, so a saved run has it. A notebook's cell is in `linecache`."""
    code, name = function.__code__, function.__code__.co_filename
    is_input = is_users(function) and is_file(Path(name))
    text = read_text(Path(name)) if is_input else "".join(linecache.getlines(name, function.__globals__))
    file = _parsed(name, text, is_users(function))
    if not (node := _definition(file, code)):
        raise RefusalError(
            f"the source of `{function.__name__}` cannot be found. Write it in a file or a notebook."
        )
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    names = (
        function.__globals__ | {name: cell.cell_contents for name, cell in cells}
        if code.co_freevars
        else function.__globals__
    )
    last_first = zip(
        reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ()), strict=False
    )
    defaults = {**dict(last_first), **(function.__kwdefaults__ or {})}
    return Closure(node, Scope(names), file, {name: Constant(each) for name, each in defaults.items()})


@lru_cache(maxsize=32)
def _parsed(name: str, text: str, is_users: bool) -> SourceFile:
    return SourceFile(name, text.split("\n"), ast.parse(text), is_users)


def _definition(file: SourceFile, code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    """Of several lambdas on one line, it is the last that begins before any of the code does."""
    found = _functions(file).get((code.co_firstlineno, code.co_name), [])
    starts = [(line, column) for line, _, column, end in code.co_positions() if line and column and end]
    earlier = [each for each in found if not starts or (each.lineno, each.col_offset) < min(starts)]
    return max(earlier or found, key=lambda each: each.col_offset, default=None)


@lru_cache(maxsize=32)
def _functions(file: SourceFile) -> dict[tuple[int, str], list[ast.FunctionDef | ast.Lambda]]:
    found: dict[tuple[int, str], list[ast.FunctionDef | ast.Lambda]] = {}
    for node in ast.walk(file.tree):
        if isinstance(node, _FUNCTIONS):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            found.setdefault((first, getattr(node, "name", "<lambda>")), []).append(node)
    return found


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a function, but not the functions in it, nor the targets of its comprehensions."""
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.comprehension) and child is node.target):
            yield child
            if not isinstance(child, _FUNCTIONS):
                yield from _own_nodes(child)


@lru_cache(maxsize=4096)
def assignments_in(function: ast.AST) -> Counter[str]:
    """Count the places at which each local variable is set."""
    found: Counter[str] = Counter()
    for node in _own_nodes(function):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name) | ast.arg(arg=name):
                found[name] += 1
            case ast.MatchAs(name=str(name)):
                found[name] += 1
    shared = {name for node in ast.walk(function) if isinstance(node, ast.Nonlocal) for name in node.names}
    found.update(shared & found.keys())
    for node in _own_nodes(function):
        for name in node.names if isinstance(node, ast.Nonlocal) else ():
            del found[name]
    return found


@lru_cache(maxsize=4096)
def count_of(function: ast.AST, kind: type) -> int:
    return sum(isinstance(each, kind) for each in _own_nodes(function))


@lru_cache(maxsize=32)
def attributes_in(file: SourceFile) -> frozenset[str]:
    return frozenset(each.attr for each in ast.walk(file.tree) if isinstance(each, ast.Attribute))


@lru_cache(maxsize=32)
def endings_in(play: ast.AST) -> dict[ast.AST, str]:
    """Return a clause for each way out of the main loop of `play`. The first is for running to the end of it.

    The main loop is the last one over `rounds`, or else the last `while`.
    """
    body = list(ast.iter_child_nodes(play))
    over_rounds = [
        each for each in body if isinstance(each, ast.For) and ".rounds(" in ast.unparse(each.iter)
    ]
    if over_rounds:
        return {play: "the last round is over", **dict(_exits(over_rounds[-1], "", is_nested=False))}
    if not (loops := [each for each in body if isinstance(each, ast.While)]):
        return {play: "the rules reach their last line"}
    loop, usual = loops[-1], f"`{ast.unparse(loops[-1].test)}` no longer holds"
    return {play: usual, **dict(_exits(loop, "", is_nested=False))}


def _exits(node: ast.AST, test: str, is_nested: bool) -> Iterator[tuple[ast.AST, str]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.If):
            test = f"`{ast.unparse(node.test)}`{' fails' if child in node.orelse else ' holds'}"
        if isinstance(child, ast.Return) or (isinstance(child, ast.Break) and not is_nested):
            yield child, test or f"line {child.lineno} is reached"
        elif not isinstance(child, _FUNCTIONS):
            yield from _exits(child, test, is_nested or isinstance(child, ast.For | ast.While))
