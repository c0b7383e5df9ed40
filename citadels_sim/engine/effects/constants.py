"""Finds the value of an expression that does not depend on the game, by the arithmetic of `engine/expressions.py`."""

import ast
import operator
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

Known = Mapping[str, float]

_OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Not: operator.not_,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"min": min, "max": max, "abs": abs}


def always(tree: ast.expr, known: Known) -> float | None:
    """Return the value that a valid expression always has, or None if it may vary."""

    def values(*parts: ast.expr) -> list[Any]:
        return [always(part, known) for part in parts]

    match tree:
        case ast.Constant(value=int() | float() as value):
            return float(value)
        case ast.Name(id=name):
            return {"true": 1.0, "false": 0.0}.get(name, known.get(name))
        case ast.UnaryOp(op=op, operand=operand) if None not in (found := values(operand)):
            return float(_OPERATIONS[type(op)](*found))
        case ast.BinOp(left=left, op=op, right=right):
            found = values(left, right)
            if 0 in found and not isinstance(op, ast.Add | ast.Sub):  # a division by 0 gives 0 too
                return 0.0
            return None if None in found else float(_OPERATIONS[type(op)](*found))
        case ast.BoolOp(op=op, values=parts):
            found, deciding = values(*parts), isinstance(op, ast.Or)
            if any(each is not None and bool(each) == deciding for each in found):
                return float(deciding)
            return None if None in found else float(not deciding)
        case ast.Compare(left=left, ops=ops, comparators=others) if None not in (
            found := values(left, *others)
        ):
            return float(
                all(_OPERATIONS[type(op)](*pair) for op, pair in zip(ops, pairwise(found), strict=True))
            )
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            holds, *found = values(test, body, otherwise)
            possible = set(found) if holds is None else {found[0 if holds else 1]}
            return possible.pop() if len(possible) == 1 else None
        case ast.Call(func=ast.Name(id=name), args=arguments) if None not in (found := values(*arguments)):
            return float(_FUNCTIONS[name](*found))
    return None
