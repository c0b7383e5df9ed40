"""The expressions of docs/scripts.md, worked out in plain Python for the referees."""

import ast
import operator
from functools import cache
from itertools import pairwise


def _zero_if_by_zero(divide):
    return lambda left, right: divide(left, right) if right else 0


OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _zero_if_by_zero(operator.truediv),
    ast.FloorDiv: _zero_if_by_zero(operator.floordiv),
    ast.Mod: _zero_if_by_zero(operator.mod),
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.And: all,
    ast.Or: any,
}
FUNCTIONS = {"min": min, "max": max, "abs": abs}
TRUTHS = {"true": 1, "false": 0}


def evaluate(text, read):
    """`read(name)` gives the value of a feature."""

    def value(node):
        match node:
            case ast.Constant(number):
                result = number
            case ast.Name(name):
                result = TRUTHS[name] if name in TRUTHS else read(name)
            case ast.UnaryOp(sign, operand):
                result = OPERATORS[type(sign)](value(operand))
            case ast.BinOp(left, sign, right):
                result = OPERATORS[type(sign)](value(left), value(right))
            case ast.BoolOp(word, operands):
                result = OPERATORS[type(word)](map(value, operands))
            case ast.Compare(left, signs, rest):
                pairs = pairwise(map(value, [left, *rest]))
                result = all(OPERATORS[type(sign)](*pair) for sign, pair in zip(signs, pairs, strict=True))
            case ast.IfExp(test, if_so, if_not):
                result = value(if_so if value(test) else if_not)
            case ast.Call(ast.Name(name), arguments):
                result = FUNCTIONS[name](*map(value, arguments))
            case _:
                raise ValueError(f"`{ast.unparse(node)}` is not part of the language")
        return float(result)

    return value(_tree(text))


@cache
def _tree(text):
    return ast.parse(text.strip(), mode="eval").body
