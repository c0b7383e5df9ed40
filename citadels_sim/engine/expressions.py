"""The translation of an expression, from a script or an effect, into kernel source.

The text is parsed, never run. The output is built from our own templates, numbers and the names that a `Scope` gives,
so nothing that a user writes reaches the compiler. Every value is a float or a boolean. Both sides of `and`, `or` and
`if` are computed: features have no side effects, and the processor then has no branch to predict.
"""

import ast
import math
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import accumulate

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import narrow, unknown
from citadels_sim.inputs.values import shown
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import select
from citadels_sim.jit.vectors import larger, smaller

MAX_LENGTH = 4000
MAX_DEPTH = 50
_MAX_BRACKETS = 150  # open at once in the source that we write; Python reads 200


@kernel
def divide(dividend: float, divisor: float) -> float:
    return select(divisor == 0, 0.0, dividend / divisor)


@kernel
def divide_down(dividend: float, divisor: float) -> float:
    return select(divisor == 0, 0.0, dividend // divisor)


@kernel
def remainder(dividend: float, divisor: float) -> float:
    return select(divisor == 0, 0.0, dividend % divisor)


HELPERS = {each.__name__: each for each in (divide, divide_down, remainder, larger, smaller, select)}
RESERVED = {"true", "false", "min", "max", "abs", "and", "or", "not", "if", "else"}

_ARITHMETIC: dict[type, str] = {
    ast.Add: "({} + {})",
    ast.Sub: "({} - {})",
    ast.Mult: "({} * {})",
    ast.Div: "divide({}, {})",
    ast.FloorDiv: "divide_down({}, {})",
    ast.Mod: "remainder({}, {})",
}
_COMPARISONS: dict[type, str] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_SLIPS = {
    r"(?<![=<>!])=(?![=<>])": " To compare, write ==.",
    r"&&|\|\||!(?!=)": " Write and, or and not as words.",
}


@dataclass(frozen=True)
class Translated:
    source: str
    is_truth: bool = False

    @property
    def number(self) -> str:
        return f"select({self.source}, 1.0, 0.0)" if self.is_truth else self.source

    @property
    def truth(self) -> str:
        return self.source if self.is_truth else f"({self.source} != 0.0)"


Scope = Callable[[str], Translated]


@lru_cache(maxsize=4096)  # most players inherit the same expressions, and no tree is ever changed
def parse(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise InputError(f"an expression may have {MAX_LENGTH:,} characters at most.")
    flat = " ".join(line.partition("#")[0] for line in narrow(text).casefold().splitlines()).strip()
    try:
        with warnings.catch_warnings(action="error"):  # Python would print them, and carry on
            tree = ast.parse(flat, mode="eval").body
        ast.dump(tree)  # refuses a number that is too long to write out
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        hint = next((hint for slip, hint in _SLIPS.items() if re.search(slip, flat)), "")
        raise InputError(f"cannot read the expression {shown(flat)}.{hint}") from None
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [
            child for node in level for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)
        ]
    if level:
        raise InputError(f"an expression may nest {MAX_DEPTH} operations at most.")
    return tree


def names_in(tree: ast.expr) -> list[str]:
    return [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id not in RESERVED]


def conjuncts(tree: ast.expr) -> list[ast.expr]:
    """Return the parts of `a and b and c`."""
    return tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And) else [tree]


def terms(tree: ast.expr) -> list[ast.expr]:
    """Return the parts of `a + b + c`."""
    return _operands(tree, ast.Add)


def factors(tree: ast.expr) -> list[ast.expr]:
    return _operands(tree, ast.Mult)


def _operands(tree: ast.expr, operator: type) -> list[ast.expr]:
    if isinstance(tree, ast.BinOp) and isinstance(tree.op, operator):
        return [*_operands(tree.left, operator), tree.right]
    return [tree]


def product(parts: list[ast.expr]) -> ast.expr:
    return reduce(lambda left, right: ast.BinOp(left, ast.Mult(), right), parts) if parts else ast.Constant(1)


def translate(tree: ast.expr, scope: Scope) -> Translated:
    return _bounded(_translate(tree, scope))


def _translate(tree: ast.expr, scope: Scope) -> Translated:
    def number(node: ast.expr) -> str:
        return translate(node, scope).number

    def truth(node: ast.expr) -> str:
        return translate(node, scope).truth

    match tree:
        case ast.Constant(value=int() | float() as value) if abs(value) < 1e100 and math.isfinite(value):
            return Translated(repr(float(value)))
        case ast.Name(id="true" | "false" as name):
            return Translated(name.title(), is_truth=True)
        case ast.Name(id=name):
            return scope(name)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return Translated(f"({truth(operand)} ^ True)", is_truth=True)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return Translated(f"(-{number(operand)})")
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return Translated(number(operand))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
            return Translated(_ARITHMETIC[type(op)].format(number(left), number(right)))
        case ast.BoolOp(op=op, values=parts):
            sign = " & " if isinstance(op, ast.And) else " | "
            return Translated(f"({sign.join(map(truth, parts))})", is_truth=True)
        case ast.Compare(left=left, ops=ops, comparators=others) if all(
            type(op) in _COMPARISONS for op in ops
        ):
            sides = [number(side) for side in (left, *others)]
            tests = (f"({sides[at]} {_COMPARISONS[type(op)]} {sides[at + 1]})" for at, op in enumerate(ops))
            return Translated(f"({' & '.join(tests)})", is_truth=True)
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return Translated(f"select({truth(test)}, {number(body)}, {number(otherwise)})")
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            return _call(name, [number(argument) for argument in arguments])
    raise InputError(
        f"{shown(ast.unparse(tree))} is not allowed. An expression has numbers, names, + - * / // %, "
        "comparisons, and, or, not, if/else, min, max and abs."
    )


def _bounded(code: Translated) -> Translated:
    """Refuse source that has grown too large. Chained comparisons repeat their middles, and `min` and `max` nest."""
    brackets = accumulate((sign == "(") - (sign == ")") for sign in code.source)
    if len(code.source) > 50 * MAX_LENGTH or max(brackets) > _MAX_BRACKETS:
        raise InputError("this expression is too complicated.")
    return code


def _call(name: str, arguments: list[str]) -> Translated:
    if name not in ("min", "max", "abs"):
        raise unknown(f'function "{name}"', name, ["min", "max", "abs"])
    if name == "abs":
        if len(arguments) != 1:
            raise InputError("abs takes one number.")
        return Translated(f"abs({arguments[0]})")
    if len(arguments) < 2:
        raise InputError(f"{name} takes two or more numbers.")
    return Translated(_paired("larger" if name == "max" else "smaller", arguments))


def _paired(function: str, arguments: list[str]) -> str:
    half = len(arguments) // 2
    return (
        f"{function}({_paired(function, arguments[:half])}, {_paired(function, arguments[half:])})"
        if half
        else arguments[0]
    )
